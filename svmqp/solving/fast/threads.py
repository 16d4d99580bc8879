"""Work shared among the cores."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

    from threadpoolctl import LibController, ThreadpoolController

Item = TypeVar("Item")

_this_thread = threading.local()  # `stop` is set while it takes part in shared work
_blas_lock = threading.Lock()
_blas_holders = 0
_original_threads: "dict[str, tuple[LibController, int]]" = {}
_BRING_BLAS = ("scipy.linalg", "scipy.sparse", "scipy.special")


class _Stopped(BaseException):
    """Another thread has failed, or was interrupted."""


def cores() -> int:
    """The cores that we may use. joblib's workers set OMP_NUM_THREADS to their share."""
    if sys.platform == "emscripten":
        return 1
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    share = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(allowed, int(share))) if share.isdigit() else allowed


@cache
def _pool(process: int) -> "ThreadPoolExecutor":
    """One pool per process, since threads do not survive a fork."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(cores(), "svmqp")


@cache
def _blas(libraries: tuple[bool, ...]) -> "ThreadpoolController | None":
    """The BLAS libraries that are loaded. SciPy brings its own, so they are looked up again once it has come."""
    try:
        from threadpoolctl import ThreadpoolController
    except ImportError:  # a browser has one thread anyway
        return None
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def single_blas_thread() -> Iterator[None]:
    """Keep BLAS's own threads from competing with ours. The setting is global, so the last to leave restores it."""
    global _blas_holders
    with _blas_lock:
        _blas_holders += 1
    try:
        limit_late_blas()
        yield
    finally:
        with _blas_lock:
            _blas_holders -= 1
            while not _blas_holders and _original_threads:
                library, threads = _original_threads.popitem()[1]
                library.set_num_threads(threads)


def limit_late_blas() -> None:
    """Inside `single_blas_thread`, bring every BLAS under the limit, also one that was loaded just now."""
    with _blas_lock:
        controller = _blas(tuple(name in sys.modules for name in _BRING_BLAS)) if _blas_holders else None
        for library in controller.lib_controllers if controller else ():
            if library.filepath not in _original_threads:
                _original_threads[library.filepath] = library, library.get_num_threads()
                library.set_num_threads(1)


def team_size() -> int:
    """How many threads `share` would use from here: work that is itself a share is not split again."""
    return 1 if getattr(_this_thread, "stop", None) else cores()


def stop_if_asked() -> None:
    """Ctrl-C reaches only the main thread, so long work on the others calls this now and then."""
    if (stop := getattr(_this_thread, "stop", None)) and stop.is_set():
        raise _Stopped


def share(work: Callable[[Item], None], items: Iterable[Item], threaded: bool = True) -> None:
    """Call `work` on each item, on all cores."""
    helpers = team_size() - 1 if threaded else 0
    queue, stop = iter(list(items)), threading.Event()
    if not helpers:
        for item in queue:
            work(item)
        return

    def drain() -> None:
        _this_thread.stop = stop
        try:
            for item in queue:
                stop_if_asked()
                work(item)
        except _Stopped:
            pass  # whoever asked for the stop raises the reason
        except BaseException:
            stop.set()
            raise
        finally:
            _this_thread.stop = None

    with single_blas_thread():
        others = [_pool(os.getpid()).submit(drain) for _ in range(helpers)]
        try:
            drain()
            for other in others:
                if not other.cancel():
                    other.result()
        finally:
            stop.set()


def in_strips(work: Callable[[slice], None], length: int, strip: int, cost: float) -> None:
    """Call `work` on slices that cover range(length). `cost` is roughly the nanoseconds that all of it takes."""
    threaded = cost > 300_000 and team_size() > 1
    if threaded:  # equal strips, the same number for each thread
        strip = -(-length // (cores() * -(-length // (cores() * strip))))
    share(work, [slice(start, start + strip) for start in range(0, length, strip)], threaded)
