"""What the letters of an answer may stand for. Students choose their own, so each plausible choice is tried."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import permutations, product
from typing import NamedTuple, TypeAlias

from svmqp.core.given import ONE, Letter, Meaning
from svmqp.core.program import Program, Scalar, Squared
from svmqp.derivation.symbolic.rules import Dual, Extent, derive
from svmqp.homework.derivations.written import Written, key_of
from svmqp.models.typed.algebra import Atom, Expanded, Sort, Summand
from svmqp.models.typed.vocabulary import class_size

Typed: TypeAlias = tuple[str, bool]  # a letter's name, and whether it has an index
_OF_POINTS = (Sort.X, Sort.SCORE, Sort.KERNEL)
_NAMED_GIVENS = (Meaning.PARAMETER, Meaning.PER_POINT, Meaning.LABEL, Meaning.TARGET)


class Stands(Enum):
    """What a letter stands for."""

    GIVEN = auto()  # a parameter or a label of the model
    DEFINED = auto()  # a formula in those, as the answer itself says
    STRANGER = auto()  # a parameter that the model does not have
    UNKNOWN = auto()  # b, ρ, ξᵢ, R²
    RADIUS = auto()  # R
    MULTIPLIER = auto()  # αᵢ
    DIFFERENCE = auto()  # βᵢ = αᵢ − αᵢ*
    SIGN_MULTIPLIER = auto()  # μᵢ, δ
    SPARE = auto()  # a variable of the student's own


class Use(NamedTuple):
    """`of` is the model's letter: for the given, the unknown or the multiplier; and for a μ, for its unknown."""

    stands: Stands
    of: Letter | str = ""
    sign: int = 1


@dataclass(frozen=True)
class Naming:
    """What each typed letter stands for in this derivation."""

    dual: Dual
    uses: Mapping[Typed, Use]
    definitions: Mapping[tuple[Typed, int], Expanded]  # by letter and by class

    def typed(self, stands: Stands) -> list[Typed]:
        return [typed for typed, use in self.uses.items() if use.stands == stands]

    def names(self, stands: Stands, of: str) -> bool:
        return any(use.stands == stands and use.of == of for use in self.uses.values())

    def is_parameter(self, typed: Typed) -> bool:
        """Whether it is a number that comes with the model, and is no label or target."""
        stands, of, _ = self.uses[typed]
        if isinstance(of, Letter):
            return of.meaning not in (Meaning.LABEL, Meaning.TARGET)
        return stands == Stands.STRANGER

    @property
    def renamed_parameters(self) -> dict[str, str]:
        """The model's letter for each parameter that the student calls something else."""
        given = {name: use.of for (name, _), use in self.uses.items() if isinstance(use.of, Letter)}
        pairs = {name: of.name for name, of in given.items() if of.is_parameter}
        return {name: own for name, own in pairs.items() if name.lower() != own.lower()}

    @property
    def negated(self) -> list[str]:
        """The unknowns that have the model's letter, and the opposite sign."""
        return [name for (name, _), use in self.uses.items() if use.sign < 0 and use.of == name]


Choice: TypeAlias = dict[Typed, Use]
Stage: TypeAlias = Callable[[list[Typed], Choice, Written, Dual], Iterator[Choice]]  # from the letters still free


def namings(
    readings: Sequence[Written], program: Program, has_multipliers: bool = True, has_primal: bool = True
) -> Iterator[tuple[Written, Naming]]:
    """The likeliest first. A Lagrangian's multipliers are left spare, and so are the primal's unknowns in a dual."""
    for dual, written in product(_derivations(program, has_multipliers), readings):
        yield from ((written, naming) for naming in _namings(written, dual, has_multipliers, has_primal))


def _derivations(program: Program, may_add_signs: bool) -> Iterator[Dual]:
    """The model's own; a tube's with the one slack that was typed; and one with an idle ξᵢ ≥ 0 on squared slack."""
    yield (dual := derive(program))
    if program.shares_slack and dual.slacks[0]:
        shared = replace(dual.slacks[0], pull=(ONE, ONE))
        yield replace(dual, slacks=(shared, shared))
    if may_add_signs and (signed := with_signed_squares(program, True)) != program:
        yield derive(signed)


def with_signed_squares(program: Program, nonnegative: bool) -> Program:
    """With or without ξᵢ ≥ 0 on the squared slack of an inequality, which changes no optimum."""
    families = [
        replace(family, penalty=Squared(family.price, nonnegative))
        if isinstance(family.penalty, Squared) and not family.equality
        else family
        for family in program.families
    ]
    return replace(program, families=tuple(families))


def _namings(written: Written, dual: Dual, has_multipliers: bool, has_primal: bool) -> Iterator[Naming]:
    same = _same_letters(written, dual, has_primal)
    definitions = _definitions(written, dual, same)
    same |= {typed: Use(Stands.DEFINED) for typed, _ in definitions}
    choices: Iterable[Choice] = _labels(written, dual, same)
    stages: dict[Stage, bool] = {
        _multipliers: has_multipliers,
        _unknowns: has_primal,
        _sign_multipliers: has_multipliers,
        _parameters: True,
    }
    for stage, is_wanted in stages.items():
        if is_wanted:
            choices = _extended(choices, stage, written, dual)
    for choice in choices:
        left = {typed: _leftover(typed, has_multipliers) for typed in written.letters}
        yield Naming(dual, left | choice, definitions)


