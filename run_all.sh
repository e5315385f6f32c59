#!/usr/bin/env bash
# Runs every benchmark into a new results folder, draws the figures, and prints one summary table.
set -uo pipefail
shopt -s nullglob

readonly me=${0##*/} exit_wrong=1 exit_usage=2 exit_resources=3
root=$(dirname "$(realpath "${BASH_SOURCE[0]}")")

usage() {
  cat <<END
Usage: $me [OPTION...] [BENCHMARK...]

Runs and checks the benchmarks (all, unless some are named), and saves their results,
figures and report.html in a new folder. Benchmarks: ${known[*]}

  --preset NAME   tiny, default or full
  --sweep         series of sizes, for the throughput curves and the heat map
  --out DIR       the folder to write, which must hold no earlier run (default: results/DATE-TIME)
  --device N|all  the GPU to use; all runs each in turn, into DIR/gpu0, DIR/gpu1, ...
  --require-gpu   fail if there is no usable GPU, where its rows would be skipped
  --no-plots      leave out the figures and report.html
  --verbose       show each program's stage tables, which are always saved as BENCHMARK.log
  --help, --version

Handed on to each program (see its --help):
  --variant A,B  --threads N  --seed N  --warmup N  --reps N  --time-limit S  --once  --warm-cache

Exit status: 0 fine; 1 a wrong answer; 2 bad usage; 3 out of resources, a device fault or a crash.
LAURENTIA_BIN names another folder to take the programs from.

Examples:
  $me
  $me --preset full --require-gpu --out results/h100
  $me --sweep crc16 btree
  $me --device all
END
}

tell() { printf '%s: %s\n' "$me" "$1" >&2; }

die() {
  tell "$2"
  exit "$1"
}

# A wrong answer outranks any other failure; otherwise the first one stands.
note_status() { ((status != 0 && $1 != exit_wrong)) || status=$1; }

say() { printf '%s' "$1" || note_status $exit_resources; }

find_benchmarks() {
  local paths=("$root"/*/wrapper.cpp) path
  if ((${#paths[@]})); then
    bin=${LAURENTIA_BIN:-$root/build/bin} results=$root/results
    paths=("${paths[@]%/*}")
  else
    bin=${LAURENTIA_BIN:-$root/bin} results=results
    paths=("$bin"/*)
  fi
  known=()
  for path in "${paths[@]}"; do known+=("${path##*/}"); done
}

choose_benchmark() {
  local name=${1%/}
  [[ $name != *' '* && " ${known[*]} " == *" $name "* ]] ||
    die $exit_usage "no benchmark is called \"$name\"; there are: ${known[*]}"
  [[ " ${benchmarks[*]} " == *" $name "* ]] || benchmarks+=("$name")
}

parse_options() {
  preset='' out='' device='' require_gpu=0 plots=1 verbose=0 handed_on=() benchmarks=()
  while (($#)); do
    [[ $1 != --?*=* ]] || set -- "${1%%=*}" "${1#*=}" "${@:2}"
    case $1 in
      --sweep) set -- "$1" --preset sweep "${@:2}" ;;
      --preset | --out | --device | --variant | --threads | --seed | --warmup | --reps | --time-limit)
        [[ -n ${2:-} && $2 != --* ]] || die $exit_usage "$1 needs a value (see --help)"
        take_value "$1" "$2"
        shift
        ;;
      --require-gpu) require_gpu=1 handed_on+=("$1") ;;
      --once | --warm-cache) handed_on+=("$1") ;;
      --no-plots) plots=0 ;;
      --verbose) verbose=1 ;;
      -h | --help) usage && exit || exit $exit_resources ;;
      --version) echo "$me (Laurentia) $(<"$root/VERSION")" && exit || exit $exit_resources ;;
      -*) die $exit_usage "unknown option $1 (see --help)" ;;
      *) choose_benchmark "$1" ;;
    esac
    shift
  done
  ((${#benchmarks[@]})) || benchmarks=("${known[@]}")
}

take_value() {
  case $1 in
    --preset)
      [[ $2 =~ ^(tiny|default|full|sweep)$ ]] || die $exit_usage "no preset is called \"$2\" (see --help)"
      [[ ${preset:-$2} == "$2" ]] || die $exit_usage "give one preset, not both $preset and $2"
      preset=$2
      ;;
    --device)
      [[ $2 =~ ^(all|0|[1-9][0-9]*)$ ]] || die $exit_usage "--device takes a number or \"all\", not \"$2\""
      device=$2
      ;;
    --out) [[ $2 == -* ]] && out=./$2 || out=$2 ;;
    *) handed_on+=("$1" "$2") ;;
  esac
}

