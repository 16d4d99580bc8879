"""The lesson `descent.py` for any model with slack, on floats and on exact numbers alike.

Each has the soft margin's shape, with its own factor a of ½‖w‖², its own signs for yᵢ, and its own scalars t for b.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmqp.core.instance import Instance
from svmqp.core.rational import Array, Number, product, zeros_like

# 1. The objective, and its subgradient


class Iterate(NamedTuple):
    """The unknowns, or a direction in which they can move. With a kernel, `w` holds the β of w = Σ βᵢφ(xᵢ)."""

    w: Array
    t: Array


def objective(model: Instance, m: Array, squared_norm: Number, t: Array) -> Number:
    """J is the primal objective with the least slack that the surplus m = yf(x) − 1 allows."""
    return model.objective(squared_norm, t, model.slack(m))


def multipliers(model: Instance, m: Array, count_margin: bool = False) -> Array:
    """α is the slope of each point's loss in its slack: C for a hinge with m < 0, and 2Cξ for a square.

    On the margin, where m = 0, any α from 0 to C gives a subgradient. We take 0, or with `count_margin`, C.
    """
    violates = m <= 0 if count_margin else m < 0
    of_hinge = np.where(violates, model.price, zeros_like(m))
    return np.where(model.squared, 2 * model.price * model.slack(m), of_hinge)


def in_scalars(model: Instance, t: Array, alpha: Array) -> Array:
    """∂J/∂t is the slope of t's own cost, less the pull of the points. For b it is 0 − Σ αᵢyᵢ."""
    return np.asarray(model.slope(t) - model.pull(alpha))


def subgradient(model: Instance, Phi: Array, at: Iterate, alpha: Array) -> Iterate:
    """∂J/∂w = aw − Σ αᵢyᵢφ(xᵢ), where the rows of Φ are the φ(xᵢ)."""
    alpha_y = (alpha * model.sign).sum(axis=0)
    return Iterate(model.norm * at.w - product(Phi.T, alpha_y), in_scalars(model, at.t, alpha))


def kernel_subgradient(model: Instance, rows: Array, at: Iterate, alpha: Array) -> Iterate:
    """The same vector as a sum of the φ(xᵢ): its coefficients are aβᵢ − αᵢyᵢ. α belongs to the points in `rows`."""
    coefficients = model.norm * at.w
    np.subtract.at(coefficients, rows, (alpha * model.sign).sum(axis=0))
    return Iterate(coefficients, in_scalars(model, at.t, alpha))


# 2. Look at only a few points


def term(model: Instance, rows: Array, shared: Number, own: Number) -> Instance:
    """own × (the losses of these rows) + shared × (the rest of J).

    With one row of n, shared = 1/n and own = 1 gives terms that add up to J; shared = 1 and own = n, terms that
    average to J. Either way a step on a random term goes downhill on average, at 1/n of the cost.
    """
    return replace(
        model,
        norm=shared * model.norm,
        linear_cost=shared * model.linear_cost,
        squared_cost=shared * model.squared_cost,
        price=own * model.price[:, rows],
        sign=model.sign[:, rows],
        coefficients=model.coefficients[:, :, rows],
        bound=model.bound[:, rows],
        counts=model.counts[rows],
    )


# 3. Step


def step(model: Instance, at: Iterate, g: Iterate, eta: Number) -> Iterate:
    """Move by η against the subgradient g. A scalar that must be at least 0, such as ρ, stops there."""
    t = at.t - eta * g.t
    return Iterate(at.w - eta * g.w, np.where(model.nonnegative & (t < 0), zeros_like(t), t))
