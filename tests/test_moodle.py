"""From Moodle's zip to its worksheet."""

import csv
import io
import zipfile

import pytest
from support import (
    BLANK,
    FILE,
    NAME,
    as_file,
    blank_of,
    cells,
    docente,
    make_course,
    mark_by_hand,
    read_csv,
    run,
    snapshot,
    standings,
)

from docente import UserError
from docente.io import archives
from docente.moodle.worksheet import Worksheet

ITALIAN = (
    "Identificativo,Nome,Indirizzo email,Valutazione,Valutazione massima,"
    "Ultima modifica (valutazione),Commenti"
)
ENGLISH = (
    "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (grade),Feedback comments"
)
PEOPLE = {
    101: ("Studente Uno", "Uno@example.org"),
    102: ("Studentessa D'Esempiò_Due", "due@example.org"),
    103: ("Studente Uno", "omonimo@example.org"),
    104: ("=Studente, Quattro", "quattro+corso@example.org"),
    105: ("Studente Assente", "assente@example.org"),
    106: ("Studente Sei", "sei@example.org"),
}


def write_zip(path, entries):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, as_file(content))
    return path


def write_sheet(path, header=ITALIAN, separator=",", encoding="utf-8-sig", shift=0):
    word, maximum = ("Partecipante", "10,00") if header == ITALIAN else ("Participant ", "10.00")
    with open(path, "w", encoding=encoding, newline="") as stream:
        rows = [
            [f"{word}{n + shift}", *p, "", maximum, "-", "così;\n«ok»"] for n, p in PEOPLE.items()
        ]
        csv.writer(stream, delimiter=separator).writerows([header.split(","), *rows])
    return path


def download(folder):
    inner = write_zip(io.BytesIO(), {f"cartella/{FILE}": cells()}).getvalue()
    return write_zip(
        folder / "consegne.zip",
        {
            "Studente Uno_101_assignsubmission_file/mio file.ipynb": cells(),
            "Studentessa D'Esempiò_Due_102_assignsubmission_file_/tutto.zip": inner,
            f"Studente Uno_103_assignsubmission_file_{FILE}": cells(dimezzamento="dimezza = 0"),
            f"Partecipante_104_assignsubmission_file/{FILE}": BLANK,
            "Studente Sei_106_assignsubmission_file/foto.pdf": b"%PDF",
        },
    )


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("settimana"))
    sheet = write_sheet(course.root / "foglio.csv")
    course.imported = docente(course, "importa", "04", download(course.root), "--foglio", sheet)
    docente(course, "correggi")
    mark_by_hand(course, "uno@example.org", 2.5)
    return course


def test_import_keeps_namesakes_apart_and_lists_the_absent(week):
    assert "Nessuna consegna: Studente Assente" in week.imported
    found = standings(week)
    assert [found[f"{s}@example.org"].score.automatic for s in ("uno", "due", "omonimo")] == [
        26,
        26,
        24,
    ]


@pytest.mark.parametrize(
    ("form", "column", "expected"),
    [
        ({}, "Valutazione", "9,50"),
        ({"separator": ";", "encoding": "cp1252"}, "Valutazione", "9,50"),
        ({"header": ENGLISH}, "Grade", "9.50"),
    ],
)
def test_the_worksheet_gets_final_marks_only_and_keeps_the_rest(
    week, tmp_path, form, column, expected
):
    sheet, output = write_sheet(tmp_path / "foglio.csv", **form), tmp_path / "voti.csv"
    said = docente(week, "voti", "--foglio", sheet, "-o", output)
    filled = read_csv(output)
    assert [row[column] for row in filled] == [expected, "", "", f"0{expected[1]}00", "", ""]
    clean = read_csv(write_sheet(tmp_path / "pulito.csv", form.get("header", ITALIAN)))
    assert [row | {column: ""} for row in filled] == clean
    assert all(
        status in said for status in ("da valutare a mano", "nessuna consegna", "illeggibile")
    )


def test_automatic_points_alone_are_scaled_and_the_feedback_agrees(week, tmp_path):
    docente(
        week,
        "voti",
        NAME,
        "--foglio",
        "foglio.csv",
        "--solo-automatici",
        "-o",
        tmp_path / "v.csv",
    )
    assert [row["Valutazione"] for row in read_csv(tmp_path / "v.csv")] == [
        "10,00",
        "10,00",
        "9,23",
        "0,00",
        "",
        "",
    ]
    with zipfile.ZipFile(tmp_path / "v-feedback.zip") as pages:
        # Moodle takes the participant from between the first two underscores.
        assert sorted(name.split("_")[1] for name in pages.namelist()) == [
            "101",
            "102",
            "103",
            "104",
            "106",
        ]
        page = pages.read(f"Studente Uno_103_assignsubmission_file_{NAME}.html").decode()
    assert "27,69 / 30" in page and "provvisorio" not in page


