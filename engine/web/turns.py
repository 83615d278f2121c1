"""Sharing the processor between requests, of which only each tab's newest matters."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Condition

# A running analysis cannot be stopped, so a second place keeps one slow spec from blocking the fix.
_AT_ONCE = 2


class Superseded(Exception):
    """The tab has since asked for something newer."""


class Turns:
    def __init__(self) -> None:
        self._changed = Condition()
        self._newest: dict[str, int] = {}
        self._running = 0

    @contextmanager
    def take(self, tab: str, number: int) -> Iterator[Callable[[], None]]:
        """Wait for a place, unless overtaken. Yields a check to call between stages of the work."""

        def overtaken() -> bool:
            return self._newest[tab] > number

        def still_wanted() -> None:
            if overtaken():
                raise Superseded

        with self._changed:
            self._newest[tab] = max(number, self._newest.get(tab, number))
            self._changed.notify_all()
            self._changed.wait_for(lambda: overtaken() or self._running < _AT_ONCE)
            still_wanted()
            self._running += 1
        try:
            yield still_wanted
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()
