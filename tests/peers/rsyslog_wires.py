"""The two ends of a TCP or ZeroMQ connection on loopback, for rsyslog.py.

The standard library has no ZeroMQ, so this speaks the little of ZMTP 3.0 that PUSH and PULL need.
"""

import socket
import threading
import time
from typing import BinaryIO, Iterator

LOOPBACK = "127.0.0.1"
PATIENCE = 60.0
LONG, COMMAND = 2, 4


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])


def frame(body: bytes, flags: int = 0) -> bytes:
    if len(body) < 256:
        return bytes([flags, len(body)]) + body
    return bytes([flags | LONG]) + len(body).to_bytes(8, "big") + body


def frames(stream: BinaryIO) -> Iterator[bytes]:
    while flags := stream.read(1):
        yield stream.read(int.from_bytes(stream.read(8 if flags[0] & LONG else 1), "big"))


def shake_hands(connection: socket.socket, role: bytes) -> Iterator[bytes]:
    """Returns the messages that follow."""
    stream = connection.makefile("rb")
    connection.sendall((b"\xff" + bytes(8) + b"\x7f\x03\x00NULL").ljust(64, b"\0"))
    stream.read(64)
    connection.sendall(frame(b"\x05READY\x0bSocket-Type" + len(role).to_bytes(4, "big") + role, COMMAND))
    incoming = frames(stream)
    next(incoming)
    return incoming


class Sender:
    def __init__(self, port: int, zeromq: bool) -> None:
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                self.connection = socket.create_connection((LOOPBACK, port), PATIENCE)
                break
            except ConnectionRefusedError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.05)
        self.zeromq = zeromq
        if zeromq:
            shake_hands(self.connection, b"PUSH")

    def send(self, lines: list[bytes]) -> None:
        self.connection.sendall(b"".join(frame(line) if self.zeromq else line + b"\n" for line in lines))


class Receiver:
    """Listens on a port of its own, and gathers what comes."""

    def __init__(self, zeromq: bool) -> None:
        self.server = socket.create_server((LOOPBACK, 0))
        self.port: int = self.server.getsockname()[1]
        self.lines: list[bytes] = []
        self.zeromq = zeromq
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self) -> None:
        while True:
            threading.Thread(target=self.gather, args=(self.server.accept()[0],), daemon=True).start()

    def gather(self, connection: socket.socket) -> None:
        for line in shake_hands(connection, b"PULL") if self.zeromq else connection.makefile("rb"):
            self.lines.append(line.removesuffix(b"\n"))
