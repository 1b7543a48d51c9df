#!/bin/bash
# none_is_missing.sh COMPILER
# Every step has a test here, and every workaround that --skip can name has one here or in tests/workarounds.
set -euo pipefail
cd "$(dirname "$0")"
status=0
for name in $("$1" steps) $(grep -rhoP 'is_skipped(_by)?\(.*?, "\K\w+' ../../src/compiler); do
    if [[ ! -e $name.ll ]] && ! grep -q "^needed($name " ../workarounds/CMakeLists.txt; then
        echo "$name has no test."
        status=1
    fi
done
exit $status
