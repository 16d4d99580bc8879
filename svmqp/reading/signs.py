"""Signs with several meanings get one, from the tokens around them: < > . * and LaTeX's braces."""

from svmqp.reading.limits import Ambiguous, excerpt
from svmqp.reading.spellings import RUNNING
from svmqp.reading.tokens import Token, scan
from svmqp.text.messages import say

OPENING, CLOSING = frozenset("([{⟨"), frozenset(")]}⟩")
COMPARATORS = frozenset("=≈≠<≤>≥∈")
STARTS = frozenset(["number", "letter", "function", "accent", "frac", "binom", "Σ", "∂", "∇", "|", "‖", *OPENING])
ENDS = frozenset(["number", "letter", "mark", "|", "‖", "'", "ᵀ", "…", *CLOSING])
_LONGEST_ANGLE = 200  # tokens between < and >
_NOTHING = Token("end", "", 0, 0, True)


def tokens_of(text: str) -> list[Token]:
    tokens = _with_braced_ranges(_without_idle_braces(scan(text)))
    tokens = _with_subscripts_for_brackets(tokens)
    _find_angle_brackets(tokens)
    _find_dots(tokens)
    _find_stars(tokens, text)
    return tokens


def at(tokens: list[Token], k: int) -> Token:
    return tokens[k] if 0 <= k < len(tokens) else _NOTHING


def depths(tokens: list[Token]) -> list[int]:
    """How many brackets are around each token. A bracket is not inside itself."""
    found, depth = [], 0
    for token in tokens:
        if token.kind in CLOSING:
            depth = max(0, depth - 1)
        found.append(depth)
        if token.kind in OPENING:
            depth += 1
    return found


def split(tokens: list[Token], kinds: frozenset[str] | set[str]) -> list[list[Token]]:
    """The stretches between tokens of these kinds that stand outside all brackets."""
    if kinds.isdisjoint([token.kind for token in tokens]):
        return [list(tokens)]
    parts: list[list[Token]] = [[]]
    for token, depth in zip(tokens, depths(tokens), strict=True):
        if depth == 0 and token.kind in kinds:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _without_idle_braces(tokens: list[Token]) -> list[Token]:
    """Drop the brace of \\left\\{ … \\right., and those around a lone keyword, as in {\\min}."""
    kept: list[Token] = []
    open_at: list[int] = []
    for token in tokens:
        if token.kind in OPENING or token.kind == "left.":
            open_at.append(len(kept))
        elif (token.kind in CLOSING or token.kind == "right.") and open_at:
            first = open_at.pop()
            is_keyword = len(kept) == first + 2 and kept[-1].kind in ("function", "Σ", "s.t.", "=", ",")
            before = at(kept, first - 1).kind
            is_attached = before in ENDS | {"="} and not kept[-1].after_space
            is_empty = len(kept) == first + 1 and (is_attached or before in (",", "s.t."))
            is_idle = token.kind == "}" and (is_keyword or is_empty) and at(kept, first - 1).kind not in ("_", "^")
            if token.kind == "right." or kept[first].kind == "left." or is_idle:
                del kept[first]
                continue
        kept.append(token)
    return [token for token in kept if token.kind not in ("left.", "right.")]


def _with_braced_ranges(tokens: list[Token]) -> list[Token]:
    """Σ_i,j=1 becomes Σ_{i,j=1}, so that its comma and its = are not taken for the statement's."""
    kept: list[Token] = []
    k = 0
    while k < len(tokens):
        end = k + 1
        if tokens[k].kind == "letter" and at(tokens, k - 2).kind == "Σ" and tokens[k - 1].kind in ("_", "over"):
            while at(tokens, end).kind == "," and at(tokens, end + 1).text in set(RUNNING):
                end += 2
            if (at(tokens, end).kind, at(tokens, end + 1).kind) == ("=", "number"):
                end += 4 if (at(tokens, end + 2).kind, at(tokens, end + 3).kind) == ("…", "letter") else 2
            kept += [tokens[k]._replace(kind="{"), *tokens[k:end], tokens[end - 1]._replace(kind="}")]
        else:
            kept.append(tokens[k])
        k = end
    return kept


