"""From the masters to what students get: nothing hidden gets out, and nobody's work is lost."""

import json
import shutil

import pytest
from lessons import RIGHT, answer, check, question, small, small_course, solved, write_master
from support import code, configure, docente, feedback, path_of, prose, submit

from docente import UserError
from docente.authoring import update, versions
from docente.course.folder import PACKAGE, Course
from docente.grading import fingerprint
from docente.io import files


@pytest.fixture
def course(tmp_path):
    return small_course(tmp_path / "corso")


def given(course):
    return versions.for_students(Course.open(course.root).lesson("a"))["a.ipynb"].decode()


@pytest.mark.parametrize(
    ("begin", "end"),
    [
        ("### BEGIN HIDDEN TEST", "### END HIDDEN TEST"),
        ("### BEGIN HIDDEN TEST", "### END HIDDEN TESTS"),
        ("### BEGIN HIDDEN TESTS", "### END HIDDEN TEST"),
        ("# begin hidden tests", "# end hidden tests"),
        ("### BEGIN HIDEN TESTS", ""),
        ("### BEGIN_HIDDEN_TESTS", "### END_HIDDEN_TESTS"),
        ("### BEGIN  HIDDEN TESTS", "### END  HIDDEN TESTS"),
        ("### INIZIO TEST NASCOSTI", "### FINE TEST NASCOSTI"),
    ],
)
def test_a_mistyped_marker_is_refused(course, begin, end):
    write_master(
        course, "a", [*small(), check("altro", f"{begin}\nassert quadrato(9) == 81\n{end}")]
    )
    for command in (["genera"], ["dispensa", "-o", "d.zip"]):
        assert "la cella «altro»" in docente(course, *command, succeeds=False)


@pytest.mark.parametrize(
    "remark", ["# Hidden tests", "# Solution", "## Fine", "# end of the tests"]
)
def test_a_remark_is_not_taken_for_a_marker(course, remark):
    write_master(course, "a", [*small(), code(remark), prose(remark)])
    assert given(course).count(remark) == 2


def test_configured_markers_hide_everywhere(course):
    configure(course, 'c.ClearHiddenTests.begin_test_delimeter = "SEGRETO DA QUI"')
    configure(course, 'c.ClearHiddenTests.end_test_delimeter = "SEGRETO FIN QUI"')
    with pytest.raises(UserError, match="sembra un marcatore"):
        given(course)
    cells = json.dumps(small()).replace("BEGIN HIDDEN TESTS", "SEGRETO DA QUI")
    write_master(course, "a", json.loads(cells.replace("END HIDDEN TESTS", "SEGRETO FIN QUI")))
    submit(
        course, "uno", solved(Course.open(course.root), {"quadrato": "quadrato = lambda x: 4"}), "a"
    )
    docente(course, "genera")
    docente(course, "correggi")
    shown = [path_of(course, step, "a").read_text() for step in ("release", "solution")]
    assert "731" not in "".join([*shown, feedback(course, "uno", "a")])


def test_a_picture_in_a_model_answer_stays_behind(course):
    picture = {"attachments": {"s.png": {"image/png": "c2VncmV0bw=="}}}
    write_master(course, "a", [*small(), question("grafico", "![](attachment:s.png)") | picture])
    assert "c2VncmV0bw" not in given(course)


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (check("", "assert quadrato(1)"), "la cella 10 («assert quadrato(1)») non ha un ID"),
        (check("segno", "assert quadrato(1)"), "«segno» ha lo stesso ID"),
        (check("altro", "assert quadrato(1)", None), "«altro» non ha i suoi punti"),
        (code("### BEGIN SOLUTION\n1\n### END SOLUTION"), "la cella 10"),
    ],
)
def test_a_faulty_cell_is_named(course, cell, message):
    write_master(course, "a", [*small(), cell])
    assert message in docente(course, "genera", succeeds=False)


def test_the_points_table_comes_from_the_cells(course):
    write_master(course, "a", [*small(), answer("nuovo", "n = 1"), check("n", "assert n", 2.5)])
    for row in ("Il quadrato | 6 | automatica", "Il segno | 4 | del docente", "**12,5**"):
        assert row in given(course)


def test_genera_spares_solved_notebooks_and_clears_up_after_a_deleted_lesson(tmp_path):
    course = small_course(tmp_path, "abc")
    (course.folder("source", "c") / "dati.csv").write_text("1")
    docente(course, "genera")
    work = solved(course, RIGHT)["a.ipynb"]
    path_of(course, "release", "a").write_text(work)
    opened = json.loads(path_of(course, "release", "b").read_text()) | {"metadata": {}}
    path_of(course, "release", "b").write_text(json.dumps(opened))
    (course.folder("solution", "c") / "miei-appunti.txt").write_text("miei")
    shutil.rmtree(course.folder("source", "c"))
    for name in "ab":
        write_master(course, name, [*small(), check("gratis", "assert quadrato(0) == 0", 0)])
    said = docente(course, "genera")
    assert "a/a.ipynb contiene il lavoro di qualcuno" in said and "0 punti «gratis»" in said
    assert path_of(course, "release", "a").read_text() == work
    assert "gratis" in path_of(course, "release", "b").read_text()
    assert [path.name for path in tmp_path.glob("*/c/*")] == ["miei-appunti.txt"]


def test_aggiorna_replaces_only_what_is_untouched(tmp_path, monkeypatch):
    release = small_course(tmp_path / "versione", ["uguale", "modificata", "consegnata", "tolta"])
    files.write(release.root / "docs/docenti.md", "guida")
    monkeypatch.setattr(update, "PACKAGED", release.root)
    course = update.create(tmp_path / "corso")
    update.update(course)
    write_master(course, "modificata", [*small(), prose("Una mia nota.")])
    (course.folder("source", "uguale") / "miei.csv").write_text("1")
    submit(course, "uno", {}, "consegnata")
    shutil.rmtree(course.folder("source", "tolta"))
    for name in [*release.lesson_names(), "nuova"]:
        write_master(release, name, [*small(), prose("Seconda edizione.")])
    said = docente(course, "aggiorna")
    assert "modificata resta com'è: l'hai" in said and "consegnata resta com'è: ha già" in said
    newer = {
        n: "Seconda" in path_of(course, "source", n).read_text() for n in course.lesson_names()
    }
    assert newer == {"uguale": True, "nuova": True, "modificata": False, "consegnata": False}
    assert "Seconda" in path_of(course, "release", "uguale").read_text()
    assert (course.folder("source", "uguale") / "miei.csv").is_file()
    assert "sostituite" not in docente(course, "aggiorna")


@pytest.mark.parametrize(
    ("file", "addition", "decides"),
    [
        ("corso/figure/basic.py", "# un commento\nx = 1", False),
        ("corso/controlli/comparison.py", "# un commento", False),
        ("corso/controlli/comparison.py", "x = 1", True),
        ("docente/course/lesson.py", "x = 1", True),
        ("corso/dati/wdbc.csv.gz", "1", True),
    ],
)
def test_the_digest_covers_what_decides_marks(tmp_path, file, addition, decides):
    packages = shutil.copytree(
        PACKAGE.parent, tmp_path / "p", ignore=shutil.ignore_patterns("*.pyc")
    )
    with (packages / file).open("a") as stream:
        stream.write(addition)
    assert (fingerprint.engine(packages) != fingerprint.engine()) == decides
