"""What the cvxpy pages share: named constraints, the solver's settings, and kernels as expressions."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import cvxpy as cp
import numpy as np
from scipy.linalg import lapack

from svmqp.core.given import keyword_of
from svmqp.core.problem import Problem
from svmqp.core.rational import Array
from svmqp.errors import InputError, NotConvergedError
from svmqp.models.pages import Estimate
from svmqp.models.stoppable import StoppableClarabel
from svmqp.text.messages import say

Constraints = Mapping[str, cp.Constraint]
_QUICK = 500  # variables. With no more, nobody waits long enough to press Ctrl-C
_PRECISE = 1e-8  # a tolerance below this is worth Clarabel's rescaling and refining, which take a third of its time


class QP(cp.Problem):  # type: ignore[misc]
    """A cvxpy problem whose constraints have names: `qp.var_dict["w"]`, `qp.constraint_dict["margin"]`."""

    def __init__(
        self, objective: cp.Minimize | cp.Maximize, constraints: Constraints | Sequence[cp.Constraint] = ()
    ) -> None:
        named = constraints if isinstance(constraints, Mapping) else _numbered(constraints or (), 1)
        super().__init__(objective, list(named.values()))
        self.constraint_dict = dict(named)

    def __copy__(self) -> "QP":
        return QP(self.objective, self.constraint_dict)

    def subject_to(self, *unnamed: cp.Constraint, **named: cp.Constraint) -> "QP":
        """A new problem with these constraints added."""
        added = _numbered(unnamed, len(self.constraint_dict) + 1)
        for name in [*added, *named]:
            if name in self.constraint_dict or (name in added and name in named):
                raise InputError(
                    say("There is already a constraint named {name}. Give the new one another name.", name=name)
                )
        return QP(self.objective, self.constraint_dict | added | named)

    def solve(self, *args: Any, **options: Any) -> Any:
        """As in cvxpy, but by Clarabel unless you choose a solver: cvxpy's own choice often returns negative α."""
        if not args and all(options.get(choice) is None for choice in ("solver", "solver_path", "method")):
            is_large = sum(variable.size for variable in self.variables()) > _QUICK
            options["solver"] = StoppableClarabel() if is_large else "CLARABEL"
        if options.get("solver") == "CLARABEL":  # on a warm start, cvxpy would keep the settings of the last solve
            options.setdefault("warm_start", False)
        return super().solve(*args, **options)

    def optimise(self, tol: float) -> None:
        """Solve, or raise. "Optimal" is only the solver's opinion: `kkt.check` has the last word."""
        care = dict.fromkeys(("equilibrate_enable", "iterative_refinement_enable"), tol < _PRECISE)
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Solution may be inaccurate")
                self.solve(tol_gap_abs=tol, tol_gap_rel=tol, tol_feas=tol, **care)
        except cp.SolverError:
            raise NotConvergedError(say("Clarabel stopped with a numerical error.")) from None
        if self.status not in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
            raise NotConvergedError(say("Clarabel stopped with the status {status}.", status=self.status))

    def multipliers(self, name: str, problem: Problem) -> Array:
        """The dual values of a constraint on the problem's points, with 0 for rows of weight 0."""
        values = np.zeros(problem.n)
        values[problem.rows] = self.constraint_dict[name].dual_value
        return values

    def estimate(self, problem: Problem) -> Estimate:
        """The solved page's numbers. A dual's variables are the multipliers. In a primal they are the dual values of
        its first constraints, and the variables are named by their letters.
        """
        program = problem.program
        if isinstance(self.objective, cp.Maximize):
            return Estimate([self.var_dict[keyword_of(family.multiplier)].value for family in program.families])
        alpha = [self.multipliers(name, problem) for name in list(self.constraint_dict)[: len(program.families)]]
        w = self.var_dict[keyword_of(program.vector)].value
        if program.radius:  # the scalar depends on where the origin is
            return Estimate(alpha, w=w)
        return Estimate(alpha, [float(self.var_dict[keyword_of(scalar.name)].value) for scalar in program.scalars], w)


def _numbered(constraints: Sequence[cp.Constraint], first: int) -> dict[str, cp.Constraint]:
    return {f"constraint {k}": constraint for k, constraint in enumerate(constraints, first)}


def parameter(problem: Problem, keyword: str) -> float:
    value = problem.parameters[keyword]
    assert isinstance(value, float)
    return float(value)


def prices(problem: Problem) -> Array:
    """Cᵢ = C·weightᵢ"""
    return parameter(problem, "C") * problem.weights


def has_squared_slack(problem: Problem) -> bool:
    return bool(problem.instance().squared.any())


def shares(problem: Problem) -> Array:
    """1/n for each point, or its share of the total weight."""
    return np.asarray(problem.weights / problem.weights.sum())


def left_out(problem: Problem, alpha: cp.Expression, name: str) -> dict[str, cp.Constraint]:
    """α = 0 for a row of weight 0. Where α has a cap, that sees to it."""
    return {} if problem.weights.all() else {name: alpha[problem.weights == 0] == 0}


def features(problem: Problem) -> Array:
    """Rows φ(xᵢ) with ΦΦᵀ = K: the kernel's own map if it is short, or else a factor of the Gram matrix."""
    short = problem.is_linear or problem.kernel.dimension(problem.d) <= problem.n
    return problem.kernel.phi(problem.X) if short else _factor(problem.gram())


def _factor(K: Array) -> Array:
    """Cholesky with pivoting, which stops at the rank of K."""
    R, order, rank, _ = lapack.dpstrf(K)
    return np.triu(R[:rank]).T[np.argsort(order)] if rank else np.zeros((len(K), 1))


def squared_norm(problem: Problem, beta: cp.Expression) -> cp.Expression:
    """‖Σ βᵢφ(xᵢ)‖² = βᵀKβ. With few features, the first is far quicker to solve."""
    few = max(30, problem.n / 3)
    if problem.kernel.dimension(problem.d) <= few:
        return cp.sum_squares(problem.kernel.phi(problem.X).T @ beta)
    K = problem.gram()
    # An even sample of the points tells quickly if the rank is too high to be worth finding.
    if _factor(K[::2, ::2]).shape[1] <= few and (Phi := _factor(K)).shape[1] <= few:
        return cp.sum_squares(Phi.T @ beta)
    # cvxpy's own test refuses valid Gram matrices; the problem has checked this one already.
    return cp.quad_form(beta, cp.psd_wrap((K + K.T) / 2))
