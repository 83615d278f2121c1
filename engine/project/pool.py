"""Work spread over processes, of which any may die."""

import ctypes
import gc
import io
import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from threading import Thread
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_ATTEMPTS = 2
_THREAD_LIMITS = (
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
# Windows cannot wait for more than about 60 handles at once.
_MOST_WORKERS = 60
# Nor does Ctrl-C end a wait there.
_WAKE_SECONDS = 0.2


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def spread(
    work: Callable[[T], R], tasks: Sequence[T], jobs: int, done: Callable[[T, R | None], None]
) -> None:
    """Call `done` with each task and its result, or with None if its process died twice.

    Each process has an executor to itself. In a shared one a death fails every task under way,
    and the one that caused it cannot be told from the others.
    """
    os.environ.update(dict.fromkeys(_THREAD_LIMITS, "1"))
    waiting = deque((task, 1) for task in tasks)
    running: dict[Future[R], tuple[ProcessPoolExecutor, T, int]] = {}
    executors = [_executor() for _ in range(min(jobs, len(tasks), _MOST_WORKERS))]
    idle, others = list(executors), set(multiprocessing.active_children())
    try:
        while waiting or running:
            while waiting and idle:
                executor, (task, attempt) = idle.pop(), waiting.popleft()
                running[_submit(executor, work, task)] = executor, task, attempt
            for future in wait(running, _WAKE_SECONDS, FIRST_COMPLETED).done:
                executor, task, attempt = running.pop(future)
                if not isinstance(future.exception(), BrokenProcessPool | SystemExit):
                    done(task, future.result())
                else:
                    executor.shutdown()
                    executors.remove(executor)
                    executors.append(executor := _executor())
                    if attempt < _ATTEMPTS:
                        waiting.appendleft((task, attempt + 1))
                    else:
                        done(task, None)
                idle.append(executor)
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        raise
    finally:
        for executor in executors:
            executor.shutdown(cancel_futures=True)


def _executor() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start_worker)


def _submit(executor: ProcessPoolExecutor, work: Callable[[T], R], task: T) -> Future[R]:
    try:
        with _ctrl_c_held():
            return executor.submit(work, task)
    except BrokenProcessPool as error:
        failed = Future[R]()
        failed.set_exception(error)
        return failed


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A new process inherits this, so Ctrl-C cannot make it print a traceback while it starts."""
    if sys.platform == "win32":
        ignore = ctypes.windll.kernel32.SetConsoleCtrlHandler
        ignore(None, True)
        try:
            yield
        finally:
            ignore(None, False)
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    # The collector would rescan the libraries' long-lived objects many times a second.
    gc.set_threshold(100_000, 20, 20)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _unwind)
    Thread(target=_end_with_parent, daemon=True).start()


def _unwind(*_: object) -> None:
    """End so that a write under way removes its draft. Windows never calls this."""
    # Raised inside an import or a finaliser, the exit may be printed and then ignored.
    sys.stderr = io.StringIO()
    signal.alarm(1)
    sys.exit(1)


def _end_with_parent() -> None:
    """The worker of a run that was killed would otherwise wait for a task forever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