# Whatever would fail alike in every program is refused here, once, before anything is written.
check_programs() {
  local name missing=() complaint
  ((${#benchmarks[@]})) || die $exit_usage "there are no programs in $bin"
  for name in "${benchmarks[@]}"; do [[ -x $bin/$name ]] || missing+=("$name"); done
  ((${#missing[@]} == 0)) || die $exit_usage "not built: ${missing[*]} (looked in $bin); run make first"
  command -v python3 >/dev/null || die $exit_resources "python3 is needed for the summary, and is not on PATH"
  ((${#handed_on[@]} > require_gpu)) || return 0
  for name in "${benchmarks[@]}"; do
    complaint=$("$bin/$name" --preset "${preset:-default}" "${handed_on[@]}" --list 2>&1 >/dev/null) ||
      (($? != exit_usage)) || die $exit_usage "$complaint"
  done
}

# Sets `devices` to those to run on. An empty name leaves the choice to the programs.
find_devices() {
  devices=("$device")
  [[ -n $device ]] || ((require_gpu)) || return 0
  local first=${benchmarks[0]} listing present why
  listing=$("$bin/$first" --list-devices 2>&1)
  mapfile -t present < <(sed -n 's/^\([0-9][0-9]*\)\t.*/\1/p' <<<"$listing")
  why=${listing#"$first: "}
  ((${#present[@]} == 0)) || why="this machine has ${#present[@]}, numbered from 0"
  if [[ $device == [0-9]* && " ${present[*]} " != *" $device "* ]]; then
    die $exit_usage "no such device: $device (${why:-no usable GPU})"
  fi
  ((${#present[@]})) || die $exit_resources "${why:-no usable GPU}"
  [[ $device != all ]] || devices=("${present[@]}")
}

# Takes mkdir's message.
cannot_create() {
  local cause=${1##*: }
  status=$exit_usage
  [[ $cause != *space* && $cause != *quota* ]] || status=$exit_resources
  die "$status" "cannot create $out: $cause; --out names another folder"
}

make_dated_folder() {
  local stem serial=1 complaint
  stem=$results/$(date +%Y%m%d-%H%M%S)
  out=$stem
  complaint=$(LC_ALL=C mkdir -p "$results" 2>&1) || cannot_create "$complaint"
  until complaint=$(LC_ALL=C mkdir "$out" 2>&1); do
    [[ -e $out ]] || cannot_create "$complaint"
    out=$stem-$((++serial))
  done
  out=${out#"$PWD"/}
}

make_given_folder() {
  local complaint path name
  local taken=("$out"/{,gpu*/}*.{json,unfinished} "$out"/{results.csv,report.html,figures})
  for name in "${benchmarks[@]}"; do taken+=("$out/$name.log"); done
  for path in "${taken[@]}"; do
    [[ ! -e $path ]] || die $exit_usage "$out already holds ${path#"$out"/}; give --out a new folder"
  done
  complaint=$(LC_ALL=C mkdir -p "$out" 2>&1) || cannot_create "$complaint"
  [[ -w $out ]] || cannot_create "Permission denied"
}

folder_of() { [[ $device == all ]] && folder=$out/gpu$1 || folder=$out; }

# Each benchmark is marked as unfinished until it has a result, so that not even kill -9 leaves a
# run that looks whole. Creating the marks also keeps a second run out of the folder.
mark_unfinished() {
  local each name
  for each in "${devices[@]}"; do
    folder_of "$each"
    for name in "${benchmarks[@]}"; do
      (set -o noclobber && mkdir -p "$folder" && echo "the run was stopped" >"$folder/$name.unfinished") \
        2>/dev/null || die $exit_resources "cannot write in $folder: the disk is full, or another run is using it"
    done
  done
}

# Runs a command, and keeps its output as FILE only if all of it was written: save FILE COMMAND...
save() {
  partial=${1%/*}/.${1##*/}.tmp
  if ! { (trap '' XFSZ && "${@:2}" >"$partial") && mv -f "$partial" "$1"; } 2>/dev/null; then
    rm -f "$partial"
    tell "cannot write $1: is the disk full?"
    note_status $exit_resources
  fi
}

# shellcheck disable=SC2329 # called by the traps
stop() {
  trap '' INT TERM HUP PIPE
  [[ -z $child ]] || { kill "$child" && wait "$child"; } 2>/dev/null
  rm -f "$partial" "$folder"/.*.csv
  [[ $1 == PIPE ]] || { echo >&2 && tell "stopped; what had finished is in $out"; }
  trap - "$1"
  kill -s "$1" $$
  exit "$exit_resources"
}

# Runs a program with a dot for each case that it finishes. Sets `log`, `messages` and `code`.
watch_program() {
  local name=$1 line output
  log='' messages=()
  exec {output}< <(exec "$bin/$name" "${@:2}" 2>&1 </dev/null)
  child=$!
  while IFS= read -r -u "$output" line || [[ -n $line ]]; do
    log+=$line$'\n'
    case $line in
      "$name: skipping the GPU variants"*) ;; # the summary says why, once
      "$name: "*) messages+=("$line") ;;
      *) if ((verbose)); then say "$line"$'\n'; elif [[ $line == *', checked against '* ]]; then say .; fi ;;
    esac
  done
  wait "$child" 2>/dev/null
  code=$? child=''
  exec {output}<&-
}

run_benchmark() {
  local name=$1 on=$2 started=$SECONDS outcome=ok last
  say "[$((++step))/$((${#devices[@]} * ${#benchmarks[@]}))] $name${on:+ on GPU $on} "
  ((!verbose)) || say $'\n'
  watch_program "$name" --preset "${preset:-default}" ${on:+--device "$on"} "${handed_on[@]}" \
    --json "$folder/$name.json" --csv "$folder/.$name.csv"

  if ((code > exit_resources)) || [[ ! -f $folder/$name.json ]]; then
    ((code > 128)) && outcome="killed by SIG$(kill -l "$code")" || outcome="exit status $code"
    last=${log%$'\n'} && last=${last##*$'\n'}
    ((code > 128)) || outcome+=${last:+", after \"${last#"$name: "}\""}
    save "$folder/$name.unfinished" echo "$outcome"
    ((code > 0 && code <= exit_resources)) || code=$exit_resources
  else
    rm -f "$folder/$name.unfinished"
  fi
  ((code == 0)) || { outcome=FAILED && note_status "$code"; }
  say " $outcome, $((SECONDS - started)) s"$'\n'
  ((${#messages[@]} == 0)) || printf '%s\n' "${messages[@]}" >&2
  save "$folder/$name.log" printf '%s' "$log"
}

run_device() {
  local name tables=()
  folder_of "$1"
  for name in "${benchmarks[@]}"; do
    run_benchmark "$name" "$1"
    [[ ! -f $folder/.$name.csv ]] || tables+=("$folder/.$name.csv")
  done
  ((${#tables[@]})) || return 0
  save "$folder/results.csv" join_tables "${tables[@]}"
  rm -f "${tables[@]}"
}

# shellcheck disable=SC2329 # called through save
join_tables() { head -n 1 "$1" && tail -q -n +2 "$@"; }

# In the background, so that a signal to this script is handled at once.
run_python() {
  python3 "$root/util/$1" "${@:2}" &
  child=$!
  wait "$child"
  code=$? child=''
}

report() {
  if ((plots)); then
    say $'Drawing the figures\n'
    run_python plot.py "$out" --out "$out" --quiet
    ((code == 0)) || note_status $exit_resources
  fi
  say "Results are in $out$([[ ! -f $out/report.html ]] || echo "; open report.html there")"$'\n\n'
  run_python summary.py "$out"
  # The summary's 1 also stands for a failed row, whose own status is more exact.
  ((code == 0 || status != 0)) || status=$((code > exit_resources ? exit_resources : code))
}

status=0 step=0 child='' partial=''
find_benchmarks
parse_options "$@"
check_programs
find_devices
if [[ -n $out ]]; then make_given_folder; else make_dated_folder; fi
mark_unfinished
for signal in INT TERM HUP PIPE; do
  # shellcheck disable=SC2064 # the name is meant to be fixed now
  trap "stop $signal" "$signal"
done
for each in "${devices[@]}"; do run_device "$each"; done
report
exit "$status"
