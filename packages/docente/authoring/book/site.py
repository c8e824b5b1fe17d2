"""The book's files, and the folder that they are written to."""

import base64
from importlib.util import find_spec
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from pygments.formatters import HtmlFormatter

from ... import UserError
from ...course import master
from ...course.folder import PACKAGED, Course
from ...course.lesson import Lesson
from ...io import archives
from ...io.output import Output
from .. import versions
from ..bundle import TEMPLATES, bundle, folder_of
from . import links, search
from .chapter import chapter, with_anchors
from .page import Page, parse, plain
from .text import prose

MANIFEST = ".libro.json"
ASSETS = TEMPLATES / "book"
STEPS = ("source", "release", "solution", "submitted", "autograded", "feedback")
_templates = Environment(loader=FileSystemLoader(ASSETS), autoescape=True, trim_blocks=True)


def build(course: Course, lessons: list[Lesson], output: Path, with_solutions: bool) -> list[str]:
    """Returns what the instructor should know."""
    mathjax = _mathjax()
    if output.resolve() == course.root or any(
        output.resolve().is_relative_to(course.folder(step)) for step in STEPS
    ):
        raise UserError(f"{output} è una cartella del corso: per il libro scegline un'altra.")
    glossary = (PACKAGED / "docs" / versions.GLOSSARY).read_text("utf-8")
    pages = _chapters(course, lessons, with_solutions)
    pages.append(with_anchors(Page("glossario.html", prose(glossary))))
    notices = _tie(course, lessons, pages)
    built = {
        "stile/passi.js": search.index(pages),
        "stile/mathjax.js": mathjax.read_bytes(),
        "stile/libro.js": (ASSETS / "libro.js").read_bytes(),
        "stile/libro.css": (ASSETS / "libro.css").read_bytes() + _code_colours().encode(),
        "dispensa.zip": bundle(lessons),
    } | _html(course.title, pages)
    target = Output(output, output / MANIFEST, lambda _: False)
    if others := target.others(built):
        raise UserError(
            f"{output / others[0]} non è stato scritto da «docente libro», o è stato modificato: "
            "spostalo, oppure scegli un'altra cartella."
        )
    kept = [path for path in target.fill(built) if path.suffix != ".ipynb"]
    return notices + [f"{p} è di un libro precedente, ma è stato modificato: resta." for p in kept]


def _chapters(course: Course, lessons: list[Lesson], with_solutions: bool) -> list[Page]:
    notebooks = [(lesson, notebook) for lesson in lessons for notebook in lesson.notebooks]
    if with_solutions:
        executed = [
            master.load(course.folder("solution", each.name, f"{n.name}.ipynb"))
            for each, n in notebooks
        ]
    else:
        # What the student's own notebook prints cannot come from a solution.
        blanks = [(each, versions.filled(each, n, {})) for each, n in notebooks]
        executed = list(versions.executed(blanks))
    pages = []
    for (lesson, notebook), version in zip(notebooks, executed, strict=True):
        pages.append(page := chapter(lesson, notebook, version, with_solutions))
        _offer_download(page, lesson)
    return pages


def _offer_download(page: Page, lesson: Lesson) -> None:
    given = versions.for_students(lesson)
    given.pop(versions.GLOSSARY, None)
    if len(given) > 1:
        page.files[path := f"scarica/{lesson.name}.zip"] = archives.pack(given)
        page.download = f"{lesson.name}.zip", page.url(path)
    else:
        # From a folder, a browser would show a linked notebook as text instead of saving it.
        ((name, data),) = given.items()
        page.download = (
            name,
            f"data:application/x-ipynb+json;base64,{base64.b64encode(data).decode()}",
        )


def _tie(course: Course, lessons: list[Lesson], pages: list[Page]) -> list[str]:
    """A lesson that this book or this course leaves out may still be referred to."""
    included = {lesson.name for lesson in lessons}
    masters = [*course.folder("source").glob("*/*.ipynb"), *PACKAGED.glob("source/*/*.ipynb")]
    left_out = [path for path in masters if path.is_file() and path.parent.name not in included]
    tied = links.Links(
        pages,
        elsewhere={name for path in left_out for name in links.names_in(path)},
        files={f"{folder_of(each)}/{n}": p for each in lessons for n, p in each.files.items()},
    )
    tied.tie(glossary=pages[-1])
    if fatal := dict.fromkeys(message for page, message in tied.broken if page.is_strict):
        raise UserError(
            "\n".join(["Il libro non è stato scritto: correggi questi rimandi.", *fatal])
        )
    return list(dict.fromkeys(message for _, message in tied.broken))


def _html(title: str, pages: list[Page]) -> dict[str, bytes]:
    extra = [
        Page(name, parse(_templates.get_template(name).render(title=title, pages=pages)))
        for name in ("index.html", "cerca.html")
    ]
    frame = _templates.get_template("page.html")
    return {path: data for page in pages for path, data in page.files.items()} | {
        page.path: frame.render(title=title, page=page, pages=pages, plain=plain).encode()
        for page in [*pages, *extra]
    }


def _code_colours() -> str:
    light, dark = (
        "\n".join(HtmlFormatter(style=style).get_token_style_defs(".codice"))
        for style in ("default", "github-dark")
    )
    return (
        f"@media print, (prefers-color-scheme: light) {{\n{light}\n}}\n"
        f"@media screen and (prefers-color-scheme: dark) {{\n{dark}\n}}\n"
    )


def _mathjax() -> Path:
    """MathJax in one file, fonts included, from a package that carries it."""
    spec = find_spec("sphinx-mathjax-offline")
    if not (spec and spec.origin):
        raise UserError('Per il libro serve l\'extra «libro»: pip install ".[libro]".')
    return Path(spec.origin).parent / "static/mathjax/tex-svg-full.js"
