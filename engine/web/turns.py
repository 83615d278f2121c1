"""Sharing the processor between requests, of which only each tab's newest matters."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition

from ..progress import Cancelled, Progress, watched

# Reading a large file cannot be stopped, so a second place keeps it from blocking the next edit.
_AT_ONCE = 2


class Turns:
    def __init__(self) -> None:
        self._changed = Condition()
        self._newest: dict[str, int] = {}
        self._progress: dict[str, Progress] = {}
        self._running = 0

    def overtake(self, tab: str, number: int) -> None:
        """Cancel the tab's work with a lower number, whether it runs or waits."""
        with self._changed:
            if number > self._newest.get(tab, -1):
                self._newest[tab] = number
                self._progress.pop(tab, None)
            self._changed.notify_all()

    def progress(self, tab: str) -> Progress | None:
        """How far the tab's newest work has come, if it has begun."""
        return self._progress.get(tab)

    @contextmanager
    def take(self, tab: str, number: int) -> Iterator[None]:
        """Wait for a place. The wait or the work raises `Cancelled` once it is overtaken."""

        def overtaken() -> bool:
            return self._newest.get(tab, number) > number

        def watch(progress: Progress) -> None:
            if overtaken():
                raise Cancelled
            self._progress[tab] = progress

        self.overtake(tab, number)
        with self._changed:
            self._changed.wait_for(lambda: overtaken() or self._running < _AT_ONCE)
            watch(Progress())
            self._running += 1
        try:
            with watched(watch):
                yield
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()
