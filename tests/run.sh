#!/usr/bin/env bash
# Lint, types, import rules and tests. Arguments go to pytest.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
source "$root/conf/environment.sh"
cd "$root"
ruff check .
ruff format --check .
mypy
lint-imports
OMP_NUM_THREADS=1 pytest --numprocesses 2 --dist loadgroup "$@"
