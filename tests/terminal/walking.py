"""What the walks share: the commands' JSON, and figures as a screen shows them."""

import json
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))
from tmux_shell import ROOT, Terminal  # noqa: E402

MODEL = "examples/r/model.out"
# In the units of the JSON: microseconds and bytes.
SCALES = {"µs": 1, "ms": 1e3, "s": 1e6, "B": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "%": 0.01, None: 1}
FIGURE = re.compile(r"(?<![\w.:])([-+]?\d[\d,]*(?:\.\d+)?)(?: ?(µs|ms|s|B|[KMG]iB|%))?(?![\w.])")


def answer(command, **environment):
    """Of a line of shell."""
    return json.loads(subprocess.check_output(["bash", "-c", f"{command} --format json"], cwd=ROOT,
                                              env={**os.environ, "TZ": "UTC", **environment},
                                              stderr=subprocess.DEVNULL))


def status(screen):
    return screen.splitlines()[-2]


def cursor_row(screen):
    return next(line for line in screen.splitlines() if line.startswith(">"))


def named(rows, name, key="name"):
    return next(row for row in rows if row[key] == name)


class Walk(unittest.TestCase):
    def start(self, line, *texts, size=(80, 24)):
        self.terminal = self.enterContext(Terminal(*size))
        self.terminal.run(line)
        return self.terminal.wait_for(*(texts or ["q quit"]))

    def press(self, keys, *texts):
        """The screen once it has the texts."""
        self.terminal.keys(*keys.split())
        return self.terminal.wait_for(*texts)

    def command(self):
        """The one that the view prints for itself."""
        text = self.press("p", "any key closes").split("when you quit")[1].split("\n", 1)[1]
        self.press("Space", "q quit")
        return " ".join(text.split("─")[0].split())

    def script(self, name, text):
        path = self.terminal.folder / name
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return path

    def assert_shows(self, line, *values):
        """The line has these figures in this order, each right to its last digit."""
        shown = iter(FIGURE.findall(line))
        for value in values:
            for digits, unit in shown:
                scale, place = SCALES[unit or None], 10.0 ** -len(digits.partition(".")[2])
                if abs(float(digits.replace(",", "")) * scale - value) <= 0.5001 * place * scale:
                    break
            else:
                self.fail(f"{value} of {values} is not in: {line}")
