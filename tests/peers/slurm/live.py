"""Asks spent about jobs with no dump, as ordinary users do, and holds its answers to Slurm's own."""

import gzip
import json
import subprocess
import time
from pathlib import Path

from agreement import agree, output
from scheduler import rows, sbatch_lines, submit, wait_for_jobs, wait_until
from tmux_shell import Terminal

# Settings that change what Slurm's commands print.
HABITS = ["SACCT_FORMAT=JobName", "SLURM_TIME_FORMAT=relative", "SQUEUE_STATES=CD", "TZ=Asia/Tokyo"]
ODD_NAME = "a|b\n9|$(touch oops)"


def say(user, *words):
    return output("as-user", user, "env", *HABITS, "spent", *words)


def ask(user, *words):
    return json.loads(say(user, *words, "--format", "json"))


def state_of(job):
    return output("squeue", "-h", "-j", job, "-o", "%T").strip()


def check_own_week(array, crash):
    ours = {}
    for row in ask("cho", "jobs", "--list")["rows"]:
        assert row["user"] == "cho", row
        ours[row["id"]] = ours.get(row["id"], 0) + (row["core_seconds"] if row["end"] else 0)
    theirs = {}
    for row in rows("JobID,CPUTimeRAW,End", "-X", "-u", "cho"):
        seconds = int(row["CPUTimeRAW"]) if row["End"] != "Unknown" else 0
        theirs[row["JobID"]] = theirs.get(row["JobID"], 0) + seconds
    agree("cho's core-seconds", ours, theirs)
    screen = say("cho", "jobs", "-n", "0")
    for words in [f"{array} ×5", f"{crash} crash: step 0 (sh) crashed with a segmentation fault", "biology:"]:
        assert words in screen, (words, screen)
    assert "Who wastes most" not in screen and "Who wastes most" in say("cho", "jobs", "--all-users")
    [failed] = ask("cho", "jobs", "--list", "--state", "failed", "--name", "crash")["rows"]
    assert failed["id"] == crash


def check_allocation():
    [left] = ask("cho", "jobs")["allocations"]
    assert (left["account"], left["resource"], left["limit_hours"]) == ("biology", "billing", 100), left
    raw = output("sshare", "-n", "-P", "-A", "biology", "-o", "GrpTRESRaw")
    counted = raw.split("billing=")[1].split(",")[0]
    assert abs(left["used_hours"] * 60 - int(counted)) <= 2, (left, counted)


def check_cards(array, crash, odd):
    [card] = ask("dev", f"slurm-{crash}.out")["rows"]
    assert (card["id"], [step["signal"] for step in card["steps"]]) == (crash, [None, 11]), card
    [raw] = [row["JobIDRaw"] for row in rows("JobID,JobIDRaw") if row["JobID"] == f"{array}_2"]
    for name in [f"{array}_2", raw]:
        assert [row["id"] for row in ask("cho", name)["rows"]] == [f"{array}_2"]
    assert len(ask("cho", array)["rows"]) == 5
    assert [row["name"] for row in ask("cho", odd)["rows"]] == [ODD_NAME.replace("\n", " ")]


def check_unfinished(idle, full, held):
    def findings():
        return {(one["rule"], one["name"]) for one in ask("cho", "jobs")["findings"]}

    wait_until("both are found",
               lambda: {("running-idle", "idle"), ("running-near-memory-limit", "full")} <= findings())
    now = {row["id"]: row for row in ask("cho", "jobs")["unfinished"]}
    assert (now[held]["state"], now[held]["reason"]) == ("pending", "JobHeldUser"), now[held]
    assert now[idle]["time_left_seconds"] + now[idle]["wall_seconds"] == 600, now[idle]
    sampled = output("sstat", "-n", "-P", "--noconvert", "-j", f"{full}.batch", "-o", "MaxRSS")
    assert abs(now[full]["mem_used_bytes"] / int(sampled) - 1) < 0.02, (now[full], sampled)
    # Only its owner may sample a job.
    assert ask("bob", idle)["rows"][0]["cpu_efficiency"] is None


def check_explore(crash, held):
    with Terminal() as terminal:
        terminal.run(f"cd {Path.cwd()}; as-user cho spent explore")
        terminal.wait_for("2 running", "1 pending", f"{held} ")
        terminal.type("/crash\r")
        terminal.keys("Enter")
        terminal.wait_for(f"Job {crash}", "segmentation fault")


def check_script_diff():
    [advice] = ask("cho", "jobs", "--advise", "--name", "sweep")["advice"]
    before = Path("sweep.sh").read_text()
    assert "\n-#SBATCH -t120\n+#SBATCH -t00:05:00\n" in advice["diff"], advice
    subprocess.run(["patch", "-o", "advised.sh", "sweep.sh"], check=True, text=True,
                   input=say("cho", "jobs", "--name", "sweep", "--script", "sweep.sh"))
    assert Path("sweep.sh").read_text() == before
    Path("advised.sh").chmod(0o644)
    output("as-user", "cho", "sbatch", "--test-only", "advised.sh")
    assert "-t00:05:00" in Path("advised.sh").read_text()


def check_pricing(recorded):
    [held] = [int(row["CPUTimeRAW"]) for row in rows("CPUTimeRAW", "-X", "-j", recorded)]
    assert abs(ask("cho", "top", "own-recording")["bill"]["core_hours"] * 3600 - held) < 0.01
    assert f"The bill of job {recorded}" in say("cho", "own-recording")
    say("cho", "report", "-o", "own.html")


def billing_by_user(source):
    groups = json.loads(output("spent", "jobs", source, "--by", "user", "--format", "json"))["groups"]
    return {one["key"]["user"]: one["billing_hours"] for one in groups}


def check_fetch():
    both = [subprocess.Popen(["spent", "fetch", "dumps", "--since", "2d", "-q"]) for _ in range(2)]
    assert [one.wait() for one in both] == [0, 0]
    agree("fetched billing", billing_by_user("dumps"), billing_by_user("--all-users"))
    lines = [line for file in Path("dumps").iterdir() for line in gzip.open(file, "rt")]
    stored = [line.split("|")[0] for line in lines if not line.startswith("JobID")]
    assert sorted(stored) == sorted(row["JobID"] for row in rows("JobID")), stored


def main():
    idle = submit("cho", "idle", sbatch_lines("-c4 -t10"), "sleep 600")
    full = submit("cho", "full", sbatch_lines("--mem=420M"), "./use 385 600")
    held = submit("cho", "held", sbatch_lines("--hold"), "true")
    array = submit("cho", "sweep", sbatch_lines("--array=1-5 -c2 -t120"), "./use 20 2")
    crash = submit("cho", "crash", [], "srun sh -c 'kill -SEGV $$'")
    odd = output("as-user", "cho", "sbatch", "--parsable", "-J", ODD_NAME, "--wrap", "true |\ntrue").strip()
    recorded = submit("cho", "recorded", sbatch_lines("-c2"), "spent record -o own-recording -- ./use 20 2")
    finished = {array, crash, odd, recorded}
    wait_until("the short jobs end", lambda: not any(map(state_of, finished)))
    wait_until("sacct has them",
               lambda: all(row["End"] != "Unknown" for row in rows("End", "-j", ",".join(finished))))
    time.sleep(3)
    check_own_week(array, crash)
    check_allocation()
    check_cards(array, crash, odd)
    check_script_diff()
    check_pricing(recorded)
    check_fetch()
    check_unfinished(idle, full, held)
    check_explore(crash, held)
    output("scancel", idle, full, held)
    wait_for_jobs([idle, full])
    assert not Path("oops").exists()


main()
