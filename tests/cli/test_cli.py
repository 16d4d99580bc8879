import io
import json
import os
import subprocess
import sys
from fractions import Fraction
from types import SimpleNamespace

import pytest

from svmqp import Model
from svmqp.cli import main

THREE = ("--pos", "(3,3) (4,3)", "--neg", "(1,1)")


def test_three_points(run):
    code, out, _ = run("solve", *THREE)
    assert code == 0
    for expected in ("hard margin, linear kernel", "(0.25, 0, 0.25)", "(0.5, 0.5)", "−2", "x₁, x₃", "KKT", "2√2"):
        assert expected in out


@pytest.mark.parametrize("pos", ["(3, 3), (4, 3)", "[[3,3],[4,3]]", "（3，3）（4，3）", "(6/2 3)^T; (4 3.0)^T"])
def test_ways_to_type_points(run, pos):
    found = json.loads(run("solve", "--pos", pos, "--neg", "(1,1)", "--json")[1])
    assert (found["alpha"], found["support"], found["exact"]["w"]) == ([0.25, 0, 0.25], [0, 2], ["1/2", "1/2"])


@pytest.mark.parametrize(
    ("arguments", "model"),
    [
        ((*THREE, "-C", "1/2", "--kernel", "rbf", "--gamma", "1/13"), "soft margin, C = 1/2, RBF kernel, γ = 1/13"),
        ((*THREE, "--kernel", "rbf", "--sigma", "2"), "hard margin, RBF kernel, γ = 1/8"),
        (("--pos", "-1 1", "--neg", "0", "--kernel", "poly"), "hard margin, polynomial kernel (x·z + 1)²"),
        (("--example", "xor", "--degree", "3"), "hard margin, polynomial kernel (x·z + 1)³"),
        (("--example", "parabola", "-C", "inf"), "hard margin, polynomial kernel (x·z + 1)²"),
        (("--example", "outlier", "--loss", "squared-hinge"), "soft margin with squared slack, C = 1, linear kernel"),
        (("--points", "(0,0) (2,4)", "--epsilon", "1"), "ε-SVR, hard tube, ε = 1, linear kernel"),
    ],
)
def test_it_says_which_model_it_solved(run, arguments, model):
    assert json.loads(run("solve", *arguments, "--json")[1])["model"] == model


def test_a_file(run, tmp_path):
    (path := tmp_path / "three.csv").write_text("a,b,label\n3,3,yes\n4,3,yes\n1,1,no\n")
    code, out, _ = run("solve", path, "--method", "dual")
    assert code == 0
    assert out.startswith("3 rows")
    assert json.loads(run("solve", path, "--positive", "no", "--json")[1])["b"] == 2


def test_an_infinite_margin_is_still_json(run):
    assert json.loads(run("solve", "--pos", "0", "--neg", "-1 1", "-C", "1", "--json")[1])["margin"] is None


def test_compare(run):
    assert "They agree" in run("compare", "--example", "five-points")[1]
    found = json.loads(run("compare", *THREE, "--json")[1])
    assert [found[method]["b"] for method in ("primal", "dual", "smo")] == pytest.approx([-2] * 3)


@pytest.mark.parametrize(
    ("arguments", "exit_code", "cause"),
    [
        (("--example", "outlier", "-C", "inf"), 1, "giving a C"),
        ((), 2, "Give the points"),
        (("--pos", "(1,1)"), 2, "--neg"),
        (("--pos", "(1,1) (2)", "--neg", "(0,0)"), 2, "differ in length"),
        (("--pos", "(1,x)", "--neg", "(0,0)"), 2, "“x”"),
        (("--pos", "(1,1)", "--neg", "(h,1)"), 2, "svmqp parametric"),
        ((*THREE, "-C", "C"), 2, "svmqp parametric"),
        (("--pos", "3,3", "--neg", "1,1"), 2, "points such as"),
        (("--pos", "(1,5; 2)", "--neg", "(0,5; 0)"), 2, "points such as"),
        ((*THREE, "-C", "0"), 2, "above 0"),
        ((*THREE, "--gamma", "2"), 2, "--kernel"),
        ((*THREE, "--label", "y"), 2, "reading a file"),
        ((*THREE, "--method", "magic"), 2, "primal, dual"),
        (("--example", "nope"), 2, "three-points"),
        (("missing.csv",), 2, "cannot read"),
    ],
)
def test_errors_take_a_line_or_two(run, arguments, exit_code, cause):
    code, out, err = run("solve", *arguments)
    assert (code, out) == (exit_code, "")
    assert cause in err
    assert len(err.splitlines()) <= 2


