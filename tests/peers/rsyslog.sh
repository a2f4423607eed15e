#!/usr/bin/env bash
# Runs the configurations of docs/rsyslog under a real rsyslogd, on loopback.
set -euo pipefail
export PATH="$PATH:/usr/sbin"
exec python3 -B "$(dirname "$0")/rsyslog.py" "$@"