def _with_subscripts_for_brackets(tokens: list[Token]) -> list[Token]:
    """y[i] and K[i, j], as code has them, become y_{i} and K_{i, j}."""
    kept: list[Token] = []
    for token in tokens:
        kept.append(token)
        for length in (3, 5) if token.kind == "]" and len(kept) > 3 else ():
            letter, opening, *inside = [at(kept, k) for k in range(len(kept) - length - 1, len(kept) - 1)]
            is_index = all(each.text in (set(RUNNING), {","})[k % 2] for k, each in enumerate(inside))
            if (letter.kind, opening.kind) == ("letter", "[") and is_index and not opening.after_space:
                kept[-length:] = [opening._replace(kind="_"), opening._replace(kind="{"), *inside]
                kept.append(token._replace(kind="}"))
                break
    return kept


def _find_angle_brackets(tokens: list[Token]) -> None:
    """<x, z> is an inner product, but 0 < a, b > 0 is not."""
    for first, token in enumerate(tokens):
        if token.kind != "<":
            continue
        ahead = tokens[first + 1 : first + _LONGEST_ANGLE]
        length = next((k for k, each in enumerate(ahead) if each.kind in COMPARATORS | {"\n"}), None)
        if length is None or ahead[length].kind != ">" or len(split(ahead[:length], {","})) < 2:
            continue
        last = first + 1 + length
        following = at(tokens, last + 1)
        compares = following.kind == "number" or (tokens[last].after_space and following.kind in STARTS)
        if not compares or at(tokens, first - 1).kind not in ENDS:
            tokens[first], tokens[last] = token._replace(kind="⟨"), tokens[last]._replace(kind="⟩")


def _find_dots(tokens: list[Token]) -> None:
    """The dot of w.x and of w . x multiplies. Any other ends a sentence."""
    for k, token in enumerate(tokens):
        if token.kind == "." and at(tokens, k - 1).kind in ENDS | {"*"}:
            following = at(tokens, k + 1)
            if following.kind in STARTS - {"number"} and following.after_space == token.after_space:
                tokens[k] = token._replace(kind="·")


def _starred(tokens: list[Token], k: int) -> str:
    """The letter that the star at k touches, with "_" added if an index comes between: "ξ_" for ξᵢ*."""
    if tokens[k].after_space:
        return ""
    for length in (2, 4):  # _i or _{i}
        if at(tokens, k - length).kind == "_" and at(tokens, k - length - 1).kind == "letter":
            return tokens[k - length - 1].text + "_"
    return at(tokens, k - 1).text if at(tokens, k - 1).kind == "letter" else ""


def _find_stars(tokens: list[Token], text: str) -> None:
    """The star of ξ* is a mark, and that of w*x multiplies. In μᵢ*ξᵢ it is a mark if μᵢ* also stands alone."""
    marked: set[str] = set()
    between: dict[int, str] = {}
    multiplies = False
    for k, token in enumerate(tokens):
        if token.kind != "*" or at(tokens, k - 1).kind in ("^", "{"):
            continue
        name, following = _starred(tokens, k), at(tokens, k + 1)
        is_signed_number = following.kind == "-" and at(tokens, k + 2).kind == "number"
        is_operand = following.kind in STARTS - {"|", "‖"} or (is_signed_number and not tokens[k + 2].after_space)
        if following.kind in ("|", "‖"):  # in ‖w*‖ the bar closes
            is_operand = sum(each.kind == following.kind for each in tokens[max(0, k - _LONGEST_ANGLE) : k]) % 2 == 0
        if not name:
            multiplies = True
        elif is_operand and not following.after_space:
            between[k] = name
        else:
            marked.add(name)
            tokens[k] = token._replace(kind="mark")
    for k, name in between.items():
        runs = any(each.text in RUNNING for each in tokens[max(0, k - 2) : k] if each.kind == "letter")
        if name in marked and name.endswith("_") and runs:
            if multiplies:
                raise two_ways_for_star(text[tokens[k - 1].start : tokens[k + 1].end])
            tokens[k] = tokens[k]._replace(kind="mark")


def two_ways_for_star(text: str) -> Ambiguous:
    shown = excerpt(text)
    return Ambiguous(
        say("The star in “{text}” can be read in two ways. Write ^* for a star, and · for a product.", text=shown)
    )
