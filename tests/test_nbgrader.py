"""nbgrader's own route: the exchange, the Formgrader, and the same marks without our plug-ins."""

import json
import shutil
from itertools import islice

import grading
import plain
from lessons import RIGHT, check, small, small_course, solved, write_master
from nbgrader.apps import NbGraderAPI
from playwright.sync_api import expect
from support import (
    FILE,
    LESSON,
    NAME,
    NOTEBOOK,
    QUESTION,
    as_file,
    cells,
    code,
    docente,
    feedback,
    index,
    jupyter_lab,
    make_course,
    path_of,
    prose,
    read_csv,
    run,
    submit,
)

from docente.authoring import handout
from docente.course import examples
from docente.course.folder import Course
from docente.results import gradebook

MARKUP = (
    "<script>window.colpito = 1</script> <img src=x onerror='window.colpito = 1'> "
    "[a](javascript:window.colpito=1) ![b](http://127.0.0.1:9/b.png) $\\href{javascript:1}{x}$ "
    "$\\text{<img src=x onerror=window.colpito=1>}$ </div></textarea> e $\\frac{a}{b}$"
)


def with_markup():
    notebook = cells(certezza_sospetta=MARKUP)
    html = {
        "text/html": MARKUP,
        "application/javascript": "window.colpito = 1",
        "text/plain": MARKUP,
    }
    picture = {"image/png": '"><script>window.colpito = 1</script>'}
    outputs = [{"output_type": "display_data", "metadata": {}, "data": d} for d in (html, picture)]
    notebook[index(notebook, "dimezzamento")] |= {
        "source": f"def dimezza(f, w, d):\n    raise ValueError('''{MARKUP}''')",
        "outputs": outputs,
    }
    return [
        *notebook,
        prose(MARKUP),
        code("1") | {"outputs": outputs},
        prose(MARKUP) | {"cell_type": "raw"},
    ]


def assert_inert(page):
    page.wait_for_timeout(500)
    assert page.evaluate("window.colpito") is None
    assert page.locator("[onerror], [href^='javascript'], img[src^='http']").count() == 0
    assert "<script>window.colpito" in page.inner_text("body")
    assert page.locator("math mfrac").first.bounding_box()["height"] > 0


def test_marks_equal_plain_nbgraders(tmp_path):
    ours = make_course(tmp_path / "nostro")
    for number, answers in enumerate([{}, *islice(examples.made_up_answers(LESSON, seed=5), 4)]):
        submit(ours, f"s{number}", handout.cells(LESSON, NOTEBOOK, answers))
    theirs = shutil.copytree(ours.root, tmp_path / "semplice")
    plain.strip_plugins(theirs)
    # One notebook runs whole; the others spare their figures.
    grading.skip_illustrations(theirs, "s[!1]")
    plain.command(
        theirs, f"nbgrader generate_assignment {NAME} --force && nbgrader autograde {NAME}"
    )
    docente(ours, "correggi")
    marks = plain.automatic_marks(ours.root)
    assert marks == plain.automatic_marks(theirs) and len(set(marks.values())) > 2


def test_under_plain_nbgrader_a_stub_that_is_shown_kindly_still_fails(tmp_path):
    course = small_course(tmp_path / "corso")
    write_master(course, "a", [code("import corso"), *small()])
    docente(course, "genera")
    submit(course, "uno", {"a.ipynb": path_of(course, "release", "a").read_text()}, "a")
    plain.strip_plugins(course.root)
    plain.command(course.root, "nbgrader generate_assignment a --force && nbgrader autograde a")
    assert list(plain.automatic_marks(course.root).values()) == [0, 0]


