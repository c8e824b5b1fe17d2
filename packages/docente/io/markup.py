"""Students' text as inert HTML, with its mathematics as MathML."""

import re
from typing import Any
from urllib.parse import unquote

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import escape
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

LONGEST_FORMATTED = 50_000
MATHML = (
    "math mrow mi mn mo mtext mspace ms msub msup msubsup mfrac msqrt mroot mover munder "
    "munderover mtable mtr mtd mstyle mpadded mphantom menclose"
)
MATH_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "accent", "linethickness"),
    *("width", "columnalign"),
}
PICTURE = re.compile(r"data:image/(?:png|jpeg|gif);base64,[A-Za-z0-9+/=]+")
# Code and dollar formulas are matched only to be stepped over.
OTHER_MATH = re.compile(
    r"```.*?```|`[^`\n]*`|\$\$.*?\$\$|\$[^$\n]+\$"
    r"|\\{1,2}\((?P<inline>.{1,2000}?)\\{1,2}\)|\\{1,2}\[(?P<display>.{1,4000}?)\\{1,2}\]"
    r"|(?P<block>\\begin\{(?P<name>[a-zA-Z]+\*?)\}.{1,4000}?\\end\{(?P=name)\})",
    re.S,
)
CODE_STYLE = HtmlFormatter().get_style_defs(".highlight")


def _mathml(latex: str, options: dict[str, Any]) -> str:
    # The converter knows the columns of align*, but not those of its relatives.
    latex = re.sub(r"\{(?:aligned|align|split|eqnarray\*?|gather\*?)\}", "{align*}", latex)
    latex = re.sub(r"\\(?:begin|end)\{equation\*?\}", "", latex)
    try:
        return convert(latex, display="block" if options["display_mode"] else "inline")
    except Exception:
        return f"<code>{escape(latex)}</code>"


_markdown = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .use(dollarmath_plugin, renderer=_mathml, double_inline=True, allow_labels=False)
)


def _in_dollars(match: re.Match[str]) -> str:
    """On one line, so that Markdown sees no list or heading inside the formula."""
    formula = " ".join((match["inline"] or match["display"] or match["block"] or "").split())
    fence = "$" if match["inline"] else "$$"
    return f"{fence}{formula}{fence}" if formula else match[0]


def prose(text: str, attachments: Any = None, links: bool = False) -> str:
    """Pictures pasted into the cell are kept, remote ones are not. Links are for instructors."""
    if len(text) > LONGEST_FORMATTED:
        return f"<pre>{escape(text)}</pre>"

    def embedded(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "href":
            return value if value.startswith(("https:", "http:", "mailto:")) else None
        if attribute != "src":
            return value
        try:
            ((kind, data), *_) = attachments[unquote(value.removeprefix("attachment:"))].items()
            value = f"data:{kind};base64,{''.join(''.join(data).split())}"
        except (LookupError, TypeError, AttributeError, ValueError):
            pass
        return value if PICTURE.fullmatch(value) else None

    return nh3.clean(
        _markdown.render(OTHER_MATH.sub(_in_dollars, text)),
        tags=nh3.ALLOWED_TAGS - (set() if links else {"a"}) | set(MATHML.split()),
        attributes={"img": {"src", "alt"}, "a": {"href"}}
        | dict.fromkeys(MATHML.split(), MATH_ATTRIBUTES),
        attribute_filter=embedded,
        url_schemes={"data", "attachment", "https", "http", "mailto"},
    )


def code(text: str) -> str:
    if len(text) > LONGEST_FORMATTED:
        return f"<pre>{escape(text)}</pre>"
    return highlight(text, _lexer, _formatter)


_lexer, _formatter = PythonLexer(), HtmlFormatter()
