"""Work that Bokeh and Panel would do for every visitor, on the event loop, to no end.

To find a model's references, and again to send it, Bokeh makes and validates the default of every property that was
never set, and throws it away. Defaults that hold models are not among those: a model makes them when it is made.
"""

from collections.abc import Callable
from typing import Any

import panel as pn
from bokeh.core.has_props import HasProps
from bokeh.model import util
from bokeh.settings import settings
from panel.reactive import Reactive


def take() -> None:
    util.visit_immediate_value_references = visit_references
    HasProps.properties_with_values = values_of
    settings.perform_document_validation = False  # a developer's check
    pn.config.browser_info = False
    pn.extension(theme="default")  # whatever the link says: the page themes its plots itself
    Reactive._rename = {**Reactive._rename, "stylesheets": None}  # each box would load Panel's own, and uses none


def visit_references(model: Any, visit: Callable[[Any], None]) -> None:
    given = _given(model)
    for name in model.properties_with_refs():
        if name in given:
            util.visit_value_and_its_immediate_references(getattr(model, name), visit)


def values_of(model: Any, *, include_defaults: bool = True, include_undefined: bool = False) -> dict[str, Any]:
    given = _given(model)
    return model.query_properties_with_values(
        lambda one: (include_defaults or one.name in given) and one.serialized,
        include_defaults=include_defaults,
        include_undefined=include_undefined,
    )


def _given(model: Any) -> set[str]:
    return {*model._property_values, *model._unstable_default_values, *(model.themed_values() or ())}
