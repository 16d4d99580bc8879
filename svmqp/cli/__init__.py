"""The `svmqp` command."""

import atexit
import codecs
import gc
import io
import sys
import warnings

import click

from svmqp.cli.app import COMMANDS, complain, load, show
from svmqp.cli.usage import reworded
from svmqp.errors import InputError, SvmqpError
from svmqp.text.languages import language
from svmqp.text.messages import cause_of, joined
from svmqp.text.terminal import printable


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:  # the process is ours, and a search of its modules for garbage takes longer than solving
        gc.freeze()
        atexit.register(gc.freeze)
    # Given no arguments, Click would read them itself, and on Windows expand any ~ or * in an answer.
    arguments, lang = _without_lang(sys.argv[1:] if arguments is None else arguments)
    _spell_out_missing_symbols()
    try:
        with language(lang), warnings.catch_warnings():
            warnings.showwarning = _show_warning
            sys.exit(_run(arguments, lang))
    except InputError as error:  # there is no such language
        sys.exit(_report(error))


def _run(arguments: list[str], lang: str | None) -> int:
    """Each command returns its exit code."""
    try:
        application = load(next((word for word in arguments if word in COMMANDS), None))
        return int(application.main(arguments, prog_name="svmqp", obj=lang, standalone_mode=False))
    except click.UsageError as error:
        error.show(complaint := io.StringIO())
        show(reworded(complaint.getvalue().rstrip()), error=True)
        return 2
    except click.Abort:  # Ctrl-C
        return 130
    except (SvmqpError, OSError) as error:
        return _report(error)


def _report(error: SvmqpError | OSError) -> int:
    """Print the error, and give the exit code."""
    complain(
        joined([error.filename, cause_of(error)], ": ") if isinstance(error, OSError) and error.filename else error
    )
    return 2 if isinstance(error, InputError | OSError) else 1


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    """One line, without the file and the line of Python that gave the warning."""
    complain(message)


def _without_lang(arguments: list[str]) -> tuple[list[str], str | None]:
    """--lang may stand anywhere, and it is needed before any command, or its help, is put together."""
    rest, lang, words = [], None, iter(arguments)
    for word in words:
        if word == "--lang":
            lang = next(words, "")
        elif word.startswith("--lang="):
            lang = word.removeprefix("--lang=")
        else:
            rest.append(word)
    return rest, lang


def _spell_out_missing_symbols() -> None:
    """Click prints the help itself, and a console in cp1252 has no α."""

    def spelled(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        return printable(error.object[error.start : error.end], "ascii"), error.end

    codecs.register_error("svmqp-spelled", spelled)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="svmqp-spelled")
