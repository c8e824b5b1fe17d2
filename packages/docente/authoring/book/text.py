"""Markdown as JupyterLab reads it: formulas are set aside first, and HTML is allowed."""

import re

from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from .formulas import formula
from .page import element, parse, substitute

# Code and escaped dollars are matched only to be stepped over.
MATH = re.compile(
    r"(?P<fence>```+|~~~+).*?(?P=fence)|(?P<ticks>`+)[^\n]+?(?P=ticks)|\\\$"
    r"|(?P<math>\$\$.+?\$\$|\$(?:\\.|(?!\n\s*\n)[^$\\])+\$|\\\\\(.+?\\\\\)|\\\\\[.+?\\\\\]"
    r"|\\begin\{(?P<name>[a-zA-Z]+\*?)\}.+?\\end\{(?P=name)\})",
    re.S,
)
SET_ASIDE = re.compile("\ue000(\\d+)\ue001([.,;:?!]?)")


def highlighted(source: str, language: str, _: str = "") -> str:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = get_lexer_by_name("text")
    return f'<pre class="codice">{highlight(source, lexer, HtmlFormatter(nowrap=True))}</pre>'


_markdown = MarkdownIt("commonmark", {"highlight": highlighted}).enable(["table", "strikethrough"])


def prose(source: str) -> BeautifulSoup:
    formulas: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        if not match["math"]:
            return match[0]
        # In a quotation, the marks that open its lines are not part of the formula.
        is_quoted = source[: match.start()].rpartition("\n")[2].startswith(">")
        formulas.append(match[0].replace("\n>", "\n") if is_quoted else match[0])
        return f"\ue000{len(formulas) - 1}\ue001"

    def put_back(match: re.Match[str], around: Tag) -> list[Tag | str]:
        tex = formulas[int(match[1])]
        if around.name in ("code", "pre", "script", "style"):
            return [tex, match[2]]
        # A line must not break between a formula and its full stop.
        return [element("span", formula(tex), match[2], class_="unita")]

    tree = parse(_markdown.render(MATH.sub(set_aside, source)))
    substitute(tree, SET_ASIDE, put_back)
    for picture in tree.select("img[alt]"):
        picture["alt"] = SET_ASIDE.sub(lambda m: formulas[int(m[1])] + m[2], str(picture["alt"]))
    return tree
