"""The line that shows the progress of a long call."""

import sys
import time

# Seconds before it first appears, and between its changes.
DELAY = 1.0
PAUSE = 0.25
BAR = 30


def has_reader() -> bool:
    """Whether standard error is a terminal or a notebook."""
    return sys.stderr is not None and ("ipykernel" in sys.modules or sys.stderr.isatty())


class Progress:
    def __init__(self) -> None:
        self.began = time.monotonic()
        self.due = self.began + DELAY
        self.width = 0

    def __call__(self, done: int, total: int) -> None:
        now = time.monotonic()
        if now < self.due:
            return
        bar = f"[{'#' * (BAR * done // total):{BAR}}] {done}/{total}, " if total > 1 else ""
        line = f"kjump: {bar}{now - self.began:.0f} s"
        self.due, self.width = now + PAUSE, len(line)
        print(f"\r{line}", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self.width:
            print(f"\r{' ' * self.width}\r", end="", file=sys.stderr, flush=True)
