"""Sends 100,000 messages through each documented configuration, kills spent on the way, and counts."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from typing import Callable, Iterator

from rsyslog_wires import PATIENCE, Receiver, Sender, free_port

RECIPES = Path(__file__).resolve().parents[2] / "docs" / "rsyslog"
MESSAGES = 100_000
WIDE_JOB = 90_001  # The widest that the recipes promise to hold. It comes after the kill.
SPENT = shutil.which("spent") or sys.exit("spent is not on the PATH")
HEAD = b"<133>1 2024-03-01T10:00:00.25+01:00 server1 "


def message(number: int) -> bytes:
    """Every message is different, and one in fifty cannot be read."""
    record = b"03/01/2024 10:00:00;%%s;%d.server1.cluster1.example;" % number
    if number % 50 == 7:
        return HEAD + b"sshd[8]: - sshd: session %d opened" % number
    if number % 50 == 8:
        return HEAD + b"lmod: - lmod::  username=ann, cluster=c, jobid=%d, cmd=load, args=R/4.3" % number
    if number == WIDE_JOB:
        hosts = b"+".join(b"node%05d/0-511" % host for host in range(10_000))
        return HEAD + b"torque - torque: " + record % b"S" + b"user=ann start=100 exec_host=" + hosts
    if number % 10 == 0:
        hosts = b"+".join(b"node%04d/0-3" % host for host in range(2000 if number % 25_000 == 0 else 2))
        text = b'user=ann jobname=caf\xe9 "1" start=100 exec_host=%s end=160 Exit_status=0' % hosts
        return HEAD + b"torque - torque: " + record % b"E" + text
    return (b"" if number % 10 == 1 else HEAD + b"torque - torque: ") + record % b"Q" + b"queue=batch"


LINES = [message(number) for number in range(MESSAGES)]


def check(condition: bool, complaint: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {complaint}")


def wait_until(condition: Callable[[], bool], what: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        check(time.monotonic() < deadline, f"gave up waiting for {what}")
        time.sleep(0.02)


def wait_for_messages(delivered: Callable[[], int], count: int) -> None:
    """Gives up only when nothing comes any more, however slowly the machine delivers."""
    while (before := delivered()) < count:
        wait_until(lambda: delivered() > before, f"message {before + 1} of {count}")
        time.sleep(0.02)


@contextmanager
def rsyslogd(folder: Path, recipes: list[str], changes: dict[str, str]) -> Iterator[int]:
    """Runs the recipes with only ports and paths changed, and gives the daemon's process id."""
    text = "".join((RECIPES / name).read_text() for name in recipes)
    changes = {**changes, "/usr/bin/spent": SPENT}
    check(all(old in text for old in changes), f"{recipes} no longer hold all of {list(changes)}")
    text = re.sub("|".join(map(re.escape, changes)), lambda found: changes[found[0]], text)
    (folder / "rsyslog.conf").write_text(text)
    command = ["rsyslogd", "-n", "-f", str(folder / "rsyslog.conf"), "-i", str(folder / "pid")]
    subprocess.run([*command, "-N1"], check=True, capture_output=True, timeout=PATIENCE)
    # The timeout ends the daemon even if this script is killed.
    with subprocess.Popen(["timeout", "-k", "5", "600", *command]) as daemon:
        try:
            wait_until(lambda: bool(children(daemon.pid)), "rsyslogd to start")
            yield children(daemon.pid)[0]
        finally:
            daemon.terminate()


def children(parent: int) -> list[int]:
    found = subprocess.run(["pgrep", "-P", str(parent)], capture_output=True, check=False)
    return [int(pid) for pid in found.stdout.split()]


