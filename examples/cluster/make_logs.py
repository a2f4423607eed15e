#!/usr/bin/env python3
"""Writes march.sacct and torque.log beside this file. Every name and figure is made up."""

import heapq
import random
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

MARCH = int(datetime(2026, 3, 1, tzinfo=UTC).timestamp())
HOUR = 3600
DAY = 24 * HOUR
HEADER = (
    "JobID|Cluster|User|Group|Account|Partition|State|ExitCode|Submit|Start|End|Elapsed|Timelimit|NNodes|"
    "AllocCPUS|NTasks|TotalCPU|ReqMem|MaxRSS|AllocTRES|TRESUsageInTot|ConsumedEnergyRaw|NodeList|JobName"
)
NODE_CORES = 32
NODE_WATTS = 430


@dataclass(frozen=True)
class Habit:
    """A job that one user submits again and again."""

    user: str
    account: str
    name: str
    queue: str
    submissions: int
    cores: int
    memory_gib: int
    limit_hours: float
    hours: float
    busy: float  # The part of its cores that it keeps busy.
    used_gib: float
    spread: float = 0.15  # Of its time and memory, from run to run.
    failures: float = 0.02
    gpus: int = 0
    elements: int = 1
    gpu_peak: float = 0  # The part of its GPUs that is busy at their busiest moment.
    earlier_gib: int = 0  # What it asked for in the first half of the month, if that was more.
    nextflow: bool = False


HABITS = [
    Habit("ann", "ecology", "model", "batch", 400, 8, 32, 12, 2.4, 0.123, 3.1, spread=0.1, failures=0.01),
    Habit("ann", "ecology", "plots", "short", 30, 1, 4, 1, 0.1, 0.9, 1.2),
    Habit("bram", "physics", "lattice", "batch", 34, 96, 192, 24, 15, 0.96, 130),
    Habit("chen", "genomics", "assemble", "batch", 26, 32, 240, 48, 11, 0.62, 24),
    Habit("chen", "genomics", "align", "short", 4, 4, 16, 2, 0.9, 0.88, 9, failures=0.08, elements=24),
    Habit("dara", "climate", "ocean", "batch", 22, 64, 128, 12, 11, 0.91, 84, spread=0.25),
    Habit("emil", "vision", "train", "gpu", 40, 8, 64, 24, 13, 0.45, 38, failures=0.08, gpus=2, gpu_peak=0.22),
    Habit("farah", "genomics", "variants", "batch", 60, 16, 48, 8, 3.5, 0.8, 41, spread=0.2),
    Habit("goran", "physics", "notebook", "short", 36, 16, 32, 8, 5, 0.015, 4),
    Habit("hana", "climate", "regrid", "short", 70, 4, 16, 4, 1.2, 0.85, 10, nextflow=True),
    Habit("ivo", "chemistry", "dft", "batch", 44, 32, 96, 36, 9, 0.93, 60, spread=0.3, failures=0.06, earlier_gib=240),
    Habit("jules", "chemistry", "docking", "batch", 3, 16, 32, 12, 6, 0.9, 12),
]


@dataclass(frozen=True)
class Run:
    habit: Habit
    number: int
    element: int | None
    submit: int
    start: int
    seconds: int
    state: str
    cpu_seconds: float
    used_kib: int
    hosts: list[str]


