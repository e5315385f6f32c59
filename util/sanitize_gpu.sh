#!/usr/bin/env bash
# Runs GoogleTest programs under each of compute-sanitizer's tools: sanitize_gpu.sh TEST_PROGRAM...
set -uo pipefail

status=0
for program in "$@"; do
  for tool in memcheck racecheck initcheck synccheck; do
    echo "== $program, $tool"
    options=(--tool "$tool")
    # racecheck hangs when two host threads have kernels in flight. It looks only within a block, so taking turns
    # hides nothing from it.
    if [[ $tool == racecheck ]]; then options+=(--force-blocking-launches); fi
    # Some tests provoke a failing CUDA call on purpose; every call's result is checked in any case.
    compute-sanitizer "${options[@]}" --error-exitcode 1 --report-api-errors no --require-cuda-init no \
      --target-processes application-only "$program" --gtest_brief=1 --gtest_filter='-*Huge*:*Program*' || status=1
  done
done
exit "$status"
