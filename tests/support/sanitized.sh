#!/usr/bin/env bash
# Runs one test of an instrumented build. A report from any process fails it, even from a daemon whose
# output and status the test ignores.
set -uo pipefail

reports=$(mktemp -d) || exit
trap 'rm -rf -- "$reports"' EXIT
# Some tests run a program as another user.
chmod 1733 "$reports"
here=$(dirname -- "$0")
log="log_path='$reports/report'"

export CAMRAIL_SANITIZED=1
export ASAN_OPTIONS="$log:handle_abort=1:check_initialization_order=1:${ASAN_OPTIONS-}"
export UBSAN_OPTIONS="$log:print_stacktrace=1:${UBSAN_OPTIONS-}"
export TSAN_OPTIONS="$log:suppressions='$here/tsan.supp':second_deadlock_stack=1:${TSAN_OPTIONS-}"

"$@"
status=$?
for report in "$reports"/*; do
  [[ -f $report ]] || continue
  cat -- "$report" >&2
  status=1
done
exit "$status"