class Cluster:
    """Twelve nodes and two with GPUs, 448 cores in all. A job takes the nodes that free up first."""

    def __init__(self) -> None:
        names = [f"n{index:02}" for index in range(1, 13)] + ["gpu1", "gpu2"]
        self.free_at = {name: [0] * NODE_CORES for name in names}

    def place(self, habit: Habit, earliest: int, seconds: int) -> tuple[int, list[str]]:
        each = min(habit.cores, NODE_CORES)
        fitting = [name for name in self.free_at if name.startswith("gpu") == (habit.gpus > 0)]

        def ready(name: str) -> int:
            return max(earliest, self.free_at[name][each - 1])

        hosts = sorted(heapq.nsmallest(habit.cores // each, fitting, key=ready))
        start = max(map(ready, hosts))
        for name in hosts:
            self.free_at[name] = sorted([start + seconds] * each + self.free_at[name][each:])
        return start, hosts


def fate(rng: random.Random, habit: Habit) -> tuple[str, int, float]:
    """How a run ends, after how many seconds, and the GiB that it used."""
    seconds = habit.hours * HOUR * rng.lognormvariate(0, habit.spread)
    used = habit.used_gib * rng.lognormvariate(0, habit.spread)
    luck = rng.random()
    if luck < habit.failures + 0.015:
        state = "FAILED" if luck < habit.failures else "CANCELLED"
        return state, int(min(seconds, habit.limit_hours * HOUR) * rng.uniform(0.01, 0.8)), used / 2
    if used > habit.memory_gib:
        return "OUT_OF_MEMORY", int(seconds * rng.uniform(0.5, 0.9)), habit.memory_gib
    if seconds > habit.limit_hours * HOUR:
        return "TIMEOUT", int(habit.limit_hours * HOUR) + rng.randrange(5, 30), used
    return "COMPLETED", int(seconds), used


def simulate(seed: int, days: int, first_number: int) -> list[Run]:
    rng = random.Random(seed)
    # 1 March 2026 is a Sunday, and people submit mostly on weekdays.
    weights = [1 if day % 7 in (0, 6) else 4 for day in range(days)]
    submissions = [
        (MARCH + day * DAY + int(rng.triangular(7, 21, 11) * HOUR), habit)
        for habit in HABITS
        for day in rng.choices(range(days), weights, k=round(habit.submissions * days / 30))
    ]
    cluster = Cluster()
    runs = []
    for number, (submit, habit) in enumerate(sorted(submissions, key=lambda pair: pair[0]), first_number):
        for index in range(habit.elements):
            state, seconds, used = fate(rng, habit)
            start, hosts = cluster.place(habit, submit + rng.randrange(1, 90), seconds)
            cpu = seconds * habit.cores * habit.busy * rng.uniform(0.96, 1.01)
            element = index if habit.elements > 1 else None
            runs.append(Run(habit, number, element, submit, start, seconds, state, cpu, int(used * 2**20), hosts))
    return [run for run in runs if run.start + run.seconds < MARCH + 31 * DAY]


def clock(seconds: float) -> str:
    whole = int(seconds)
    return f"{whole // HOUR:02}:{whole // 60 % 60:02}:{whole % 60:02}"


def slurm_duration(seconds: float) -> str:
    return f"{int(seconds // DAY)}-{clock(seconds % DAY)}" if seconds >= DAY else clock(seconds)


def stamp(seconds: int, pattern: str = "%Y-%m-%dT%H:%M:%S") -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime(pattern)


def sacct_rows(run: Run) -> list[str]:
    habit, nodes = run.habit, len(run.hosts)
    job_id = str(run.number) if run.element is None else f"{run.number}_{run.element}"
    ending = run.state + "|" + {"FAILED": "1:0", "OUT_OF_MEMORY": "0:125"}.get(run.state, "0:0")
    times = f"{stamp(run.start)}|{stamp(run.start + run.seconds)}|{slurm_duration(run.seconds)}"
    cpu = slurm_duration(run.cpu_seconds)
    gpus = f"gres/gpu:a100={habit.gpus},gres/gpu={habit.gpus}," if habit.gpus else ""
    gib = habit.earlier_gib if habit.earlier_gib and run.submit < MARCH + 15 * DAY else habit.memory_gib
    tres = f"cpu={habit.cores},{gpus}mem={gib}G,node={nodes}"
    # The largest of what it holds counts: a core as 1, a GiB as a quarter and a GPU as 16.
    billing = max(habit.cores, gib // 4, 16 * habit.gpus)
    gpu_use = f"gres/gpumem=9G,gres/gpuutil={round(100 * habit.gpus * habit.gpu_peak)}," if habit.gpus else ""
    joules = NODE_WATTS * nodes * run.seconds
    name = f"nf-{habit.name.upper()}_(tile_{run.number})" if habit.nextflow else habit.name
    hosts = run.hosts[0] if nodes == 1 else f"n[{','.join(host[1:] for host in run.hosts)}]"
    step, step_name, tasks = ("batch", "batch", 1) if nodes == 1 else ("0", habit.name, habit.cores)
    return [
        f"{job_id}|heron|{habit.user}|{habit.account}|{habit.account}|{habit.queue}|{ending}|{stamp(run.submit)}|"
        f"{times}|{slurm_duration(habit.limit_hours * HOUR)}|{nodes}|{habit.cores}||{cpu}|{gib}G||"
        f"billing={billing},{tres}||{joules}|{hosts}|{name}",
        f"{job_id}.{step}|heron|||{habit.account}||{ending}|{stamp(run.start)}|{times}||{nodes}|{habit.cores}|"
        f"{tasks}|{cpu}||{run.used_kib // tasks}K|{tres}|cpu={cpu},{gpu_use}mem={run.used_kib}K|{joules}|"
        f"{hosts}|{step_name}",
    ]


def torque_records(run: Run) -> list[tuple[int, str]]:
    habit, end = run.habit, run.start + run.seconds
    job_id = f"{run.number}{'' if run.element is None else f'[{run.element}]'}.head.example.org"
    each = habit.cores // len(run.hosts)
    slots = "+".join(f"{host}/0" + (f"-{each - 1}" if each > 1 else "") for host in run.hosts)
    gpus = f":gpus={habit.gpus}" if habit.gpus else ""
    status = {"COMPLETED": 0, "FAILED": 1, "CANCELLED": 271, "OUT_OF_MEMORY": -10, "TIMEOUT": -11}[run.state]
    started = (
        f"user={habit.user} group={habit.account} account={habit.account} jobname={habit.name} "
        f"queue={habit.queue} ctime={run.submit} qtime={run.submit} etime={run.submit} start={run.start} "
        f"owner={habit.user}@login.example.org exec_host={slots} Resource_List.mem={habit.memory_gib}gb "
        f"Resource_List.nodect={len(run.hosts)} Resource_List.nodes={len(run.hosts)}:ppn={each}{gpus} "
        f"Resource_List.walltime={clock(habit.limit_hours * HOUR)}"
    )
    ended = (
        f"{started} session={run.start % 32768} end={end} Exit_status={status} "
        f"resources_used.cput={clock(run.cpu_seconds)} resources_used.mem={run.used_kib}kb "
        f"resources_used.walltime={clock(run.seconds)}"
    )
    events = [(run.submit, "Q", f"queue={habit.queue}"), (run.start, "S", started), (end, "E", ended)]
    return [(time, f"{stamp(time, '%m/%d/%Y %H:%M:%S')};{kind};{job_id};{text}") for time, kind, text in events]


def main() -> None:
    folder = Path(__file__).parent
    rows = [row for run in simulate(seed=3, days=31, first_number=41000) for row in sacct_rows(run)]
    (folder / "march.sacct").write_text("\n".join([HEADER, *rows]) + "\n")
    records = [record for run in simulate(seed=5, days=3, first_number=7000) for record in torque_records(run)]
    (folder / "torque.log").write_text("".join(line + "\n" for _, line in sorted(records)))


if __name__ == "__main__":
    main()
