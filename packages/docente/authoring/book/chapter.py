"""An executed notebook as a page: the lesson without its machinery."""

from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from bs4 import Tag

from ...course.lesson import Cell, Lesson, Notebook
from ..bundle import folder_of
from . import outputs
from .page import Page, element, parse, plain
from .text import highlighted, prose

HEADINGS = "h1, h2, h3, h4, h5, h6"


def chapter(lesson: Lesson, notebook: Notebook, executed: Any, with_solutions: bool) -> Page:
    """Checks are left out: they help at the keyboard, not on the page."""
    path = f"{folder_of(lesson)}/{notebook.name}.html"
    page = Page(path, parse(""), lesson.name, is_strict=notebook.imports_kit)
    by_id = {cell.get("id"): cell for cell in executed.cells}
    name = " · ".join(dict.fromkeys([lesson.name, notebook.name]))
    for number, given in enumerate(notebook.cells, 1):
        cell = by_id.get(given.released["id"])
        if cell is None or given.is_check or cell.cell_type == "raw":
            continue
        section = element("section", *_parts(given, cell, with_solutions))
        section["data-cella"] = f"{name}, cella {number} («{cell.id}»)"
        for picture in section.select('img[src^="attachment:"]'):
            attached = unquote(str(picture["src"]).removeprefix("attachment:"))
            bundle = cell.get("attachments", {}).get(attached, {})
            picture["src"] = outputs.embedded(bundle) or picture["src"]
        page.body.append(section)
    if not page.body.select("section:first-child h1"):
        page.body.insert(0, element("section", element("h1", name)))
    outputs.file_pictures(page)
    return with_anchors(page)


def with_anchors(page: Page) -> Page:
    """Headings get the ids that JupyterLab gives them; tables get a box to scroll in."""
    seen: Counter[str] = Counter()
    for heading in page.body.select(HEADINGS):
        seen[name := plain(heading).replace(" ", "-")] += 1
        heading["id"] = heading.get("id") or name + f"-{seen[name]}" * (seen[name] > 1)
    for table in page.body.select("table"):
        table.wrap(element("div", class_="tabella"))
    return page


def _parts(given: Cell, cell: Any, with_solutions: bool) -> Iterator[Tag]:
    def written(source: str) -> Tag:
        return parse(highlighted(source, "python")) if given.is_code else prose(source)

    results = [
        outputs.shown(output)
        for output in cell.get("outputs", [])
        if with_solutions or (output.output_type != "error" and output.get("name") != "stderr")
    ]
    if not (given.is_answer or given.is_task):
        yield written(cell.source.removeprefix("%%lezione\n"))
        yield from results
        return
    if given.is_code or given.is_task:
        yield written(given.blank)
    if with_solutions and (answer := given.scheme if given.is_task else given.solved):
        summary = element("summary", "Soluzione")
        yield element("details", summary, written(answer), *results, class_="soluzione")
