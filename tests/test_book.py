"""The static book, opened from a folder with no network."""

import json

import pytest
from bs4 import BeautifulSoup
from lessons import small, small_course, task, write_master
from playwright.sync_api import expect
from support import NAME, REPOSITORY, assert_no_secrets, code, configure, path_of, run, snapshot

from docente.io import files

SOLUTION = "np.linalg.solve(H, g)"


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libro")
    run(REPOSITORY, "docente", "libro", "-o", folder)
    return folder


@pytest.mark.parametrize("name", REPOSITORY.lesson_names())
def test_a_chapter_renders_offline_on_a_phone(book, page, name):
    page.set_viewport_size({"width": 380, "height": 800})
    page.goto((book / "lezioni" / f"{name}.html").as_uri())
    page.evaluate("MathJax.startup.promise")
    solved = path_of(REPOSITORY, "solution", name).read_text()
    assert page.locator("mjx-labels").count() == solved.count("\\\\tag{")
    assert page.locator("mjx-merror").count() == 0
    assert page.locator(".cell_output img:visible").count() == solved.count('"image/png"')
    assert page.locator("summary", has_text="Soluzione").count() == len(
        REPOSITORY.lesson(name).exercises
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= 380 and page.outside == []


def test_search_finds_a_lesson(book, page):
    page.goto((book / "search.html").as_uri() + "?q=dimezzamento")
    expect(page.locator("#search-results")).to_contain_text("Lezione 04")


def test_solutions_can_be_left_out_even_over_an_earlier_build(course):
    for options, shown in [([], True), (["--senza-soluzioni"], False)]:
        run(course, "docente", "libro", "-o", "libro", *options)
        texts = [
            p.read_text()
            for kind in ("html", "ipynb")
            for p in course.root.glob(f"libro/**/*.{kind}")
        ]
        plain = "".join(BeautifulSoup(text, "html.parser").get_text() for text in texts)
        assert (SOLUTION in plain) == ("Griglia di valutazione" in plain) == shown
    (download,) = course.root.glob("libro/**/*.ipynb")
    assert_no_secrets(NAME, download.read_text())


def test_a_warning_fails_the_build_and_other_folders_are_safe(course):
    assert "è una cartella del corso" in run(
        course, "docente", "libro", "-o", "source", succeeds=False
    )
    path = path_of(course, "solution", NAME)
    notebook = json.loads(path.read_text())
    notebook["cells"][0]["source"].append("\n\n[rotto](assente.md)")
    path.write_text(json.dumps(notebook))
    assert "assente.md" in run(course, "docente", "libro", "-o", "libro", succeeds=False)
    assert not (course.root / "libro").exists()


def test_a_book_removes_only_what_it_wrote(tmp_path):
    course, site = small_course(tmp_path / "corso", "ab"), tmp_path / "sito"
    theirs = {
        ".git/HEAD": b"ref",
        "CNAME": b"x",
        ".buildinfo.bak": b"x",
        "lezioni/mia.html": b"mia",
    }
    files.lay_out(site, theirs | {"index.html": b"un altro sito", ".buildinfo": b"x"})
    before = snapshot(site)
    assert "non è stato scritto da" in run(course, "docente", "libro", "-o", site, succeeds=False)
    assert snapshot(site) == before
    for name in ("index.html", ".buildinfo"):
        (site / name).unlink()
    run(course, "docente", "libro", "-o", site)
    configure(course, "c.Corso.titolo = 'Il mio corso'")
    run(course, "docente", "libro", "a", "-o", site)
    assert all((site / name).read_bytes() == data for name, data in theirs.items())
    assert sorted(path.name for path in site.glob("lezioni/*")) == ["a.html", "mia.html"]
    assert "<title>Il mio corso" in (site / "index.html").read_text()


def test_without_solutions_no_scheme_or_computed_output_is_shown(tmp_path):
    course = small_course(tmp_path)
    scheme = "Spiega.\n\nBEGIN MARK SCHEME\nparola-chiave\nEND MARK SCHEME"
    write_master(course, "a", [*small(), task("compito", scheme), code("print(quadrato(111))")])
    for options, shown in [([], True), (["--senza-soluzioni"], False)]:
        run(course, "docente", "libro", "-o", "libro", *options)
        built = b"".join(data for data, _ in snapshot(course.root / "libro").values())
        page = (course.root / "libro/lezioni/a.html").read_bytes()
        assert (b"parola-chiave" in built) == (b"12321" in page) == shown and b"Spiega." in page
