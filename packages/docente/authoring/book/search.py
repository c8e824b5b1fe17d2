"""Every passage of the book, as a script: a page opened from a folder cannot fetch data."""

import copy
import json
from collections.abc import Iterator
from urllib.parse import quote

from .page import Page, plain

PASSAGES = "h1, h2, h3, h4, p, li, tbody tr, pre.codice"


def index(pages: list[Page]) -> bytes:
    """Also gives each passage an anchor."""
    passages = [passage for page in pages for passage in _passages(page)]
    return f"const PASSAGES = {json.dumps(passages, ensure_ascii=False)};".encode()


def _passages(page: Page) -> Iterator[dict[str, str]]:
    place = title = page.title
    for number, tag in enumerate(page.body.select(PASSAGES)):
        if tag.find(["p", "li"]) or tag.find_parent(class_="risultato"):
            continue
        tag["id"] = tag.get("id") or f"p{number}"
        is_heading = tag.name.startswith("h")
        if is_heading and tag.name != "h1":
            place = f"{title} › {plain(tag)}"
        shown = copy.copy(tag)
        for cell in shown.find_all("td")[:-1]:
            cell.append(" · ")
        for inner in shown.find_all(["a", "img", "td"]):
            inner.unwrap()
        defined = [tag] if is_heading else tag.find_all("strong")
        yield {
            "url": quote(page.path),
            "anchor": str(tag["id"]),
            "place": place,
            "text": shown.get_text(),
            "defines": " | ".join(map(plain, defined)),
            "html": "" if tag.name == "pre" else shown.decode_contents(),
        }
