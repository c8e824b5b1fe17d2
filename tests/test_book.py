"""The static book, opened from a folder with no network."""

import base64
import json
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup
from lessons import small, small_course, task, write_master
from playwright.sync_api import expect
from support import (
    REPOSITORY,
    assert_no_secrets,
    code,
    configure,
    docente,
    path_of,
    prose,
    snapshot,
)

from docente.authoring.book import text
from docente.io import files

LINEAR, NEWTON = REPOSITORY.lesson_names("02", "04")
PHONE = {"width": 380, "height": 800}
WITH_KIT = code("import corso")


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libro")
    docente(REPOSITORY, "libro", "-o", folder)
    return folder


def read(path):
    return BeautifulSoup(path.read_text(), "html.parser")


def typeset(page):
    page.wait_for_load_state()
    page.evaluate("MathJax.startup.promise")


def test_every_chapter_is_whole_and_every_link_leads_somewhere(book):
    trees = {path: read(path) for path in book.rglob("*.html")}
    anchors = {path: {tag["id"] for tag in tree.select("[id]")} for path, tree in trees.items()}
    for path, tree in trees.items():
        for tag in tree.select("[href], [src]"):
            address, _, anchor = (tag.get("href") or tag["src"]).partition("#")
            if not address.startswith(("data:", "https:")):
                target = (path.parent / unquote(address)).resolve() if address else path
                assert target.is_file() and (not anchor or unquote(anchor) in anchors[target])
    for path in book.glob("lezioni/*.html"):
        tree, solved = trees[path], path_of(REPOSITORY, "solution", path.stem).read_text()
        assert len(tree.select(".numero")) == solved.count("\\\\tag{")
        pictures = tree.select('.risultato img:not([style*="none"])')
        assert len(pictures) == solved.count('"image/png": "')
        for picture in pictures:
            header = (path.parent / picture["src"]).read_bytes()[16:20]
            assert int.from_bytes(header) > 1.4 * int(picture["width"])
            assert picture["alt"].startswith("Figura")
        listings = "".join(tag.get_text() for tag in tree.select("pre.codice"))
        assert not [m for m in ("%%lezione", "lezione.controlla", "Lezione(") if m in listings]
    glossary = trees[book / "glossario.html"]
    assert all(row.a for row in glossary.select("table")[-1].select("tbody tr"))


def test_a_reader_finds_the_way_on_a_phone(book, page):
    page.set_viewport_size(PHONE)
    page.goto((book / "index.html").as_uri())
    page.get_by_role("searchbox").fill("numero di condizionamento")
    page.keyboard.press("Enter")
    page.locator("#trovati a").first.click()
    page.wait_for_url(f"**/{LINEAR}.html?*")
    typeset(page)
    expect(page.locator("strong mark", has_text="numero di condizionamento")).to_be_in_viewport()

    expect(page.locator("#lezioni")).to_be_hidden()
    page.get_by_role("button", name="Lezioni").click()
    page.locator("#lezioni a", has_text="Lezione 04").click()
    page.wait_for_url(f"**/{NEWTON}.html")
    typeset(page)
    assert page.locator("[data-mjx-error], .math:not(:has(svg))").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.get_by_role("button", name="Sezioni").click()
    page.locator("#sezioni a", has_text="Riepilogo").click()
    expect(page.locator("#sezioni")).to_be_hidden()
    expect(page.get_by_role("heading", name="Riepilogo")).to_be_in_viewport()

    page.get_by_role("link", name="(4.1)").last.click()
    expect(page.locator(".formula", has_text="(4.1)")).to_be_in_viewport(ratio=0.99)

    frame = page.locator(".cursore img:visible")
    before = frame.get_attribute("src")
    page.get_by_role("slider").press("ArrowRight")
    expect(frame).not_to_have_attribute("src", before)

    with page.expect_download() as download:
        page.get_by_text("Scarica il notebook").click()
    assert download.value.suggested_filename == f"{NEWTON}.ipynb"
    notebook = download.value.path().read_text()
    assert json.loads(notebook)["cells"]
    assert_no_secrets(NEWTON, notebook)

    page.emulate_media(media="print")
    assert page.locator(".soluzione:visible, nav:visible").count() == 0
    page.emulate_media(media="screen", color_scheme="dark")
    expect(page.locator("body")).not_to_have_css("background-color", "rgb(255, 255, 255)")
    page.get_by_label("Mostra le soluzioni").check()
    page.emulate_media(media="print")
    solutions = page.locator(".soluzione[open]:visible")
    assert solutions.count() == len(REPOSITORY.lesson(NEWTON).exercises) and page.outside == []


