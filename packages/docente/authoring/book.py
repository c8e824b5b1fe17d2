"""The course as a static book, built by Sphinx from executed notebooks."""

import io
import mimetypes
import re
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from jinja2 import Template
from nbformat.v4 import new_markdown_cell

from .. import UserError
from ..course import master
from ..course.folder import PACKAGED, Course
from ..course.lesson import Lesson, Notebook
from ..io import archives, files
from ..io.output import Output
from . import versions
from .bundle import TEMPLATES, bundle, folder_of

MANIFEST = ".libro.json"
OUR_STYLE = "_static/libro.css"
DISPLAYED = re.compile(r"^\$\$(.+?)\$\$$", re.M | re.S)
SETTINGS = {
    "language": "it",
    "extensions": ["myst_nb", "sphinx.ext.mathjax", "sphinx-mathjax-offline"],
    "exclude_patterns": ["scarica"],
    "myst_enable_extensions": ["dollarmath"],
    "nb_execution_mode": "off",
    "nb_output_stderr": "warn",
    "html_theme": "sphinx_book_theme",
    "html_static_path": ["stile"],
    "html_css_files": ["libro.css"],
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_show_search_summary": False,
    "html_context": {"default_mode": "light"},
    "html_theme_options": {"use_download_button": False, "footer_content_items": []},
}


def build(course: Course, lessons: list[Lesson], output: Path, with_solutions: bool) -> list[Path]:
    """Returns the pages of an earlier book that stay, because somebody has changed them."""
    if not all(map(find_spec, ("myst_nb", "sphinx_book_theme", "sphinx-mathjax-offline"))):
        raise UserError('Per il libro serve l\'extra «libro»: pip install ".[libro]".')
    steps = ("source", "release", "solution", "submitted", "autograded", "feedback")
    if output.resolve() == course.root or any(
        output.resolve().is_relative_to(course.folder(s)) for s in steps
    ):
        raise UserError(f"{output} è una cartella del corso: per il libro scegline un'altra.")
    with tempfile.TemporaryDirectory() as scratch:
        pages, site = Path(scratch, "pagine"), Path(scratch, "sito")
        files.lay_out(pages, _pages(course, lessons, with_solutions))
        _sphinx(pages, site, course.title, [each for each in lessons if not each.uses_kit])
        built = {
            p.relative_to(site).as_posix(): p.read_bytes() for p in site.rglob("*") if p.is_file()
        }
    # A book without a manifest is known by its style sheet.
    is_book = (output / OUR_STYLE).is_file() and not (output / MANIFEST).is_file()
    target = Output(
        output, output / MANIFEST, lambda p: is_book and p.relative_to(output).as_posix() in built
    )
    if others := target.others(built):
        raise UserError(
            f"{output / others[0]} non è stato scritto da «docente libro», o è stato modificato: "
            "spostalo, oppure scegli un'altra cartella."
        )
    return [path for path in target.fill(built) if path.suffix != ".ipynb"]


def _pages(course: Course, lessons: list[Lesson], with_solutions: bool) -> dict[str, Path | bytes]:
    chapters = [(lesson, notebook) for lesson in lessons for notebook in lesson.notebooks]
    if with_solutions:
        shown = [
            master.load(course.folder("solution", each.name, f"{n.name}.ipynb"))
            for each, n in chapters
        ]
    else:
        # What the student's own notebook prints cannot come from a solution.
        blanks = [(each, versions.filled(each, n, {})) for each, n in chapters]
        shown = list(versions.executed(blanks))
    pages: dict[str, Path | bytes] = {}
    for (lesson, notebook), version in zip(chapters, shown, strict=True):
        folder, given = folder_of(lesson), versions.for_students(lesson)
        given.pop(versions.GLOSSARY, None)
        download = f"scarica/{lesson.name}.{'zip' if len(given) > 1 else 'ipynb'}"
        pages[download] = archives.pack(given) if len(given) > 1 else next(iter(given.values()))
        for name, path in lesson.files.items():
            if str(mimetypes.guess_type(name)[0]).startswith("image/"):
                pages[f"{folder}/{name}"] = path
        version.cells = list(_cells(notebook, version, with_solutions))
        _open_chapter(
            version.cells, lesson, notebook, f"{{download}}`Scarica il notebook </{download}>`"
        )
        pages[f"{folder}/{notebook.name}.ipynb"] = versions.as_bytes(version)
    names = [f"{folder_of(lesson)}/{notebook.name}" for lesson, notebook in chapters]
    index = Template((TEMPLATES / "book/index.md").read_text("utf-8"), trim_blocks=True)
    return pages | {
        "index.md": index.render(title=course.title, chapters=names).encode(),
        "glossario.md": PACKAGED / "docs/glossario.md",
        "stile/libro.css": TEMPLATES / "book/libro.css",
        "dispensa.zip": bundle(lessons),
    }


