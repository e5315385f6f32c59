#!/usr/bin/env bash
# Puts missing dependencies under DIR, without root: setup.sh headers|gtest|python|lint DIR
set -euo pipefail

part=$1
mkdir -p "$2"
deps=$(realpath "$2")

give_up() {
  echo "Missing: $1. Install with one of these, then run make again:" >&2
  echo "  sudo dnf install cli11-devel json-devel gtest-devel python3-matplotlib" >&2
  echo "  conda install -c conda-forge cli11 nlohmann_json gtest matplotlib-base" >&2
  exit 1
}

has_header() {
  printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" |
    "${CXX:-c++}" -E -x c++ -I "$deps/include" ${CONDA_PREFIX:+-I "$CONDA_PREFIX/include"} - &>/dev/null
}

# Downloads the distribution's packages into the current folder. Where the machine has no package
# lists, or stale ones, it fetches a private copy.
download() {
  local private=(-o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache")
  apt-get download "$@" && return
  mkdir -p lists/partial cache
  apt-get "${private[@]}" update && apt-get "${private[@]}" download "$@"
}

unpack() {
  local work="$deps/$part-packages"
  echo "SETUP $*"
  rm -rf "$work" && mkdir -p "$work" "$deps/include" "$deps/lib"
  (cd "$work" && download "$@") &>"$deps/$part.log" || give_up "$*"
  for package in "$work"/*.deb; do dpkg-deb -x "$package" "$work"; done
  [[ ! -d $work/usr/include ]] || cp -R "$work/usr/include/." "$deps/include"
  find "$work/usr" \( -name '*.a' -o -name '*.whl' \) -exec cp {} "$deps/lib" \;
  rm -rf "$work"
}

# Takes HEADER=PACKAGE pairs.
need_headers() {
  local missing=()
  for pair in "$@"; do has_header "${pair%=*}" || missing+=("${pair#*=}"); done
  ((${#missing[@]} == 0)) || unpack "${missing[@]}"
}

virtual_environment() {
  local folder="$deps/$1" pip=(-m pip)
  shift
  echo "SETUP $*"
  if ! python3 -m venv --clear "$folder" &>"$deps/$part.log"; then
    # Debian and Ubuntu ship Python without the module that gives an environment its pip.
    python3 -m venv --clear --without-pip "$folder" &>"$deps/$part.log" || give_up "python3 with venv"
    unpack python3-pip-whl
    pip=("$(echo "$deps"/lib/pip-*.whl)/pip")
  fi
  "$folder/bin/python" "${pip[@]}" install --no-cache-dir "$@" &>"$deps/$part.log" ||
    give_up "$* (see $deps/$part.log)"
}

case $part in
  headers) need_headers CLI/CLI.hpp=libcli11-dev nlohmann/json.hpp=nlohmann-json3-dev ;;
  gtest) need_headers gtest/gtest.h=libgtest-dev ;;
  python) python3 -c 'import matplotlib' 2>/dev/null || virtual_environment venv matplotlib ;;
  lint) virtual_environment lint -r "$(dirname "$0")/make/lint-requirements.txt" ;;
  *) echo "usage: setup.sh headers|gtest|python|lint DIR" >&2 && exit 2 ;;
esac
