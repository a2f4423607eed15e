"""A shell in a private tmux server, for the tests and the manual's picture."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# A server that outlives a killed test stops by itself.
LIFETIME_SECONDS = 600


class Terminal:
    def __init__(self, width: int = 80, height: int = 24, path: str = os.environ["PATH"]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.environment = {"PATH": path, "LANG": "C.UTF-8", "TZ": "UTC", "HOME": str(self.folder),
                            "SHELL": "/bin/sh", "HISTFILE": "/dev/null"}
        self.tmux("-f", "/dev/null", "new-session", "-d", "-x", str(width), "-y", str(height),
                  "-c", str(ROOT),
                  f"TERM=xterm-256color PS1='$ ' timeout --foreground -s KILL {LIFETIME_SECONDS} bash --norc",
                  ";", "set", "status", "off", ";", "resize-window", "-x", str(width), "-y", str(height))
        self.wait_for("$")

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self.tmux("kill-server")
        self.scratch.cleanup()

    def tmux(self, *words: str) -> str:
        return subprocess.check_output(["tmux", "-u", "-S", str(self.folder / "socket"), *words],
                                       env=self.environment, text=True, errors="replace")

    def screen(self, colours: bool = False) -> str:
        return self.tmux("capture-pane", "-p", *(["-e", "-N"] if colours else []))

    def state(self, name: str) -> str:
        return self.tmux("display", "-p", f"#{{{name}}}").strip()

    def keys(self, *names: str) -> None:
        for name in names:
            self.tmux("send-keys", "--", name)
            if name == "Escape":  # Or it and the next key would be one sequence.
                time.sleep(0.08)

    def type(self, text: str) -> None:
        self.tmux("send-keys", "-l", "--", text)

    def run(self, line: str) -> None:
        self.type(f"clear; {line}\r")

    def mouse(self, row: int, column: int, button: int = 0, to_column: int | None = None) -> None:
        self.type(f"\x1b[<{button};{column + 1};{row + 1}M")
        if button == 0:
            self.type(f"\x1b[<0;{(to_column or column) + 1};{row + 1}m")

    def wait_until(self, test: Callable[[str], object], what: str = "the screen") -> str:
        """The screen, once it passes and has stopped changing."""
        deadline = time.monotonic() + float(os.environ.get("PATIENCE", 60))
        before = ""
        while time.monotonic() < deadline:
            screen = self.screen()
            if screen == before and test(screen):
                return screen
            before = screen
            time.sleep(0.01)
        raise AssertionError(f"waited in vain for {what}:\n{before}")

    def wait_for(self, *texts: str) -> str:
        return self.wait_until(lambda screen: all(text in screen for text in texts), " and ".join(texts))
