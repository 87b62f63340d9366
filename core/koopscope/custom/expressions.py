"""Arithmetic, parsed by recursive descent into postfix order. Nothing here is ever run as Python."""

import math
from typing import NamedTuple

from koopscope.custom.machine import FUNCTIONS
from koopscope.custom.tokens import Token

DEEPEST = 32
CONSTANTS = {"pi": math.pi, "π": math.pi, "e": math.e}


class Step(NamedTuple):
    """A number or a name to push, or an operation on what is already on the stack."""

    kind: str  # "number", "name" or an operation of the machine
    token: Token


class Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens, self._place, self._depth = tokens, 0, 0

    @property
    def next(self) -> Token:
        return self._tokens[self._place]

    def take(self) -> Token:
        token = self.next
        self._place += token.kind != "end"
        return token

    def accept(self, *texts: str) -> bool:
        """Move past these tokens, if they are the next ones."""
        ahead = self._tokens[self._place : self._place + len(texts)]
        matches = tuple(token.text for token in ahead) == texts
        self._place += len(texts) * matches
        return matches

    def expect(self, text: str, advice: str) -> None:
        if not self.accept(text):
            raise self.next.mistake(advice)

    def expression(self) -> list[Step]:
        steps = self._product()
        while self.next.text in ("+", "-"):
            operator = self.take()
            steps += [*self._product(), Step(operator.text, operator)]
        return steps

    def _product(self) -> list[Step]:
        steps = self._signed()
        while True:
            token = self.next
            if token.text in ("*", "/"):
                self.take()
                steps += [*self._signed(), Step(token.text, token)]
            elif token.text == "(" or (token.kind == "name" and token.text != "in"):
                if steps[-1].kind == "/" and self._tokens[self._place - 1].text != ")":
                    raise token.mistake("A product after a division can be read two ways. Add brackets or a *.")
                steps += [*self._signed(), Step("*", token)]  # 2x, and x(1 - x)
            else:
                return steps

    def _signed(self) -> list[Step]:
        self._depth += 1
        if self._depth > DEEPEST:
            raise self.next.mistake(f"This is nested more than {DEEPEST} deep. Write it more simply.")
        token = self.next
        if token.text in ("+", "-"):
            self.take()
            steps = self._signed() + [Step("negate", token)] * (token.text == "-")
        else:
            steps = self._power()
        self._depth -= 1
        return steps

    def _power(self) -> list[Step]:
        steps, token = self._atom(), self.next
        if self.accept("^"):
            return [*steps, *self._signed(), Step("^", token)]
        if self.accept("²") or self.accept("³"):
            return [*steps, Step("number", token._replace(text="2" if token.text == "²" else "3")), Step("^", token)]
        return steps

    def _atom(self) -> list[Step]:
        token = self.take()
        if token.text in FUNCTIONS:
            return self._call(token)
        if token.kind in ("number", "name"):
            return [Step(token.kind, token)]
        if token.text != "(":
            raise token.mistake("A number, a name or a bracket is missing here.")
        steps = self.expression()
        self.expect(")", "A closing bracket is missing here.")
        return steps

    def _call(self, name: Token) -> list[Step]:
        usage = f"Write {name.text}({', '.join('ab'[: FUNCTIONS[name.text]])})."
        steps = []
        for opener in "(,"[: FUNCTIONS[name.text]]:
            self.expect(opener, usage)
            steps += self.expression()
        self.expect(")", f"A closing bracket is missing here. {usage}")
        return [*steps, Step(name.text, name)]