def send_and_kill(port: int, zeromq: bool, daemon: int, delivered: Callable[[], int]) -> Sender:
    """The last quarter is held back, so that the kill is sure to come before the end."""
    sender = Sender(port, zeromq)
    cut = MESSAGES * 3 // 4
    sending = threading.Thread(target=sender.send, args=(LINES[:cut],), daemon=True)
    sending.start()
    wait_for_messages(delivered, MESSAGES // 4)
    victim = children(daemon)[0]
    os.kill(victim, signal.SIGKILL)
    sending.join()
    sender.send(LINES[cut:])
    wait_for_messages(delivered, MESSAGES)
    check(victim not in children(daemon), "spent was not started anew")
    return sender


def compare(name: str, success: list[bytes], failure: list[bytes], repeats: int = 0) -> None:
    """What came through rsyslog must be what spent makes of the same lines by itself, in order."""
    alone = subprocess.run([SPENT, "normalise"], input=b"\n".join(LINES) + b"\n", capture_output=True, check=True)
    unreadable = [line for line in LINES if b"sshd" in line]
    converted = alone.stdout.splitlines()
    check(len(converted) + len(unreadable) == MESSAGES, f"{name}: spent alone converted {len(converted)}")
    longest = max(map(len, converted))
    limits = re.findall(r'maxMessageSize="(\d+)m"', (RECIPES / "normalise.conf").read_text())
    # An rsyslog from before May 2026 does not enforce this.
    check(10_000 * 512 < longest < int(limits[0]) * 10**6, f"{name}: the longest reply has {longest} bytes")
    surplus = len(success) + len(failure) - MESSAGES
    check(surplus <= repeats, f"{name}: {surplus} messages too many")
    check(list(dict.fromkeys(failure)) == unreadable, f"{name}: the failures are not the unreadable lines")
    for got, wanted in zip(dict.fromkeys(success), converted, strict=True):
        check(got == wanted or json.loads(got) == json.loads(wanted), f"{name}: {got[:300]!r} is out of place")
    print(f"{name}: {len(success)} converted, {len(failure)} failed, {surplus} sent twice, none lost", flush=True)


def through_sockets(folder: Path, recipe: str, ports: tuple[str, str, str]) -> None:
    zeromq = recipe == "zeromq.conf"
    success, failure = Receiver(zeromq), Receiver(zeromq)
    port = free_port()  # Last, or a receiver could be given the same one.
    changes = dict(zip(ports, map(str, (port, success.port, failure.port))))
    with rsyslogd(folder, ["normalise.conf", recipe], changes) as daemon:
        send_and_kill(port, zeromq, daemon, lambda: len(success.lines) + len(failure.lines))
    compare(recipe, success.lines, failure.lines)


def lines_of(path: Path) -> list[bytes]:
    return path.read_bytes().splitlines() if path.exists() else []


class LineCounter:
    """Counts the lines of growing files without reading them again."""

    def __init__(self, *paths: Path) -> None:
        for path in paths:
            path.touch()
        self.files = [path.open("rb") for path in paths]
        self.count = 0

    def __call__(self) -> int:
        self.count += sum(file.read().count(b"\n") for file in self.files)
        return self.count


def into_files(folder: Path, transactions: bool) -> None:
    port = free_port()
    success, failure, rotated = (folder / name for name in ("success.jsonl", "failure.log", "success.1"))
    changes = {"4019": str(port), "/var/log/spent": str(folder)}
    if transactions:
        changes['confirmMessages="on"'] = 'confirmMessages="on" useTransactions="on"'
    with rsyslogd(folder, ["files.conf"], changes) as daemon:
        sender = send_and_kill(port, False, daemon, LineCounter(success, failure))
        wait_until(lambda: b";%d." % (MESSAGES - 1) in success.read_bytes()[-1000:], "the last message")
        success.rename(rotated)
        os.kill(daemon, signal.SIGHUP)
        wait_until(success.exists, "the output to be reopened")
        sender.send(LINES[:1])
        wait_until(lambda: len(lines_of(success)) == 1, "a message in the new file")
    # Only the message that was written but not yet confirmed can come twice.
    compare("files.conf" + " with transactions" * transactions, lines_of(rotated), lines_of(failure), repeats=1)


SCENARIOS: dict[str, Callable[[Path], None]] = {
    "tcp": lambda folder: through_sockets(folder, "tcp.conf", ("4019", "26001", "26002")),
    "zeromq": lambda folder: through_sockets(folder, "zeromq.conf", ("31338", "27001", "27002")),
    "files": lambda folder: into_files(folder, transactions=False),
    "transactions": lambda folder: into_files(folder, transactions=True),
}

if __name__ == "__main__":
    for scenario in sys.argv[1:] or SCENARIOS:
        with tempfile.TemporaryDirectory() as scratch:
            SCENARIOS[scenario](Path(scratch))
