"""The points, and their Gram matrix."""

from collections.abc import Sequence

import numpy as np

from svmqp.core.inputs import Numbers, Real
from svmqp.core.program import Task
from svmqp.core.rational import Array, fractions, surface
from svmqp.derivation.case import Case
from svmqp.derivation.checks import TABLE_WIDTH, in_parts
from svmqp.derivation.kernel_formulas import KERNEL, PHI, feature_map, kernel_formula
from svmqp.derivation.letters import parameter, weight
from svmqp.derivation.notation import MORE_LINES, K, Term, X, chain, entry, points, several, vector
from svmqp.kernels import RBF, Features
from svmqp.text.blocks import Block, Grid
from svmqp.text.formula import DOTS, Formula, Symbol, added, equation, formula, matrix, multiplied, norm
from svmqp.text.messages import Message, Phrase, Quoted, joined, say, say_count
from svmqp.text.numbers import number
from svmqp.text.steps import Step

Z = Symbol("z")
_MOST_NAMES = 12
_MOST_PRODUCTS = 4
_MOST_ROWS = 12  # of a Gram matrix that the steps do not need


def data(case: Case, feature_names: Sequence[str], is_rounded: bool) -> Step:
    problem, rows = case.problem, case.rows
    sentences = [say_count("We have {n:,} point.", "We have {n:,} points.", len(rows))]
    if case.has_coordinates and problem.d > 1:
        x = case.coordinates
        sentences.append(
            say("A point $x$ has the coordinates {names}.", names=several(x if len(x) < 5 else [x[0], DOTS, x[-1]]))
        )
    for x_j, name in list(zip(case.coordinates, feature_names, strict=False))[:_MOST_NAMES]:
        sentences.append(say("{coordinate} is {name}.", coordinate=x_j, name=Quoted(name)))
    if case.program.task == Task.CLASSIFY and problem.legend:
        negative, positive = map(Quoted, problem.classes)
        sentences.append(
            say("The class $y = +1$ is {positive} and $y = −1$ is {negative}.", positive=positive, negative=negative)
        )
    if left_out := sorted(set(range(problem.n)) - set(rows)):
        sentences.append(say("A weight of 0 leaves out {points}.", points=points(left_out)))
    blocks: list[Block] = [joined(sentences), Grid.of(_columns(case))]
    after = _settings(case)
    if not case.exact:
        after.append(say("This problem is worked in decimals, which are shown to seven digits."))
    elif is_rounded:
        after.append(say("The work is exact; any fraction too long to read is rounded to seven digits."))
    if after:
        blocks.append(joined(after))
    return Step("data", say("The data"), blocks)


def _columns(case: Case) -> dict[Phrase, Sequence[Phrase]]:
    problem, rows = case.problem, case.rows
    columns: dict[Phrase, Sequence[Phrase]] = {say("point"): [X.at(i) for i in rows]}
    if case.has_coordinates:
        columns[X["i"]] = [vector(problem.points.with_roots[i], 6) for i in rows]
    if isinstance(problem.kernel, Features):
        columns[PHI(X["i"])] = [vector(z, 6) for z in problem.kernel.phi(case.points[rows])]
    if case.program.task == Task.CLASSIFY:
        columns[Symbol("yᵢ")] = [Symbol("+1" if case.y[i] > 0 else "−1") for i in rows]
    elif case.program.task == Task.REGRESS:
        columns[Symbol("yᵢ")] = [formula(y) for y in problem.exact.y[rows]]
    for letter in case.program.parameters:
        if isinstance(values := problem.parameters[letter.keyword], Numbers):
            columns[parameter(letter)] = [formula(value) for value in values.exact[rows]]
    if letter_of_weight := weight(case):
        heading = say("weight {letter}", letter=parameter(letter_of_weight))
        columns[heading] = [formula(value) for value in fractions(problem.weights[rows])]
    return columns


