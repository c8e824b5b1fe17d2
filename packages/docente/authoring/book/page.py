"""A page of the book, as a tree that the later steps add to."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import quote

from bs4 import BeautifulSoup, Tag


@dataclass(eq=False)
class Page:
    # From the top of the book.
    path: str
    # A <section> a cell, which says in `data-cella` where the instructor finds it.
    body: BeautifulSoup
    lesson: str = ""
    # Somebody else's assignment was not written with our conventions in mind.
    is_strict: bool = True
    # The name and the address of the student's version.
    download: tuple[str, str] | None = None
    # What the page needs beside it, by path from the top of the book.
    files: dict[str, bytes] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return plain(self.body.select("h1")[0])

    def url(self, path: str, anchor: str = "") -> str:
        """How this page reaches a file of the book."""
        relative = posixpath.relpath(path, posixpath.dirname(self.path) or ".")
        if not anchor:
            return quote(relative)
        return f"{'' if path == self.path else quote(relative)}#{quote(anchor)}"


def parse(html: str) -> BeautifulSoup:
    return BeautifulSoup(html, "html.parser")


def element(name: str, *children: Tag | str, **attributes: str) -> Tag:
    made = parse("").new_tag(name, attrs={k.rstrip("_"): v for k, v in attributes.items()})
    made.extend(children)
    return made


def plain(tag: Tag) -> str:
    """Its words, with formulas spelled out roughly."""
    return " ".join(re.sub(r"\\[()\[\],;!]|[\\{}]", "", tag.get_text()).split())


def substitute(
    tree: Tag, pattern: re.Pattern[str], by: Callable[[re.Match[str], Tag], list[Tag | str]]
) -> None:
    """Like `re.sub`, over the tree's text; `by` also gets the element around the match."""
    for text in tree.find_all(string=pattern):
        pieces: list[Tag | str] = []
        words, end = str(text), 0
        for match in pattern.finditer(words):
            pieces += [words[end : match.start()], *by(match, text.parent or tree)]
            end = match.end()
        text.replace_with(*pieces, words[end:])
