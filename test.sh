#!/usr/bin/env bash
# Sets up the environment for development, then runs pytest with the arguments given.
# `./test.sh -m "not spark" -n 2` runs the tests that need no JVM, on two cores.
set -euo pipefail
ROOT="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"
source "$ROOT/scripts/environment.sh"

prepare dev,serve,dialogue,rebuild
cd "$ROOT"
has_java || set -- -p scripts.without_java -rfEs --no-fold-skipped "$@"
exec "$PYTHON" -m pytest "$@"
