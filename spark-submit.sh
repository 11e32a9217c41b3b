#!/usr/bin/env bash
# Usage: ./spark-submit.sh [Spark options] JOB [arguments]
# Sets up what is missing, then runs: spark-submit [Spark options] jobs/JOB.py [arguments]
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
source "$root/conf/environment.sh"
exec python -m plainfuse.commands.submit "$root/jobs" "$@"
