"""Runs kjump, and sums up what became of a run."""

from __future__ import annotations

import json
import shlex
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

Json = dict[str, Any]
# One of the four kinds below, and what it is about.
Finding = tuple[str, str]

CERTIFIED, UNDECIDED, UNCHECKED, MISS = "certified", "undecided", "unchecked", "MISS"
# The seconds that kjump may take to stop after its timeout.
GRACE = 30


@dataclass
class Run:
    line: str
    # That of the report. Exit 2 is `error`, and any other end without a report is `crash`.
    status: str
    message: str = ""
    rows: list[Json] = field(default_factory=list)
    left: list[Json] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    certificate: Json | None = None

    def finding(self, faults: Iterable[str], may_refuse: bool = False) -> Finding:
        lines = list(faults)
        if self.status == "crash" or (self.status == "error" and not may_refuse):
            lines.append(f"{self.status}: {self.message}")
        if lines:
            return MISS, "\n    ".join([self.line, *lines[:3]])
        if self.status != "undecided":
            return CERTIFIED, self.line
        regions = (f"{left['box']} {left['reason']}" for left in self.left[:3])
        return UNDECIDED, "\n    ".join([self.line, *regions])


@dataclass(frozen=True)
class Kjump:
    path: str
    # The share of its certificates that go to the second checker too.
    second_share: float

    def certify(self, *arguments: str, seconds: int) -> Run:
        """A run that is asked for a certificate."""
        with TemporaryDirectory() as folder:
            file = Path(folder, "proof.json")
            run = self.run(*arguments, "--certificate", str(file), seconds=seconds)
            run.line = run.line.replace(str(file), file.name)
            if file.exists():
                run.certificate = json.loads(file.read_text())
        return run

    def run(self, *arguments: str, seconds: int = 60) -> Run:
        words = [self.path, *arguments]
        line = " ".join(f'"{word}"' if "'" in word else shlex.quote(word) for word in words)
        words += ["--format", "json", "--threads", "1", "--timeout", str(seconds)]
        try:
            done = subprocess.run(words, capture_output=True, text=True, timeout=seconds + GRACE)
        except subprocess.TimeoutExpired:
            return Run(line, "crash", "it does not stop at its timeout")
        if done.returncode == 2:
            return Run(line, "error", done.stderr.strip())
        if done.returncode not in (0, 1, 3) or not done.stdout:
            return Run(line, "crash", f"exit {done.returncode}: {done.stderr.strip()}")
        report = json.loads(done.stdout)
        return Run(line, report["status"], "", report["rows"], report["left"], report["notes"])
