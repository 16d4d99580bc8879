"""Answers that are only words: yes or no, classes, "no solution" and ∞."""

import re

from svmqp import reading
from svmqp.homework.typed import prose
from svmqp.reading import Unreadable
from svmqp.reading.layout import without_markdown
from svmqp.reading.limits import require_short
from svmqp.text.messages import say, say_count

# Words that only say what is being spoken of.
_SUBJECT = re.compile(
    r"^(?:answer ?:|答案?[:是为]?|ans =)? ?"
    r"(?:(?:the|this|these|it|it's|they|two|data|data ?set|set|points|classes|problem|boundary|solution|margin|is|are"
    r"|has|there|will|would|does(?! ?n)) |[该这此]个?|训练|数据集?|样本|问题|超平面|边界|间隔|[是为](?=[^不].))*"
)
_YES = re.compile(r"y|ye[sp]|yeah|true_?|t|(?:logical )?1|[✓✔√]|是的?|对的?|能|会|可以")
_NO = re.compile(r"n|no|nope|false_?|f|(?:logical )?0|[✗✘·*]|否|不是?|错的?|不能|不会|不可以")
_SO = re.compile(r"(?:linearly )?separable|(?:线性)?可分的?|moves?|changes?|会?(?:改变|变化?|移动)")
_NOT_SO = re.compile(
    r"(?:not |non-?|in|isn't |aren't )(?:linearly )?separable|linearly (?:in|non-?)separable"
    r"|(?:线性不|不线性|非线性|不是线性|不)可分的?"
    r"|(?:cannot|can't) be (?:linearly )?separated"
    r"|unchanged|(?:stays?|remains?)(?: the same| unchanged)?|same|(?:does not|doesn't|not|won't|no) (?:move|change)"
    r"|(?:保持)?不会?(?:改变|变化?|移动)"
)
_AUXILIARY = re.compile(r"^(yes) (?:it|they) (?:is|are|does|will)\b|^(no) (?:it|they) (?:is|are|does)(?: not|n't)")
_REASON = re.compile(r"(?<=.)(?:\b(?:because|since|as (?:it|they|the))\b|因为|由于).*")
_HEDGE = prose.phrase(
    r"but|if|unless|or|maybe|perhaps|with|when|after|once|only|except|know|sure|idea|wait|kernel",
    r"[但若除或核]|如果|知道|确定|去掉",
)
_NO_SOLUTION = re.compile(
    r"no (?:feasible )?solution(?: exists)?|infeasible|does not exist|无解|不存在|无可行解|(?:线性)?不可分"
    r"|(?:not |in)(?:linearly )?separable"
)
_INFINITE = re.compile(r"(?:.{1,20}= ?)?\+?(?:∞|inf|infinite|infinity|\\infty|无穷大?)")
_NONE = re.compile(r"none|no support vectors?|∅|\\(?:emptyset|varnothing)|\[ ?\]|\\ ?\\|无|没有|空集")
_COUNTS = prose.ENGLISH_NUMBERS[2:]
_ALL = re.compile(
    rf"(?:support vectors (?:are|=) )?(?:all|every|each)(?: of)?(?: the)?(?: (?P<count>\d{{1,6}}|{'|'.join(_COUNTS)}))?"
    r"(?: them|(?: training| data)?(?: points?| samples?| examples?)?)(?: (?:are|is a) support vectors?)?"
    r"|(?:支[持撑]向量[是为:] ?)?(?:全部|所有|全|(?P<chinese>[\d两三四五六七八九])个)的?(?:训练|样本|数据|实例|点)*"
    r"(?:全?[都均]?[是为](?:支[持撑]向量)?)?"
)
_CLASSES = {1: r"\+ ?1?|1|\+?1\.0*|pos(?:itive)?|正[类例]?", -1: r"- ?1?|-1\.0*|neg(?:ative)?|负[类例]?|反例"}


