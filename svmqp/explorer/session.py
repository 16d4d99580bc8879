"""One person's explorer. It answers each request from the browser with a frame, which holds all there is to draw."""

import json
import traceback
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

from svmqp import examples, options
from svmqp.core.problem import Problem
from svmqp.drawing.edges import is_drawable
from svmqp.errors import InputError, SvmqpError
from svmqp.explorer import settings, words
from svmqp.explorer.address import options_of, read_address, require_short, typed_points, write_address
from svmqp.explorer.controls import Note
from svmqp.explorer.picture import Outcome, picture_of
from svmqp.explorer.setup import SIDES, Setup, point_boxes
from svmqp.explorer.views import view_named
from svmqp.explorer.views.base import View
from svmqp.explorer.views.practice import PracticeView
from svmqp.text.languages import LANGUAGES, language
from svmqp.text.messages import say, translated
from svmqp.text.render import html

Frame: TypeAlias = dict[str, object]

_MOST_UNDOS = 200


@dataclass(frozen=True)
class Screen:
    """`typed` has the text of each box that is not yet part of the setup, and `refused` says why some cannot be."""

    setup: Setup
    view: View
    language: str
    typed: Mapping[str, str] = field(default_factory=dict)
    refused: Mapping[str, Note] = field(default_factory=dict)

    def showing(self, setup: Setup) -> "Screen":
        """With another setup. What the view had worked out belonged to the old problem."""
        if setup.problem is self.setup.problem:
            return replace(self, setup=setup)
        answers = {name: text for name, text in self.typed.items() if name.startswith("view.")}
        return replace(self, setup=setup, view=self.view.afresh(), typed=answers, refused={})


class Drawn(NamedTuple):
    """The part of a frame that takes work, and what it depends on. Typing does not change it."""

    key: tuple[Setup, View, str]
    outcome: Outcome
    frame: Frame