@pytest.mark.parametrize(
    ("source", "formulas", "words"),
    [
        ("$$a_1 * b_1 * c$$ e *poi* altro", 1, "e poi altro"),
        ("\\begin{align}\na &= b \\\\\n- c &= d\n\\end{align}", 1, ""),
        ("| a |\n|--|\n| $|x|$ |", 1, "a"),
        ("> $$a\n> + b$$", 1, ""),
        ("un po' l'errore, \\$3 e \\$4, `$x$`", 0, "un po' l'errore, $3 e $4, $x$"),
        ("    $x$", 0, "$x$"),
        ("<details><summary>$x$</summary>\n\n<details>\n\n$y$\n\n</details></details>", 2, ""),
    ],
)
def test_markdown_is_read_as_in_jupyter(source, formulas, words):
    tree = text.prose(source)
    found = [tag.extract() for tag in tree.select(".formula, .math:not(.formula *)")]
    assert (len(found), " ".join(tree.get_text().split())) == (formulas, words)
    assert not any(">" in tag.get_text() for tag in found)


def test_references_are_links_and_a_broken_one_names_its_cell(tmp_path):
    course, site = small_course(tmp_path / "corso", ()), tmp_path / "sito"
    pixel = base64.b64encode(b"pixel").decode()
    first = prose("# Uno\n\n### Salto\n\n$$x \\tag{21.1}$$\n\n![x](attachment:x.png)")
    first["attachments"] = {"x.png": {"image/png": pixel}}
    write_master(course, "21-a", [first, prose("**Figura Z1.** Un punto."), *small()[1:]])
    good = "La (21.1) della lezione 21, la figura Z1, [qui](../21-a/21-a.ipynb#Salto); `(21.9)`."
    write_master(course, "22-b", [*small(), WITH_KIT, prose(good)])
    docente(course, "libro", "-o", site)
    assert {a.text: a["href"] for a in read(site / "lezioni/22-b.html").select("section a")} == {
        "(21.1)": "21-a.html#eq-21.1",
        "lezione 21": "21-a.html",
        "figura Z1": "21-a.html#figura-Z1",
        "qui": "21-a.html#Salto",
    }
    assert (site / "figure/21-a-1.png").read_bytes() == b"pixel"
    docente(course, "libro", "22", "-o", site)
    assert not read(site / "lezioni/22-b.html").select("section a")

    bad = "La (21.2), la lezione 23, la figura Z2, [rotto](assente.md) e [questo](#Nulla)."
    write_master(course, "22-b", [*small(), WITH_KIT, prose(bad)])
    before, said = (
        snapshot(site),
        " ".join(docente(course, "libro", "-o", site, succeeds=False).split()),
    )
    for what in ("l'equazione 21.2", "la lezione 23", "la figura Z2", "«assente.md»", "«#Nulla»"):
        assert f"22-b, cella 11 («c10»): non trovo {what}." in said
    assert snapshot(site) == before


def test_the_folders_of_the_course_are_safe(tmp_path):
    said = docente(small_course(tmp_path), "libro", "-o", "source", succeeds=False)
    assert "è una cartella del corso" in said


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
    assert "non è stato scritto da" in docente(course, "libro", "-o", site, succeeds=False)
    assert snapshot(site) == before
    for name in ("index.html", ".buildinfo"):
        (site / name).unlink()
    docente(course, "libro", "-o", site)
    configure(course, "c.Corso.titolo = 'Il mio corso'")
    docente(course, "libro", "a", "-o", site)
    assert all((site / name).read_bytes() == data for name, data in theirs.items())
    assert sorted(path.name for path in site.glob("lezioni/*")) == ["a.html", "mia.html"]
    assert "<title>Il mio corso" in (site / "index.html").read_text()


def test_without_solutions_no_scheme_or_computed_output_is_shown(tmp_path):
    course = small_course(tmp_path)
    scheme = "Spiega.\n\nBEGIN MARK SCHEME\nparola-chiave\nEND MARK SCHEME"
    write_master(course, "a", [*small(), task("compito", scheme), code("print(quadrato(111))")])
    for options, shown in [([], True), (["--senza-soluzioni"], False)]:
        docente(course, "libro", "-o", "libro", *options)
        built = b"".join(data for data, _ in snapshot(course.root / "libro").values())
        page = (course.root / "libro/lezioni/a.html").read_bytes()
        assert (b"parola-chiave" in built) == (b"12321" in page) == shown and b"Spiega." in page
        assert (b"dice che" in built) == (b"Soluzione" in page) == shown
