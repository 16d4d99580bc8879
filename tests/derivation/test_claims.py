"""The numerical formulas shown are read back, and judged against values worked out from the problem's definition.

A formula with a letter that has no value fails the test. So does a step in which nothing was checked.
"""

from contextlib import suppress
from fractions import Fraction as F

import generator
import numpy as np
import pytest
import reference
from derivation.problems import CURVED_TUBE, MODELS, small
from derivation.reader import Value, columns, evaluate, holds, is_cut, relations, verify
from derivation.truth import Truth, numbered

import svmqp
from svmqp.derivation.notation import chain
from svmqp.text import formula as f
from svmqp.text.blocks import Displayed
from svmqp.text.numbers import subscript


def checked(claims, names):
    """Each claim must be verified, unless it was cut short. One about xᵢ must hold at every point."""
    count = 0
    for claim in claims:
        for row in names["rows"] if "ᵢ" in str(claim) else [0]:
            found = verify(claim, names | {"#i": str(row + 1), "#j": str(names["rows"][0] + 1)})
            assert found or is_cut(claim), claim
            count += found
    return count


def difference(claim, names):
    return evaluate(claim.sides[0], names) + -evaluate(claim.sides[-1], names)


def same(left, right):
    return holds(left, "=", right if isinstance(right, Value) else Value(right))


def anywhere(truth):
    """Multipliers and scalars that are in no way special."""
    rng = np.random.default_rng(0)
    alpha = np.array([[F(int(k), 3) for k in row] for row in rng.integers(1, 9, truth.sign.shape)])
    return alpha * truth.instance.counts, [F(k + 2, 5) for k in range(len(truth.scalars))]


def place(truth, name):
    """The family and row of a multiplier such as α₂*."""
    letters = [family.multiplier for family in truth.program.families]
    return letters.index(name.base.text), int(name.index.text) - 1


def check_columns(step, names, headings):
    """The columns of a table that only repeat what is known."""
    shown = {str(heading): cells for heading, cells in columns(step).items() if str(heading) in headings}
    assert shown
    for heading, cells in shown.items():
        for i, cell in cells.items():
            assert is_cut(cell) or same(evaluate(cell, {}), names[heading.replace("ᵢ", subscript(i + 1))])


def check_primal(truth, step):
    if not truth.problem.kernel.has_weights:
        return
    alpha, t = anywhere(truth)
    names, surplus = truth.names(alpha, t), truth.surplus(alpha, t)
    for family in truth.program.families:
        names |= numbered(family.slack, [F(1, 9)] * truth.n)
    places = [(k, i) for k in range(len(surplus)) for i in truth.rows]
    lines = step.blocks[-1].lines
    if len(lines) < len(places):
        lines, places = [*lines[:-2], lines[-1]], [*places[: len(lines) - 2], places[-1]]
    for (k, i), line in zip(places, lines, strict=True):
        tag, claim = line.items
        assert tag == f.Symbol("x").at(i)
        assert (claim.signs == ("=",)) == truth.program.families[k].equality
        if not is_cut(claim):
            room = -difference(claim, names) if claim.signs == ("≤",) else difference(claim, names)
            assert same(room, surplus[k, i] + (0 if truth.instance.hard[k, i] else F(1, 9))), claim


def check_gram(truth, step):
    assert checked(relations(step.blocks[0]), truth.given) >= 2
    cells = [(i, j, cell) for x, column in columns_of_gram(truth, step) for i, cell in column for j in [x]]
    assert cells
    assert all(same(evaluate(cell, {}), truth.K[i, j]) for i, j, cell in cells if str(cell) not in "…⋮⋱")


def columns_of_gram(truth, step):
    for block in step.blocks[1:]:
        if isinstance(block, f.Related):
            shown = zip(*block.sides[1].rows, strict=True)
            yield from (
                (j, list(zip(truth.rows, column, strict=False))) for j, column in zip(truth.rows, shown, strict=False)
            )
        else:
            for k, x in enumerate(block.header[1:], 1):
                yield int(str(x.index)) - 1, [(i, row[k]) for i, row in zip(truth.rows, block.rows, strict=True)]


