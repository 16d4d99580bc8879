"""How functions are compiled. Importing Numba takes a moment, so small problems never come here."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import wraps
from types import CodeType
from typing import ParamSpec, TypeVar

import numba
from numba.core import event
from numba.extending import register_jitable

from svmqp.solving.progress import Progress
from svmqp.text.messages import say

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Sums may be reordered, so that loops use vector instructions. Infinities keep their meaning.
_OPTIONS = {"nogil": True, "fastmath": {"reassoc", "nsz", "contract", "arcp"}, "error_model": "numpy"}
_called: list[CodeType] = []


class _Notice(event.Listener):  # type: ignore[misc]
    """Tells whoever is waiting what for."""

    def __init__(self, progress: Progress) -> None:
        self.progress = progress

    def on_start(self, _: event.Event) -> None:
        self.progress.tick(say("Compiling SMO, which is done only once"))

    on_end = on_start


@contextmanager
def _with_notice() -> Iterator[None]:
    with Progress() as progress, event.install_listener("numba:compile", _Notice(progress)):
        yield


def jit(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Compile, and keep the result on disk. Whatever is wrong with that cache only costs compiling afresh."""
    fresh = numba.njit(**_OPTIONS)(function)
    try:
        compiled = numba.njit(cache=True, **_OPTIONS)(function)
    except Exception:  # no folder for it
        compiled = fresh

    @wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        nonlocal compiled
        try:
            with nullcontext() if compiled.overloads else _with_notice():
                return compiled(*arguments, **keywords)  # type: ignore[no-any-return]
        except MemoryError:
            raise
        except Exception:  # compiled code raises nothing else, so this came before it ran
            compiled = fresh
            return compiled(*arguments, **keywords)  # type: ignore[no-any-return]

    return call


def callable_from_loops(function: Callable[Arguments, Result], **options: object) -> Callable[Arguments, Result]:
    """A function that compiled code may call."""
    register_jitable(**_OPTIONS | options)(function)
    _called.append(function.__code__)
    return function


def lean(function: Callable[Arguments, Result], **options: object) -> Callable[Arguments, Result]:
    """The same, for one that allocates nothing: counting references to its arrays would take longer than its sums."""
    return callable_from_loops(function, _nrt=False, **options)


def inlined(function: Callable[Arguments, Result], **options: object) -> Callable[Arguments, Result]:
    return lean(function, forceinline=True, **options)


def entry(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """`jit`, for a function that calls the others. Numba's cache watches only one file, so their code goes into its
    name there: an edit to any of them, such as `smo.step`, is compiled anew.
    """
    codes = [(code.co_code, code.co_consts, code.co_names) for code in _called]
    function.__qualname__ += "_" + hashlib.sha256(repr(codes).encode()).hexdigest()[:12]
    return jit(function)
