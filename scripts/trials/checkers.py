"""Runs the two checkers of certificates, each as a program of its own."""

from __future__ import annotations

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

from .runs import CERTIFIED, GRACE, MISS, UNCHECKED, Finding, Json, Kjump

PROVED, INVALID, MALFORMED, UNFINISHED = range(4)
# For each verdict that is expected. A checker may spend its whole budget on a false step.
SECONDS = {PROVED: 5, INVALID: 2}
SCRIPT = Path(__file__).parents[1] / "check_certificate.py"


@dataclass
class Checker:
    name: str
    command: list[str]

    def verdict(self, file: Path, seconds: int) -> tuple[int | None, str]:
        """The exit code, or None after a crash, and the end of what was printed."""
        words = [*self.command, str(file), "--timeout", str(seconds)]
        try:
            done = subprocess.run(words, capture_output=True, text=True, timeout=seconds + GRACE)
        except subprocess.TimeoutExpired:
            return None, "it does not stop at its timeout"
        # The second checker calls its own failures unfinished.
        is_crash = done.returncode not in range(4) or "Traceback" in done.stderr
        output = " ".join((done.stdout + done.stderr).replace(str(file), "").split())
        return None if is_crash else done.returncode, output[-300:]

    def finding(self, certificate: Json, expected: int, subject: str) -> Finding:
        """The file of a miss is kept."""
        with NamedTemporaryFile("w", prefix="kjump-", suffix=".json", delete=False) as stream:
            json.dump(certificate, stream)
        file = Path(stream.name)
        code, output = self.verdict(file, SECONDS[expected])
        if code == expected:
            kind, event = CERTIFIED, "is right about"
        elif code == UNFINISHED:
            kind, event = UNCHECKED, "does not finish"
        elif code == MALFORMED and expected == INVALID:
            kind, event = UNCHECKED, "cannot read"
        else:
            event = "crashes on" if code is None else "accepts" if code == PROVED else "refuses"
            return MISS, f"{self.name} {event} {subject}\n    {file}: {output}"
        file.unlink()
        return kind, f"{self.name} {event} {subject}\n    {output}"


def first_checker(kjump: Kjump) -> Checker:
    return Checker("`verify`", [kjump.path, "verify", "--threads", "1"])


SECOND_CHECKER = Checker("the second checker", [sys.executable, str(SCRIPT), "--jobs", "1"])
