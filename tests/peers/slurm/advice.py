"""Runs scripts of each layout, does to each what --advise says, submits it again, and checks what it got."""

import re
import sys
from collections import namedtuple
from pathlib import Path

from scheduler import rows, sbatch_lines, spent_jobs, submit, wait_for_jobs

RUNS = 5
# `cores` is what the advice must come to, `memory` whether it must lower that, and `tasks` how many must run.
Script = namedtuple("Script", "options body tasks cores memory", defaults=[True])
USE = "./use 40 3"
# With -N1 a crowded cluster cannot spread one run of a script over more nodes than another.
SCRIPTS = {
    "serial": Script("--mem=2G", USE, 1, 1),
    "threads": Script("-c4 --mem=2G", USE, 1, 1),
    "tasks-for-threads": Script("-N1 -n4 --mem=2G", USE, 1, 1),
    "ranks": Script("-N1 -n3 --mem=2G", f"srun {USE}", 3, 3),
    "per-node": Script("-N2 --ntasks-per-node=2 --mem=2G", f"srun {USE}", 4, 4),
    "hybrid": Script("-N1 -n2 -c4 --mem=2G", f"srun {USE}", 2, 2),
    # Each node takes just two such tasks, until they are smaller.
    "hybrid-on-two-nodes": Script("-N2 -n4 -c16 --mem=2G", f"srun {USE}", 4, 4),
    "per-cpu": Script("-c4 --mem-per-cpu=1G", USE, 1, 1),
    "default-memory": Script("-c4", "./use 300 3", 1, 1),
    "parallel-steps": Script("-N1 -n3 --mem=3G",
                             f"for i in 1 2 3; do srun --exact -n1 --mem=1G {USE} & done; wait", 3, 3, False),
    "exclusive": Script("--exclusive --mem=2G", USE, 1, 32),
    "gpu": Script("-pgpu --gres=gpu:a100:1 -c4 --mem=2G", USE, 1, 1),
    "by-gpu": Script("-pgpu --gres=gpu:1 --cpus-per-gpu=4 --mem-per-gpu=2G", USE, 1, 4),
}


def check(name, what, got, wanted):
    if got != wanted:
        sys.exit(f"{name}: {what} is {got}, not {wanted}\n{Path(f'{name}.sh').read_text()}")


def advice_by_name():
    return {one["name"]: one for one in spent_jobs("--advise", "--user", "bob")["advice"]}


def run(name, lines):
    return submit("bob", name, lines, SCRIPTS[name].body)


def first_lines(name):
    return sbatch_lines(f"{SCRIPTS[name].options} --time=2:00:00")


def is_ready(advice):
    return advice["enough_runs"] and "enough runs" not in f"{advice['cores_reason']} {advice['mem_reason']}"


def run_until_measured():
    """On a busy machine Slurm may miss a run's memory, so such scripts run again."""
    waiting = [name for name in SCRIPTS for _ in range(RUNS)]
    for _ in range(4):
        wait_for_jobs([run(name, first_lines(name)) for name in waiting])
        advice = advice_by_name()
        waiting = [name for name in SCRIPTS if not is_ready(advice[name])]
        if not waiting:
            return advice
    sys.exit(f"Slurm did not measure {waiting}")


def followed(name, advice):
    """The script's own lines, less those that the advice says to take out, and then the advice."""
    replaced = (advice["replaces"] or "").split()
    kept = [line for line in first_lines(name) if re.split("[ =]", line)[1] not in replaced]
    return kept + advice["directives"].splitlines()


def held(job):
    amounts = dict(item.split("=") for item in job["AllocTRES"].split(","))
    memory = float(amounts["mem"][:-1]) * 1024 ** " KMGT".index(amounts["mem"][-1])
    return int(amounts["cpu"]), memory, amounts["node"], amounts.get("gres/gpu")


def check_rerun(name, advice, job, before):
    script = SCRIPTS[name]
    check(name, "the state", job["State"], "COMPLETED")
    check(name, "the worst exit code of its steps", job["DerivedExitCode"], "0:0")
    check(name, "the number of tasks", Path(f"slurm-{job['JobID']}.out").read_text().split().count("task"),
          script.tasks)
    cores, memory, *layout = held(job)
    cores_before, memory_before, *layout_before = held(before)
    check(name, "nodes and GPUs", layout, layout_before)
    check(name, "cores", cores, script.cores)
    check(name, "cores promised", advice["advised_cores"] or cores_before, cores)
    check(name, "whether a saving is promised", bool(advice["saved_core_seconds"]), cores < cores_before)
    check(name, "memory promised", advice["advised_mem_bytes"] or memory_before, memory)
    check(name, "whether memory is lower", memory < memory_before, script.memory)
    check(name, "seconds promised", advice["advised_wall_seconds"], int(job["TimelimitRaw"]) * 60)
    print(f"{name}: {' '.join(advice['directives'].replace('#SBATCH', '').split())}")


def main():
    advice = run_until_measured()
    fields = "JobID,JobName,State,DerivedExitCode,AllocTRES,TimelimitRaw"
    before = {job["JobName"]: job for job in rows(fields, "-X", "-u", "bob")}
    wait_for_jobs([run(name, followed(name, advice[name])) for name in SCRIPTS])
    after = {job["JobName"]: job for job in rows(fields, "-X", "-u", "bob")}
    for name in SCRIPTS:
        check(name, "whether it ran again", after[name]["JobID"] != before[name]["JobID"], True)
        check_rerun(name, advice[name], after[name], before[name])


main()