def check_dual(truth, step, optimum):
    """The polynomial anywhere, and the constraints at the optimum."""
    polynomial, *constraints = relations(step.blocks[-1])
    assert checked([polynomial], truth.names(anywhere(truth)[0])) or len(truth.rows) > 6
    loose = anywhere(truth)[0]
    pulls = [pull for pull, square in zip(truth.pull(loose), truth.squared_cost, strict=True) if not square]
    equalities = [claim for claim in constraints if claim.signs[-1] in "=≈" and str(claim)[0] != "β"]
    for claim, pull in zip(equalities, pulls, strict=True):
        gap = Value(pull) if is_cut(claim) else difference(claim, truth.names(loose) | {"δ": 0})
        assert same(gap, pull) or same(gap, -pull), claim
    assert checked(constraints, truth.names(optimum)) or not constraints or len(truth.rows) > 7


def check_edges(truth, e):
    alone = e["substitute"].facts["row"]
    kept = [i for i in truth.rows if i != alone]

    def full(values):
        alpha = np.full((1, truth.n), F(0))
        alpha[0, kept], alpha[0, alone] = values, sum(values)
        assert truth.pull(alpha) == [0]
        return alpha

    assert checked(relations(e["substitute"].blocks)[:2], truth.names(full([F(3, 7), F(5, 11)][: len(kept)]))) == 2
    for step in (step for step in e if step.key in ("stationary", "edge", "minimise")):
        claims = relations(step.blocks)
        if step.key != "stationary":
            assert truth.is_feasible(full(step.facts["point"]))
            check_parabola(claims, truth.names(full(step.facts["point"])))
            continue
        point = np.array(step.facts["point"] or [F(3, 7), F(5, 11)])
        for claim, nudge in zip(claims[:2], np.eye(2, dtype=int), strict=True):
            slope = (truth.D(full(point + nudge)) - truth.D(full(point - nudge))) / 2
            sense = -1 if "W" in str(claim) else 1
            assert same(evaluate(claim.sides[1], truth.names(full(point))), sense * slope)
            assert slope == 0 or step.facts["point"] is None
        if step.facts["point"]:
            assert truth.is_feasible(full(point)) == step.facts["feasible"]
            assert checked(claims[2:], truth.names(full(point)))


def check_parabola(claims, names):
    """The vertex may be out of range, so it is judged by the parabola itself."""
    if found := [k for k, claim in enumerate(claims) if str(claim).startswith("∂")]:
        parabola, slope, (name, vertex) = claims[found[0] - 2], claims.pop(found[0]), claims.pop(found[0]).sides
        there = evaluate(vertex, {})
        assert same(evaluate(slope.sides[1], {str(name): there}), 0)
        assert same(*(evaluate(parabola.sides[1], {str(name): there + Value(way)}) for way in (1, -1)))
    assert checked(claims, names) >= 3


def check_equations(truth, lines, alpha, free):
    """Each says what its source says, whatever the free multipliers and the scalars are."""
    loose, t = anywhere(truth)
    alpha = alpha.copy()
    for name in free:
        if isinstance(name, f.Lowered):
            alpha[place(truth, name)] = loose[place(truth, name)]
    names = truth.names(alpha, t) | {"δ": F(5, 7)}
    room = truth.surplus(alpha, t) + truth.squared_slack(alpha)
    for line in (line for line in lines if isinstance(line, f.Listed)):
        label, claim, _ = line.items
        k = int(str(label.inner)) - 1
        checked([f.Related(claim.sides[1:], claim.signs[1:])] if len(claim.sides) > 2 else [], names)
        if is_cut(claim.sides[0]):
            continue
        if k >= len(free):
            s = k - len(free)
            has_delta = truth.program.scalars[s].nonnegative and f.Symbol("δ") in free
            wanted = truth.pull(alpha)[s] - 2 * truth.squared_cost[s] * t[s] + (F(5, 7) if has_delta else 0)
            assert same(difference(claim, names), wanted) or same(difference(claim, names), -wanted), claim
        elif isinstance(free[k], f.Lowered):
            assert same(difference(claim, names), (room / truth.sign)[place(truth, free[k])]), claim


