"""Equations as text: `x' = …` for a flow, `x -> …` for a map, `a = 1` for a parameter, and `in [low, high]`."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from koopscope.custom import machine
from koopscope.custom.base import MOST_VARIABLES, Custom, CustomFlow, Range, build, is_reserved
from koopscope.custom.expressions import CONSTANTS, Parser, Step
from koopscope.custom.tokens import Token, statements
from koopscope.errors import DataError
from koopscope.systems.stepping import Rule, follow

MOST_PARAMETERS = 24
USUAL_RANGE = (-2.0, 2.0)
FORMS = "Write x' = … for a flow, x -> … for a map, a = 1 for a parameter, or x in [-2, 2] for where x starts."


def from_equations(text: str, **values: Any) -> Custom:
    """A system from typed equations. The text is parsed, and never run as Python. `values` set its parameters."""
    if not isinstance(text, str):
        raise DataError(f"Equations are text, not {type(text).__name__}. For a function, use ks.from_function.")
    return _kind(text)(**values)


@dataclass
class _Declared:
    is_flow: bool | None = None
    rules: dict[str, list[Step]] = field(default_factory=dict)
    defaults: dict[str, float] = field(default_factory=dict)
    ranges: dict[str, tuple[Range, Token]] = field(default_factory=dict)


class Typed(Custom):
    title = "Your equations"
    text: ClassVar[str]
    rules: ClassVar[dict[str, list[Step]]]

    def _compiled(self) -> tuple[Rule, np.ndarray]:
        numbers = CONSTANTS | {name: getattr(self, name) for name in self.coefficients}
        return machine.compiled().ctypes, _program(self.rules, numbers)

    @property
    def _cost(self) -> int:
        return sum(map(len, self.rules.values()))


@lru_cache(maxsize=64)
def _kind(text: str) -> type[Custom]:
    declared = _Declared()
    for tokens in statements(text):
        _declare(Parser(tokens), declared)
    rules, defaults, ranges = declared.rules, declared.defaults, declared.ranges
    if not rules:
        raise DataError(f"There is no equation yet. {FORMS}")
    for name, (_, token) in ranges.items():
        if name not in rules | defaults:
            raise token.mistake(f"{name} has a range, but no equation or value.")
    _program(rules, CONSTANTS | defaults)  # points at any unknown name
    spans = {name: span for name, (span, _) in ranges.items()}
    box = {name: spans.get(name, USUAL_RANGE if declared.is_flow else (0.0, 1.0)) for name in rules}
    bases = (Typed, CustomFlow) if declared.is_flow else (Typed,)
    return build(bases, box, defaults, spans, text=text, rules=rules)


def _declare(parser: Parser, declared: _Declared) -> None:
    name = parser.take()
    if name.kind != "name" or name.text in machine.FUNCTIONS or name.text == "in":
        raise name.mistake(f"A line starts with the name of a variable or parameter. {FORMS}")
    if name.text.startswith("d") and len(name.text) > 1 and parser.accept("/", "dt", "="):
        _add_rule(parser, declared, name._replace(text=name.text[1:]), True)
    elif (is_flow := parser.accept("'", "=")) or parser.accept("->"):
        _add_rule(parser, declared, name, is_flow)
    elif parser.accept("="):
        _require_new(name, declared)
        if is_reserved(name.text):
            raise name.mistake(f"The name {name.text} is taken by a setting that every system has. Choose another.")
        if len(declared.defaults) == MOST_PARAMETERS:
            raise name.mistake(f"There can be at most {MOST_PARAMETERS} parameters.")
        declared.defaults[name.text] = _constant(parser)
    elif parser.next.text == "'":
        raise parser.next.mistake("Only first derivatives can be used. Write x'' = f as x' = v and v' = f.")
    elif parser.next.text != "in":
        raise parser.next.mistake(FORMS)
    if parser.accept("in"):
        declared.ranges[name.text] = _range(parser), name
    if parser.next.kind != "end":
        raise parser.next.mistake("The line should end here. Is an operator or an opening bracket missing?")


def _add_rule(parser: Parser, declared: _Declared, name: Token, is_flow: bool) -> None:
    _require_new(name, declared)
    if declared.is_flow not in (None, is_flow):
        raise name.mistake("A system is a flow (x' = …) or a map (x -> …). These lines mix the two.")
    if len(declared.rules) == MOST_VARIABLES:
        raise name.mistake(f"There can be at most {MOST_VARIABLES} variables.")
    declared.is_flow, declared.rules[name.text] = is_flow, parser.expression()
    if parser.next.text == "in":
        raise parser.next.mistake(f"Put the range on a line of its own: {name.text} in [low, high].")


def _require_new(name: Token, declared: _Declared) -> None:
    if name.text in declared.rules | declared.defaults:
        raise name.mistake(f"{name.text} is defined twice. Remove one of them.")


def _range(parser: Parser) -> Range:
    opening, usage = parser.next, "Write a range as [low, high]."
    ends = []
    for opener in "[,":
        parser.expect(opener, usage)
        ends.append(_constant(parser))
    parser.expect("]", usage)
    if ends[0] >= ends[1]:
        raise opening.mistake("The low end of a range comes first.")
    return ends[0], ends[1]


def _constant(parser: Parser) -> float:
    first, steps = parser.next, parser.expression()
    for kind, token in steps:
        if kind == "name" and token.text not in CONSTANTS:
            raise token.mistake(f"This must be a plain number, such as 8/3. {FORMS}")
    value = follow(machine.compiled().ctypes, _program({"": steps}, CONSTANTS), 1, np.zeros((1, 1)), 1)[0, 1, 0]
    if not abs(value) < 1e100:
        raise first.mistake("This is not a finite number of a usable size.")
    return float(value)


def _program(rules: dict[str, list[Step]], numbers: dict[str, float]) -> np.ndarray:
    variables, instructions = list(rules), list[tuple[str, float]]()
    for steps in rules.values():
        for kind, token in steps:
            if kind != "name":
                instructions.append((kind, float(token.text) if kind == "number" else 0))
            elif token.text in variables:
                instructions.append(("variable", variables.index(token.text)))
            elif token.text in numbers:
                instructions.append(("number", numbers[token.text]))
            else:
                raise token.mistake(_unknown(token))
    return machine.assemble(len(rules), instructions)


def _unknown(token: Token) -> str:
    if token.text == "t":
        return "The equations cannot depend on the time. Add an angle for the forcing: p' = 1 and p in [-pi, pi]."
    if token.source[token.column + len(token.text) :].startswith("(") and len(token.text) > 1:
        return f"There is no function {token.text}. There are: {', '.join(machine.FUNCTIONS)}."
    return f"{token.text} is not defined. Give it a value on a line of its own, such as {token.text} = 1."
