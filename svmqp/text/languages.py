"""Which language is being spoken, and the catalogue of its sentences.

A catalogue is a gettext file in `locale/`. It is read as it stands, so that nothing has to be built or installed.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from svmqp.errors import InputError, SvmqpError

LANGUAGES = ("en", "zh")
_CURRENT: ContextVar[str | None] = ContextVar("language", default=None)
_default = "en"  # no ContextVar, since it must outlast a notebook's cell and reach other threads


def current_language() -> str:
    return _CURRENT.get() or _default


def set_language(lang: str) -> None:
    """After `set_language("zh")`, every result, figure and error is in Chinese, unless it has a `lang` of its own."""
    global _default
    _default = _known(lang)


@contextmanager
def language(lang: str | None) -> Iterator[None]:
    """Inside `with language("zh"):`, results are printed in Chinese. None keeps the language as it is."""
    token = _CURRENT.set(current_language() if lang is None else _known(lang))
    try:
        yield
    except SvmqpError as error:
        error.lang = lang or error.lang  # it is printed after the block has ended
        raise
    finally:
        _CURRENT.reset(token)


def _known(lang: str) -> str:
    if lang in LANGUAGES:
        return lang
    from svmqp.text.messages import say

    choices = ", ".join(LANGUAGES)
    raise InputError(say("The language is one of {choices}, not {lang}.", choices=choices, lang=f"{lang!r:.40}"))


@cache
def catalogue(lang: str) -> Mapping[str, str]:
    """Each English template's translation."""
    if lang == "en":
        return {}
    from importlib.resources import files

    return read_catalogue((files("svmqp.text") / "locale" / f"{lang}.po").read_text("utf-8"))


def read_catalogue(po: str) -> dict[str, str]:
    """The finished entries of a .po file, for a language without plural forms."""
    translations: dict[str, str] = {}
    for entry in po.split("\n\n"):
        fields = _fields(entry)
        translation = fields.get("msgstr") or fields.get("msgstr[0]")
        if translation and "#, fuzzy" not in entry:
            translations |= {fields[name]: translation for name in ("msgid", "msgid_plural") if fields.get(name)}
    return translations


def _fields(entry: str) -> dict[str, str]:
    """A field is a keyword and a quoted string, which may go on over the next lines."""
    import json  # English needs none of this

    fields: dict[str, str] = {}
    keyword = ""
    for line in entry.splitlines():
        if line.startswith("msg"):
            keyword, _, line = line.partition(" ")
        if line.startswith('"'):
            fields[keyword] = fields.get(keyword, "") + json.loads(line)
    return fields
