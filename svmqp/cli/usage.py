"""The words that Click adds to the help, and its complaints about a command line. It writes them only in English."""

import re
from collections.abc import Callable

from svmqp.text.languages import current_language
from svmqp.text.messages import Message, say, translated

_WORDS: dict[str, Callable[..., Message]] = {
    r"^Usage: ": lambda: say("Usage: "),
    r"^Positional arguments:": lambda: say("Arguments:"),
    r"^Options:": lambda: say("Options:"),
    r"^Commands:": lambda: say("Commands:"),
    r"Show\s+this\s+message\s+and\s+exit\.": lambda: say("Show this message and exit."),
    r"\[required\]": lambda: say("[required]"),
    r"\[default:\s+(.*?)\]": lambda value: say("[default: {value}]", value=value),
    r"^Try '(.*)' for help\.": lambda command: say("Try '{command}' for help.", command=command),
    r"No such option '(.*?)'\. ?": lambda name: say("No such option: {name}.", name=name),
    r"No such command '(.*?)'\. ?": lambda name: say("No such command: {name}.", name=name),
    r"\(?Did you mean (?:one of: )?(.*)\?\)?": lambda names: say("Did you mean {names}?", names=names),
    r"Missing (?:option|argument) '(.*)'\.": lambda name: say("{name} is missing.", name=name),
    r"Option '(.*)' requires an argument\.": lambda name: say("{name} needs a value.", name=name),
    r"Option '(.*)' does not take a value\.": lambda name: say("{name} takes no value.", name=name),
    r"Invalid value for '(.*?)': .*valid integer.*": lambda name: say("{name} must be a whole number.", name=name),
    r"Got unexpected extra argument\S* \((.*)\)": lambda text: say(
        "{text} was not expected. A value with spaces needs quotes.", text=text
    ),
    r"^Error: ": lambda: say("Error: "),
}


def reworded(text: str) -> str:
    """Click's text, in the current language."""
    if current_language() == "en":
        return text
    for pattern, message in _WORDS.items():
        for found in list(re.finditer(pattern, text, re.MULTILINE)):
            text = text.replace(found[0], translated(message(*found.groups())))
    return text
