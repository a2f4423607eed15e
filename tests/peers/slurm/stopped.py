"""Stops Slurm's daemons one by one, and checks what spent says. No test can follow it."""

import os
import signal
import subprocess
from pathlib import Path

from scheduler import submit, wait_for_jobs, wait_until


def stop(daemon):
    process = int(Path(f"../pid/{daemon}").read_text())
    os.kill(process, signal.SIGTERM)
    status = Path(f"/proc/{process}/cmdline")
    wait_until(f"{daemon} ends", lambda: not status.exists() or not status.read_text())


def own_jobs():
    return subprocess.run(["as-user", "ann", "spent", "jobs"], capture_output=True, text=True, timeout=60)


wait_for_jobs([submit("ann", "last", [], "true")])
stop("slurmctld")
answer = own_jobs()
assert answer.returncode == 0 and " last " in answer.stdout, answer
assert "controller does not answer" in answer.stderr, answer
stop("slurmdbd")
answer = own_jobs()
assert answer.returncode == 1 and not answer.stdout and "database may be down" in answer.stderr, answer
