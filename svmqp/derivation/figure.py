"""The figure of a worked solution, for points on a line or in the plane. Matplotlib is loaded only to draw it."""

from collections.abc import Sequence
from dataclasses import replace

from svmqp.certify.margins import Margins, Sides
from svmqp.core.rational import surface
from svmqp.derivation.results.optimum import Reached
from svmqp.drawing.edges import is_drawable
from svmqp.solving.overlap import Overlap
from svmqp.solving.solution import Solution
from svmqp.text.blocks import Illustration, ImageFormat
from svmqp.text.messages import say
from svmqp.text.steps import Step


def _can_draw(found: Solution | Overlap | Sides) -> bool:
    if not isinstance(found, Solution | Overlap | Margins):  # points without labels
        return found.model.d <= 2
    return is_drawable(found.problem)


def with_figure(step: Step, shown: Reached | Overlap | Sides, feature_names: Sequence[str]) -> Step:
    """A solution is drawn with the multipliers that the steps found, which need not be the solver's."""
    found = shown.solution if isinstance(shown, Reached) else shown
    if not _can_draw(found):
        return step

    def image(kind: ImageFormat) -> bytes:
        from svmqp.plot import files

        multipliers = surface(shown.case.table(shown.z)) if isinstance(shown, Reached) else None
        return files.image(found, kind, feature_names, multipliers=multipliers)

    if isinstance(shown, Reached):
        caption = say("The solution.")
    elif isinstance(shown, Overlap):
        caption = say("Why there is no solution.")
    else:
        caption = say("The given model.")
    return replace(step, blocks=[*step.blocks, Illustration(image, caption)])