class Session:
    def __init__(self, problem: Problem | None = None, language: str = "en") -> None:
        self._first = Setup.of(examples.load("three-points") if problem is None else problem)
        self._screen = Screen(self._first, view_named("answer"), language)
        self._past: deque[Setup] = deque(maxlen=_MOST_UNDOS)
        self._future: list[Setup] = []
        self._gesture: object = None
        self._views: dict[str, View] = {}  # each as it was left
        self._drawn: Drawn | None = None

    @property
    def problem(self) -> Problem:
        return self._screen.setup.problem

    def start_from(self, problem: Problem) -> None:
        self._go_to(self._screen.showing(setup := Setup.of(problem)))
        self._first = setup

    def frame(self) -> Frame:
        screen = self._screen
        drawn = self._draw(screen)
        with language(screen.language):
            return {
                **drawn.frame,
                "controls": self._controls(screen),
                "typed": dict(screen.typed),
                "canUndo": bool(self._past),
                "canRedo": bool(self._future),
                "notice": "",
            }

    def handle(self, request: Mapping[str, object]) -> Frame:
        """The browser sends nothing more until its `id` comes back, so even a request that fails is answered."""
        notice: object = ""
        try:
            self._carry_out(request)
        except SvmqpError as refusal:
            notice = refusal
        except KeyboardInterrupt:  # a notebook's stop button
            notice = say("Stopped.")
        except Exception as error:  # as from a user's kernel function
            traceback.print_exc()
            notice = f"{type(error).__name__}: {error}"
        return {**self.frame(), "answers": request.get("id"), "notice": translated(notice, self._screen.language)}

    def handle_json(self, request: str) -> str:
        return json.dumps(self.handle(json.loads(request)), allow_nan=False)

    def _carry_out(self, request: Mapping[str, object]) -> None:
        screen, setup = self._screen, self._screen.setup
        match request:
            case {"edit": "undo" | "redo" as way}:
                source, target = (self._past, self._future) if way == "undo" else (self._future, self._past)
                if source:
                    self._screen, self._gesture = screen.showing(source.pop()), None
                    target.append(setup)
            case {"edit": "open", "address": str(address), "language": str(lang)} if lang in LANGUAGES:
                typed = request.get("typed")
                self._open(address, lang, typed if isinstance(typed, dict) else {})
            case {"edit": "speak", "language": str(lang)} if lang in LANGUAGES:
                self._go_to(replace(screen, language=lang))
            case {"edit": "show", "view": str(name)}:
                self._views[screen.view.name] = screen.view
                self._show(self._views.get(name) or view_named(name), screen.view.course)
            case {"edit": "set", "name": "course", "value": str(course)}:
                self._show(screen.view, course)
            case {"edit": "type", "name": str(name), "value": str(text)}:
                self._screen = replace(screen, typed={**screen.typed, name: require_short(text)}, refused={})
            case {"edit": "set", "name": str(name), "value": str(text)}:
                self._set(name, require_short(text), request.get("gesture"))
            case {"edit": "press", "name": "exercise"} if isinstance(screen.view, PracticeView):
                self._go_to(replace(screen.showing(Setup.of(screen.view.exercise())), typed={}))
            case {"edit": "press", "name": str(name)}:
                self._go_to(replace(screen, view=screen.view.pressed(name, setup.problem, screen.typed)))
            case {"edit": "move", "row": int(row), "to": list(to)}:
                moved = screen.showing(setup.move(row, to))
                view = moved.view.moved_from(self._draw(screen).outcome)
                self._go_to(replace(moved, view=view), request.get("gesture"))
            case _:
                self._go_to(screen.showing(self._edited(request)))

    def _show(self, view: View, course: str) -> None:
        self._go_to(replace(self._screen, view=view.following(course).afresh()))

    def _edited(self, request: Mapping[str, object]) -> Setup:
        setup = self._screen.setup
        match request:
            case {"edit": "add", "at": list(at), "positive": bool(positive)}:
                return setup.add(at, positive)
            case {"edit": "delete", "row": int(row)}:
                return setup.delete(row)
            case {"edit": "flip", "row": int(row)}:
                return setup.flip(row)
            case {"edit": "zoom_out"}:
                return setup.zoom_out()
            case {"edit": "fit"}:
                return setup.fit()
            case {"edit": "reset"}:
                return self._first
        raise InputError(say("The explorer does not know that request."))

    def _open(self, address: str, lang: str, typed: Mapping[str, str]) -> None:
        """An address that cannot be opened still sets the language, in which the reason is given."""
        self._screen = replace(self._screen, language=lang)
        stated = read_address(address)
        setup = self._first
        if stated.keys() & set(options.POINTS):
            setup = Setup.of(options.problem(stated), stated.get("model"))
        view = view_named(stated.get("view", "answer")).following(stated.get("conventions", ""))
        screen = Screen(setup, view.opened(stated), lang, typed)
        self._draw(screen)
        self._screen, self._first = screen, setup

    def _set(self, name: str, text: str, gesture: object) -> None:
        screen, setup = self._screen, self._screen.setup
        is_box = name in screen.typed
        typed = {**screen.typed, name: text} if is_box else screen.typed
        try:
            if name.startswith("view."):
                view = screen.view.entered(name, text, setup.problem, typed)
                kept = {box: text for box, text in typed.items() if box not in view.own_boxes()}
                self._go_to(replace(screen, view=view, typed=kept, refused={}))
            elif name in SIDES:
                boxes = {box: typed.get(box, typed_points(setup.problem, box)) for box in point_boxes(setup.problem)}
                self._go_to(screen.showing(setup.retype({**boxes, name: text})))
            else:
                self._go_to(screen.showing(setup.set(name, text)), gesture)
        except SvmqpError as refusal:
            if not is_box:
                raise
            self._screen = replace(screen, typed=typed, refused={name: Note.of(refusal, "wrong")})

    def _go_to(self, screen: Screen, gesture: object = None) -> None:
        """Make this the screen, if it can be drawn. The edits of one gesture, such as a drag, are undone together."""
        self._draw(screen)
        if screen.setup.problem is not self.problem:
            if gesture is None or gesture != self._gesture:
                self._past.append(self._screen.setup)
            self._gesture = gesture
            self._future.clear()
        self._screen = screen

    def _draw(self, screen: Screen) -> Drawn:
        setup, view, lang = key = screen.setup, screen.view, screen.language
        if self._drawn and self._drawn.key == key:
            return self._drawn
        with language(lang):
            outcome = view.outcome(setup.problem)
            stated = options_of(setup) | view.stated() | ({"conventions": view.course} if view.course else {})
            frame: Frame = {
                "address": write_address({**stated, "lang": lang}),
                "summary": translated(setup.problem.description) if view.has_problem else "",
                "picture": picture_of(setup, outcome) if view.has_problem and is_drawable(setup.problem) else None,
                "introduction": "" if view.has_problem else html.render(view.introduction()),
                "result": html.render(outcome.blocks),
                **words.of_frame(view.name, lang),
            }
        self._drawn = Drawn(key, outcome, frame)
        return self._drawn

    def _controls(self, screen: Screen) -> dict[str, object]:
        setup, view = screen.setup, screen.view
        own = view.controls(setup.problem, screen.typed, screen.refused)
        if not view.has_problem:
            return {"question": own}
        drafts = {
            name: (text, screen.refused.get(name) or settings.reading_of(name, text))
            for name, text in screen.typed.items()
            if not name.startswith("view.")
        }
        return {"points": settings.of_points(setup, drafts), "model": settings.of_model(setup, drafts), "tool": own}
