"""One closed grammar for numbers, points, formulas and statements. Nothing typed is ever run.

text ─ tokens ─ signs ─ layout ─ statements ─ expressions, operands ─ tree ─ writing
"""

import importlib
from typing import TYPE_CHECKING

from svmqp.reading.limits import Unreadable
from svmqp.reading.numbers import number, plain

if TYPE_CHECKING:
    from svmqp.reading.coordinates import points
    from svmqp.reading.statements import conditions, formula, optimisation
    from svmqp.reading.writing import written

__all__ = ["Unreadable", "conditions", "formula", "number", "optimisation", "plain", "points", "written"]

# The grammar loads when first used, as most problems have only plain numbers.
_MODULE_OF = {
    "points": "coordinates",
    "conditions": "statements",
    "formula": "statements",
    "optimisation": "statements",
    "written": "writing",
}


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'svmqp.reading' has no attribute {name!r}")
    return getattr(importlib.import_module(f"svmqp.reading.{_MODULE_OF[name]}"), name)
