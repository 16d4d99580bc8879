"""Support vector machines as convex optimization.

>>> import svmqp
>>> svmqp.solve(svmqp.Classification([[3, 3], [4, 3], [1, 1]], [1, 1, -1])).alpha
array([0.25, 0.  , 0.25])
"""

import importlib
from typing import TYPE_CHECKING

from svmqp import kkt, mercer, smo
from svmqp.certify.roles import Role
from svmqp.core.problem import Problem
from svmqp.errors import InputError, NotConvergedError, SvmqpError
from svmqp.kernels import RBF, Features, Function, Kernel, Laplacian, Linear, Polynomial, Precomputed, Sigmoid
from svmqp.models.classification import Classification
from svmqp.models.regression import Regression
from svmqp.solving.methods import formulate, solve
from svmqp.solving.overlap import NotSeparableError, Overlap
from svmqp.solving.solution import Solution
from svmqp.text.languages import language, set_language

if TYPE_CHECKING:  # so that an editor knows the names that load on first use
    from svmqp import descent as descent
    from svmqp import dual as dual
    from svmqp import estimators as estimators
    from svmqp import examples as examples
    from svmqp import experiments as experiments
    from svmqp import homework as homework
    from svmqp import losses as losses
    from svmqp import options as options
    from svmqp import parametric as parametric
    from svmqp import path as path
    from svmqp import plot as plot
    from svmqp import primal as primal
    from svmqp import surrogates as surrogates
    from svmqp import svr as svr
    from svmqp import tables as tables
    from svmqp import whatif as whatif
    from svmqp.certify.margins import margins, sides
    from svmqp.derivation import explain as explain
    from svmqp.explorer import explore as explore
    from svmqp.models.model import Model
    from svmqp.solving.comparison import compare
    from svmqp.tables import read_table as read_table

__all__ = [
    "RBF",
    "Classification",
    "Features",
    "Function",
    "InputError",
    "Kernel",
    "Laplacian",
    "Linear",
    "Model",
    "NotConvergedError",
    "NotSeparableError",
    "Overlap",
    "Polynomial",
    "Precomputed",
    "Problem",
    "Regression",
    "Role",
    "Sigmoid",
    "Solution",
    "SvmqpError",
    "compare",
    "formulate",
    "kkt",
    "language",
    "margins",
    "mercer",
    "set_language",
    "sides",
    "smo",
    "solve",
]

# These load when first used: most of them bring a large library, and a first answer needs none of them.
_MODULES = (
    "descent",
    "dual",
    "estimators",
    "examples",
    "experiments",
    "homework",
    "losses",
    "options",
    "parametric",
    "path",
    "plot",
    "primal",
    "surrogates",
    "svr",
    "tables",
    "whatif",
)
_HOMES = {
    "Model": "models.model",
    "compare": "solving.comparison",
    "explain": "derivation",
    "explore": "explorer",
    "margins": "certify.margins",
    "read_table": "tables",
    "sides": "certify.margins",
}


def __getattr__(name: str) -> object:
    if name in _MODULES:
        return importlib.import_module(f"svmqp.{name}")
    if name in _HOMES:
        return getattr(importlib.import_module(f"svmqp.{_HOMES[name]}"), name)
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("svmqp")
    raise AttributeError(f"module 'svmqp' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list({*__all__, *_MODULES, *_HOMES})