def _settings(case: Case) -> list[Message]:
    problem, kernel, sentences = case.problem, case.problem.kernel, []
    values = [(letter, problem.parameters[letter.keyword]) for letter in case.program.parameters]
    if given := [chain(parameter(letter), value=value.exact) for letter, value in values if isinstance(value, Real)]:
        sentences.append(say("We are given {parameters}.", parameters=several(given)))
    if weight(case):
        sentences.append(say("A point's weight multiplies the price of its slack, and $n$ is the sum of the weights."))
    if isinstance(kernel, Features):
        phi = equation(PHI(X), vector(feature_map(kernel)))
        sentences.append(say("The feature map is {map}, and the kernel is $k(x, z) = φ(x)·φ(z)$.", map=phi))
    elif not case.is_linear:
        sentences.append(say("The feature map $φ$ enters only through the kernel $k(x, z) = φ(x)·φ(z)$."))
        if written := kernel_formula(kernel, [(1, X @ Z)], norm(X - Z)):
            sentences.append(say("Here {kernel}.", kernel=equation(KERNEL(X, Z), written)))
    return sentences


def _worked_entry(case: Case, i: int, j: int) -> list[Formula]:
    """Kᵢⱼ with the numbers put in, where that is short."""
    kernel, x, z = case.problem.kernel, case.points[i], case.points[j]
    if kernel.has_weights:
        pairs = list(zip(*kernel.phi(case.points[[i, j]]), strict=True))
        return [added(multiplied(pair, dotted=True) for pair in pairs)] if len(pairs) <= _MOST_PRODUCTS else []
    if isinstance(kernel, RBF):
        return [Symbol("exp")(-formula(kernel.gamma.exact) @ ((x - z) @ (x - z)))]
    inner: list[Term] = [(surface(x @ z), None)]
    if len(x) <= _MOST_PRODUCTS:
        inner = [(1, multiplied(pair, dotted=True)) for pair in zip(x, z, strict=True)]
    written = kernel_formula(kernel, inner)
    return [written] if written else []


def gram(case: Case, in_full: bool) -> Step:
    rows = case.rows
    values = case.K[rows][:, rows]

    def product(x: Formula, z: Formula) -> Formula:
        return x @ z if case.is_linear else KERNEL(x, z)

    i, j = rows[0], rows[min(1, len(rows) - 1)]
    about = say(
        "The dual sees the points only through their inner products {general}. For example, {example}.",
        general=equation(entry("i", "j"), product(X["i"], X["j"])),
        example=chain(product(X.at(i), X.at(j)), *_worked_entry(case, i, j), value=case.K[i, j]),
    )
    size = _shown_size(values[:_MOST_ROWS, :_MOST_ROWS])
    blocks: list[Block]
    if size == len(rows) == case.problem.n:
        blocks = [about, equation(K, matrix(values))]
    elif in_full or size == len(rows):
        columns = ([X.at(row), *map(formula, column)] for row, column in zip(rows, values, strict=True))
        blocks = [about, *in_parts([K, *(X.at(row) for row in rows)], columns)]
    else:
        part = say("Of its {all} rows and columns, the first {shown} are shown.", all=len(rows), shown=size)
        cells = [*([*row, DOTS] for row in values[:size, :size]), [*[MORE_LINES] * size, Symbol("⋱")]]
        blocks = [joined([about, part]), equation(K, matrix(cells))]
    return Step("gram", say("The Gram matrix"), blocks, {"K": _for_users(values)})


def _for_users(gram: Array) -> Array:
    """Making Fractions is slow, so make each of a symmetric pair once."""
    upper, table = np.triu_indices(len(gram)), np.empty_like(gram)
    table[upper] = table.T[upper] = surface(gram[upper])
    return table


def _shown_size(values: Array) -> int:
    """How many rows and columns fit on the page."""
    widths = np.array([[2 + len(number(value)) for value in row] for row in values])
    room = TABLE_WIDTH - len("K = [ … ]")
    return next((size for size in range(len(values), 1, -1) if widths[:size, :size].max(axis=0).sum() <= room), 1)
