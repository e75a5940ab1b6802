"""Running a function over many items on every core, in order and in constant memory."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
WORKERS = min(CORES, 8)  # each may hold a decoded photo


def in_parallel(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, on threads: decoding, OpenCV and ONNX Runtime all release the interpreter lock."""
    pool = ThreadPoolExecutor(WORKERS)
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * WORKERS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


@cache
def _helpers(process: int) -> ThreadPoolExecutor:
    """One pool a process: a forked child inherits its parent's pool without the threads."""
    return ThreadPoolExecutor(WORKERS)


def share_out(function: Callable[[Item], None], items: Iterable[Item]) -> None:
    """Split one short job's pieces between this thread and standing helpers, unless it is already on a worker."""
    queue = iter(list(items))

    def work() -> None:
        for item in queue:
            function(item)

    count = WORKERS - 1 if threading.current_thread() is threading.main_thread() else 0
    helping = [_helpers(os.getpid()).submit(work) for _ in range(count)]
    work()
    for helper in helping:
        helper.result()