@pytest.mark.parametrize(
    ("encoding", "arguments"),
    [
        ("gbk", ("solve", *THREE)),
        ("ascii", ("explain", "--example", "many-bs")),
        ("cp1252", ("explain", *THREE)),
        ("cp1252", ("solve", "--help")),
    ],
)
def test_output_survives_a_narrow_console(encoding, arguments):
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    out = subprocess.check_output([sys.executable, "-m", "svmqp", *arguments], env=environment).decode(encoding)
    assert "optim" in out or "1/4" in out
    assert "\\u" not in out


@pytest.mark.parametrize(("arguments", "exit_code"), [(THREE, 0), (("--example", "xor", "--kernel", "linear"), 1)])
def test_plot_draws_the_solution_or_the_proof_that_there_is_none(run, tmp_path, arguments, exit_code):
    assert run("solve", *arguments, "--plot", tmp_path / "figure.png")[0] == exit_code
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")


def test_windows_does_not_expand_an_answer(monkeypatch, tmp_path, capsys):
    """Left to read sys.argv on Windows, Click would turn 2*-1 into the name of this file."""
    (tmp_path / "20-1").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("click.core.os", SimpleNamespace(**{**vars(os), "name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["svmqp", "check", *THREE, "--b", "2*-1"])
    with pytest.raises(SystemExit, match="0"):
        main()
    assert "correct" in capsys.readouterr().out


MODELS = {
    "pegasos": ("--lam", "1/2", *THREE),
    "least-squares": ("-C", "1", *THREE),
    "nu-svc": ("--nu", "1/2", *THREE),
    "nu-svr": ("-C", "4", "--nu", "1/2", "--points", "(0,1) (1,3) (2,2)"),
    "one-class": ("--nu", "1/2", "--points", "(1,1) (1,3) (2,2)"),
    "ball": ("--points", "(0,0) (2,0) (1,0)"),
    "min |w|^2 + sum_i r_i xi_i s.t. y_i w.x_i >= 1 - xi_i, xi_i >= 0": ("--set", "r=1,2,1", *THREE),
}


@pytest.mark.parametrize("model", MODELS)
def test_json_has_any_models_unknowns(run, model):
    result = json.loads(run("solve", "--model", model, *MODELS[model], "--json", "--lang", "zh")[1])
    assert list(result["scalars"]) == [scalar.name for scalar in Model(model).program.scalars]
    assert result["kkt"]["ok"]
    assert float(Fraction(result["exact"]["objective"])) == result["objective"]


def test_weights(run):
    assert run("check", *THREE, "-C", "2", "--weights", "1,0,1/2", "--caps", "2, 0, 1")[0] == 0


def test_features_count_where_there_are_no_points(run):
    given = ("--given", "w=0,0,1", "--given", "b=-4", "--boundary", "x1^2 + x2^2 = 4")
    assert run("check", "--phi", "x1, x2, x1^2 + x2^2", *given)[0] == 0
    assert "needs points" in run("check", "--kernel", "poly", *given)[2]


@pytest.mark.parametrize("neg", ["(1,1,1)", "(h,k)"])
def test_parametric_is_suggested_only_where_it_would_help(run, neg):
    code, _, err = run("solve", "--pos", "(1,1)", "--neg", neg)
    assert (code, "parametric" in err) == (2, False)


@pytest.mark.parametrize(
    ("command", "option"), [("margins", "--scalar"), ("explain", "--scalar"), ("descent", "--start")]
)
def test_other_unknowns_go_by_letter_or_by_keyword(run, command, option):
    arguments = (command, *THREE, "--model", "nu-svc", "--nu", "1/2", "--w", "1,1", option)
    assert run(*arguments, "ρ=1") == run(*arguments, "rho=1")
    assert run(*arguments, "rho=1")[0] == 0
    for name in ("b", "f", "problem"):
        code, _, err = run(*arguments, f"{name}=1")
        assert (code, "takes: rho" in err) == (2, True)


@pytest.mark.parametrize("options", [("--loss", "logistic"), ("--epsilon", "1", "--loss", "squared_hinge")])
def test_no_dual_is_derived_for_another_loss_than_was_asked_for(run, options):
    assert run("explain", *options)[:2] == (2, "")


@pytest.mark.parametrize("arguments", [("check", "--b", "-2"), ("parametric", "-C", "C")])
def test_standard_input_is_read_once(run, monkeypatch, arguments):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"3,3,1\n4,3,1\n1,1,-1\n")))
    assert run(*arguments, "-")[0] == 0


def test_a_file_is_written_beside_json(run, tmp_path):
    assert json.loads(run("kernel", "x.z", "--json", "-o", tmp_path / "proof.txt")[1])["is_kernel"]
    assert (tmp_path / "proof.txt").exists()


def test_the_list_of_commands_imports_none_of_them():
    script = "import sys, svmqp.cli as cli; cli.load(None); sys.exit('svmqp.cli.options' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
