"""What a cell printed and drew, in the richest form that needs no kernel."""

import base64
import mimetypes
import re
from typing import Any

from bs4 import Tag

from .page import Page, element, parse, plain
from .text import prose

COLOURS = re.compile(r"\x1b\[[\d;]*m")
EMBEDDED = re.compile(r"data:(image/[\w+]+);base64,(.*)", re.S)


def embedded(bundle: dict[str, str]) -> str:
    """The address of the picture in an output or an attachment; empty if it has none."""
    for kind, data in bundle.items():
        if kind == "image/svg+xml" and "<" in data:
            data = base64.b64encode(data.encode()).decode()
        if kind.startswith("image/"):
            return f"data:{kind};base64,{data}"
    return ""


def shown(output: Any) -> Tag:
    data = output.get("data", {})
    if "text/html" in data:
        content: Tag = parse(data["text/html"])
    elif address := embedded(data):
        content = element("img", src=address)
        if width := output.metadata.get("image/png", {}).get("width"):
            content["width"] = str(width)
    elif source := data.get("text/markdown") or data.get("text/latex"):
        content = prose(source)
    elif output.output_type == "error":
        content = element("pre", f"{output.ename}: {output.evalue}")
    else:
        content = element("pre", COLOURS.sub("", output.get("text") or data.get("text/plain", "")))
    return element("div", content, class_="risultato")


def file_pictures(page: Page) -> None:
    """Each becomes a file, a link to its full size, and is described by the sentence after it."""
    for number, picture in enumerate(page.body.select("img[src]"), 1):
        if not (found := EMBEDDED.fullmatch(str(picture["src"]))):
            continue
        stem = page.path.removeprefix("lezioni/").removesuffix(".html")
        path = f"figure/{stem}-{number}{mimetypes.guess_extension(found[1]) or ''}"
        page.files[path] = base64.b64decode(found[2])
        picture["src"] = page.url(path)
        if not picture.find_parent("a"):
            picture.wrap(element("a", href=page.url(path), class_="figura"))
        if picture.find_parent(class_="risultato"):
            picture["alt"] = " ".join(
                filter(None, [_caption(picture), str(picture.get("alt", ""))])
            )


def _caption(picture: Tag) -> str:
    cell = picture.find_parent("section")
    after = cell and cell.find_next_sibling("section")
    first = after and after.find(True)
    if not first or first.name != "p":
        heading = picture.find_previous(re.compile(r"^h\d$"))
        return f"Figura: {plain(heading) if heading else 'risultato della cella'}."
    sentence = re.match(r".{40,}?[.?!](?= [A-ZÈ])|.*", words := plain(first))
    words = sentence[0] if sentence else words
    return words if words.startswith("Figura") else f"Figura: {words}"
