"""Reading lessons, and checking them. Every mistake is reported with its file and line."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from markdown_it.token import Token

import koopscope as ks
from koopscope_dashboard.lessons.prose import MARKDOWN
from koopscope_dashboard.lessons.quotes import PLACEHOLDER, Quote
from koopscope_dashboard.links import View
from koopscope_dashboard.parts import ASSETS

LONGEST = 200_000  # bytes in one lesson


@dataclass
class Half:
    """What a step shows at first, or its answer."""

    settings: dict[str, str]  # the whole view, as the entries of a link
    html: str = ""
    quotes: dict[Quote, str] = field(default_factory=dict)  # each with its place in the file


@dataclass
class Step:
    title: str
    task: Half
    answer: Half | None = None


@dataclass
class Lesson:
    title: str
    summary: str = ""
    steps: list[Step] = field(default_factory=list)


@cache
def catalogue(folder: Path | None) -> dict[str, Lesson]:
    """The lessons of a folder, or the built-in ones, in the order of their file names."""
    folder = folder or Path(str(ASSETS / "lessons"))
    if not (paths := sorted(path for path in folder.glob("*") if path.suffix.lower() == ".md")):
        raise ks.DataError(f"{folder} holds no lessons. Each is one .md file.")
    return {path.stem: _Reader(path).lesson for path in paths if path.stem.lower() != "readme"}


class _Reader:
    def __init__(self, path: Path) -> None:
        self._name, self._settings = path.name, dict[str, str]()
        self.lesson = Lesson("")
        if path.stat().st_size > LONGEST:
            raise ks.DataError(f"{path.name} is longer than {LONGEST:,} bytes. Split it into lessons.")
        try:
            self._lines = path.read_text("utf-8-sig").splitlines()
        except UnicodeDecodeError as error:
            raise ks.DataError(f"{path.name} is not UTF-8 text. Save it in that encoding.") from error
        for block in _blocks(MARKDOWN.parse("\n".join(self._lines))):
            self._read(block, *(block[0].map or (0, 0)))
        with self._at(0):
            if not self.lesson.steps:
                raise ks.DataError("The lesson has no steps. Start each with a heading like “## A first look”.")

    def _read(self, block: list[Token], first: int, last: int) -> None:
        opening, steps = block[0], self.lesson.steps
        is_settings = opening.type == "fence" and opening.info.strip().lower() == "settings"
        with self._at(first):
            if not self.lesson.title:
                if opening.tag != "h1":
                    raise ks.DataError("A lesson starts with its title, like “# Basins”.")
                self.lesson.title = block[1].content
            elif opening.tag == "h2":
                steps.append(Step(block[1].content, Half(self._settings)))
            elif opening.tag == "h3" and block[1].content.lower() == "answer":
                if not steps or steps[-1].answer:
                    raise ks.DataError("Each answer follows a step of its own, which starts with “## ”.")
                steps[-1].answer = Half(self._settings)
            elif not steps:
                if opening.type != "paragraph_open":
                    raise ks.DataError("Only a summary in plain words goes before the first step.")
                self.lesson.summary += " ".join(block[1].content.split()) + " "
            elif not is_settings:
                (steps[-1].answer or steps[-1].task).html += MARKDOWN.renderer.render(block, MARKDOWN.options, {})
        if is_settings:
            (steps[-1].answer or steps[-1].task).settings = self._settings = self._changed(opening.content, first + 1)
        elif steps:
            self._note_quotes(block, first, last)

    def _changed(self, text: str, first: int) -> dict[str, str]:
        """A block that names a page starts afresh. Any other changes only what it names."""
        entries, lines = {}, {}
        for line, entry in enumerate(text.splitlines(), first):
            name, equals, value = (part.strip() for part in entry.partition("="))
            with self._at(line):
                if entry.strip() and not (name and equals):
                    raise ks.DataError("Write each setting as name = value, as in the page's link.")
            if name:
                entries[name], lines[name] = value, line
        settings = entries if "page" in entries else self._settings | entries
        for name, problem in View(settings).problems.items():
            with self._at(lines.get(name, first)):
                raise ks.DataError(f"{name}: {problem}")
        return settings

    def _note_quotes(self, block: list[Token], first: int, last: int) -> None:
        answer = self.lesson.steps[-1].answer
        words = (child for token in block for child in token.children or () if child.type in ("text", "softbreak"))
        for text in PLACEHOLDER.findall("".join(word.content or "\n" for word in words)):
            line = next((n for n in range(first, last) if "{{" + text.split("\n")[0] in self._lines[n]), first)
            with self._at(line):
                if answer is None:
                    raise ks.DataError("Only an answer can quote the result. Put “### Answer” above this.")
                answer.quotes[Quote.parse(text)] = f"{self._name}, line {line + 1}"

    @contextmanager
    def _at(self, index: int) -> Iterator[None]:
        try:
            yield
        except ks.DataError as error:
            raise ks.DataError(f"{self._name}, line {index + 1}: {error}") from error


def _blocks(tokens: list[Token]) -> Iterator[list[Token]]:
    """The tokens of each top-level paragraph, heading, list or fence."""
    block = []
    for token in tokens:
        block.append(token)
        if token.level == 0 and token.nesting <= 0:
            yield block
            block = []
