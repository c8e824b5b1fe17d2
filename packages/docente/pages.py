"""The templates, for pages that need no network and run no script."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from . import markup
from .terminal import number

templates = Environment(
    loader=PackageLoader("docente"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters["number"] = number
templates.globals["code_style"] = markup.CODE_STYLE
