"""A problem from options given as text: those of the command line, of the page's address, or of an assignment.

    problem({"pos": "(3,3) (4,3)", "neg": "(1,1)", "C": "1", "kernel": "rbf", "gamma": "1/2"})

A typed model's parameters go by their keywords, or in `set`. Any other name that is not in `NAMES` is ignored.
"""

from collections.abc import Mapping
from typing import TypeAlias

from svmqp import kernels, reading
from svmqp.core.inputs import Values, read_points
from svmqp.core.problem import LINEAR, Problem
from svmqp.core.program import Program, Task
from svmqp.errors import InputError
from svmqp.kernels import Kernel
from svmqp.models import catalogue
from svmqp.models.classification import Classification, require_loss
from svmqp.models.letters import B
from svmqp.models.model import Model
from svmqp.models.regression import Regression
from svmqp.text.messages import Quoted, say

Options: TypeAlias = Mapping[str, object]

POINTS = ("pos", "neg", "points", "example")
PARAMETERS = ("C", "epsilon", "nu", "lam")
KERNEL_PARAMETERS = ("gamma", "sigma", "degree", "coef0", "phi")
NAMES = (*POINTS, "model", "no-offset", "loss", *PARAMETERS, "set", "weights", "kernel", *KERNEL_PARAMETERS)
INFINITE = ("inf", "∞")
_TASKS = {Task.CLASSIFY: say("classification"), Task.REGRESS: say("regression"), Task.ENCLOSE: say("set of points")}
_NOT_FOR_REGRESSION = say("A loss and a positive class are for classification, and epsilon makes this a regression.")


def problem(options: Options) -> Problem:
    """The points come from `pos` with `neg`, from `points`, where each ends in its y, or from an `example`."""
    pos, neg, points, example = (_text(options, name) for name in POINTS)
    if [pos or neg, points, example].count(None) != 2:
        raise InputError(say("Give the points in one way: a FILE, --pos with --neg, --points, or --example."))
    if example is not None:
        return _example(example, options)
    if points is not None:
        return _listed(reading.points(points, "--points"), options)
    plus = [] if pos is None else reading.points(pos, "--pos")
    minus = [] if neg is None else reading.points(neg, "--neg")
    if task(options) == Task.REGRESS:
        raise InputError(say('A regression takes a FILE, or each x with its y: --points "(0,1) (1,3)".'))
    if task(options) == Task.ENCLOSE:
        if minus:
            raise InputError(say('This model has no classes. Give its points as --points "(0,1) (1,3)".'))
        return on_data(options, plus)
    if not (plus and minus) and model(options).program.has_free_offset:
        raise InputError(say("A classifier needs points of two classes. Give both --pos and --neg."))
    return on_data(options, plus + minus, [1] * len(plus) + [-1] * len(minus))


def model(options: Options) -> Model:
    """The one that `model` names or states; or else the one that `C`, `loss` and `epsilon` imply."""
    if isinstance(given := options.get("model"), Model):
        return given if _has_offset(options) else Model.of(given.program.without_offset())
    name = _text(options, "model")
    if name is not None and options.get("loss") is not None:
        raise InputError(say("A model has its own loss, so leave the loss out. For Σξ², the model is squared-slack."))
    if name is None:
        if options.get("epsilon") is not None:
            if options.get("loss") is not None:
                raise InputError(_NOT_FOR_REGRESSION)
            name = "svr"
        elif _loss(options) == "squared_hinge":
            name = "squared-slack"
        else:
            name = "hard" if options.get("C") in (None, *INFINITE) else "soft"
    return Model(name, offset=_has_offset(options))


def name_of(program: Program) -> tuple[str, bool] | None:
    """The name and the `offset` with which `Model` gives this program, at some C or with none. None if it is typed."""
    variants = [(name, each) for name, model in catalogue.models().items() for each in (model.program, model.hard)]
    for name, each in variants:
        if each and each == program:
            return each.name or name, True
    for name, each in variants:
        if each and B in each.scalars and each.without_offset() == program:
            return each.name or name, False
    return None


def task(options: Options) -> Task:
    """Whether the points need labels, targets or nothing."""
    if options.get("model") is not None:
        return model(options).program.task
    return Task.CLASSIFY if options.get("epsilon") is None else Task.REGRESS


def on_data(options: Options, X: Values, y: Values | None = None, kernel: Kernel = LINEAR, **more: object) -> Problem:
    """The model of these options on these points. `more` may be `weights` and `positive`."""
    chosen, X = model(options), read_points(X)
    parameters = _parameters(options, chosen)
    if (weights := _text(options, "weights")) is not None:
        more["weights"] = numbers(weights, "--weights")
    arguments = {"kernel": _kernel(options, parameters, kernel, X.floats.shape[1]), **parameters, **more}
    if options.get("model") is not None:
        return chosen.problem(X, y, **arguments)  # type: ignore[arg-type]
    if unknown := [name for name in parameters if name not in ("C", "epsilon")]:
        raise InputError(say("{name} belongs to another model. Name one with --model.", name=unknown[0]))
    if "epsilon" not in parameters:
        return Classification(X, y, loss=_loss(options), offset=_has_offset(options), **arguments)  # type: ignore[arg-type]
    if options.get("loss") is not None or arguments.pop("positive", None) is not None:
        raise InputError(_NOT_FOR_REGRESSION)
    return (Regression if _has_offset(options) else chosen.problem)(X, y, **arguments)  # type: ignore[arg-type]


