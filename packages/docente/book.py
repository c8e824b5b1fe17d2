"""The course as a static book, built by Sphinx from the solved notebooks."""

import io
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_markdown_cell

from . import UserError, files
from .bundle import write_bundle
from .course import PACKAGE, PACKAGED, Course
from .generate import is_stale, student_version
from .lesson import grade_id, grading

TITLE = "Regressione"
# Sphinx leaves this file in what it builds, so it marks a folder that may be replaced.
MARK = ".buildinfo"
DISPLAYED = re.compile(r"^\$\$(.+?)\$\$$", re.M | re.S)
SETTINGS = {
    "project": TITLE,
    "language": "it",
    "extensions": ["myst_nb", "sphinx.ext.mathjax", "sphinx-mathjax-offline"],
    "exclude_patterns": ["scarica"],
    "myst_enable_extensions": ["dollarmath"],
    "nb_execution_mode": "off",
    "nb_output_stderr": "warn",
    "html_theme": "sphinx_book_theme",
    "html_title": TITLE,
    "html_static_path": ["stile"],
    "html_css_files": ["libro.css"],
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_show_search_summary": False,
    "html_context": {"default_mode": "light"},
    "html_theme_options": {"use_download_button": False, "footer_content_items": []},
}


def build(course: Course, output: Path, with_solutions: bool) -> None:
    if not all(map(find_spec, ("myst_nb", "sphinx_book_theme", "sphinx-mathjax-offline"))):
        raise UserError('Per il libro serve l\'extra «libro»: pip install ".[libro]".')
    if output.exists() and any(output.iterdir()) and not (output / MARK).is_file():
        raise UserError(f"{output} non è vuota e non contiene un libro: scegli un'altra cartella.")
    names = course.lesson_names()
    if stale := [name for name in names if is_stale(course, name)]:
        raise UserError(f"Esegui prima «docente genera»: sono cambiate {', '.join(stale)}.")
    with tempfile.TemporaryDirectory() as scratch:
        pages, site = Path(scratch, "pagine"), Path(scratch, "sito")
        for name in names:
            blank = student_version(course, name)
            files.write(pages / f"scarica/{name}.ipynb", blank)
            chapter = nbformat.read(course.notebook("solution", name), 4)
            chapter.cells = list(_chapter(name, chapter, nbformat.reads(blank, 4), with_solutions))
            files.write(pages / f"lezioni/{name}.ipynb", nbformat.writes(chapter))
        shutil.copy(PACKAGE / "templates/book/index.md", pages)
        shutil.copy(PACKAGED / "docs/glossario.md", pages)
        files.write(pages / "stile/libro.css", (PACKAGE / "templates/book/libro.css").read_bytes())
        with redirect_stdout(None):
            write_bundle(course, names, pages / "dispensa.zip")
        _sphinx(pages, site)
        # Pages of an earlier build could still hold the solutions.
        shutil.rmtree(output, ignore_errors=True)
        shutil.copytree(site, output, dirs_exist_ok=True)
    print(f"Libro: {output / 'index.html'}")


def _chapter(name: str, solved: Any, blank: Any, with_solutions: bool) -> Iterator[Any]:
    """Checks are left out: they help at the keyboard, not on the page."""
    stubs = {grade_id(cell): cell.source for cell in blank.cells}
    for cell in solved.cells:
        if grading(cell).get("solution"):
            is_code = cell.cell_type == "code"
            shown = "```python\n{}\n```" if is_code else "{}"
            parts = [shown.format(stubs[grade_id(cell)])] * is_code
            if with_solutions:
                answer = shown.format(cell.source)
                parts.append(f"<details><summary>Soluzione</summary>\n\n{answer}\n\n</details>")
            cell = new_markdown_cell("\n\n".join(parts))
        elif grading(cell).get("grade"):
            continue
        if cell.cell_type == "markdown":
            # Left to itself Sphinx wraps several lines in `split`, where \tag is an error.
            cell.source = DISPLAYED.sub(r"```{math}\n:nowrap:\n\n\\[\1\\]\n```", cell.source)
        if cell is solved.cells[0]:
            link = f"{{download}}`Scarica il notebook <../scarica/{name}.ipynb>`"
            cell.source = cell.source.replace("\n", f"\n\n{link}\n", 1)
        yield cell


def _sphinx(pages: Path, site: Path) -> None:
    from sphinx.application import Sphinx
    from sphinx.util.docutils import docutils_namespace

    files.write(pages / "conf.py", f"globals().update({SETTINGS!r})")
    complaints = io.StringIO()
    with docutils_namespace():
        folders = pages, pages, site, site.with_name("alberi")
        Sphinx(*folders, "html", status=None, warning=complaints).build()
    if complaints.getvalue():
        details = complaints.getvalue().replace(f"{pages}/", "")
        raise UserError(f"Il libro non è stato scritto, per questi avvisi:\n{details}")