def test_the_exchange_from_release_to_feedback(course, tmp_path):
    home = tmp_path / "studente"
    home.mkdir()
    (home / "nbgrader_config.py").write_text(
        f"c.Exchange.root = '{course.root}/exchange'\nc.CourseDirectory.course_id = 'regressione'\n"
        f"c.Exchange.cache = '{home}/cache'"
    )
    released = path_of(course, "release", NAME).read_text()
    run(course, "nbgrader", "generate_assignment", NAME, "--force")
    assert json.loads(path_of(course, "release", NAME).read_text()) == json.loads(released)
    path_of(course, "release").write_bytes(as_file(cells()))
    run(course, "nbgrader", "release_assignment", NAME)
    run(home, "nbgrader", "fetch_assignment", NAME)
    assert [path.read_text() for path in (home / NAME).glob("*.ipynb")] == [released]
    (home / NAME / FILE).unlink()
    (home / NAME / "mio.ipynb").write_bytes(as_file(cells(certezza_sospetta="")))
    run(home, "nbgrader", "submit", NAME)
    with gradebook.opened(course) as book:
        book.update_or_create_assignment(NAME, duedate="2020-01-01 00:00:00 UTC")
    for step in ("collect", "autograde", "generate_feedback", "release_feedback"):
        run(course, "nbgrader", step, NAME)
    run(home, "nbgrader", "fetch_feedback", NAME)
    (page,) = home.glob(f"{NAME}/feedback/*/mio.html")
    assert "26 / 30" in page.read_text()

    run(course, "nbgrader", "autograde", NAME, "--LateSubmissionPlugin.penalty_method=zero")
    run(course, "nbgrader", "export")
    (row,) = read_csv(course.root / "grades.csv")
    assert (row["raw_score"], row["score"]) == ("26.0", "0.0")


def test_a_mark_given_in_the_formgrader_reaches_export_and_feedback(course, page):
    submit(course, "uno", {"sotto/altro nome.ipynb": with_markup()})
    run(course, "nbgrader", "autograde", NAME)
    with gradebook.opened(course) as book:
        submission = gradebook.find(book, NAME, "uno").notebooks[0].id
    with jupyter_lab(course.root) as address:
        page.goto(f"{address}/lab?token=prova")
        page.goto(f"{address}/formgrader/manage_students")
        expect(page.locator("#main-table")).to_contain_text("uno")
        assert "None" not in page.locator("#main-table td").first.inner_text()
        page.goto(f"{address}/lab/tree/rapporti/{NAME}.html")
        report = page.frame_locator(".jp-HTMLViewer iframe")
        report.get_by_role("button", name="uno", exact=True).last.click(timeout=60_000)
        expect(report.locator(":popover-open")).to_contain_text("24 / 30")
        page.goto(f"{address}/formgrader/submissions/{submission}/")
        expect(page.locator("#passo-newton_da-zero")).to_have_attribute("placeholder", "2")
        assert_inert(page)
        for field, text in {
            QUESTION: "0,5",
            f"{QUESTION}-comment": "Quasi <b>perfetto</b>",
        }.items():
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(f"#{field}").press_sequentially(text)
                page.locator(f"#{field}").blur()
    run(course, "nbgrader", "export")
    assert read_csv(course.root / "grades.csv")[0]["score"] == "24.5"

    run(course, "nbgrader", "generate_feedback", NAME)
    through_nbgrader = feedback(course, "uno")
    docente(course, "correggi", "--tutte")
    assert feedback(course, "uno") == through_nbgrader
    page.outside.clear()
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(course.folder("feedback", "uno", NAME, f"{NAME}.html").as_uri())
    assert_inert(page)
    assert page.inner_text(".mark") == "24,5 / 30" and "Quasi <b>perfetto</b>" in page.inner_text(
        "body"
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= 360 and page.outside == []


def test_the_formgraders_buttons_say_why_not(tmp_path):
    course = small_course(tmp_path)
    submit(course, "uno", solved(course, RIGHT), "a")
    submit(course, "rotto", {"a.ipynb": "{"}, "a")
    (course.root / "exchange").mkdir()
    buttons = NbGraderAPI(config=Course.open(course.root).config)
    assert (
        buttons.autograde("a", "uno")["success"]
        and buttons.generate_feedback("a", "uno")["success"]
    )
    write_master(course, "a", [*small(), check("altro", "assert quadrato(3) == 9")])
    for said, why in [
        (buttons.generate_feedback("a", "uno"), "ripeti prima Autograde"),
        (buttons.autograde("a", "rotto"), "troncato"),
        (buttons.release_feedback("a"), "torna su Moodle"),
    ]:
        assert not said["success"] and why in said["log"]


def test_the_generate_button_makes_the_same_trial(tmp_path):
    course = small_course(tmp_path)
    write_master(course, "a", [*small(), check("gratis", "from corso import controlli")])
    said = NbGraderAPI(config=Course.open(course.root).config).generate_assignment("a")
    assert not said["success"] and "il notebook vuoto supera «gratis»" in said["log"]
    for command in (["genera"], ["dispensa", "-o", "d.zip"]):
        assert "il notebook vuoto supera" in docente(course, *command, succeeds=False)
    assert not (course.root / "d.zip").exists()
