"""A made-up Torque accounting log. Scale 1 is about 200 MB: 201,000 jobs of 2,500 users."""

import random
import time
from pathlib import Path

JOBS = 201_000
USERS = 2500
QUEUES = ["short", "long", "run_1_day", "debug"]
# (nodes, cores on each), and how often: most jobs are serial, and a few list dozens of slots.
SHAPES = [(1, 1), (1, 4), (1, 16), (2, 8), (2, 20)]
SHAPE_WEIGHTS = [76, 10, 6, 4, 4]


def clock(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def exec_host(rng: random.Random, nodes: int, ppn: int) -> str:
    """Torque 4 writes an item for each core, and Torque 5 a range for each host."""
    first = rng.randrange(200)
    hosts = [f"node{first + index:03}" for index in range(nodes)]
    if ppn == 20:
        return "+".join(f"{host}.cluster1.example/0-{ppn - 1}" for host in hosts)
    return "+".join(f"{host}/{slot}" for host in hosts for slot in range(ppn))


def job_lines(rng: random.Random, number: int) -> str:
    user = rng.randrange(USERS)
    queue = QUEUES[(user + (rng.random() < 0.1)) % len(QUEUES)]
    nodes, ppn = rng.choices(SHAPES, SHAPE_WEIGHTS)[0]
    wall = int(rng.expovariate(1 / 4000))
    end = 1_767_225_600 + number * 30
    start = end - wall
    created = start - int(rng.expovariate(1 / 900))
    stamp = time.strftime("%m/%d/%Y %H:%M:%S", time.gmtime(end))
    job = f"{1_000_000 + number}.server1.cluster1.example"
    started = (
        f"user=user{user} group=group{user % 40} account=acct{user % 90} jobname=job{rng.randrange(4)} "
        f"queue={queue} ctime={created} qtime={created} etime={created} start={start} "
        f"owner=user{user}@login1.cluster1.example exec_host={exec_host(rng, nodes, ppn)} "
        f"Resource_List.neednodes={nodes}:ppn={ppn} Resource_List.nodect={nodes} "
        f"Resource_List.nodes={nodes}:ppn={ppn} Resource_List.pmem=4000mb Resource_List.walltime=72:00:00"
    )
    status = rng.choices([0, 1, 271], [90, 7, 3])[0]
    ended = (
        f"{started} session={rng.randrange(32768)} end={end} Exit_status={status} "
        f"resources_used.cput={clock(int(wall * nodes * ppn * rng.random()))} "
        f"resources_used.mem={rng.randrange(4_000_000)}kb resources_used.vmem={rng.randrange(9_000_000)}kb "
        f"resources_used.walltime={clock(wall)}"
    )
    # The kinds of record come in the proportions of a real log.
    records = [
        (0.91, "Q", f"queue={queue}"),
        (0.82, "S", started + " "),
        (0.05, "R", ""),
        (0.14, "D", f"requestor=user{user}@login1.cluster1.example"),
        (0.09, "A", ""),
        (1.0, "E", ended),
    ]
    return "".join(f"{stamp};{kind};{job};{text}\n" for chance, kind, text in records if rng.random() < chance)


def generate(path: Path, scale: float) -> None:
    rng = random.Random(1)
    with path.open("w") as log:
        log.writelines(job_lines(rng, number) for number in range(int(JOBS * scale)))
