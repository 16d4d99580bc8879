"""The sentence around an answer, in English or Chinese.

Words that link become signs: "is" is =, "so" is ⇒, "or" is ∨, "because" is ∵, and "when" is a comma. Beside the answer
only words that are known to change nothing may stand, since "at least 2" and "a third of 2" are not 2.
"""

import re
from enum import Enum, auto
from functools import cache

from svmqp.homework.typed.pasted import Replacement, Rule, applied
from svmqp.reading import spellings
from svmqp.reading.tokens import Token


class Topic(Enum):
    WEIGHTS = auto()
    OFFSET = auto()
    SCALAR = auto()  # ρ, ε or R², if that is what is asked
    MULTIPLIERS = auto()
    SLACKS = auto()
    MARGIN = auto()
    EDGES = auto()  # the lines where f(x) = ±1
    NORM = auto()
    OBJECTIVE = auto()
    FORMULA = auto()
    POINTS = auto()
    COUNT = auto()
    COORDINATE = auto()  # the x₂ of x₂ = 4 − x₁, or the y of y = 1
    SETTING = auto()  # C = 1, or j = 3


def _either(english: str, chinese: str = "") -> str:
    """A pattern for whole English words, or for Chinese ones, which have no spaces around them."""
    pattern = rf"(?i)(?<![A-Za-z\\_^])(?:{english})(?![A-Za-z])"
    return f"{pattern}|{chinese}" if chinese else pattern


def phrase(english: str, chinese: str = "") -> re.Pattern[str]:
    return re.compile(_either(english, chinese))


ENGLISH_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
CHINESE_NUMBERS = "零一二三四五六七八九十"
CHANGES_MEANING = phrase(
    r"not|no|never|neither|nor|[a-z]{2,6}n't|cannot|non(?!zero)[a-z]{0,12}|wrong(?:ly)?|incorrect|false|except|unless|without"
    r"|but|half|twice|double|negative|opposite|inverse|reciprocal|squared?|maybe|perhaps|either|least|most|bound"
    r"|absolute|normali[sz]ed|old|initial",
    r"[不非没错除倍]|相反|平方|一半|倒数|可能|也许|至[少多]|[上下]界|绝对|归一|初始",
)
_ENGLISH_FILLER = spellings.word_set("""
    the an this these that which it its they we my our there have has get got find found think obtain obtained
    be as of to between given also only both all any anything here now again just namely respectively done
    answer ans result solution value values final finally optimal optimum best largest smallest unique new total full
    about around roughly exactly approx approximately attained reached achieved corresponding resulting unit units wide
    equation formula function rule problem svm hard soft linear primal dual objective cost obj fval prob
    separating separation decision boundary hyperplane hyperplanes plane planes line lines surface threshold classifier
    horizontal vertical straight geometric margin margins width radius distance size street
    support supporting vector vectors point points sample samples observation observations obs example examples
    instance instances training data row rows index indices set number count nonzero
    lagrange lagrangian multiplier multipliers alphas slack slacks variable variables
    bias intercept offset term weight weights normal coef coefficient coefficients matrix gram kernel
""")
_CHINESE_FILLER = re.compile(
    r"(?:支[持撑]向量机?|[分离割类隔划]{0,2}超平面|分[类割界离隔][器线面]?|决策面?|判别|回归|目标|函数|边界|直线|方程|表达式"
    r"|拉格朗日|乘子|松弛|变量|几何|间隔|宽度|距离|大小|之间|最[优大小终后]|对偶|原始?|问题|答案?|结果|样本|实例|数据"
    r"|权[重值]|法?向量|矩阵|偏[置移]项?|截距|取值范围|个数|数量|分别|任意|唯一|我们|大约|[总一]?共|[此这]时|所求|对应|达到"
    r"|包括|两个|[这那该只]|[解值点的约都均有取个时处在])+"
)
_TOPICS = {
    Topic.COUNT: r"number|count|个数|数量",
    Topic.WEIGHTS: r"weights?|normal|coef|权[重值]|法向量",
    Topic.OFFSET: r"bias|intercept|offset|截距|偏[置移]",
    Topic.MULTIPLIERS: r"multiplier|alphas|乘子",
    Topic.SLACKS: r"slack|松弛",
    Topic.EDGES: r"(?<!largest )(?<!hard )(?<!soft )margin (?:line|boundar|hyperplane)|间隔边界",
    Topic.MARGIN: r"margin|width|radius|distance|street|间隔|宽度|距离",
    Topic.POINTS: r"support(?!ing| vector (?:machine|classifier))|支[持撑]向量(?!机)",
    Topic.FORMULA: r"boundary|hyperplane|decision|classifier|超平面|边界|决策|分[类割界离隔][线面]",
    Topic.OBJECTIVE: r"objective|obj|fval|cost|目标",
}
_TOPIC = re.compile("|".join(f"({pattern})" for pattern in _TOPICS.values()))

