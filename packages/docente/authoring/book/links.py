"""References become links: to equations, lessons, figures, glossary terms and files."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import Tag

from .formulas import TAG
from .page import Page, element, plain, substitute

FIGURE = re.compile(r"Figura ([A-Z]\d+)\.")
# By kind: the words that refer to one or more, and each name within those words.
REFERENCES = {
    "equazione": (r"(?<![\w)])\(\d+\.\d+\)", r"\((\d+\.\d+)\)"),
    "lezione": (r"\b[Ll]ezion(?:e\s\d\d|i\s\d\d(?:(?:, | e |[-–])\d\d)*)\b", r"(?:\w+e\s)?(\d\d)"),
    "figura": (r"\b[Ff]igur[ae]\s[A-Z]\d+(?:(?:, | e )[A-Z]\d+)*\b", r"(?:\w+a\s)?([A-Z]\d+)"),
}
ARTICLES = {"equazione": "l'", "lezione": "la ", "figura": "la "}
NOT_PROSE = "a, code, pre, script, style, h1, .math, .formula, .didascalia, .risultato"


def names_in(master: Path) -> set[str]:
    """All that a lesson left out of the book can be referred to for."""
    text = master.read_text("utf-8", errors="replace")
    return {
        f"lezione {master.parent.name.partition('-')[0]}",
        f"notebook {master.name}",
        *(f"equazione {number}" for number in TAG.findall(text)),
        *(f"figura {name}" for name in FIGURE.findall(text)),
    }


@dataclass
class Links:
    pages: list[Page]
    # Names that exist outside this book: references to them stay as text.
    elsewhere: set[str]
    # The lessons' own files, by the path that each would have in the book.
    files: dict[str, Path]
    targets: dict[str, tuple[Page, str]] = field(default_factory=dict)
    broken: list[tuple[Page, str]] = field(default_factory=list)

    def tie(self, glossary: Page) -> None:
        for page in self.pages:
            for name, anchor in _targets(page):
                self.targets.setdefault(name, (page, anchor))
                # Where two pages use one name, each means its own.
                self.targets[f"{page.path} {name}"] = page, anchor
        for page in self.pages:
            for tag in page.body.select("a[href]:not(.figura), :not(.figura) > img[src]"):
                self._follow(page, tag)
        for row in glossary.body.select("table")[-1].select("tbody tr"):
            self._term(glossary, row)
        for page in self.pages:
            for kind, (words, _) in REFERENCES.items():
                substitute(page.body, re.compile(words), partial(self._references, page, kind))

    def _references(
        self, page: Page, kind: str, match: re.Match[str], around: Tag
    ) -> list[Tag | str]:
        if around.css.closest(NOT_PROSE):
            return [match[0]]
        words = element("span", match[0])

        def link(name: re.Match[str], _: Tag) -> list[Tag | str]:
            if not (target := self._find(page, around, kind, name[1])):
                return [name[0]]
            return [element("a", name[0], href=page.url(target[0].path, target[1]))]

        substitute(words, re.compile(REFERENCES[kind][1]), link)
        return [words]

    def _find(self, page: Page, where: Tag, kind: str, name: str) -> tuple[Page, str] | None:
        key = f"{kind} {name}"
        if key not in self.targets and key not in self.elsewhere:
            self._complain(page, where, f"{ARTICLES[kind]}{kind} {name}")
        return self.targets.get(f"{page.path} {key}") or self.targets.get(key)

    def _follow(self, page: Page, tag: Tag) -> None:
        """A link or a picture that the author wrote, to work beside the notebook."""
        attribute = "href" if tag.name == "a" else "src"
        address = str(tag[attribute])
        if re.match(r"(?!attachment:)[a-zA-Z][\w+.-]*:|//", address):
            return
        path, anchor = unquote(urlsplit(address).path), unquote(urlsplit(address).fragment)
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(page.path), path))
        if beside in self.files:
            page.files[beside] = self.files[beside].read_bytes()
            return
        key = f"notebook {posixpath.basename(path)}"
        sibling = (p for p in self.pages if p.path == beside.removesuffix(".ipynb") + ".html")
        target = next(sibling, self.targets.get(key, [None])[0]) if path else page
        if target and (not anchor or target.body.find(id=anchor)):
            tag[attribute] = page.url(target.path, anchor)
            return
        if target or key not in self.elsewhere:
            self._complain(page, tag, f"«{unquote(address)}»")
        tag.unwrap()

    def _term(self, glossary: Page, row: Tag) -> None:
        """A row links to the passage that defines its term, and the term in bold links back."""
        first, *_, lessons = row.select("td")
        terms = [term.strip() for term in plain(first).partition("(")[0].split(",")]
        row["id"] = anchor = terms[0].replace(" ", "-")
        pattern = re.compile("|".join(map(_inflected, terms)), re.I)

        def link(number: re.Match[str], around: Tag) -> list[Tag | str]:
            if not (found := self._find(glossary, around, "lezione", number[0])):
                return [number[0]]
            page, place = found
            bold = [tag for tag in page.body.select("strong") if pattern.search(tag.get_text())]
            bold.sort(key=lambda tag: not pattern.fullmatch(tag.get_text()))
            bold += [tag for tag in page.body.select("strong") if tag.text == terms[0].split()[-1]]
            mentions = page.body.select("section:not(:first-child) > :is(p, h2, h3)")
            for tag in (bold or [tag for tag in mentions if pattern.search(tag.get_text())])[:1]:
                tag["id"] = place = str(tag.get("id") or f"termine-{anchor}")
                if bold and not tag.find_parent("a"):
                    tag.wrap(element("a", href=page.url(glossary.path, anchor), class_="termine"))
            return [element("a", number[0], href=glossary.url(page.path, place))]

        substitute(lessons, re.compile(r"\d\d"), link)

    def _complain(self, page: Page, where: Tag, what: str) -> None:
        cell = where.css.closest("[data-cella]")
        place = cell["data-cella"] if cell else page.title
        self.broken.append((page, f"{place}: non trovo {what}."))


def _targets(page: Page) -> Iterator[tuple[str, str]]:
    """What can be referred to in a page, and its anchor."""
    suffix = ".ipynb" if page.lesson else ".md"
    yield f"notebook {posixpath.basename(page.path).removesuffix('.html')}{suffix}", ""
    yield f"lezione {page.lesson.partition('-')[0]}", ""
    for number in page.body.find_all(class_="numero"):
        yield f"equazione {str(number['id']).removeprefix('eq-')}", str(number["id"])
    for caption in page.body.find_all("strong"):
        if name := FIGURE.fullmatch(caption.get_text()):
            picture = caption.find_previous("a", class_="figura")
            caption["class"] = "didascalia"
            (picture or caption)["id"] = anchor = f"figura-{name[1]}"
            yield f"figura {name[1]}", anchor


def _inflected(term: str) -> str:
    """Singular or plural."""
    words = (re.sub(r"[aeio]$", "[aeio]", re.escape(word)) for word in term.split())
    return rf"\b{' '.join(words)}\b"
