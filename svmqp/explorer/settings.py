"""The controls with which a setup is changed."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cache

from svmqp import examples, kernels, reading
from svmqp.core.inputs import Numbers, Real
from svmqp.core.program import Task
from svmqp.drawing.captions import class_names
from svmqp.drawing.edges import is_drawable, is_on_a_line
from svmqp.errors import SvmqpError
from svmqp.explorer.address import typed_list, typed_points
from svmqp.explorer.controls import Control, Note, box, menu, slider
from svmqp.explorer.setup import DIVISIONS, OWN_KERNEL, SIDES, TYPED_MODEL, Setup, kernel_name, point_boxes
from svmqp.explorer.window import round_up, written
from svmqp.models import catalogue
from svmqp.models.model import Model
from svmqp.text.messages import joined, say, say_count
from svmqp.text.numbers import listing

Drafts = Mapping[str, tuple[str, Note]]  # what is being typed in a box and is not yet in the setup, with its note


def model_menu(name: str, chosen: str) -> Control:
    titles = {key: model.program.title for key, model in catalogue.models().items()}
    value = chosen if chosen in titles else TYPED_MODEL
    return menu(name, say("Model"), value, {**titles, TYPED_MODEL: say("type your own…")})


def reading_of(name: str, text: str) -> Note:
    """How the text in a box is read, while it is being typed."""
    try:
        if name == "primal":
            return Note(Model(text.strip()).contents()[1:])
        if name in SIDES and text.strip():
            points = [f"({', '.join(row)})" for row in reading.points(text)]
            return Note(
                [say_count("{n} point: {points}", "{n} points: {points}", len(points), points=listing(points, 3))]
            )
    except SvmqpError as refusal:
        return Note.of(refusal)
    return Note()


def _box(name: str, label: str, value: str, drafts: Drafts) -> Control:
    return box(name, label, *drafts.get(name, (value, Note())), is_setting=True)


@cache
def _ladder(middle: Fraction, decades: int) -> list[Fraction]:
    """1, 2, 5, 10, … for so many decades on each side of about `middle`."""
    stops = [round_up(middle) / 10**decades]
    for _ in range(6 * decades):
        stops.append(round_up(2 * stops[-1]))
    return stops


def of_points(setup: Setup, drafts: Drafts) -> list[Control]:
    problem = setup.problem
    if problem.program.task == Task.CLASSIFY:
        labels = [say("Class {name}", name=name) for name in reversed(class_names(problem))]
    else:
        labels = [say("Points (x, y)") if problem.program.task == Task.REGRESS else say("Points")]
    pairs = zip(point_boxes(problem), labels, strict=True)
    boxes = [_box(name, label, typed_points(problem, name), drafts) for name, label in pairs]
    listed = {name: joined([name, example.about], ": ") for name, example in examples.CATALOGUE.items()}
    return [*boxes, menu("example", say("Example"), "", {"": say("choose…"), **listed})]


def of_model(setup: Setup, drafts: Drafts) -> list[Control]:
    choice = setup.choice
    controls = [model_menu("model", choice.model)]
    if choice.is_typed:
        controls.append(_box("primal", say("Primal"), choice.model, drafts))
    controls += _of_parameters(setup, drafts)
    if choice.can_drop_offset:
        controls.append(menu("offset", "b", "free" if choice.offset else "zero", {"free": say("free"), "zero": "0"}))
    controls += _of_kernel(setup, drafts)
    if is_drawable(setup.problem):
        cells = dict.fromkeys(axis.cell for axis in setup.window[: 1 if is_on_a_line(setup.problem) else 2])
        steps = {str(k): " × ".join(written(cell / k) for cell in cells) for k in DIVISIONS}
        controls.append(menu("divisions", say("Snap to"), str(setup.divisions), steps))
    return controls


def _of_parameters(setup: Setup, drafts: Drafts) -> list[Control]:
    problem, can_be_hard = setup.problem, setup.choice.can_be_hard
    in_bounds = {letter for family in problem.program.families for letter in family.bound.letters}
    controls = []
    for letter in problem.program.parameters:
        keyword, value = letter.keyword, problem.parameters[letter.keyword]
        if isinstance(value, Numbers):
            controls.append(_box(f"each.{keyword}", f"{letter.name}ᵢ", typed_list(value), drafts))
            continue
        if keyword == "nu":
            stops = [Fraction(k, 20) for k in range(1, 21)]
        elif letter in in_bounds and problem.program.task == Task.REGRESS:
            stops = [k * setup.window.up.cell / 10 for k in range(31)]
        else:
            stops = _ladder(Fraction(1), 3)
        controls.append(slider(f"model.{keyword}", letter.name, value.exact, stops, can_be_hard and keyword == "C"))
    if can_be_hard and "C" not in problem.parameters:
        controls.insert(0, slider("model.C", "C", None, _ladder(Fraction(1), 3), to_infinity=True))
    return controls


def _of_kernel(setup: Setup, drafts: Drafts) -> list[Control]:
    kernel, cell = setup.problem.kernel, setup.window.across.cell
    titles = {name: say("your own") if name == OWN_KERNEL else kernels.KERNELS[name].title for name in setup.menu}
    typical_gamma = {"rbf": 1 / (4 * cell**2), "laplacian": 1 / (2 * cell)}.get(kernel_name(kernel), Fraction(1))
    ranges: dict[str, tuple[str, Iterable[Fraction | int]]] = {
        "degree": (say("degree"), range(1, 7)),
        "gamma": ("γ", _ladder(typical_gamma, 2)),
        "coef0": ("coef0", range(6)),
    }
    controls = [menu("kernel", say("Kernel"), kernel_name(kernel), titles)]
    for name, value in kernels.parameters_of(kernel).items():
        if isinstance(value, str):
            controls.append(_box(f"kernel.{name}", "φ(x) =", value, drafts))
        else:
            label, stops = ranges[name]
            controls.append(slider(f"kernel.{name}", label, value.exact if isinstance(value, Real) else value, stops))
    return controls