def _extended(choices: Iterable[Choice], stage: Stage, written: Written, dual: Dual) -> Iterator[Choice]:
    for choice in choices:
        free = [typed for typed in written.letters if typed not in choice]
        yield from (choice | more for more in stage(free, choice, written, dual))


def _same_letters(written: Written, dual: Dual, has_primal: bool) -> Choice:
    """The model's own letters keep their meaning; but a tube's two slacks may be the other way round."""
    program = dual.program
    own: Choice = {}
    for unknown in dual.unknowns[1:]:
        if not has_primal and unknown.extent == Extent.SCALAR:
            own[unknown.letter, False] = Use(Stands.SPARE)
    for given in program.letters:
        if given.meaning in _NAMED_GIVENS:
            own[given.name, given.is_per_point] = Use(Stands.GIVEN, given)
    for name, indexed in written.letters:
        if not indexed and (size := class_size(name)):
            own.setdefault((name, False), Use(Stands.GIVEN, size))
    return {typed: use for typed, use in own.items() if typed in written.letters}


def _beside(written: Written, free: Sequence[Typed], *sorts: Sort) -> list[Typed]:
    """The letters with an index that multiply one of these somewhere. A multiplier multiplies xᵢ, and a slack never."""
    terms = [term for formula in written.formulas for term, _ in formula.terms]
    beside = {key_of(atom) for term in terms if any(a.sort in sorts for a in term.atoms) for atom in term.atoms}
    return [typed for typed in free if typed[1] and typed in beside]


def _in_constraints(written: Written, letters: Sequence[Typed]) -> list[Typed]:
    """Those that stand in one formula with w·xᵢ, as a slack does and its multiplier does not."""
    formulas = [formula for formula in written.formulas if formula.has(Sort.SCORE, Sort.KERNEL)]
    present = {key_of(atom) for formula in formulas for atom in formula.atoms()}
    return [typed for typed in letters if typed in present]


def _labels(written: Written, dual: Dual, same: Choice) -> Iterator[Choice]:
    """Labels and targets are tᵢ in some books, and dᵢ or zᵢ in others."""
    y = next((each for each in dual.program.letters if each.meaning in (Meaning.LABEL, Meaning.TARGET)), None)
    if y and ("y", True) not in same:
        for name in "tdzYcl":
            if (name, True) in written.letters and (name, True) not in same:
                yield same | {(name, True): Use(Stands.GIVEN, y)}
    yield same


def _multipliers(free: list[Typed], chosen: Choice, written: Written, dual: Dual) -> Iterator[Choice]:
    letters = [family.multiplier for family in dual.program.families]
    slacks = {slack.letter for slack in dual.slacks if slack}
    indexed = [typed for typed in free if typed[1] and typed[0] not in slacks]
    likely = _beside(written, indexed, Sort.X, Sort.KERNEL) or _beside(written, indexed, Sort.SCORE) or indexed
    likely = sorted(likely, key=lambda typed: (typed[0] not in letters, len(typed[0])))
    if len(letters) == 2 and len(likely) == 1:
        yield from ({likely[0]: Use(Stands.DIFFERENCE, sign=sign)} for sign in (1, -1))
        likely += [typed for typed in indexed if typed not in likely]  # β = α − α* may be defined
    if len(likely) >= len(letters):
        yield from _matchings(likely, [Use(Stands.MULTIPLIER, letter) for letter in letters])
    elif not likely:
        yield {}


def _unknowns(free: list[Typed], chosen: Choice, written: Written, dual: Dual) -> Iterator[Choice]:
    slacks = [each.letter for each in dual.unknowns if each.extent == Extent.SLACK]
    own = [(name, True) for name in slacks if (name, True) in free]
    others = [typed for typed in free if typed[1] and typed not in own + _beside(written, free, *_OF_POINTS)]
    likely = own if len(own) == len(slacks) else own + (_in_constraints(written, others) or others)
    uses = [Use(Stands.UNKNOWN, name) for name in slacks]
    for_slacks = list(_matchings(likely, uses))
    if slacks and dual.program.families[0].equality:  # an error may have either sign
        for_slacks += _matchings(likely, [use._replace(sign=-1) for use in uses])
    if len(own) < len(slacks):
        for_slacks.append({})
    for_scalars = [list(_scalar(scalar, free, written, dual)) for scalar in dual.scalars]
    for parts in product(*for_scalars, for_slacks):
        choice = {typed: use for part in parts for typed, use in part.items()}
        if len(choice) == sum(map(len, parts)):
            yield choice


