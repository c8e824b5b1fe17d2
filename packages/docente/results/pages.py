"""The templates, for pages that need no network."""

from functools import lru_cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..io import markup
from ..io.italian import number


@lru_cache(maxsize=1024)
def instructors_prose(text: str) -> Markup:
    return Markup(markup.prose(text, links=True))


@lru_cache(maxsize=1024)
def instructors_code(text: str) -> Markup:
    return Markup(markup.code(text))


def instructors_line(text: str) -> Markup:
    return Markup(instructors_prose(text).strip().removeprefix("<p>").removesuffix("</p>"))


templates = Environment(
    loader=PackageLoader("docente.results"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters |= {"number": number, "prose": instructors_prose, "line": instructors_line}
templates.filters["code"] = instructors_code
templates.globals["code_style"] = markup.CODE_STYLE