def _bare(text: str) -> str:
    """The words in lower case, without Markdown, LaTeX's text commands or a full stop."""
    require_short(text)
    text = re.sub(r"\\(?:text(?:bf)?|boxed|mathrm)|[{}$`]|\b(?:np|numpy)\.", "", without_markdown(reading.plain(text)))
    return " ".join(text.lower().split()).rstrip(".。!")


def _statement(text: str) -> str:
    return _SUBJECT.sub("", text.strip())


def yes_or_no(text: str) -> bool:
    """After a plain yes or no an explanation may follow, if it does not say the opposite."""
    text = _AUXILIARY.sub(r"\1\2,", _REASON.sub("", _bare(text)))
    pieces = [_statement(piece) for piece in re.split(r"[,;!.。()]| - |(?<=yes):|(?<=no):", text)]
    pieces = [piece for piece in pieces if piece]
    said = {True for piece in pieces if _YES.fullmatch(piece) or _SO.fullmatch(piece)}
    said |= {False for piece in pieces if _NO.fullmatch(piece) or _NOT_SO.fullmatch(piece)}
    others = [piece for piece in pieces if not any(p.fullmatch(piece) for p in (_YES, _NO, _SO, _NOT_SO))]
    denials = prose.CHANGES_MEANING if said == {True} else prose.phrase("yes")
    is_explained = bool(pieces) and pieces[0] not in others and (len(pieces[0]) > 1 or not pieces[0].isascii())
    is_hedged = any(denials.search(piece) or _HEDGE.search(piece) for piece in others)
    if len(said) != 1 or (others and not is_explained) or is_hedged:
        raise Unreadable(say("It should be yes or no."))
    return said == {True}


def says_no_solution(text: str) -> bool:
    return len(text) < 80 and bool(_NO_SOLUTION.fullmatch(_statement(_bare(text))))


def says_infinite(text: str) -> bool:
    return len(text) < 80 and bool(_INFINITE.fullmatch(_statement(_bare(text))))


def says_none(text: str) -> bool:
    return text.replace(" ", "") == "{}" or bool(_NONE.fullmatch(_statement(_bare(text))))


def says_all(text: str, n: int) -> bool:
    """Whether the text says that all the n points are meant. "All three" does not, if there are four."""
    match = _ALL.fullmatch(_bare(text).removeprefix("the "))
    if not match:
        return False
    count = match["count"] or match["chinese"]
    names = [str(n), *_COUNTS[n - 2 : n - 1], *"两三四五六七八九"[n - 2 : n - 1]]
    if count and count not in names:
        raise Unreadable(say("There are {n:,} points. Name those that you mean.", n=n))
    return True


def signs(text: str, size: int) -> list[int | str]:
    """+1 or −1 for each class that is typed as a sign. Any other word is kept, in lower case."""
    text = re.sub(r"\barray\b|[][()'\"]", " ", _bare(text.replace("\n", ",")))
    if size == 1:
        text = re.split(r"\b(?:so|thus|hence|therefore)\b|所以|因此|故|⇒|=>|→", text)[-1]
    if prose.phrase("not|n't", "[不非]").search(text):
        raise Unreadable(say("Give the class alone, as +1 or −1."))
    pieces = [
        re.split(r"(?<![!<>~])=|:| is |(?:classified|predicted) as |[是为]|属于", piece)[-1].strip()
        for piece in re.split(r"[,;]| and ", text)
    ]
    pieces = [re.sub(r"^(?:the |class |label )+| class$", "", piece) for piece in pieces if piece]
    if len(pieces) == 1 and size > 1:
        pieces = pieces[0].split()
    if len(pieces) != size:
        raise Unreadable(
            say_count(
                "It has {n:,} class, where {size:,} should be.",
                "It has {n:,} classes, where {size:,} should be.",
                len(pieces),
                size=size,
            )
        )
    return [next((y for y, pattern in _CLASSES.items() if re.fullmatch(pattern, piece)), piece) for piece in pieces]
