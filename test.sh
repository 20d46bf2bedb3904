#!/usr/bin/env bash
# Sets up the environment with every extra, then runs pytest with the arguments given.
set -euo pipefail
ROOT="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"
source "$ROOT/scripts/environment.sh"

prepare dev,neural,serve,dialogue,rebuild
cd "$ROOT"
exec "$PYTHON" -m pytest "$@"
