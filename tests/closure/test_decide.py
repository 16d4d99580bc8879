import json
from fractions import Fraction as F
from pathlib import Path
from random import Random

import numpy as np
import pytest
from random_kernels import DOMAINS, formula, gram, lowest_eigenvalue

from svmqp import Features, InputError, closure, mercer

LINES = (Path(__file__).parent / "cases.txt").read_text("utf-8").splitlines()
CASES = [f"{line} ".split(" | ", 2) for line in LINES if not line.startswith("#")]


@pytest.mark.parametrize("case", CASES, ids=lambda case: " | ".join(case[1:]))
def test_verdicts(case):
    verdict, text, given = case
    if verdict == "refused":
        with pytest.raises(InputError):
            mercer.decide(text, given)
        return
    ruling = mercer.decide(text, given)
    assert ruling.is_kernel is {"yes": True, "no": False, "undecided": None}[verdict]
    assert bool(ruling.proof) == (verdict == "yes")
    assert "\\begin{document}" in ruling.latex()
    if verdict == "no":
        K = ruling.K
        assert (K != K.T).any() if ruling.c is None else ruling.c @ K @ ruling.c < 0


def test_no_proved_formula_fails_in_numpy():
    proved = 0
    for seed in range(150):
        random = Random(seed)
        (text, k), (given, low, high) = formula(random, random.randint(1, 2)), random.choice(DOMAINS)
        proposal = closure.read_proposal(text, given)
        if closure.proof_of(proposal.term, proposal.given):
            proved += 1
            assert lowest_eigenvalue(k, low, high, seed) > -1e-7, (text, given)
    assert proved > 15


def test_a_counterexample_is_the_formulas_own_gram_matrix():
    refuted = 0
    for seed in range(20):
        random = Random(seed)
        (text, k), (given, low, _) = formula(random, 1), random.choice(DOMAINS[1:])
        if failure := closure.counterexample(closure.read_proposal(text, given)):
            refuted += 1
            points = np.array([float(x) for x in failure.points])
            assert points.min() > low
            assert np.allclose(gram(k, points), failure.K.astype(float)), text
    assert refuted > 6


def test_a_feature_map_can_be_used():
    phi = Features(mercer.decide("(x.z + 1)^2").features)
    assert phi([1, 2], [3, -5], exact=True) == 36
    assert mercer.decide("exp(x.z)").features is None


def test_an_irrational_failure_says_how_it_was_verified():
    assert "interval arithmetic" in mercer.decide("tanh(x.z + 1)").text()
    assert isinstance(mercer.decide("x + z").K[0, 0], F)


def test_a_missing_condition_is_named():
    assert "It is a kernel if c > 0" in mercer.decide("(x.z + c)^2").text()


def test_the_witness_does_not_take_the_users_letter():
    assert "cᵀKc" in mercer.decide("|x - z|").text()
    assert "vᵀKv" in mercer.decide("(x.z + c)^2").text()
    assert "cᵀ" not in mercer.decide("c + 1/(‖x - z‖^2 + c)", "c > 0").text()


def test_it_has_no_truth_value():
    with pytest.raises(TypeError, match="is_kernel"):
        bool(mercer.decide("xz"))


@pytest.mark.parametrize("text", ["x+" * 501 + "z", "__import__('os').getcwd()", "", "x/0", "x_99 z_99", None])
def test_bad_input(text):
    with pytest.raises(InputError):
        mercer.decide(text)


@pytest.mark.parametrize(
    "text",
    [
        "(xz + 1)^1000000 - x",
        "(9^999)^999 xz - 1",
        "sum_{i=1}^{1000000} (-xz)^i",
        "exp(exp(exp(9xz))) - 16",
        "sum_{i=1}^{99} sum_{j=1}^{99} sum_{k=1}^{99} x^2 z (-1)^(i+j+k)",
    ],
)
def test_huge_numbers_end_without_a_wrong_yes(text):
    assert mercer.decide(text).is_kernel is not True


def test_the_command(run, tmp_path):
    code, out, _ = run("kernel", "min(x, z)", "--given", "x, z > 0")
    assert (code, out.splitlines()[0]) == (0, "Yes, it is a kernel.")
    assert json.loads(run("kernel", "min(x, z)", "--json")[1])["is_kernel"] is False
    assert run("kernel", "a k1")[0] == 1
    assert run("kernel", "x +")[0] == 2
    run("kernel", "xz", "-o", tmp_path / "proof.tex")
    assert "feature" in (tmp_path / "proof.tex").read_text("utf-8")
