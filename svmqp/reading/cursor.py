"""A parser's place among the tokens, and what it says when it cannot go on."""

from collections.abc import Iterator
from contextlib import contextmanager

from svmqp.reading.limits import MAX_DEPTH, Unreadable, excerpt, too_deep
from svmqp.reading.signs import CLOSING, OPENING
from svmqp.reading.tokens import Token
from svmqp.text.messages import say


class Cursor:
    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text, self.tokens = text, tokens
        self.place, self.depth = 0, 0
        end = tokens[-1].end if tokens else 0
        self.end = Token("end", "", end, end, False)

    def peek(self, ahead: int = 0) -> Token:
        place = self.place + ahead
        return self.tokens[place] if 0 <= place < len(self.tokens) else self.end

    def kinds(self, count: int) -> list[str]:
        return [self.peek(ahead).kind for ahead in range(count)]

    def take(self, *kinds: str) -> Token | None:
        """The next token, if it is of one of these kinds."""
        token = self.tokens[self.place] if self.place < len(self.tokens) else self.end
        if token.kind not in kinds:
            return None
        self.place += 1
        return token

    def expect(self, *kinds: str) -> Token:
        if token := self.take(*kinds):
            return token
        raise self.unexpected()

    def since(self, place: int) -> str:
        """The text of the tokens from that place up to here."""
        return self.text[self.tokens[place].start : self.peek(-1).end] if place < self.place else ""

    def group(self) -> list[Token]:
        """The next token, or all those inside the next pair of brackets."""
        first = self.peek()
        if first.kind == "end":
            raise self.unexpected()
        self.place += 1
        if first.kind not in OPENING:
            return [first]
        start, depth = self.place, 1
        while depth:
            kind = self.peek().kind
            if kind == "end":
                raise self.unexpected()
            depth += (kind in OPENING) - (kind in CLOSING)
            self.place += 1
        return self.tokens[start : self.place - 1]

    @contextmanager
    def deeper(self) -> Iterator[None]:
        if self.depth >= MAX_DEPTH:
            raise too_deep()
        self.depth += 1
        yield
        self.depth -= 1

    def unexpected(self) -> Unreadable:
        token = self.peek()
        here = excerpt(self.text[token.start : self.end.end])
        if not self.tokens:
            return Unreadable(say("It is empty, or has an empty part."))
        if token.kind == "end":
            before = excerpt(self.text[self.tokens[max(0, len(self.tokens) - 6)].start : token.end])
            return Unreadable(say("A term or a closing bracket is missing after “{text}”.", text=before))
        if token.kind in ("word", "unknown"):
            word = excerpt(self.text[token.start : token.end])
            if token.text.startswith("\\"):
                return Unreadable(say("The LaTeX command {text} is not known here. Write it out plainly.", text=word))
            return Unreadable(say("“{text}” is not part of a formula. Leave it out, or use symbols.", text=word))
        if token.kind in CLOSING:
            return Unreadable(say("The bracket at “{text}” closes nothing, or comes too soon.", text=here))
        if token.kind == "number":
            return Unreadable(say("A sign or a comma is missing before “{text}”.", text=here))
        return Unreadable(say("It cannot be read from “{text}” on. Check the signs and brackets there.", text=here))
