"""The list of commands, and how they speak."""

import importlib
import sys
from copy import copy

import click

from svmqp.cli.usage import reworded
from svmqp.text.document import Document
from svmqp.text.languages import catalogue, current_language
from svmqp.text.messages import Message, say, translated
from svmqp.text.terminal import printable

# Each command's file in this folder, and its help.
COMMANDS = {
    "solve": ("solve", say("Find the optimum and check it. A list, such as -C 0.1,1,10, gives a table of results.")),
    "compare": ("solve", say("Show the unpolished primal, dual and SMO results side by side.")),
    "explain": (
        "explain",
        say("Write out the solution step by step, in fractions. With only a --model, derive its dual."),
    ),
    "descent": ("descent", say("Take subgradient or Pegasos steps. With only a --model, derive the subgradient.")),
    "margins": ("margins", say("Measure a given line or formula: sides, margins, slacks, width and objective.")),
    "kernel": (
        "formulas",
        say("Say whether a formula is a kernel, with a proof or a counter-example. Exits 1 if undecided."),
    ),
    "parametric": (
        "formulas",
        say('Solve a problem with one letter in it, such as --neg "(h,1)" or -C C, as exact formulas.'),
    ),
    "check": ("check", say("Check answers to a problem, and explain what is wrong.")),
    "exercise": (
        "classroom",
        say("Make fresh exercises with tidy answers. With --roster, each student gets their own."),
    ),
    "grade": ("classroom", say("Grade a class. It gives points, feedback for each student, and a count of mistakes.")),
    "override": ("classroom", say("Retype a student's answer, or set their points. Every later grading keeps it.")),
    "examples": ("solve", say("List the built-in problems and models.")),
    "web": ("web", say("Open the page: drag points, read worked solutions and check answers.")),
}
_ABOUT = say(
    "Support vector machines as convex optimization. Exits 1 for a wrong answer or no solution, 2 for bad input."
)
_EPILOG = say("Every command takes --lang zh, for Chinese.")


class _Command(click.Command):
    def get_help(self, ctx: click.Context) -> str:
        return reworded(super().get_help(ctx))


class _Group(_Command, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order above, not that of the alphabet


def load(name: str | None) -> click.Group:
    """The application, in the current language. Only the command of this name is imported, and can be run."""
    group = _Group(
        help=translated(_ABOUT), epilog=translated(_EPILOG), context_settings={"help_option_names": ["-h", "--help"]}
    )
    for each, (file, about) in COMMANDS.items():
        command = _Command(each, help=translated(about), epilog=group.epilog)
        if each == name:
            defined = getattr(importlib.import_module(f"svmqp.cli.{file}"), name)
            command.callback, command.params = defined.callback, list(map(_in_language, defined.params))
        group.add_command(command)
    return group


def _in_language(parameter: click.Parameter) -> click.Parameter:
    """Click has kept only the English of its help."""
    english, parameter = parameter.help or "", copy(parameter)
    parameter.help = catalogue(current_language()).get(english, english)
    return parameter


def show(*results: object, error: bool = False) -> None:
    """Print each result that is not None as a paragraph, spelling out any symbol that the console lacks."""
    stream = sys.stderr if error else sys.stdout
    texts = [
        result.text() if isinstance(result, Document) else translated(result)
        for result in results
        if result is not None
    ]
    print(printable("\n\n".join(texts), stream.encoding), file=stream, flush=True)


def saved(result: Document, path: str) -> Message:
    result.save(path)
    if path.lower().endswith(".tex"):
        return say("Wrote {path}. Compile it with pdflatex, or with xelatex if it has Chinese.", path=path)
    return say("Wrote {path}.", path=path)


def complain(trouble: Message | Exception | str) -> None:
    show(say("svmqp: {trouble}", trouble=trouble), error=True)