def numbered_equations(step):
    return next((b.lines for b in step.blocks if isinstance(b, Displayed) and str(b.lines[0])[:3] == "(1)"), None)


def check_round(truth, step, before):
    """Returns the new multipliers."""
    after, t, free = step.facts["multipliers"], step.facts["scalars"], step.facts["unknowns"]
    assert truth.is_feasible(after)
    assert same(truth.names(after)["D"], step.facts["value"])
    assert step.facts["value"] <= truth.D(before) + (0 if truth.exact else 1e-9 * (1 + abs(truth.D(before))))
    blocks = [block for block in step.blocks if "is free" not in str(getattr(block, "lines", [""])[0])]
    claims, count = relations(blocks), 0
    if lines := numbered_equations(step):
        check_equations(truth, lines, before, free)
    path = next((k for k, claim in enumerate(claims) if "s" in symbols_in(claim.sides[-1])), len(claims))
    if lines and "no single solution" not in " ".join(str(step).split()):
        # Every line of the elimination holds for the values that it ends with, and so do the equations.
        names = truth.names(after, t)
        for claim in reversed(claims[:path]):
            if path < len(claims) or t is None:
                names |= solved_value(claim, free, truth.scalars)
        solved = [claim for claim in claims[:path] if t is not None or path < len(claims) or is_of_system(claim, step)]
        count += checked(solved, names)
    if path < len(claims):
        length = evaluate(claims[path + 1].sides[-1], {})
        count += checked(claims[path:], truth.names(after) | {"s": length})
        assert checked([claims[path]], truth.names(before) | {"s": 0})
    elif t is None:
        count += check_bounds(truth, step, after, is_optimal=step.key == "candidates")
        state = next(block for block in reversed(step.blocks) if isinstance(block, Displayed))
        assert checked(relations(state), truth.names(after))
    else:
        count += check_table(truth, step, after, t) + (0 if lines else checked(claims, truth.names(after, t)))
    assert count
    return after


def symbols_in(part):
    if isinstance(part, f.Symbol):
        return {part.text}
    inner = part if isinstance(part, tuple) else vars(part).values() if isinstance(part, f.Formula) else ()
    return set().union(*map(symbols_in, inner))


def solved_value(claim, free, scalars):
    """{"α₂": 4} from α₂ = 4."""
    name, *_, value = claim.sides
    is_unknown = str(name) in [*map(str, free), *scalars] and claim.signs[-1] in "=≈"
    return {str(name): evaluate(value, {})} if is_unknown and not symbols_in(value) else {}


def is_of_system(claim, step):
    bounding = next(k for k, block in enumerate(step.blocks) if "only bounds" in str(block))
    return any(claim is each for each in relations(step.blocks[:bounding]))


def fails(truth, alpha, t, share=1e-12):
    """At which points the KKT conditions do not hold. Floats may lose this share of a sum's terms, up to a cap."""
    room, instance = truth.surplus(alpha, t) + truth.squared_slack(alpha), truth.instance
    terms = abs(truth.K[: truth.n, : truth.n]) @ abs(truth.beta(alpha)) + sum(map(abs, t)) + abs(truth.bound)
    share, cap = 0 if truth.exact else share, np.inf if truth.ill_scaled else 1
    room = np.where(abs(room) <= np.minimum(share * terms, 1e-9 * cap), 0, room)
    at_cap = instance.hinge & (abs(alpha - truth.price) <= np.minimum(share * truth.price, 1e-12 * cap))
    return (((room < 0) & ~at_cap) | ((room > 0) & ((alpha != 0) | instance.equality))).any(axis=0)


