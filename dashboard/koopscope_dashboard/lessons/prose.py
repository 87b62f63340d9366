"""A lesson's Markdown as HTML, with formulas as MathML, which browsers draw with no download."""

from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

import koopscope as ks

MATHML = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mfrac", "msqrt", "mroot", "mpadded"),
    *("msub", "msup", "msubsup", "mover", "munder", "munderover", "mtable", "mtr", "mtd"),
}
LAYOUT = {"display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent", "width", "columnalign"}


def formula(latex: str, options: dict[str, Any]) -> str:
    if latex.count("{") != latex.count("}"):
        raise ks.DataError(f"The formula {latex.strip()} has a brace with no partner.")
    try:
        mathml = convert(latex, display="block" if options["display_mode"] else "inline")
    except Exception as error:  # its errors share no base class
        raise ks.DataError(f"The formula {latex.strip()} cannot be read ({type(error).__name__}).") from error
    if "\\" in mathml:  # an unknown command is passed through as it stands
        raise ks.DataError(f"The formula {latex.strip()} has a command that is not known.")
    return nh3.clean(mathml, tags=MATHML, attributes={"*": LAYOUT})


# Raw HTML stays text, and there are no images, so a lesson can ask nothing of another host.
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
MARKDOWN.use(dollarmath_plugin, renderer=formula, allow_labels=False, allow_digits=False)
