"""The words of typed equations, each knowing where it stands."""

import re
from typing import NamedTuple

from koopscope.errors import DataError

LONGEST_TEXT = 4_000

_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<name>[^\W\d²³][^\W²³]*)|(?P<symbol>->|\*\*|[-+*/^(),=\[\]'²³])|(?P<comment>#.*)|(?P<other>\S)"
)
_TYPOGRAPHY = str.maketrans("−–×·⋅′’ʼ`", "--***''''")  # as pasted from a paper, or curled by a keyboard
_SYNONYMS = {"**": "^", "→": "->", "↦": "->"}


class Token(NamedTuple):
    kind: str
    text: str
    line: int
    column: int
    source: str  # its whole line

    def mistake(self, what: str) -> DataError:
        """An error that quotes the line and points at this token."""
        start = max(self.column - 60, 0)
        quoted = self.source[start : self.column + 30].expandtabs(1)
        pointer = " " * (self.column - start) + "^"
        return DataError(f"Line {self.line}, column {self.column + 1}: {what}\n{quoted}\n{pointer}")


def statements(text: str) -> list[list[Token]]:
    """The tokens of each statement, closed by one of the kind "end". Lines and semicolons part statements."""
    if len(text) > LONGEST_TEXT:
        raise DataError(f"The equations have {len(text):,} characters, and the limit is {LONGEST_TEXT:,}.")
    found: list[list[Token]] = []
    for number, line in enumerate(text.splitlines(), 1):
        found.append([])
        for match in _TOKEN.finditer(line.translate(_TYPOGRAPHY)):
            token = Token(str(match.lastgroup), _SYNONYMS.get(match[0], match[0]), number, match.start(), line)
            if token.text == ";":
                found.append([])
            elif token.kind == "other" and match[0] not in _SYNONYMS:
                raise token.mistake(f"“{token.text}” cannot be used here. The operators are + - * / and ^.")
            elif token.kind != "comment":
                found[-1].append(token)
    return [[*tokens, _end_after(tokens[-1])] for tokens in found if tokens]


def _end_after(last: Token) -> Token:
    return last._replace(kind="end", text="", column=last.column + len(last.text))
