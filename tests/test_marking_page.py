"""Marking by question in Chromium, and the way back into the gradebook."""

import json

import pytest
from lessons import RIGHT, small_course, solved
from playwright.sync_api import expect
from support import docente, feedback, mark_by_hand, submit
from test_nbgrader import MARKUP
from test_term import NAMES, filled, week, write_sheet

TEXTS = ["Prima: $x^2$.", "Seconda.", f"Terza. {MARKUP}"]


@pytest.fixture
def course(tmp_path):
    course = small_course(tmp_path / "corso")
    write_sheet(course, 11)
    answers = [*(RIGHT | {"segno": text} for text in TEXTS), {"quadrato": "from mio import *"}]
    week(course, "a", {f"Studente {name}_{11 + at}": answers[at] for at, name in enumerate(NAMES)})
    return course


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page, path):
    with page.expect_download() as download:
        page.keyboard.press("s")
    download.value.save_as(path)
    return path


def test_marks_given_by_keyboard_survive_a_reload_and_reach_the_worksheet(course, page):
    docente(course, "valuta", "a", "-o", "v.html")
    address = (course.root / "v.html").as_uri()
    page.goto(address)
    assert "Studente" not in page.inner_text("body") and page.locator("#model math").count()
    for position in range(len(TEXTS)):
        shown = page.inner_text("#answer")
        if "Prima" in shown:
            assert page.locator("#answer math").count() == 1
            press(page, "1", "2", "3", "1")
        elif "Seconda" in shown:
            press(page, "v", "9", "Enter")
            expect(page.locator("#warning")).to_contain_text("da 0 a 4")
            press(page, "Backspace", "0", ",", "5", "Escape")
        else:
            assert page.evaluate("window.colpito") is None and "<script>" in shown
            press(page, "t")
        press(page, *(["Shift+Digit1"] if position else ["c", *"Rivedi", "Escape"]))
        press(page, "Enter")
        page.close()
        page = page.context.new_page()
        page.goto(address)
    expect(page.locator("#reasons")).to_contain_text("from mio import *")
    press(page, "n")
    assert page.inner_text("#name") == "Studente Quattro"
    press(page, "v", "5", "Enter")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    marks = saved(page, course.root / "voti.json")

    assert "Voti registrati: 4" in docente(course, "valuta", "a", "--da", marks)
    assert "Già presenti: 4" in docente(course, "valuta", "a", "--da", marks)
    assert filled(course) == ["27,00", "19,50", "30,00", "15,00"]
    shown = feedback(course, "uno@example.org", "a")
    assert "No:</strong> dice che è un quadrato" in shown and shown.count("Sì:") == 2
    assert all("Rivedi" in feedback(course, f"{n}@example.org", "a") for n in ("uno", "due", "tre"))
    assert "1 × manca: dice che è un quadrato" in (course.root / "rapporti/a.html").read_text()


def test_assistants_files_never_overwrite_in_silence(course, page):
    docente(course, "valuta", "a", "-o", "v.html", "--parti", "2")
    files = []
    for part in (1, 2):
        page.goto((course.root / f"v-{part}.html").as_uri())
        press(page, "1", "Enter", "1", "Enter")
        files.append(saved(page, course.root / f"{part}.json"))
    owners = [{each["owner"] for each in json.loads(path.read_text())["marks"]} for path in files]
    assert len(owners[0] | owners[1]) == 4 and not owners[0] & owners[1] and page.outside == []

    mark_by_hand(course, "uno@example.org", 4, cell="segno", lesson="a")
    submit(course, "due@example.org", solved(course, RIGHT | {"segno": "Un'altra."}), "a")
    docente(course, "correggi")
    said = docente(course, "valuta", "a", "--da", *files, succeeds=False)
    assert "che resta: 4, contro 1" in said and "la risposta è cambiata" in said
    assert filled(course) == ["30,00", "", "21,00", "0,00"]

    # The same browser may think again, but its earlier file cannot come back.
    (earlier,) = [path for path in files if "tre@" in path.read_text()]
    third = next(
        each for each in json.loads(earlier.read_text())["marks"] if "tre@" in each["owner"]
    )
    for change, succeeds in [
        ({"points": 2, "time": third["time"] + 1}, True),
        ({}, False),
        ({"points": 3, "browser": "altro"}, False),
    ]:
        earlier.write_text(json.dumps({"lesson": "a", "marks": [third | change]}))
        docente(course, "valuta", "a", "--da", earlier, succeeds=succeeds)
    assert filled(course)[2] == "24,00"
