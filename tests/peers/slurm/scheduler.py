"""Submitting jobs to the private Slurm, and asking it and spent about them."""

import json
import re
import sys
import time
from pathlib import Path

from agreement import output


def wait_until(what, condition):
    deadline = time.monotonic() + 180
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(f"gave up waiting until {what}:\n{output('squeue')}")
        time.sleep(0.5)


def submit(user, name, lines, body):
    """Submits a script with these #SBATCH lines, and returns the job's id."""
    script = Path(f"{name}.sh")
    script.write_text("\n".join(["#!/bin/sh", *lines, body, ""]))
    return output("as-user", user, "sbatch", "--parsable", "--job-name", name, str(script)).strip()


def sbatch_lines(options):
    return [f"#SBATCH {option}" for option in options.split()]


def rows(fields, *options):
    """What sacct says of every user's jobs, as a dictionary for each row."""
    lines = output("sacct", "-a", "-D", "-n", "-P", "-S", "now-1days", "-o", fields, *options).splitlines()
    return [dict(zip(fields.split(","), line.split("|"))) for line in lines]


def wait_for_jobs(ids):
    """The database hears of a job's end some seconds after the queue does, and so of a next run."""
    def recorded():
        jobs = [job for job in rows("JobID,End,State") if job["State"] != "REQUEUED"]
        return set(ids) <= {re.split("[_+]", job["JobID"])[0] for job in jobs} and all(
            job["End"] != "Unknown" for job in jobs)

    wait_until("the queue is empty", lambda: not output("squeue", "-h"))
    wait_until("sacct has every job", recorded)


def spent_jobs(*options):
    """spent's answer, from a dump of the columns that its help recommends."""
    fields = re.search(r"-o (JobID,\S+)", output("spent", "jobs", "--help")).group(1)
    Path("jobs.sacct").write_text(output("sacct", "-a", "-D", "-P", "-S", "now-1days", "-o", fields))
    return json.loads(output("spent", "jobs", "jobs.sacct", "--strict", "--format", "json", *options))
