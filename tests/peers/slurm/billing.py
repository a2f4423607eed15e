"""Runs a mix of jobs, and holds the cores, GPUs and billing units of each account and user to sreport's."""

import time
from datetime import datetime, timedelta

from agreement import agree, output
from scheduler import rows, sbatch_lines, spent_jobs, submit, wait_for_jobs, wait_until

MIX = [
    ("ann", "threads", "-c4", "sleep 3"),
    ("ann", "other-account", "-c2 --account=biology --qos=high", "sleep 2"),
    ("ann", "array", "-c2 --array=1-4%2", "sleep 1"),
    ("bob", "steps", "-n2", "srun -n1 sleep 1; srun sleep 2"),
    ("bob", "two-nodes", "-N2 --ntasks-per-node=3", "srun sleep 2"),
    ("bob", "fails", "-c3", "sleep 2; exit 3"),
    ("bob", "heterogeneous", "-n2 hetjob -n1 -c5", "sleep 2"),
    ("cho", "typed-gpus", "-pgpu --gres=gpu:a100:2 -c2", "sleep 3"),
    ("cho", "gpus-on-two-nodes", "-pgpu -N2 --gres=gpu:1", "sleep 2"),
    ("cho", "over-memory", "--mem=20M", "./use 60 60"),
    ("cho", "much-memory", "--mem=64G", "sleep 2"),
    ("dev", "exclusive", "--exclusive", "sleep 2"),
]


def interrupted(name, body, *command):
    """Submits a job, and gives its id to a command once it has run for a while."""
    job = submit("dev", name, sbatch_lines("-c6 --requeue"), body)
    wait_until(f"{name} runs", lambda: output("squeue", "-h", "-j", job, "-o", "%T").strip() == "RUNNING")
    time.sleep(2)
    output(*command, job)
    return job


def run_mix():
    ids = [submit(user, name, sbatch_lines(options), body) for user, name, options, body in MIX]
    output("scancel", submit("bob", "never-started", sbatch_lines("--hold -c9"), "true"))
    ids.append(interrupted("cancelled", "sleep 100", "scancel"))
    requeued = interrupted("requeued", 'sleep $((SLURM_RESTART_COUNT ? 2 : 100))', "scontrol", "requeue")
    # Slurm holds a requeued job back for two minutes.
    wait_until("it is requeued",
               lambda: output("squeue", "-h", "-j", requeued, "-o", "%T").strip() == "PENDING")
    output("scontrol", "update", f"job={requeued}", "StartTime=now")
    wait_for_jobs([*ids, requeued])


def sreport(resource, start, end):
    report = output("sreport", "-n", "-P", "-t", "seconds", "-T", resource, "cluster",
                    "AccountUtilizationByUser", f"start={start}", f"end={end}", "format=Account,Login,Used")
    lines = [line.split("|") for line in report.splitlines()]
    return {f"{account}/{user}": int(used) for account, user, used in lines if account != "root"}


def main():
    run_mix()
    # sreport knows only the hours that have been rolled up.
    start = min(job["Submit"] for job in rows("Submit"))[:13] + ":00"
    end = (datetime.now() + timedelta(hours=1)).strftime("%Y-%m-%dT%H:00")
    output("sacctmgr", "-i", "roll", start, end)
    # Slurm has the tree, in which science is above the others.
    groups = spent_jobs("--by", "account,user")["groups"] + spent_jobs("--by", "account")["groups"]
    groups = [group for group in groups if not (group["includes_children"] and "user" in group["key"])]
    for resource, key, unit in [("cpu", "core_seconds", 1), ("gres/gpu", "gpu_seconds", 1),
                                ("billing", "billing_hours", 3600)]:
        ours = {f"{one['key']['account']}/{one['key'].get('user', '')}": round(one[key] * unit)
                for one in groups}
        agree(key, ours, sreport(resource, start, end))


main()