def _scalar(scalar: Scalar, free: list[Typed], written: Written, dual: Dual) -> Iterator[Choice]:
    """A free offset may have either sign, and the letter of a radius may be R or R²."""
    own = (scalar.name.removesuffix("²"), False)
    taken = {(each.name.removesuffix("²"), False) for each in dual.scalars}
    letters = [own] if own in free else [typed for typed in free if not typed[1] and typed not in taken]
    is_free_offset = scalar in dual.program.offsets and not dual.scalars[scalar].cost and not scalar.nonnegative
    for typed in letters:
        is_own_square = typed == own and scalar.name.endswith("²")
        if is_own_square or (scalar.is_radius and typed != own):
            yield {typed: Use(Stands.RADIUS, scalar.name)}
        if not is_own_square:
            yield {typed: Use(Stands.UNKNOWN, scalar.name)}
        if is_free_offset and _is_added(typed, written) == dual.program.offsets[scalar].is_negative:
            yield {typed: Use(Stands.UNKNOWN, scalar.name, sign=-1)}
    if own not in free:
        yield {}


def _is_added(typed: Typed, written: Written) -> bool | None:
    """Whether the answer has w·xᵢ + b or w·xᵢ − b; None if it has neither."""
    b = Atom(Sort.LETTER, typed[0])
    for formula in written.formulas:
        factors = dict(formula.terms)
        for term, factor in formula.terms:
            if any(atom.sort == Sort.SCORE for atom in term.atoms):
                powers = sorted((b if atom.sort == Sort.SCORE else atom, power) for atom, power in term.powers)
                if beside := factors.get(Summand(term.sums, tuple(powers))):
                    return beside * factor > 0
    return None


def _sign_multipliers(free: list[Typed], chosen: Choice, written: Written, dual: Dual) -> Iterator[Choice]:
    """Each is taken for the model's μ; or left spare, for the student's own equations to define."""
    options, slacks = [], {slack.letter for slack in dual.slacks if slack}
    for extent in (Extent.SLACK, Extent.SCALAR):
        signed = [each for each in dual.unknowns if each.multiplier and each.extent == extent]
        letters = [t for t in free if t[1] == (extent == Extent.SLACK) and t[0] not in slacks and not _is_price(t)]
        apart = [typed for typed in letters if written.objective or typed not in _in_constraints(written, letters)]
        letters = apart if len(apart) >= len(signed) else letters
        matchings = list(_matchings(letters, [Use(Stands.SIGN_MULTIPLIER, each.letter) for each in signed]))
        spare = [dict.fromkeys(each, Use(Stands.SPARE)) for each in matchings if each and extent == Extent.SCALAR]
        options.append([*filter(None, matchings), {}, *spare])
    for of_slacks, of_scalars in product(*options):
        yield of_slacks | of_scalars


def _parameters(free: list[Typed], chosen: Choice, written: Written, dual: Dual) -> Iterator[Choice]:
    """A parameter that the answer never names may be there under another letter."""
    absent = [each for each in dual.program.parameters if Use(Stands.GIVEN, each) not in chosen.values()]
    options = [
        [*(t for t in free if t[1] == each.is_per_point and t not in (("ξ", True), ("μ", True))), None]
        for each in absent
    ]
    for letters in product(*options):
        choice = {typed: Use(Stands.GIVEN, each) for typed, each in zip(letters, absent, strict=True) if typed}
        if len(choice) == len(list(filter(None, letters))):
            yield choice


def _leftover(typed: Typed, has_multipliers: bool) -> Use:
    """The ν of Σαᵢ = ν, in a model with no ν, must not pass for a variable that the equation defines."""
    is_variable = not _is_price(typed) and typed[0] != "y" and (typed[1] or not has_multipliers)
    return Use(Stands.SPARE if is_variable else Stands.STRANGER)


def _is_price(typed: Typed) -> bool:
    return typed[0][0] in "Cc"


def _definitions(written: Written, dual: Dual, same: Choice) -> dict[tuple[Typed, int], Expanded]:
    """Such as C = 1/(νn), and "Cᵢ = C₊ if yᵢ = 1": one new letter, equal to a formula in the model's parameters."""
    given = {typed for typed, use in same.items() if use.stands == Stands.GIVEN}
    unknowns = {unknown.letter.removesuffix("²") for unknown in dual.unknowns}
    found: dict[tuple[Typed, int], Expanded] = {}
    for claim in written.claims:
        value = claim.value
        new = [atom for atom in value.atoms() if atom.sort == Sort.LETTER and key_of(atom) not in given]
        if len(new) != 1 or claim.sense != "=" or claim.cases or value.has_sum or value.has(*_OF_POINTS, Sort.NORM):
            continue
        typed, alone = key_of(new[0]), Expanded.of(new[0])
        factor = dict(value.terms).get(alone.terms[0][0])
        is_multiplier = typed[1] and not (claim.label or _is_price(typed))
        if factor and (claim.label or len(value.terms) > 1) and typed[0] not in unknowns and not is_multiplier:
            formula = alone - value * Expanded.of(1 / factor)
            found |= {(typed, label): formula for label in (1, -1) if claim.label in (0, label)}
    return found


def _matchings(letters: Sequence[Typed], uses: Sequence[Use]) -> Iterator[Choice]:
    return (dict(zip(chosen, uses, strict=True)) for chosen in permutations(letters, len(uses)))