def meets(value, demand, as_written=False):
    """Whether a value is "≥ 1", or "∈ [0, 1]". `as_written` allows nothing for rounding."""
    if isinstance(demand, f.Listed):
        return all(meets(value, each, as_written) for each in demand.items)
    ends = [evaluate(end, {}) for end in ends_of(demand)]
    signs = "≥≤" if demand.signs == ("∈",) else demand.signs
    return all(holds(value, sign, Value(end.x) if as_written else end) for sign, end in zip(signs, ends, strict=True))


def check_table(truth, step, alpha, t):
    """Its values, its demands and its ticks. Returns the number of points in it."""
    table, names = columns(step), truth.names(alpha, t)
    failing = fails(truth, alpha, t, 1e-9 if step.key == "kkt" else 1e-12)  # the last table has the solver's b
    if not table:
        return 0
    tested = next(heading for heading in table if "f(xᵢ)" in str(heading))
    for i, cell in table[tested].items():
        value = evaluate(tested, names | {"#i": str(i + 1)})
        assert same(evaluate(cell, {}), value)
        if not failing[i]:
            assert meets(value, table["must be"][i])
        mark = table.get("holds", {}).get(i, "✓")
        assert mark[0] == ("✗" if failing[i] else "✓")
        if mark == "✗":  # and not "✗ by 3e−09": the digits themselves must show it
            assert not meets(Value(evaluate(cell, {}).x), table["must be"][i], as_written=True)
    assert {i for i in truth.rows if failing[i]} <= table[tested].keys()
    return len(table[tested])


def check_bounds(truth, step, alpha, is_optimal):
    """The table of what each point asks of the one scalar: just the values for which the point passes."""
    scores, demands = columns(step).values()
    assert list(demands) == truth.rows
    ends = []
    for i, demand in demands.items():
        assert same(evaluate(scores[i], {}), Value(truth.scores(alpha)[i], size(truth, alpha, i)))
        ends += [evaluate(n, {}) for claim in relations(demand) for n in ends_of(claim)]
    tried = sorted({end.x for end in ends})
    tried = [a + (b - a) / 3 for a, b in zip([tried[0] - 3, *tried], [*tried, tried[-1] + 3], strict=True)]
    if conflict := [claim for claim in relations(step.blocks[-1]) if not is_optimal]:
        least, most = (evaluate(claim.sides[1], {}).x for claim in conflict)
        assert least > most or "past the digits shown" in step.blocks[-1]
    if not truth.exact:  # each end is where its point's constraint is tight
        for i, demand in demands.items():
            tight = (-truth.surplus(alpha, [0]) - truth.squared_slack(alpha))[:, i] / truth.coefficients[0, :, i]
            for end in (evaluate(n, {}) for claim in relations(demand) for n in ends_of(claim)):
                assert any(
                    same(end, Value(b, abs(b) + 1e-6 * (size(truth, alpha, i) + truth.problem.unit))) for b in tight
                )
    if not truth.ill_scaled and not any(end.rounded for end in ends):
        for b in [*tried, *(end.x for end in ends)]:
            assert [meets(Value(b), demands[i]) for i in truth.rows] == list(~fails(truth, alpha, [b])[truth.rows])
        assert any(all(meets(end, each) for each in demands.values()) for end in ends) == is_optimal
    return len(demands)


def size(truth, alpha, i):
    return abs(truth.K[i, : truth.n]) @ abs(truth.beta(alpha))


def ends_of(claim):
    return claim.sides[1].inner.items if claim.signs == ("∈",) else claim.sides[1:]


def check_levels(truth, claim, height, names):
    """An equation in the coordinates says that f = height: its two sides differ by a multiple of f − height."""
    gaps = [difference(claim, names | truth.at(k)) for k in (0, 1)]
    values = [names["f"](Value(truth.probes[k])) + -height for k in (0, 1)]
    assert same(gaps[0] * values[1], gaps[1] * values[0]), claim
    assert gaps[0].x or gaps[1].x


