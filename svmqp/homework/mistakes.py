"""The mistakes that can be told apart. Their codes are stable: class statistics and users' programs rely on them."""

from typing import NamedTuple

from svmqp.text.messages import say

MISTAKES = {
    "negative-multiplier": say("A multiplier is below 0."),
    "above-cap": say("A multiplier is above its cap."),
    "unbalanced": say("A sum of multipliers, such as Σαy, is not what the dual needs."),
    "signed-multipliers": say("yα is given for α."),
    "unsigned-multipliers": say("α is given for β."),
    "swapped-multipliers": say("α and α* are exchanged."),
    "feasible-not-optimal": say("The multipliers meet the dual's constraints, but a point violates KKT."),
    "wrong-scale": say("A multiple of the right answer."),
    "flipped-sign": say("The sign is reversed."),
    "labels-dropped": say("The labels y are left out, as when Σαx is given for w."),
    "swapped-entries": say("The entries of w are in the wrong order."),
    "does-not-separate": say("The classes are not on opposite sides."),
    "separates-not-widest": say("The classes are separated, but not with the widest margin."),
    "wrong-offset": say("The formula is right except for its constant."),
    "b-from-bounded": say("b is taken from, or averaged over, multipliers at C."),
    "b-from-non-support": say("b is taken from a point beyond the margin."),
    "epsilon-dropped": say("b is computed without ε, or with its sign reversed."),
    "other-convention": say("Right in a convention other than the one asked for."),
    "norm-for-margin": say("‖w‖ is given for the margin."),
    "root-dropped": say("The margin is computed with ‖w‖² for ‖w‖."),
    "slack-dropped": say("The objective lacks the cost of slack."),
    "negative-slack": say("A slack is below 0."),
    "not-a-point": say("A support vector is not one of the problem's points."),
    "extra-support": say("A point beyond the margin is listed as a support vector."),
    "bounded-omitted": say("The support vectors inside the margin are left out."),
    "missing-support": say("The points listed are too few to hold the optimum."),
    "wrong-separability": say("Separable is called inseparable, or the reverse."),
    "no-solution": say("Numbers are given for a problem that has no solution."),
    "has-solution": say("A problem with a solution is said to have none."),
    "too-few-digits": say("Rounded to one digit, which is read as exact."),
    "not-exact": say("Rounded further than the tolerance allows."),
    "too-coarse": say("Rounded so far that it misclassifies a point."),
    "imprecise": say("Within 1% of the answer, but not a rounding of it."),
    "wrong-power": say("R is given for R², or the reverse."),
    "labels-included": say("yᵢyⱼk(xᵢ, xⱼ) is given for the Gram matrix."),
    "kernel-dropped": say("Inner products are given for the kernel's values."),
    "not-eliminated": say("An unknown that should have been eliminated is still in the dual."),
    "not-clipped": say("An SMO step is not clipped to its box."),
    "wrong-class": say("A point is put on the wrong side."),
    "wrong-conclusion": say("The other answer to a yes or no question is right."),
    "wrong-range": say("The values of a letter for which something holds are wrong."),
    "wrong-value": say("A number is worked out wrongly."),
    "missing-term": say("A term of a formula is missing."),
    "extra-term": say("A formula has a term that does not belong."),
    "wrong-term": say("A term of a formula is wrong."),
    "wrong-factor": say("A term of a formula has the wrong factor."),
    "scaled-dual": say("A dual is right but for a positive factor on its objective."),
    "wrong-direction": say("An objective is minimised where it should be maximised, or the reverse."),
    "missing-constraint": say("A constraint is missing."),
    "extra-constraint": say("There is a constraint that does not belong."),
    "wrong-constraint": say("A constraint is wrong."),
    "missing-condition": say("A KKT condition is missing."),
    "false-condition": say("A condition need not hold at the optimum."),
    "ill-posed": say("The primal is not convex, or has no minimum."),
    "follow-through": say("It follows correctly from the student's own earlier wrong part."),
    "not-optimal": say("Wrong in some other way."),
}


class Mistake(NamedTuple):
    code: str
    message: str