_PRECISION = (
    r"(?:correct |rounded )?(?:to )?(?:\d|two|three|four) ?(?:d\.? ?p|s\.? ?f|decimals?(?: places?)?"
    r"|sig(?:\.|nificant)? (?:figs?|figures|digits))\.?|rounded"
)
_NUMBER_WORDS: list[tuple[str, Replacement]] = [
    (_either(_PRECISION, r"(?:保留|精确到)(?:小数点后)?[\d一二两三四]位(?:小数|有效数字)?"), ""),
    (r"\( ?\)", ""),
    (_either(rf"(the|these|all) (?:{'|'.join(ENGLISH_NUMBERS[2:])})"), r"\1"),
    (_either("|".join(ENGLISH_NUMBERS)), lambda match: str(ENGLISH_NUMBERS.index(match[0].lower()))),
    ("(?<![这那])两(?=个(?!间隔))", "2"),
    (
        rf"(?<![^\W第负号之为是于有共和与A-Za-z])[{CHINESE_NUMBERS}](?=[^一-鿿]|$|[分和与及个]|(?<=第.))",
        lambda match: str(CHINESE_NUMBERS.index(match[0])),
    ),
    (r"(\d{1,9})分之(\d{1,9})", r"(\2/\1)"),
    (_either(r"(?:the )?square root of|root(?= ?\d)", "倍根号"), "√"),
    (_either(r"minus|negative(?= \d)"), "-"),
    (_either("plus"), "+"),
    (r"(?i)\bbetween (-?[\d./]{1,20}) and (-?[\d./]{1,20})", r"[\1, \2]"),
]


def _point(match: re.Match[str]) -> str:
    return f" x_{{{match[match.lastindex or 0]}}} "


