"""The kinds of option, and those that several commands share."""

import os
from typing import TypeAlias

import click

from svmqp.text.messages import say

Text: TypeAlias = str | None
Texts: TypeAlias = tuple[str, ...]


def option(names: str, metavar: str, text: str, default: Text = None) -> click.Option:
    """`names` has spaces between them. One without dashes is that of the command's parameter."""
    return click.Option(names.split(), metavar=metavar, help=text, default=default, show_default=True)


def repeated(name: str, metavar: str, text: str) -> click.Option:
    return click.Option([name], metavar=metavar, help=text, multiple=True)


def whole_number(name: str, text: str, default: int | None = None) -> click.Option:
    return click.Option([name], metavar="N", help=text, type=int, default=default, show_default=True)


def flag(names: str, text: str, default: bool | None = False) -> click.Option:
    return click.Option([names], help=text, is_flag=True, default=default)


def path_option(names: str, metavar: str, text: str) -> click.Option:
    """Windows' shells leave ~ to the program."""
    return click.Option(names.split(), metavar=metavar, help=text, type=os.path.expanduser)


JSON = flag("--json", say("Print JSON, with rows counted from 0."))
OUTPUT = path_option("--output -o", "FILE", say("Write to a .txt, .md, .tex or .html file."))
PLOT = path_option("--plot", "FILE", say("Draw the result as png, pdf, svg or jpg."))
REVEAL = flag("--reveal", say("Show a right answer for each part that is not correct."))
SCALAR = repeated("--scalar", "NAME=VALUE", say("Another unknown of the model, such as rho=1."))
CONVENTIONS = option(
    "--conventions", "CHOICES", say("li-hang, zhou-zhihua or cs229; or choices such as margin=2/|w|,offset=-b.")
)
