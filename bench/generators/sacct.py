"""A made-up year of `sacct -a -P`, with steps and arrays. Scale 1 is a million jobs of 3,000 users."""

import random
import time
from dataclasses import dataclass
from pathlib import Path

JOBS = 1_000_000
HEADER = ("JobID|Cluster|User|Group|Account|Partition|State|ExitCode|Submit|Start|End|Elapsed|Timelimit|"
          "NNodes|AllocCPUS|NTasks|TotalCPU|ReqMem|MaxRSS|AllocTRES|TRESUsageInTot|NodeList|JobName\n")
YEAR_START, DAY = 1767225600, 86400
YEAR = 365 * DAY
ENDINGS = [("COMPLETED", "0:0")] * 16 + [("FAILED", "1:0")] * 2
ENDINGS += [("TIMEOUT", "0:0"), ("CANCELLED by 1042", "0:0")]


@dataclass
class Size:
    nodes: int
    seconds: int


def clock(seconds: int) -> str:
    days, rest = divmod(seconds, DAY)
    return f"{f'{days}-' if days else ''}{rest // 3600:02}:{rest // 60 % 60:02}:{rest % 60:02}"


def stamp(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds))


def job(number: str, user: int, submit: int, size: Size, rng: random.Random) -> str:
    nodes, wall = size.nodes, size.seconds
    cores = 64 * nodes if nodes > 1 else rng.choice([1, 1, 2, 4, 8, 16, 32])
    start = submit + int(rng.expovariate(1 / 1800))
    first, (state, code) = rng.randrange(1, 2000), rng.choice(ENDINGS)
    hosts = f"n{first:04}" if nodes == 1 else f"n[{first:04}-{first + nodes - 1:04}]"
    cpu, rss = clock(int(cores * wall * rng.random())), rng.randrange(10_000, cores * 3_000_000)
    account, times = f"lab{user % 200}", f"{stamp(start)}|{stamp(start + wall)}|{clock(wall)}"
    tres = f"cpu={cores},mem={cores * 4}G,node={nodes}"
    queue, limit = rng.choice(["batch", "short", "long"]), clock(max(3 * DAY, wall))
    step = f"|heron|||{account}||{state.split()[0]}|{code}|{stamp(start)}|{times}||{nodes}|{cores}"
    return (f"{number}|heron|user{user}|{account}|{account}|{queue}|{state}|{code}|{stamp(submit)}|{times}|"
            f"{limit}|{nodes}|{cores}||{cpu}|{cores * 4}G||billing={cores},{tres}||{hosts}|"
            f"task{user % 7}_{rng.randrange(12)}\n"
            f"{number}.batch{step}|1|{cpu}||{rss}K|{tres}|cpu={cpu},energy=0,fs/disk={rss * 7},mem={rss}K,"
            f"pages=0,vmem={rss * 2}K|{hosts}|batch\n"
            f"{number}.extern{step}|{nodes}|00:00.001||0|billing={cores},{tres}|cpu=00:00:00,energy=0,"
            f"fs/disk=2012,mem=0,pages=0,vmem=0|{hosts}|extern\n")


def usual_size(rng: random.Random) -> Size:
    return Size(rng.choice([1] * 17 + [2, 4, 16]), 1 + min(int(rng.lognormvariate(7, 2)), 3 * DAY))


def write(path: Path, jobs: int, size: Size | None = None) -> None:
    rng = random.Random(1)
    with path.open("w") as out:
        out.write(HEADER)
        made = 0
        while made < jobs:
            user = int(rng.paretovariate(0.35)) % 3000
            elements = min(jobs - made, 40 if rng.random() < 0.02 else 1)
            first, submit = 1_000_000 + made, YEAR_START + made * YEAR // jobs
            for element in range(elements):
                number = f"{first}_{element}" if elements > 1 else str(first)
                out.write(job(number, user, submit, size or usual_size(rng), rng))
            made += elements


def generate(path: Path, scale: float) -> None:
    write(path, round(JOBS * scale))


def long_jobs(path: Path, scale: float) -> None:
    """Their number and their length both grow: at scale 1, 5,000 jobs of 30 days."""
    write(path, round(5000 * scale), Size(1, round(30 * scale) * DAY))


def wide_jobs(path: Path, scale: float) -> None:
    """Their number and their width both grow: at scale 1, 5,000 jobs on 100 nodes each."""
    write(path, round(5000 * scale), Size(round(100 * scale), 3600))