_THE_REST = (  # what is not mentioned is 0 anyway
    r"\b(?:all )?(?:the )?(?:others?|rest|remaining)(?: [a-zα_ᵢ]{1,12})?(?: is| are)?[ =]{0,3}0"
    r"|(?:其余|其他|其它)的?[aα]?[均都全]?(?:为|是|等于| ?= ?)0。?"
)
_PART_NUMBER = re.compile(r"^(?:\(?[a-e]\)|(?:\(\d\)|\d[.)])(?= ?[^-+=,;\d()]{1,30}[=:]))(?= ?[\w$\\])")
_POINT = r"(?i)(?:(?<![a-z\\])(?:point|sample|no\.|p)|#|样本点?)[ _]?(?:(\d{1,6})(?!\d|\.\d)|\{(\d{1,6})\})"
_NAMES: list[tuple[str, Replacement]] = [
    (r"[_^] ?(?:opt|new)\b|[_^] ?\{(?:\\[a-z]{2,6} ?\{(?:opt|new)\}|opt|new)\}", ""),
    (r"(?i)#(?= ?(?:sv|of|support))", "number "),
    (_either("y[- ]intercept", "函数间隔"), " another "),  # neither is what its last word says
    (_either("non-zero"), "nonzero"),
    (r"(?<=[a-z]{4})'s\b", ""),
    (_either(r"svs?|s\.v\."), " support "),
    (_either(r"(?-i:a)(?= (?:support|margin|width|value))|(?-i:I)(?= (?:get|got|find|found|have|think))"), ""),
    (_either(r"(?:maxim(?:um|al)|max)(?=[- ](?:margin|geometric|width))"), "largest"),
    (r"(?<=[A-Za-z ]{4})-(?=[A-Za-z]{5})(?!alpha|lambda|gamma|theta|omega)", " "),  # hard-margin
    (r"[①-⑳]", lambda match: f" x_{{{ord(match[0]) - ord('①') + 1}}} "),
    (r"第 ?(\d{1,6}) ?个?|(?<![\d.])(\d{1,6})(?: ?号|(?:st|nd|rd|th)\b)", _point),
    (_POINT, _point),
    (rf"(?i)(?:{_THE_REST})\.?$|\((?:{_THE_REST})\)[.。]?$", ""),
]
_SO = _either(
    r"so|thus|hence|therefore|then|i\.e\.?|that is|giving|gives|which (?:gives|means|is)|or equivalently"
    r"|we (?:get|obtain|find|have)",
    r"∴|\\therefore|所以|因此|于是|从而|也就是|亦即|[即故则]|(?<!取)(?:化简|整理|计算|[解可求算]){0,2}得[到出]?",
)
_IS = _either(
    r"(?:is|are) (?:equal to|(?:given|defined|described) by)|is|are|was|equals?(?: to)?|becomes?|serves? as"
    r"|(?:will|would|should|must|can) (?:be(?: written as)?|equal)|(?:comes?|turns?|works?) (?:out )?(?:to be|to|as)",
    r"(?:可以?)?(?:写成|写作|表示为)|(?<![大小]于)(?<!不)等于|(?<![因认不])[为是]",
)
_BECAUSE = _either(
    r"because|since|as(?= (?:it|they|the|expected|required|before|shown)\b)|using|by(?= [A-Za-z]{3})"
    r"|which(?= (?:satisf|separat|confirm|agree|match))",
    r"因为|由于?|根据|利用|[将把]|代入|\\because",
)
_LINKS: list[tuple[str, Replacement]] = [
    (_SO, " ⇒ "),
    ("取得", "取"),
    (_IS, " = "),
    (_BECAUSE, " ∵ "),
    (_either("or", "或者?"), " ∨ "),
    (_either("with|where|while|whereas|when|if", "其中|[当若]|如果|对应的"), ", "),
    # "The value at the optimum" goes on, but "1/4 at b = 2" ends before the "at". Likewise with "for" and "from".
    (r"(?i)(^|[=:,;⇒(] ?|\b[A-Za-z]{3,12} )(?:at|for(?! (?:all|each|every|any|[ij])\b))(?= )", r"\1"),
    (_either(r"at|for(?! (?:all|each|every|any) [ij]\b)"), ", "),
    (r"(?i)(?<=[A-Za-z]{3} )from\b", "of"),
    (_either("from"), " ∵ "),
]
_ANY_WORD = re.compile(r"[A-Za-z][ .]{0,2}[A-Za-z]|[一-鿿①-⑳pP#∴]")  # each rule above needs one of these


@cache
def _rules() -> list[Rule]:
    """Compiled on first use, as most answers have no words."""
    return [(re.compile(pattern), replacement) for pattern, replacement in (*_NUMBER_WORDS, *_NAMES, *_LINKS)]


def with_signs_for_words(text: str) -> str:
    text = _PART_NUMBER.sub("", text)
    return applied(_rules(), text) if _ANY_WORD.search(text) else text


def is_filler(token: Token) -> bool:
    return token.kind == "word" and (token.text in _ENGLISH_FILLER or bool(_CHINESE_FILLER.fullmatch(token.text)))


def topic_of(words: list[str]) -> Topic | None:
    """ "The maximum margin hyperplane" is a formula, but "the margin of the hyperplane" is a margin."""
    for part in re.split(r" (?:of|between|to) ", " ".join(words)):
        if found := [match.lastindex or 1 for match in _TOPIC.finditer(part)]:
            return list(_TOPICS)[found[-1] - 1]
    return None
