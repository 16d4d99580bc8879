"""The printed derivation is read back, and each of its lines is worked out on data."""

import numpy as np
import pytest
from derived_dual import dual_at
from typed_models import VARIANTS

import svmqp
from svmqp import Model
from svmqp.derivation.symbolic.abbreviations import abbreviated
from svmqp.homework import Checker
from svmqp.homework.derivations.naming import namings
from svmqp.homework.derivations.ring import Ring
from svmqp.homework.derivations.sample import random_samples
from svmqp.homework.derivations.two_duals import TwoDuals
from svmqp.homework.derivations.written import read_dual
from svmqp.models.typed.statement import on_one_line
from svmqp.text.blocks import Displayed

STEPS = ["primal", "lagrangian", "derivatives", "substitution", "dual", "kernel", "kkt", "ranges", "recovery"]
VALUES = {"C": 2, "lam": "1/3", "C_plus": 3, "C_minus": "1/2", "tau": "1/4", "nu": "1/2", "epsilon": "1/4"}


@pytest.mark.parametrize("text", [*Model.names(), *VARIANTS.values()], ids=[*Model.names(), *VARIANTS])
def test_each_line_of_the_substitution_is_the_dual_function(text):
    model = Model(text)
    steps = svmqp.explain(model)
    assert [step.key for step in steps] == STEPS
    displays = [block for block in steps["substitution"].blocks if isinstance(block, Displayed)]
    first, *lines = [on_one_line([line.sides[-1]]) for block in displays for line in block.lines]
    meanings = abbreviated(model.program)[1]
    assert Checker(model).check({"lagrangian": on_one_line([first, *meanings])}).correct
    stationarity = on_one_line([*steps["derivatives"].facts.values(), *meanings])
    sample = next(random_samples(model.program, text))
    for line in lines:
        readings = namings(read_dual(f"max {line} s.t. {stationarity}", model.program), model.program, has_primal=False)
        assert any(TwoDuals(written, Ring(naming, sample)).gap.is_zero() for written, naming in readings), line


@pytest.mark.parametrize("name", VARIANTS)
def test_the_derived_dual_has_the_optimum_of_the_primal(name):
    model = Model(VARIANTS[name])
    values = {**VALUES, "r": [1, 2, "1/2", 3, 1], "a": 2, "t": "1/3", "p": 3, "q": "1/2"}
    y = {"classify": [1, -1, 1, -1, 1], "regress": [3, -1, 0, 2, 1], "enclose": None}[model.program.task]
    parameters = {letter.keyword: values[letter.keyword] for letter in model.program.parameters}
    solution = svmqp.solve(model.problem([[4, 1], [1, 2], [5, 3], [2, 4], [3, 1]], y, **parameters), "exact")
    value = dual_at(solution.problem, np.array(solution.exact.multipliers, dtype=object))
    assert (float(value.objective), value.violation) == (float(solution.exact.objective), 0)
