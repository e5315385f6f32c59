#!/usr/bin/env bash
# Runs GoogleTest programs under each of compute-sanitizer's tools: sanitize_gpu.sh TEST_PROGRAM...
set -uo pipefail

status=0
for program in "$@"; do
  for tool in memcheck racecheck initcheck synccheck; do
    echo "== $program, $tool"
    left_out='*Huge*:*Program*'
    # racecheck does not finish this test. It looks only within a block, and other tests launch the same kernels.
    if [[ $tool == racecheck ]]; then left_out+=':*EnginesOnTwoThreads*'; fi
    # Some tests provoke a failing CUDA call on purpose; every call's result is checked in any case.
    compute-sanitizer --tool "$tool" --error-exitcode 1 --report-api-errors no --require-cuda-init no \
      --target-processes application-only "$program" --gtest_brief=1 --gtest_filter="-$left_out" || status=1
  done
done
exit "$status"
