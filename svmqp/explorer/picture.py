"""The picture of an outcome, as data for the browser. Text in it is only ever text."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from svmqp.certify.report import Report
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array
from svmqp.drawing import captions
from svmqp.drawing.edges import boundary_name, edges_of, is_on_a_line
from svmqp.drawing.levels import Evaluator
from svmqp.explorer import shapes
from svmqp.explorer.setup import Setup
from svmqp.explorer.window import positions
from svmqp.solving.overlap import Overlap
from svmqp.text.blocks import Block
from svmqp.text.messages import say, translated
from svmqp.text.numbers import datum, point, vector

_MOST_LABELS = 12  # more would hide the picture


@dataclass(frozen=True)
class Outcome:
    """What a view has to show: a document, and perhaps a model with its KKT report, or the proof that there is none."""

    blocks: Sequence[Block]
    f: Evaluator | None = None
    report: Report | None = None
    proof: Overlap | None = None
    pair: Collection[int] = ()  # the rows that SMO has just changed


def picture_of(setup: Setup, outcome: Outcome) -> dict[str, object]:
    problem, window = setup.problem, setup.window
    drawn: dict[str, str] = {}
    keys: dict[str, str] = {}
    if outcome.proof:
        drawn = shapes.of_proof(outcome.proof, window)
        keys = {"meeting": say("where the constraints clash")}
    elif outcome.f and outcome.report is not None:
        edges = edges_of(problem, outcome.report.t)
        drawn = shapes.of_model(problem, window, outcome.f, edges)
        keys = {"boundary": boundary_name(problem), "margin": edges.name, "graph": "f(x)"}
    points, kinds = _points(setup, outcome)
    marks = {
        "support": say("in the proof") if outcome.proof else say("support vector"),
        "paired": say("just moved"),
        "fails": say("fails KKT"),
    }
    legend = [(kind, False, text) for kind, text in keys.items() if kind in drawn]
    legend += [(kind, True, text) for kind, text in marks.items() if kind in kinds]
    return {
        "axes": [
            {"title": translated(title), "cells": axis.cells, "labels": axis.labels(), "zero": axis.place(0)}
            for title, axis in zip(_titles(setup), window, strict=True)
        ],
        "divisions": setup.divisions,
        "onLine": is_on_a_line(problem),
        "classes": captions.class_names(problem),
        "points": points,
        "shapes": drawn,
        "legend": [{"kind": kind, "isPoint": is_point, "text": translated(text)} for kind, is_point, text in legend],
        "hint": translated(say("Drag a point, or click the grid to add one.")),
    }


def _titles(setup: Setup) -> list[str]:
    problem, (across, up) = setup.problem, setup.window
    if problem.d == 1:
        return ["x", "f(x)" if is_on_a_line(problem) else "y"]
    first, second = captions.coordinate_names(2)
    return [first if across.cell == up.cell else say("{axis} (the axes have different scales)", axis=first), second]


def _points(setup: Setup, outcome: Outcome) -> tuple[list[dict[str, object]], set[str]]:
    """Each point, and all the kinds of mark among them."""
    problem, report, task = setup.problem, outcome.report, setup.problem.program.task
    texts = _captions(problem, outcome)
    failing = np.zeros(problem.n, bool) if report is None else report.failing
    points: list[dict[str, object]] = []
    every_kind = set()
    for row, position in enumerate(positions(problem)):
        name, caption = point(row), texts.get(row, "")
        label = ""
        if caption and (len(texts) <= _MOST_LABELS or row in outcome.pair):
            label = caption
        elif problem.n <= _MOST_LABELS or row in outcome.pair:
            label = name
        is_negative = task == Task.CLASSIFY and problem.y[row] < 0
        marks = {
            "support": caption,
            "paired": row in outcome.pair,
            "fails": failing[row],
            "left-out": not problem.weights[row],
        }
        kinds = ["minus" if is_negative else "plus", *(kind for kind, applies in marks.items() if applies)]
        facts = [f"{name} = {vector(position[: problem.d], write=datum)}"]
        if task != Task.ENCLOSE:
            facts.append(f"y = {datum(problem.exact.y[row])}")
        facts += [caption, "" if report is None else translated(report.roles[row].words)]
        about = "; ".join(filter(None, facts))
        points.append(
            {"name": name, "at": setup.window.place(position), "kinds": kinds, "label": label, "about": about}
        )
        every_kind.update(kinds)
    return points, every_kind


def _captions(problem: Problem, outcome: Outcome) -> dict[int, str]:
    """For each row that has one, its multiplier or its weight in the proof."""
    if outcome.proof:
        weights: Array = outcome.proof.weights
        return {
            row: point(row) if weights[row] == 1 else f"{captions.short(weights[row])}·{point(row)}"
            for row in np.flatnonzero(weights).tolist()
        }
    if outcome.report is None:
        return {}
    multipliers = outcome.report.multipliers
    rows = np.flatnonzero((multipliers != 0).any(axis=0)).tolist()
    return {row: captions.multiplier(problem, multipliers, row) for row in rows}