def test_the_csv_opens_in_italian_excel_and_names_stay_text(week, tmp_path):
    docente(week, "voti", "-o", tmp_path / "voti.csv")
    assert (tmp_path / "voti.csv").read_bytes().startswith(b"\xef\xbb\xbfstudente;")
    rows = {row["email"]: row for row in read_csv(tmp_path / "voti.csv", ";")}
    first = rows["uno@example.org"]
    assert (first["voto"], first["certezza-sospetta"]) == ("28,5", "2,5")
    assert first["stato"] == "corretta dopo una riparazione" and "mio file.ipynb" in first["note"]
    assert rows["quattro+corso@example.org"]["nome"] == "'=Studente, Quattro"
    assert rows["sei@example.org"]["voto"] == rows["assente@example.org"]["voto"] == ""


def test_nbgraders_export_is_quoted_and_has_no_false_zeros(week, tmp_path):
    run(week, "nbgrader", "export", "--to", tmp_path / "grades.csv")
    rows = {row["email"]: row for row in read_csv(tmp_path / "grades.csv")}
    assert rows["quattro+corso@example.org"]["first_name"] == "'=Studente,"
    assert [rows[f"{s}@example.org"]["score"] for s in ("uno", "due", "sei")] == ["28.5", "", ""]


def test_the_report_says_what_to_explain_and_whom_to_look_at(week, page):
    docente(week, "voti", "-o", "tabella.csv")
    page.goto((week.root / "rapporti" / f"{NAME}.html").as_uri())
    assert "dimezzamento" in page.locator("body > .box.failed").nth(1).inner_text()
    page.get_by_role("button", name="Studente Sei").first.click()
    assert "è un PDF" in page.inner_text(":popover-open") and page.outside == []


def test_importing_again_is_harmless_and_a_resubmission_keeps_the_earlier_file(course):
    first, sheet = download(course.root), write_sheet(course.root / "foglio.csv")
    docente(course, "importa", NAME, first)
    docente(course, "correggi")
    mark_by_hand(course, "studente-uno-101", 4)
    docente(course, "importa", NAME, first, "--foglio", sheet)
    assert standings(course)["uno@example.org"].score.final == 30 and len(standings(course)) == 6

    later = write_zip(
        course.root / "dopo.zip", {"Studente Uno_101_assignsubmission_file/b.ipynb": "{}"}
    )
    assert "sostituite: 1" in docente(course, "importa", NAME, later)
    before = snapshot(course.folder("submitted"))
    assert "invariate: 5" in docente(course, "importa", NAME, first)
    assert snapshot(course.folder("submitted")) == before
    assert [path.name for path in course.root.glob("moodle/precedenti/uno@*/*/1/*")] == [
        "mio file.ipynb"
    ]


def test_importing_another_assignment_by_mistake_can_be_undone(course):
    right = [download(course.root), "--foglio", write_sheet(course.root / "a.csv")]
    stray = write_zip(course.root / "b.zip", {"Studente Uno_201_assignsubmission_file/a.txt": "x"})
    docente(course, "importa", NAME, *right)
    before = snapshot(course.folder("submitted"))
    sheet = write_sheet(course.root / "b.csv", shift=100)
    docente(course, "importa", NAME, stray, "--foglio", sheet)
    assert snapshot(course.folder("submitted")) != before
    docente(course, "importa", NAME, *right)
    assert snapshot(course.folder("submitted")) == before


def test_one_identity_across_lessons(tmp_path):
    course = make_course(tmp_path, [NAME, "00-numpy"])
    sheet = write_sheet(tmp_path / "a.csv")
    docente(course, "importa", NAME, download(tmp_path), "--foglio", sheet)
    entry = {"Studente Uno_203_assignsubmission_file/a.ipynb": blank_of("00-numpy")}
    other = write_zip(tmp_path / "b.zip", entry)
    assert "altro compito" in docente(
        course, "importa", "0", other, "--foglio", sheet, succeeds=False
    )
    docente(
        course,
        "importa",
        "0",
        other,
        "--foglio",
        write_sheet(tmp_path / "b.csv", shift=100),
    )
    assert course.students("00-numpy") == ["omonimo@example.org"]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("A_1_assignsubmission_file/../../../fuori.txt", "uscirebbe"),
        ("A_1_assignsubmission_file_../fuori.txt", "uscirebbe"),
        ("/A_1_assignsubmission_file/a.ipynb", "uscirebbe"),
        ("A_1_assignsubmission_file\\..\\..\\fuori.txt", "uscirebbe"),
        ("appunti.txt", "non contiene consegne"),
    ],
)
def test_a_bad_archive_is_refused_before_anything_is_written(course, entry, message):
    archive = write_zip(course.root / "a.zip", {entry: "x"})
    assert message in docente(course, "importa", NAME, archive, succeeds=False)
    assert not course.folder("submitted").exists()


def test_an_archive_past_the_limit_is_refused(tmp_path):
    with pytest.raises(UserError, match="supera il limite"):
        archives.unpack(write_zip(tmp_path / "a.zip", {"a": bytes(2**21)}), "a.zip", 1)


def test_a_title_empty_rows_and_capitals_change_nothing(tmp_path):
    clean = Worksheet.read(write_sheet(tmp_path / "a.csv", separator=";"))
    header, _, body = (tmp_path / "a.csv").read_text("utf-8-sig").partition("\n")
    (tmp_path / "b.csv").write_text(
        f"Voti, gennaio;;\n\n{header.upper()}\n;;;\n{body}\n\n", "utf-16"
    )
    assert Worksheet.read(tmp_path / "b.csv").rows == clean.rows
