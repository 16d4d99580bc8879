from fractions import Fraction as F

import numpy as np
import pytest
from derived_dual import dual_at

import svmqp
from svmqp.core.rational import fraction, rationals
from svmqp.derivation.symbolic.rules import derive

X, LABELS = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
VALUES = {"C": 2, "nu": "1/2", "lam": "1/3", "epsilon": "1/4"}


def test_the_three_point_example_has_the_dual_value_one_quarter():
    value = dual_at(svmqp.Classification(X, LABELS), np.array([F(1, 4), F(0), F(1, 4)]))
    assert fraction(value.objective) == F(1, 4)
    assert value.violation == 0


def test_each_constraint_is_listed_under_the_unknown_that_it_comes_from():
    value = dual_at(svmqp.Model("nu-svc").problem(X, LABELS, nu="1/2"), np.array([0.1, 0.0, 0.5]))
    assert value.equalities["b"] == pytest.approx([-0.4])
    assert value.inequalities["ρ"] == pytest.approx([0.1])
    assert value.inequalities["ξ"] == pytest.approx([1 / 3 - 0.1, 1 / 3, 1 / 3 - 0.5])
    assert value.violation == pytest.approx(0.4)


@pytest.mark.parametrize("name", svmqp.Model.names())
def test_the_derived_objective_is_the_one_that_the_solvers_use(name):
    model = svmqp.Model(name)
    parameters = {letter.keyword: VALUES[letter.keyword] for letter in model.program.parameters}
    y = None if model.program.task == "enclose" else LABELS
    problem = model.problem(X, y, weights=[1, "1/3", 2], **parameters)
    alpha = rationals(np.array([[F(1, 2), F(2, 7), F(3)], [F(1, 5), F(0), F(1, 9)]]))[: len(model.program.families)]
    instance = problem.instance(exact=True)
    beta = instance.beta(alpha)
    squared_norm = beta @ rationals(problem.gram(exact=True)) @ beta
    assert dual_at(problem, alpha).objective == instance.dual_objective(alpha, squared_norm)


def test_each_sign_constraint_has_a_multiplier_of_its_own():
    dual = derive(svmqp.Model("nu-svr").program)
    assert [unknown.multiplier for unknown in dual.unknowns] == ["", "", "δ", "μ", "μ*"]