def _text(options: Options, name: str) -> str | None:
    return None if options.get(name) is None else str(options[name])


def _loss(options: Options) -> str:
    loss = (_text(options, "loss") or "hinge").replace("-", "_")
    require_loss(loss)
    return loss


def _has_offset(options: Options) -> bool:
    return options.get("no-offset") in (None, False, "0", "false")


def _listed(rows: list[list[str]], options: Options) -> Problem:
    if task(options) == Task.ENCLOSE:
        return on_data(options, rows)
    if min(map(len, rows)) < 2:
        raise InputError(say('Each of --points is an x followed by its y, as in "(0,1) (1,3)".'))
    X, y = [row[:-1] for row in rows], [row[-1] for row in rows]
    if task(options) == Task.REGRESS:
        return on_data(options, X, y)
    labels = [reading.number(label) for label in y]
    if not set(labels) <= {-1, 1} and not set(labels) <= {0, 1}:
        raise InputError(say("Each of --points must end in its class, 1 or -1. For a regression, give --epsilon."))
    return on_data(options, X, [1 if label == 1 else -1 for label in labels])


def _example(name: str, options: Options) -> Problem:
    """Its points, and as much of its model as the options leave alone."""
    from svmqp import examples  # which makes all of its problems

    base = examples.load(name)
    own: dict[str, object] = dict(base.parameters)
    if options.get("model") is not None:
        wanted = [letter.keyword for letter in model(options).program.parameters]
        own = {keyword: value for keyword, value in own.items() if keyword in wanted}
    options = own | {option: value for option, value in options.items() if value is not None}
    if task(options) == Task.ENCLOSE:
        return on_data(options, base.points, kernel=base.kernel)
    if task(options) != base.program.task:
        raise InputError(
            say("The example {name} is a {task}, and this model is not.", name=name, task=_TASKS[base.program.task])
        )
    y = base.labels if base.program.task == Task.CLASSIFY else base.exact.y
    return on_data(options, base.points, y, base.kernel)


def assignments(given: object, option: str) -> dict[str, object]:
    """NAME=VALUE, in a list or with semicolons between; or a mapping already."""
    if isinstance(given, Mapping):
        return dict(given)
    items = given if isinstance(given, list | tuple) else str(given or "").split(";")
    pairs = [str(item).partition("=") for item in items if item]
    if wrong := [name for name, sign, _ in pairs if not sign]:
        raise InputError(say("{option} takes NAME=VALUE, not {given}.", option=option, given=Quoted(wrong[0])))
    return {name.strip(): value.strip() for name, _, value in pairs}


def _parameters(options: Options, chosen: Model) -> dict[str, object]:
    """By keyword. The option `gamma` is the kernel's, unless only the model has a γ."""
    letters = {letter.keyword: letter for letter in chosen.program.parameters}
    own = [name for name in letters if name not in NAMES or (name == "gamma" and options.get("kernel") is None)]
    given = {name: options[name] for name in (*PARAMETERS, *own) if options.get(name) is not None}
    keywords = {letter.name: keyword for keyword, letter in letters.items()}
    given |= {keywords.get(name, name): value for name, value in assignments(options.get("set"), "--set").items()}
    if taken := [name for name in given if name not in letters and name not in PARAMETERS]:
        raise InputError(say("This model has no parameter {name}.", name=Quoted(taken[0])))
    for keyword, value in given.items():
        if keyword in letters and letters[keyword].is_per_point and isinstance(value, str):
            given[keyword] = numbers(value, keyword)
    if isinstance(given.get("C"), str) and given["C"] in INFINITE:
        given["C"] = None
    return given


def numbers(text: str, option: str) -> list[str]:
    """A list such as 1/4,0,1/4, with or without its brackets."""
    groups = reading.points(text if text.lstrip().startswith(tuple("([（")) else f"({text})", option)
    return [number for group in groups for number in group]


def rows(text: str, option: str, n: int) -> list[int] | None:
    """People count from 1, so 2,1 gives [1, 0]. None unless each is a whole number from 1 to n."""
    counted = [reading.number(each) for each in numbers(text, option)]
    found = [int(k) - 1 for k in counted if k is not None and k.denominator == 1 and 1 <= k <= n]
    return found if len(found) == len(counted) else None


def _kernel(options: Options, parameters: Options, base: Kernel, d: int) -> Kernel:
    """The kernel named, or else `base`, with the parameters given."""
    name = _text(options, "kernel")
    given = {each: str(options[each]) for each in KERNEL_PARAMETERS if options.get(each) is not None}
    if name is None and "gamma" in parameters:
        given.pop("gamma", None)
    if name is None and "phi" in given:
        name = "features"
    if name is None and given and kernels.name_of(base) == "linear":
        raise InputError(
            say("The linear kernel has no {name}. Choose one that has with --kernel.", name=next(iter(given)))
        )
    if name is not None and kernels.name_of(base) is None:
        raise InputError(say("These points come with their own kernel, so leave --kernel out."))
    if name is None or name == kernels.name_of(base):
        return kernels.with_parameters(base, **given)
    return kernels.by_name(name, d, **given)