def _cells(notebook: Notebook, version: Any, with_solutions: bool) -> Iterator[Any]:
    """Checks are left out: they help at the keyboard, not on the page."""
    masters = {cell.released["id"]: cell for cell in notebook.cells}
    for cell in version.cells:
        given = masters.get(cell.get("id"))
        if not given or given.is_check:
            continue
        cell.source = cell.source.removeprefix("%%lezione\n").replace(
            f"]({versions.GLOSSARY})", f"](/{versions.GLOSSARY})"
        )
        if given.is_answer or given.is_task:
            shown = "```python\n{}\n```" if given.is_code else "{}"
            parts = [shown.format(given.blank)] * (given.is_code or given.is_task)
            if answer := with_solutions and (given.scheme if given.is_task else given.solved):
                parts.append(
                    f"<details><summary>Soluzione</summary>\n\n{shown.format(answer)}\n\n</details>"
                )
            cell = new_markdown_cell("\n\n".join(parts), id=cell.id)
        if cell.cell_type == "markdown":
            # Left to itself Sphinx wraps several lines in `split`, where \tag is an error.
            cell.source = DISPLAYED.sub(r"```{math}\n:nowrap:\n\n\\[\1\\]\n```", cell.source)
        elif cell.cell_type == "code" and not with_solutions:
            cell.outputs = [
                o for o in cell.outputs if o.output_type != "error" and o.get("name") != "stderr"
            ]
        yield cell


def _open_chapter(cells: list[Any], lesson: Lesson, notebook: Notebook, link: str) -> None:
    if not (cells and cells[0].cell_type == "markdown" and cells[0].source.startswith("# ")):
        title = " · ".join(dict.fromkeys([lesson.name, notebook.name]))
        cells.insert(0, new_markdown_cell(f"# {title}", id="titolo-del-capitolo"))
    heading, _, rest = cells[0].source.partition("\n")
    cells[0].source = f"{heading}\n\n{link}\n{rest}"


def _sphinx(pages: Path, site: Path, title: str, foreign: list[Lesson]) -> None:
    from sphinx.application import Sphinx
    from sphinx.util.docutils import docutils_namespace

    settings = SETTINGS | {"project": title, "html_title": title}
    files.write(pages / "conf.py", f"globals().update({settings!r})")
    stream = io.StringIO()
    with docutils_namespace():
        folders = pages, pages, site, site.with_name("alberi")
        Sphinx(*folders, "html", status=None, warning=stream).build()
    # Somebody else's assignment was not written with Sphinx's rules in mind.
    excused = tuple(f"lezioni/{each.name}{end}" for each in foreign for end in ("/", ".ipynb"))
    plain = re.sub(r"\x1b\[[\d;]*m", "", stream.getvalue())
    complaints = [
        each for each in plain.split(f"{pages}/") if each.strip() and not each.startswith(excused)
    ]
    if complaints:
        raise UserError(f"Il libro non è stato scritto, per questi avvisi:\n{''.join(complaints)}")
