#!/usr/bin/env bash
# Runs the GoogleTest program and the Python tests of each folder, and adds up the counts:
#   run_tests.sh BUILD_DIR FOLDER...
set -uo pipefail
shopt -s nullglob

build=$1
shift
LAURENTIA_BIN=$(realpath "$build/bin")
export LAURENTIA_BIN LAURENTIA_ROOT=$PWD PYTHONDONTWRITEBYTECODE=1
python=python3
[[ ! -x build/deps/venv/bin/python ]] || python=build/deps/venv/bin/python
log=$(mktemp)
trap 'rm -f "$log"' EXIT
passed=0 failed=0 skipped=0

# The number that the pattern captures in the last run's output, or 0.
figure() { sed -nE "s/$1/\\1/p" "$log" | tail -n 1 | grep . || echo 0; }

# Takes a run's exit status, then its counts. A crash prints no counts, and is one failure.
add() {
  passed=$((passed + $2)) skipped=$((skipped + $4))
  failed=$((failed + ($1 != 0 && $3 == 0 ? 1 : $3)))
}

for folder in "$@"; do
  echo "== $folder"
  if [[ -x $build/test/$folder ]]; then
    "$build/test/$folder" --gtest_brief=1 2>&1 | tee "$log" | grep -vE ': Skipped$|^needs |^Running main|^$|SKIPPED \] .*\('
    add "${PIPESTATUS[0]}" "$(figure '^\[  PASSED  \] ([0-9]+) .*')" "$(grep -c '^\[  FAILED  \].* ms)' "$log")" \
      "$(figure '^\[  SKIPPED \] ([0-9]+) test.*')"
  fi
  python_tests=("$folder"/test_*.py)
  if ((${#python_tests[@]})); then
    "$python" -m unittest discover -s "$folder" 2>&1 | tee "$log"
    status=$? bad=$(grep -cE '^(FAIL|ERROR):' "$log") left_out=$(figure '.*skipped=([0-9]+).*')
    add "$status" $(($(figure '^Ran ([0-9]+) test.*') - bad - left_out)) "$bad" "$left_out"
  fi
done

echo "$passed passed, $failed failed, $skipped skipped"
((failed == 0))
