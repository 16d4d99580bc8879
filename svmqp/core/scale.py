"""The sizes against which an error is judged."""

import numpy as np

from svmqp.core.instance import Instance
from svmqp.core.program import Task
from svmqp.core.rational import Array
from svmqp.kernels import Kernel, Linear, Radial

_CANCELLATION = 4e-15  # of k(x, x) − 2k(x, z) + k(z, z), relative to its terms


def squared_diameter(kernel: Kernel, X: Array) -> float:
    """The largest ‖φ(xᵢ) − φ(x₁)‖², which is the data's width in feature space to within a factor of 2."""
    if isinstance(kernel, Linear):
        differences = X - X[0]
        return float(np.einsum("ij,ij->i", differences, differences).max())
    if isinstance(kernel, Radial):
        return float(-2 * kernel.gram_minus_one(X, X[:1]).min())
    lengths, first = kernel.diagonal(X), kernel.gram(X, X[:1])[:, 0]
    return float(max(abs(lengths - 2 * first + first[0]).max(), _CANCELLATION * abs(lengths).max()))


def spread_of(y: Array) -> float:
    """The standard deviation of the targets; or if they are all the same, their size."""
    return float(y.std() if np.ptp(y) else abs(y[0]) or 1)


def stated_unit(instance: Instance, y: Array) -> float | None:
    """The size of f that the statement sets: the margin, or the spread of the targets. None if it sets none."""
    if instance.program.task == Task.REGRESS:
        return spread_of(y[instance.counts])
    if instance.program.radius:
        return None
    return float(abs(instance.bound[:, instance.counts]).mean()) or None


def margin_of(instance: Instance, t: Array, scores: Array, beta: Array, squared_diameter: float) -> float:
    """Where the margin is itself an unknown, such as ρ: its size, but no more than f can vary over the data."""
    scores = scores[instance.counts]
    spread = abs(instance.sign).max() * max(
        float(scores.max() - scores.min()), float(abs(beta).sum()) * squared_diameter / 4
    )
    priced = np.flatnonzero(instance.linear_cost != 0)
    sizes = [abs(float(t[k]) * float(instance.coefficients[k, 0, 0])) for k in priced]
    size = max(sizes, default=spread)
    return float(min(size, spread or size))


def centre_of(Phi: Array, rows: Array) -> Array:
    """The mean of a sample of these rows. It is taken about one of them, so that a constant column cancels exactly."""
    sample = Phi[rows[:: 1 + len(rows) // 1_000]]
    return np.asarray(sample[0] + (sample - sample[0]).mean(axis=0))


def decimal_error(X: Array) -> float:
    """How much farther the data lies from 0 than it is wide. Floats stand for its decimals that much less well."""
    high, low = X.max(axis=0), X.min(axis=0)
    varies = high > low
    return float((np.maximum(high, -low)[varies] / (high - low)[varies]).max(initial=1))
