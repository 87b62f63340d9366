"""Tabs whose contents are built when first shown, and compute only while shown."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, ClassVar, Protocol

import panel as pn
import param

from koopscope_dashboard.parts import Tabs, stacked


class Card:
    title: ClassVar[str]
    view: pn.viewable.Viewable
    shown = False

    def __init__(self, context: Any) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        """Bring the card up to date. Called whenever it is shown."""
        raise NotImplementedError

    def pause(self) -> None:
        """Stop its work."""
        raise NotImplementedError


class Tab(Protocol):
    """A `Card` subclass, or anything else that has a title and makes a card."""

    @property
    def title(self) -> str: ...

    def __call__(self, context: Any, /) -> Card: ...


class Deck:
    def __init__(
        self,
        kinds: Mapping[str, Tab],
        context: Any,
        first: str,
        on_switch: Callable[[str], None] | None = None,
        label: str = "Sections",
        **layout: Any,
    ) -> None:
        self._kinds, self._context, self._on_switch = kinds, context, on_switch
        self.cards: dict[str, Card] = {}
        self.on_shown: list[Callable[[str], object]] = []
        self.current = first
        self.view = stacked()
        self.menu = Tabs(label, self.switch, value=first, options=self._titles(), **layout)
        self._reveal()

    @property
    def card(self) -> Card:
        return self.cards[self.current]

    def offer(self, kinds: Mapping[str, Tab], wanted: str = "") -> None:
        """Change which tabs there are, and open the `wanted` one if it is among them."""
        if list(kinds) != list(self._kinds):
            self._kinds = kinds
            key = next(key for key in (wanted, self.current, *kinds) if key in kinds)
            self.menu.show(key, options=self._titles())
            self.switch(key)
        elif wanted in kinds:
            self.switch(wanted)

    @pn.io.hold(freeze=True)
    def switch(self, key: str) -> None:
        if key == self.current or key not in self._kinds:
            return
        self.card.shown = self.card.view.visible = False
        self.card.pause()
        self.current = key
        self.menu.show(key)
        if self._on_switch:
            self._on_switch(key)
        self._reveal()
        for react in self.on_shown:
            react(key)

    def follow(self, options: param.Parameterized, name: str) -> None:
        """Keep the open tab and the option `name` the same, whichever changes."""
        self.on_shown.append(partial(setattr, options, name))
        options.param.watch(lambda event: self.switch(event.new), name)

    def _titles(self) -> dict[str, str]:
        return {kind.title: key for key, kind in self._kinds.items()}

    def _reveal(self) -> None:
        if self.current not in self.cards:
            self.cards[self.current] = self._kinds[self.current](self._context)
            self.view.append(self.card.view)
        self.card.shown = self.card.view.visible = True
        self.card.refresh()