def check_result(truth, e):
    numbers, alpha = e.solution.exact or e.solution, e["answer"].facts["multipliers"]
    t = e["answer"].facts["scalars"]
    assert truth.is_feasible(alpha)
    assert not fails(truth, alpha, t)[truth.rows].any() or not truth.exact
    assert svmqp.kkt.check(truth.problem, multipliers=alpha).ok
    names = truth.names(alpha, t) | truth.at(0)
    names |= {"objective": numbers.objective, "dual objective": names["D" if "D" in str(e["dual"]) else "W"]}
    if numbers.squared_norm and truth.program.task == "classify":
        width = 2 * float(numbers.squared_margin) ** 0.5
        names |= {"width": width, "margin": width if truth.course.margin == "2/|w|" else width / 2}
    assert same(names["W"], numbers.objective)

    for key in ("multipliers", "w", "b", "model", "kkt", "answer"):
        if key not in e or (key == "multipliers" and "smo-rules" in e):
            continue
        blocks = [block for block in e[key].blocks if "is free" not in str(getattr(block, "lines", [""])[0])]
        claims, height = [], Value(0)
        for claim in relations(blocks):
            if claim.sides[0] == f.Symbol("f"):
                height = evaluate(claim.sides[1], {})
            elif claim.sides[0] == f.Symbol("x") and "is 0 at" in str(e[key]) and key == "model":
                *_, polynomial = (
                    c.sides[1] for c in claims if str(c).startswith("f(x) ") and c.sides[1] != f.formula(0)
                )
                assert same(evaluate(polynomial, {"x": evaluate(claim.sides[1], {})}), 0)
            elif str(claim) == "f(x) = 0":
                continue
            elif is_level(claim):
                if not is_cut(claim):
                    check_levels(truth, claim, height, names)
            elif not (is_cut(claim) and len(claim.sides) == 2 and "f(x)" in str(claim)):
                claims.append(claim)
        assert checked(claims, names) or (key == "b" and columns(e[key])), key
    assert check_table(truth, e["kkt"], alpha, t) == len(truth.rows)
    check_columns(e["kkt"], names, ["αᵢ", "αᵢ*"])
    if "b" in e and columns(e["b"]):
        check_bounds(truth, e["b"], alpha, is_optimal=True)

    assert ("other-optima" in e) == (not e.solution.alpha_is_unique)
    if "other-optima" in e:
        other = e["other-optima"].facts["multipliers"]
        assert svmqp.kkt.check(truth.problem, multipliers=other).ok
        assert (other != alpha).any()
        assert checked(relations(e["other-optima"].blocks), truth.names(other))


def is_level(claim):
    left = str(claim.sides[0])
    return bool({"x", "z"} & symbols_in(claim.sides[0]) or "⁽" in left) and not any(
        k in left for k in ("f(", "ᵢ", "₁", "₂", "₃", "₄", "₅", "₆", "₇", "₈", "₉")
    )


def check_proof(truth, e):
    proof = e["overlap"].facts["proof"]
    d = proof.positive - proof.negative
    alpha = np.where(truth.instance.equality, d / truth.sign, np.maximum(d / truth.sign, 0))
    assert same(Value(d @ truth.K[: truth.n, : truth.n] @ d, 1), 0)
    assert all(same(Value((a * alpha).sum(), 1), 0) for a in truth.coefficients)
    assert (truth.bound * alpha).sum() > 0
    names = truth.given | {
        name: Value(side @ truth.Phi[: truth.n], side @ truth.sizes[: truth.n])
        for name, side in zip("uv", (proof.positive, proof.negative), strict=True)
    }
    assert checked(relations(e["overlap"].blocks), names) or len(truth.rows) > 7
    # What the constraints give must follow from them: each line's two sides differ by a weighted sum of surpluses.
    loose, t = anywhere(truth)
    claims = relations(e["contradiction"].blocks)
    gaps = [difference(claim, truth.names(loose, t)) for claim in claims if not is_cut(claim)]
    gaps = [-gap if claim.signs == ("≤",) else gap for gap, claim in zip(gaps, claims, strict=False)]
    if len(gaps) == len(claims) and "⋮" not in str(e["contradiction"]):
        assert same(sum(gaps[1:], gaps[0]), -(truth.bound * alpha).sum())


