"""A page's tabs, each of which works only while it is open, and only when what it shows has changed."""

from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar, Generic, TypeVar, cast

import xarray as xr

from koopscope_dashboard.pages.base import Page
from koopscope_dashboard.pages.deck import Card, Deck, Tab
from koopscope_dashboard.work.jobs import Work

Subject = TypeVar("Subject")


class OnScreen:
    """What one part of a page shows at present; None while it is being drawn."""

    key: object = None

    def renewed(self, key: object, work: Work) -> Work:
        """`work`, unless what it would draw is there already."""
        if key != self.key:
            yield partial(setattr, self, "key", None)
            yield from work
            yield partial(setattr, self, "key", key)


class SectionedPage(Page, Generic[Subject]):
    subject: Subject | None = None  # what all its sections draw; None until it is known

    def add_sections(self, kinds: Mapping[str, Tab], option: str, **look: Any) -> None:
        """The `option` names the open one."""
        self.sections = Deck(kinds, self, getattr(self.options, option), **look)
        self.sections.follow(self.options, option)

    @property
    def section(self) -> "Section[Subject]":
        return cast(Section[Subject], self.sections.card)

    def result(self) -> xr.Dataset | None:
        return None if self.subject is None else self.section.result

    def script(self) -> str:
        return self.section.script


class Section(Card, Generic[Subject]):
    follows: ClassVar[tuple[str, ...]] = ()  # the options that change its picture
    result: xr.Dataset | None = None
    script = ""

    def __init__(self, page: SectionedPage[Subject]) -> None:
        self.page, self.options, self.job, self.drawn = page, page.options, page.new_job(), OnScreen()
        page.on_change(self.refresh, *self.follows)

    def work(self, subject: Subject) -> Work:
        raise NotImplementedError

    def refresh(self) -> None:
        self.job.cancel()
        subject = self.page.subject
        state = subject, *(getattr(self.options, name) for name in self.follows)
        if self.shown and self.page.shown and subject is not None and state != self.drawn.key:
            self.job.start(self.drawn.renewed(state, self.work(subject)))

    def pause(self) -> None:
        self.job.cancel()
