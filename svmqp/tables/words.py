"""The words that people put in tables, and the way messages quote them."""

import re
import unicodedata
from collections.abc import Sequence

from svmqp.reading.spellings import word_set
from svmqp.text.messages import Message
from svmqp.text.numbers import listing
from svmqp.text.terminal import shortened

# Headers, as `bare` gives them.
TARGET = word_set("label labels target targets response outcome output 标签 标记 目标 目标值 输出 因变量 zielwert")
CLASS = word_set("class classes category species diagnosis 类别 类 分类 类标 类标记 类别标记 好瓜 klasse classe clase")
ROW_ID = word_set(
    "# id idx index no nr lfdnr row rowid rowno rownum rownumber rowname rownames serial serialno sno srno slno "
    "unnamed 编号 序号 行号 学号 索引 編號 序號 番号 번호 nummer numero numéro número n°"
)
# These can name a measurement too, so the cells must bear them out.
MAYBE_ROW_ID = word_set(
    "i n num number obs observation sample point case item instance record example name 样本 名称 姓名"
)
REMARKS = word_set("note notes remark remarks comment comments 备注 说明 注释 bemerkung bemerkungen kommentar")

# Cells, as `fold` gives them.
MISSING = word_set("na n/a n.a. nan <na> null ? - -- — . missing 缺失")
TOTAL = word_set("total totals sum mean average 合计 总计 平均 平均值 summe gesamt mittelwert")
YES = word_set(
    "+ ✓ ✔ √ yes y true t positive pos good pass ja j wahr oui vrai si sí sim да 是 正 正例 正类 正样本 "
    "好 好瓜 阳性 有 对 真"
)
NO = word_set(
    "- ✗ ✘ × no n false f negative neg bad fail nein falsch non faux não нет "
    "否 负 负例 反 反例 负类 负样本 坏 坏瓜 阴性 无 错 假"
)
NOT = ("not ", "not_", "not-", "no ", "non", "non-", "non ", "non_", "un", "in", "nicht ", "不", "非", "未")
COMMENT = ("#", "%", "//", "```")

_SPREADSHEET_ERROR = re.compile(r"#(n/a|nv|[a-z/0_]+[!?])$", re.IGNORECASE)
_UNSEEN = dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff")) | {ord("−"): "-", ord("–"): "-"}


def fold(text: str) -> str:
    """The text without differences of case, spacing or character width."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_UNSEEN).casefold().split())


def bare(name: str) -> str:
    """A header without units or punctuation: "Row no." is rowno, and pandas' "Unnamed: 0" is unnamed."""
    return re.sub(r"[(\[].*|(?<=^unnamed):.*|[\s._:-]", "", fold(name))


def split_words(name: str) -> tuple[str, ...]:
    """A heading without its case and punctuation. Each Chinese character or Greek letter is a word."""
    return tuple(re.findall(r"[a-z\d]+|[^\W_]|\*", fold(name)))


def holds(heading: tuple[str, ...], name: tuple[str, ...]) -> bool:
    """Do the words of the name stand together in the heading?"""
    return any(heading[k : k + len(name)] == name for k in range(len(heading)))


def is_missing(cell: str) -> bool:
    """Does the cell say that it has no value?"""
    return fold(cell) in MISSING or bool(_SPREADSHEET_ERROR.match(cell))


def is_comment(cell: str) -> bool:
    """Does this cell begin a comment or a Markdown fence? #N/A and #12 do not."""
    return cell.startswith(COMMENT) and not cell[1:2].isdigit() and not _SPREADSHEET_ERROR.match(cell)


def quoted(cell: str) -> str:
    return f"'{shortened(cell)}'"


def listed(items: Sequence[object], most: int = 6) -> str:
    """The first few items, on one line."""
    return listing([item if isinstance(item, Message) else shortened(str(item)) for item in items[: most + 1]], most)