def check_smo(truth, e):
    trace, alpha = e["smo-rules"].facts["trace"], None
    has_b = truth.program.has_free_offset and len(truth.scalars) == 1
    for k, shown in enumerate(step for step in e if step.key == "smo-step"):
        before, after, step = trace.state(k), trace.state(k + 1), shown.facts["step"]
        places, tags = [divmod(index, truth.n) for index in step.pair], [trace.name(index)[1:] for index in step.pair]

        def errors(state, keeps_b):
            t = np.where((truth.squared_cost != 0) | keeps_b, state.t, 0)
            return (truth.surplus(state.multipliers, t) + truth.squared_slack(state.multipliers)) / truth.sign

        names = truth.names(before.multipliers) | {"L": step.L, "H": step.H}
        nudge = np.zeros(truth.sign.shape, object)
        for way, each in zip((1, -1), places, strict=False):
            nudge[each] = way / truth.sign[each]
        names["η"] = Value(truth.D(nudge) + truth.D(-nudge) - 2 * truth.D(0 * nudge), abs(truth.K).max())
        for tag, each in zip(tags, places, strict=True):
            scale = size(truth, abs(before.multipliers) + abs(after.multipliers), each[1]) + abs(truth.bound[each])
            names[f"E{tag}"] = Value(errors(before, has_b)[each], scale)
            if has_b:
                names[f"b{tag}"] = Value(-errors(after, False)[each] / truth.offset[0], scale)
        taken, working, *rest = shown.blocks
        assert checked(relations(taken), names) == len(places)
        assert checked(relations(working), names | {trace.name(step.pair[-1]): step.unclipped}) >= 2
        names |= truth.names(after.multipliers, after.t if has_b else None)
        assert checked(relations(rest), names) >= 5
        alpha = after.multipliers
    assert alpha is not None or not len(trace)


def check(problem, method="auto", conventions=None, ill_scaled=False, **options):
    try:
        with suppress(svmqp.NotSeparableError):
            svmqp.solve(problem)
    except svmqp.InputError:  # a ν that is too large
        with pytest.raises(svmqp.InputError, match="no minimum"):
            svmqp.explain(problem, method)
        return
    if method == "smo" and problem.program == svmqp.Model(CURVED_TUBE).program:
        with pytest.raises(svmqp.InputError, match="Use the method pencil"):
            svmqp.explain(problem, method)
        return
    e = svmqp.explain(problem, method, conventions=conventions, **options)
    truth = Truth(problem, conventions, ill_scaled)
    check_columns(e["data"], truth.given, ["xᵢ"] if truth.program.task == "classify" else ["xᵢ", "yᵢ"])
    check_primal(truth, e["primal"])
    if "gram" in e:
        check_gram(truth, e["gram"])
        w = relations(e["derivatives"].blocks[-1])
        assert checked(w, truth.names(anywhere(truth)[0])) or len(truth.rows) * len(truth.sign) > 8
    alpha = e["start"].facts["multipliers"] if "start" in e else 0 * truth.sign
    if "start" in e:
        assert truth.is_feasible(alpha)
        checked(relations(e["start"].blocks[3:]), truth.names(alpha))
    for step in e:
        if (
            "unknowns" in step.facts
            and "value" in step.facts
            and (e.solution or "no optimum" not in " ".join(str(step).split()))
        ):
            alpha = check_round(truth, step, alpha)
    if e.solution is None:
        check_proof(truth, e)
        return
    optimum = e["answer"].facts["multipliers"]
    check_dual(truth, e["dual"], optimum)
    if "substitute" in e:
        check_edges(truth, e)
    elif "smo-rules" in e:
        check_smo(truth, e)
    elif e["candidates"].title == "Use the symmetry":
        check_parabola(relations(e["candidates"].blocks), truth.names(optimum))
    elif lines := numbered_equations(e["multipliers"]):
        check_equations(truth, lines, optimum, e["multipliers"].facts["unknowns"])
    if method not in ("smo", "kkt") and len(truth.rows) <= 12 and truth.exact:
        assert "svmqp's solver" not in " ".join(str(e).split())
    check_result(truth, e)


