"""A line that says what a command is doing, once it has been silent a while."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, RLock, Thread

from .. import progress

# Seconds of silence before the first line. A terminal's is then kept up to date; a log gets a new
# one now and then.
PATIENCE = 2.0
_LOG_EVERY = 10.0
_TICK = 0.25


class Status:
    def __init__(self) -> None:
        self._lock = RLock()
        self._now = progress.Progress()
        self._started = self._due = 0.0
        # The length of the line that stands on the terminal.
        self._shown = 0

    @contextmanager
    def shown(self) -> Iterator[None]:
        self._started = time.monotonic()
        self._now, self._due = progress.Progress(), self._started + PATIENCE
        ended = Event()
        clock = Thread(target=self._keep_up, args=[ended], daemon=True)
        clock.start()
        try:
            with progress.watched(self._note):
                yield
        finally:
            ended.set()
            clock.join()
            self._erase()

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Keeps the line out of the way of other output."""
        with self._lock:
            self._erase()
            yield
            self._due = time.monotonic() + PATIENCE

    def _note(self, now: progress.Progress) -> None:
        self._now = now

    def _keep_up(self, ended: Event) -> None:
        while not ended.wait(_TICK):
            # If the pipe is closed, the command itself finds out when it next prints.
            with self._lock, suppress(OSError):
                if time.monotonic() >= self._due:
                    self._write()

    def _write(self) -> None:
        draws = f", {self._now.draws:,} studies simulated" if self._now.draws else ""
        line = f"{self._now.stage}: {time.monotonic() - self._started:.0f} s{draws}"
        if sys.stderr.isatty():
            print(f"\r{line:{self._shown}}", end="", file=sys.stderr, flush=True)
            self._shown = len(line)
        else:
            # In a log, standard error is kept for errors.
            print(line, flush=True)
            self._due = time.monotonic() + _LOG_EVERY

    def _erase(self) -> None:
        if self._shown:
            print(f"\r{' ' * self._shown}\r", end="", file=sys.stderr, flush=True)
            self._shown = 0


STATUS = Status()
