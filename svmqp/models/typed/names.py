"""What one name, or one call such as k(xᵢ, xⱼ), stands for."""

from svmqp.models.typed.algebra import Atom, Expanded, Sort, letter, of_sort
from svmqp.models.typed.shapes import COLUMN, ROW, Shaped
from svmqp.models.typed.vocabulary import DECISIONS, KERNELS, MATRICES, Vocabulary, indices_of, not_understood
from svmqp.reading.tree import Call, Name, Node

ONES = Shaped(Expanded.of(1), rows=True)


def named(name: Name, words: Vocabulary) -> Shaped:
    text, indices = words.spelling(name), indices_of(name)
    is_coordinate = words.has_coordinates and len(indices) == 1  # wⱼ, in a sum over them all
    if text == words.vector and (is_coordinate or not indices):
        return Shaped(of_sort(Sort.W))
    if text in words.data:
        return _point(name, words)
    if len(name.index) == 1 and name.index[0].startswith("y_"):  # C_{yᵢ}
        i = name.index[0].removeprefix("y_")
        positive, negative = (letter(name.letter + mark) for mark in "₊₋")
        return Shaped(of_sort(Sort.IS_POSITIVE, i) * positive + of_sort(Sort.IS_NEGATIVE, i) * negative)
    is_word = any(symbol.isascii() and symbol not in "*'" for symbol in text[1:])
    is_undefined = name.letter in "XKQ" and bool(name.marks) and text != name.letter  # K̃ may have the labels in it
    if is_word or is_undefined or not text[0].isalpha() or (text in ("i", "j") and not indices):
        raise not_understood(name)
    match indices:
        case ():
            return _without_index(text, words)
        case (i,):
            return Shaped(letter(text, i))
        case (i, j) if (entry := _entry(text, i, j, words)) is not None:
            return Shaped(entry)
    raise not_understood(name)


def _without_index(text: str, words: Vocabulary) -> Shaped:
    if text in words.numbers:
        return Shaped(letter(text))
    if text in words.counts:
        return Shaped(Expanded.of(Atom(Sort.COUNT)))
    if text == "Y":
        return Shaped(letter(words.label or "y", ROW) * of_sort(Sort.SAME, ROW, COLUMN), True, True)
    if text == "e":
        return Shaped(letter(text, ROW), rows=True) if "e" in words.per_point else ONES
    if text != "δ" and (entry := _entry(text, ROW, COLUMN, words)) is not None:
        return Shaped(entry, rows=True, columns=True)
    return Shaped(letter(text, ROW), rows=True) if text in words.per_point else Shaped(letter(text))


def _entry(text: str, i: str, j: str, words: Vocabulary) -> Expanded | None:
    """An entry of a matrix that needs no definition. Q is yᵢyⱼk(xᵢ, xⱼ), as in LIBSVM."""
    if text in ("I", "δ"):
        return of_sort(Sort.SAME, i, j)
    kernel = of_sort(Sort.KERNEL, i, j)
    if text in KERNELS or text == "G":
        return kernel
    if text in MATRICES:
        return letter(words.label, i) * letter(words.label, j) * kernel if words.label else kernel
    return None


def _point(name: Name, words: Vocabulary) -> Shaped:
    """xᵢ; or X, with a row for each point. A second index counts coordinates."""
    indices = indices_of(name)
    if indices:
        return Shaped(of_sort(Sort.X, indices[0]))
    return Shaped(of_sort(Sort.X, ROW), rows=name.letter.isupper())


def point_index(node: Node, words: Vocabulary) -> str:
    """The i of xᵢ or φ(xᵢ)."""
    match node:
        case Name() if words.spelling(node) in words.data:
            return (*indices_of(node), ROW)[0]
        case Name(index, ()) if index in "ij":
            return index
        case Call(function, (inner,)) if function.letter in words.data:
            return point_index(inner, words)
    raise not_understood(node)


def called(call: Call, words: Vocabulary) -> Shaped | None:
    """φ(xᵢ), k(xᵢ, xⱼ) or f(xᵢ); None for any other call."""
    text = words.spelling(call.function)
    match call.arguments:
        case (x,) if text in words.data:
            return Shaped(of_sort(Sort.X, point_index(x, words)))
        case (x,) if text in DECISIONS and _is_point(x, words):
            return Shaped(of_sort(Sort.SCORE, point_index(x, words)) + words.offset)
        case (x, z) if (entry := _entry(text, point_index(x, words), point_index(z, words), words)) is not None:
            return Shaped(entry)
    return None


def _is_point(node: Node, words: Vocabulary) -> bool:
    return isinstance(node, Name) and node.letter in words.data
