"""The session, through the requests that the browser sends."""

import html
import json
import re
import sys
from fractions import Fraction as F

import numpy as np
import pytest

import svmqp
from svmqp.examples import load
from svmqp.explorer.address import MAX_LENGTH
from svmqp.explorer.session import Session
from svmqp.explorer.views.optimum import AnswerView
from svmqp.explorer.views.stepping import SmoView


def send(session, edit, **details):
    frame = json.loads(session.handle_json(json.dumps({"id": "request", "edit": edit, **details})))
    assert frame["answers"] == "request"
    return frame


def change(session, **settings):
    for name, value in settings.items():
        frame = send(session, "set", name=name.replace("_", "."), value=value)
        assert not frame["notice"]
    return frame


def enter(session, name, text):
    send(session, "type", name=name, value=text)
    return send(session, "set", name=name, value=text)


def opened(address):
    session = Session()
    return session, send(session, "open", address=address, language="en")


def text(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


def control(frame, name):
    return next(each for group in frame["controls"].values() for each in group if each["name"] == name)


def test_without_anywidget_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(ImportError, match=re.escape('pip install ".[notebooks]"')):
        svmqp.explore(load("xor"))


@pytest.mark.parametrize(
    ("problem", "cure"),
    [
        ([[1, 2]], "Expected a problem"),
        (svmqp.Classification(np.eye(3), [1, 1, -1]), r"X\[:, :2\]"),
        (svmqp.Regression(np.eye(2), [1, 2], epsilon=1), r"X\[:, :1\]"),
        (svmqp.Classification(np.eye(2), [1, -1], kernel=svmqp.Precomputed()), "no points to drag"),
        (svmqp.Classification(range(201), np.arange(201) > 9), "at most 200"),
    ],
)
def test_what_the_widget_cannot_draw_is_refused(problem, cure):
    with pytest.raises(svmqp.InputError, match=cure):
        svmqp.explore(problem)


def test_assigning_a_problem_shows_it_and_can_be_undone():
    explorer = svmqp.explore()
    explorer.problem = load("xor")
    assert len(explorer._frame["picture"]["points"]) == 4
    assert "polynomial" in repr(explorer)
    explorer._handle_custom_msg({"edit": "undo"}, [])
    assert len(explorer._frame["picture"]["points"]) == explorer.problem.n == 3


@pytest.mark.parametrize(
    ("edit", "details", "notice"),
    [
        ("flip", {"row": 2}, "last point of its class"),
        ("delete", {"row": 2}, "last point of its class"),
        ("move", {"row": 3, "to": [1, 1]}, "no longer there"),
        ("set", {"name": "model.C", "value": "0"}, "above 0"),
        ("set", {"name": "kernel.gamma", "value": "1"}, "has no gamma"),
        ("set", {"name": "divisions", "value": "0"}, "no setting"),
        ("type", {"name": "pos", "value": "1" * (MAX_LENGTH + 1)}, "too long"),
        ("open", {"address": "pos=1&neg=" + "2 " * 200, "language": "en"}, "at most 200"),
        ("open", {"address": "view=elsewhere", "language": "en"}, "no view"),
        ("of", {}, "does not know"),
    ],
)
def test_a_refused_request_says_why_and_loses_nothing(edit, details, notice):
    session = Session(problem := load("three-points"))
    frame = send(session, edit, **details)
    assert notice in frame["notice"]
    assert session.problem is problem
    assert not frame["canUndo"]


def test_a_failing_kernel_function_is_answered():
    session = Session(problem := load("three-points", kernel=lambda x, z: x @ z if abs(x).max() < 7 else 1 / 0))
    assert "ZeroDivisionError" in send(session, "zoom_out")["notice"]
    assert session.problem is problem


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("model", svmqp.Model.names())
def test_a_drag_goes_on_from_the_last_answer_and_reaches_the_optimum(model, kernel):
    session = Session(load("outlier"))
    change(session, model=model, kernel=kernel)
    view = AnswerView()
    for to in np.random.default_rng(0).integers(0, 9, (3, 2)).tolist():
        view = view.moved_from(view.outcome(session.problem))
        assert not send(session, "move", row=0, to=to)["notice"]
        warm, cold = view.outcome(session.problem), AnswerView().outcome(session.problem)
        assert (warm.proof is None) == (cold.proof is None)
        if cold.report is not None:
            assert (warm.report.ok, warm.report.exact) == (True, cold.report.exact)
            assert warm.f(session.problem.X) == pytest.approx(cold.f(session.problem.X), abs=1e-9)


def test_a_new_edit_ends_what_could_be_redone():
    session = Session()
    send(session, "delete", row=1)
    assert send(session, "undo")["canRedo"]
    assert not send(session, "flip", row=1)["canRedo"]


def test_settings_are_remembered():
    session = Session(load("outlier", kernel=svmqp.Polynomial(3, "1/3")))
    change(session, kernel_coef0="2", kernel="rbf", model_C="∞")
    assert session.problem.C is None
    change(session, kernel="poly", model_C="1/7", model="nu-svc")
    change(session, model="squared-slack")
    assert (session.problem.kernel, session.problem.C.exact) == (svmqp.Polynomial(3, "1/3", 2), F(1, 7))
    session = Session(load("xor", kernel=(own := svmqp.Linear() + svmqp.RBF(1))))
    change(session, kernel="linear")
    change(session, kernel="own")
    assert session.problem.kernel == own


def test_typed_points_keep_the_numbers_of_the_others():
    session = Session(svmqp.Classification([[0, 0], [5, 5], [1, 0], [6, 5]], ["no", "yes", "no", "yes"]))
    enter(session, "pos", "(5,1/3) (6,5) (7,7)")
    assert session.problem.exact.X.tolist() == [[0, 0], [5, F(1, 3)], [1, 0], [6, 5], [7, 7]]
    assert session.problem.labels.tolist() == ["no", "yes", "no", "yes", "yes"]


def test_both_boxes_can_change_dimension_and_the_text_waits_meanwhile():
    session = Session()
    waiting = control(enter(session, "pos", "(1,2,3)"), "pos")
    assert (waiting["value"], waiting["tone"], session.problem.d) == ("(1,2,3)", "wrong", 2)
    frame = enter(session, "neg", "(0,0,0)")
    assert (session.problem.d, frame["picture"]) == (3, None)
    assert "(1/7, 2/7, 3/7)" in text(frame["result"])


TYPED = "min 1/2 |w|^2 + sum_i r_i xi_i + D/2 b^2 s.t. y_i (w.x_i + b) >= 1 - xi_i, xi_i >= 0"


@pytest.mark.parametrize("offset", ["free", "zero"])
@pytest.mark.parametrize("model", [*svmqp.Model.names(), TYPED])
def test_every_model_can_be_chosen_edited_stepped_and_sent_as_a_link(model, offset):
    session = Session(load("five-points"))
    change(session, model=model, offset=offset, kernel="poly", kernel_gamma="1/3")
    send(session, "add", at=[1, 1], positive=False)
    frame = send(session, "delete", row=0)
    assert (frame["notice"], session.problem.n) == ("", 5)
    other, again = opened(frame["address"])
    assert other.problem.program == session.problem.program
    assert [again[part] for part in ("notice", "result", "address")] == ["", frame["result"], frame["address"]]
    for view in ("steps", "check", "smo"):
        assert not send(session, "show", view=view)["notice"]
    assert not send(session, "press", name="next")["notice"]
    assert not send(session, "press", name="last")["notice"]


def test_a_link_keeps_order_roots_and_long_numbers():
    X = [["sqrt(2)", "123456789/987654323"], [0.1 + 0.2, -4], [3, 1e-9]]
    problem = svmqp.Classification(X, [1, -1, 1], C="1/123457", kernel=svmqp.Features("x1+1", "x2"))
    other, _ = opened(Session(problem).frame()["address"])
    assert (other.problem.points.with_roots == problem.points.with_roots).all()
    assert (other.problem.y.tolist(), other.problem.C.exact) == ([1, -1, 1], F(1, 123457))
    assert other.problem.kernel.texts == problem.kernel.texts


@pytest.mark.parametrize(
    "more",
    ["weights=1,0,1/3", "no-offset=1&model=min |w|^2 + C sum xi_i s.t. y_i(w.x_i+b) >= 1 - xi_i, xi_i >= 0"],
)
def test_weights_and_a_dropped_offset_outlast_a_change_and_a_link(more):
    session, _ = opened(f"pos=(3,3) (4,3)&neg=(1,1)&C=1&{more}")
    first = session.problem
    again = opened(change(session, model_C="2")["address"])[0].problem
    assert (again.program, again.exact.C.tolist()) == (first.program, (2 * first.exact.C).tolist())


def test_an_address_cannot_name_a_file(tmp_path):
    (table := tmp_path / "points.csv").write_text("1,1\n2,-1\n")
    session, _ = opened(f"file={table}&labels={table}")
    assert session.problem is load("three-points")


def test_typing_shows_the_reading_and_never_the_verdict():
    session, frame = opened("view=check")
    assert "1/4" not in json.dumps([frame["picture"], frame["result"]])
    right, wrong = (control(send(session, "type", name="view.b", value=b), "view.b") for b in ("-2", "-3"))
    assert (right["tone"], right["note"].replace("2", "3")) == (wrong["tone"], wrong["note"].replace("2", "3"))
    assert control(enter(session, "view.b", "-2"), "view.b")["tone"] == "right"
    assert control(send(session, "move", row=2, to=[0, 0]), "view.b")["tone"] == ""


@pytest.mark.parametrize("rule", svmqp.smo.RULES)
@pytest.mark.parametrize("name", ["three-points", "five-points", "xor", "many-bs", "outlier", "watermelon-svr"])
def test_smo_fails_the_kkt_conditions_until_its_last_step(name, rule):
    session, first = opened(f"example={name}&view=smo&rule={rule}")
    steps = len(svmqp.smo.trace(session.problem, rule=rule, steps=200))
    assert "conditions do not hold" in text(first["result"])
    assert any("fails" in point["kinds"] for point in first["picture"]["points"])
    last = send(session, "press", name="last")
    assert text(last["result"]).startswith(f"Step {steps} of {steps}")
    assert "conditions hold" in text(last["result"])
    assert not any("fails" in point["kinds"] for point in last["picture"]["points"])


def test_a_step_says_why_and_shows_no_gap_while_the_primal_is_infeasible():
    shown = text(opened("example=five-points&view=smo&step=1")[1]["result"])
    assert "α1 has the lowest error" in shown
    assert not re.search(r"duality gap\s*−?\d", shown)


def last_step(problem):
    session = Session(problem)
    send(session, "show", view="smo")
    return send(session, "press", name="last")


def test_smo_ends_with_a_b_that_suits_every_point_and_says_when_the_answer_has_another():
    rng, remarks = np.random.default_rng(0), ""
    for _ in range(30):
        shown = text(last_step(svmqp.Classification(rng.integers(0, 9, 5), [1, 1, 1, -1, -1], C="1/100"))["result"])
        assert "conditions hold" in shown
        remarks += shown
    assert "chosen to suit every point" in remarks
    assert "Both are optimal" in text(last_step(svmqp.Classification([3, 0, 0, 1], [-1, -1, 1, 1], C="1/10"))["result"])


def test_smo_says_when_it_can_never_finish():
    assert "never will" in text(last_step(load("xor", kernel=svmqp.Linear()))["result"])
    assert "cannot be shown" in text(last_step(svmqp.Classification([1, 1], [1, -1]))["result"])


def test_smo_uses_fractions_only_where_they_stay_small():
    rng, y = np.random.default_rng(0), np.resize([1, -1], 30)
    for X, exact in ((1_700_000_000 + rng.integers(0, 99, (30, 2)), True), (rng.normal(size=(30, 2)), False)):
        assert SmoView(step=1).outcome(svmqp.Classification(X, y, C=1)).report.exact == exact


def test_the_textbook_follows_from_tab_to_tab_and_into_the_link():
    session, _ = opened("view=check")
    assert control(enter(session, "view.margin", "sqrt(2)"), "view.margin")["tone"] == "right"
    frame = change(session, course="li-hang")
    assert control(frame, "view.margin")["tone"] == ""
    assert control(enter(session, "view.margin", "sqrt(2)"), "view.margin")["tone"] == "wrong"
    frame = send(session, "show", view="steps")
    assert opened(frame["address"])[1]["result"] == frame["result"] != opened("view=steps")[1]["result"]
    assert "no preset" in opened("conventions=nobody")[1]["notice"]


def test_an_interrupt_is_answered():
    def kernel(x, z):
        if abs(x).max() > 7:
            raise KeyboardInterrupt
        return x @ z

    assert send(Session(load("three-points", kernel=kernel)), "zoom_out")["notice"] == "Stopped."