@pytest.mark.parametrize("name", reference.TEXTBOOK)
def test_textbook_problems(name):
    check(reference.problem(name))


@pytest.mark.parametrize("name", ["three-points", "xor", "watermelon"])
def test_the_pencil_can_be_chosen(name):
    check(svmqp.examples.load(name), "pencil")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("model", MODELS, ids=range(len(MODELS)))
def test_every_model(model, seed):
    check(small(model, seed))


@pytest.mark.parametrize("model", svmqp.Model.names())
def test_twelve_points_by_pencil(model):
    check(small(model, 0, sizes=[12]))


@pytest.mark.parametrize("method", ["kkt", "smo"])
@pytest.mark.parametrize("model", MODELS, ids=range(len(MODELS)))
def test_every_method(model, method):
    check(small(model, 7), method, **({"steps": 3} if method == "smo" else {}))


@pytest.mark.parametrize("method", ["auto", "smo"])
@pytest.mark.parametrize("conventions", ["li-hang", "zhou-zhihua", "offset=-b,norm=full,dual=max"])
@pytest.mark.parametrize("model", ["hard", "soft", "svr"])
def test_every_course(model, conventions, method):
    check(small(model, 8, sizes=[3, 5]), method, conventions, **({"steps": 3} if method == "smo" else {}))


@pytest.mark.parametrize("seed", range(8))
def test_ill_scaled_problems(seed):
    check(generator.nasty(seed, largest=14))


@pytest.mark.parametrize("seed", [11, 42, 61, 71, 79, 120, 123, 125, 294, 376])
def test_ill_scaled_problems_in_floats(seed):
    check(generator.nasty(seed, largest=14, radial=True), ill_scaled=True)


def test_multipliers_too_unequal_for_floats_rest_on_the_solvers_check():
    e = svmqp.explain(generator.nasty(413, largest=14, radial=True))  # 1e12 beside 2e−06
    assert e["kkt"].facts["report"] is e.solution.kkt


def test_a_point_in_both_classes_is_still_worked_by_pencil():
    problem = svmqp.Classification([0, 0, 1, 3], [1, -1, 1, -1], C=1000, kernel=svmqp.RBF(gamma=0.1))
    assert "svmqp's solver" not in " ".join(str(svmqp.explain(problem)).split())


def test_a_sum_whose_digits_cancel_is_left_out():
    e = svmqp.explain(generator.nasty(11, largest=14))
    assert "‖w‖² = Σᵢ αᵢyᵢ(w·φ(xᵢ)) ≈ 2.499950e−15" in str(e["model"])
    assert "margin = 1/‖w‖ ≈ 2.00002e+07" in str(e["model"])
    assert str(chain("E", f.formula(1.0000123) - 1, value=1.23e-5)) == "E = 1.23e−05"
    assert str(chain("E", f.formula(1.00123) - 1, value=1.23e-3)) == "E = 1.00123 − 1 = 0.00123"
    assert str(chain("E", f.formula(1.5) - 1, value=1.23e-3)) == "E = 1.5 − 1 = 0.00123"  # a mistake is not hidden


def test_the_reader_notices_a_false_claim():
    alpha = f.Symbol("α").at(1)
    assert verify(f.equation(F(1, 4) * f.brackets(3, 3) - F(1, 4) * f.brackets(1, 1), f.brackets(f.HALF, f.HALF)), {})
    for claim in (
        f.equation(F(1, 4) * f.brackets(3, 3), f.brackets(f.HALF, f.HALF)),
        f.equation(F(13, 2) * alpha**2, 1),
        f.relation(2 * f.sqrt(2), "≈", 2.8285),
        f.relation(alpha, "<", 0),
        f.equation(f.formula(0.5) + 0.25, 0.76),
    ):
        with pytest.raises(AssertionError):
            verify(claim, {"α₂": F(2, 13)})
