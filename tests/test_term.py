"""An instructor's term on Moodle: groups, deadlines, changed marks and the final table."""

import zipfile
from datetime import datetime

import pytest
from lessons import RIGHT, WRONG, small_course, solved
from support import (
    NAME,
    configure,
    docente,
    feedback,
    make_course,
    mark_by_hand,
    read_csv,
    standings,
)

from docente.course.roster import Participant
from docente.io import archives, tables
from docente.moodle.worksheet import Worksheet

HEADER = (
    "Identificativo,Nome,Codice identificativo,Indirizzo email,Stato,Valutazione,"
    "Valutazione massima,Ultima modifica (consegna),Ultima modifica (valutazione)"
)
NAMES = ("Uno", "Due", "Tre", "Quattro")
ON_TIME, LATE = (
    "Consegnato per la valutazione",
    "Consegnato per la valutazione - 1 giorno 2 ore in ritardo",
)
GRADED_AT = "martedì, 12 gennaio 2027, 9:05"


def write_sheet(course, first, states=(), grades=(), groups=()):
    rows = [HEADER.split(",") + ["Gruppo"] * bool(groups)]
    for at, name in enumerate(NAMES):
        grade, state = dict(enumerate(grades)).get(at, ""), dict(enumerate(states)).get(at, ON_TIME)
        person = [f"Studente {name}", f"00{at + 1}", f"{name.lower()}@example.org", state]
        dates = ["lunedì, 11 gennaio 2027, 10:15", GRADED_AT if grade else "-"]
        rows.append(
            [f"Partecipante{first + at}", *person, grade, "30,00", *dates, *groups[at : at + 1]]
        )
    tables.write(course.root / "foglio.csv", rows, ",")


def write_zip(course, lesson, uploads):
    entries = {
        f"{prefix}_assignsubmission_file/{name}": text
        for prefix, answers in uploads.items()
        for name, text in solved(course, answers, lesson).items()
    }
    (course.root / "consegne.zip").write_bytes(archives.pack(entries))


def week(course, lesson, uploads):
    write_zip(course, lesson, uploads)
    said = docente(course, "importa", lesson, "consegne.zip", "--foglio", "foglio.csv")
    return said + docente(course, "correggi", lesson)


def filled(course, *options):
    course.said = docente(course, "voti", "--foglio", "foglio.csv", "-o", "v.csv", *options)
    return [row["Valutazione"] for row in read_csv(course.root / "v.csv")]


def final(course):
    docente(course, "voti", "--finale", "-o", "f.csv")
    return {row["matricola"]: row for row in read_csv(course.root / "f.csv", ";")}


def finals(course):
    return [row["voto"] for _, row in sorted(final(course).items())]


def test_three_weeks_to_the_final_table(tmp_path):
    course = small_course(tmp_path, "abcd")
    answered = RIGHT | {"segno": "È un quadrato."}

    # Groups, whose ids are other members' participant numbers.
    write_sheet(course, 11, groups=["Gruppo_A", "Gruppo B", "Gruppo_A", "Gruppo di default"])
    week(course, "a", {"Gruppo A_12": answered, "Gruppo B_11": WRONG, "Gruppo di default": RIGHT})
    mark_by_hand(
        course, standings(course, "a")["tre@example.org"].owner, 3, cell="segno", lesson="a"
    )
    assert filled(course) == ["27,00", "6,00", "27,00", "18,00"]
    with zipfile.ZipFile(course.root / "v-feedback.zip") as pages:
        assert "9 / 10" in pages.read("Gruppo A_12_assignsubmission_file/a.html").decode()
        assert len(pages.namelist()) == 2 and "senza gruppo" in course.said
    assert "9 / 10" in feedback(course, "tre@example.org", "a")
    assert docente(course, "decidi", "a", "gruppo_a", "--voto", "5").count("5 su 10") == 2
    assert docente(course, "decidi", "a", "gruppo_a", "--annulla").count("9 su 10") == 2

    # A late student, a draft, an extension, and an absence.
    extended = f"{ON_TIME} - Proroga concessa fino a: martedì, 12 gennaio 2027, 23:59"
    missing = "Nessuna consegna - Consegna in ritardo da: 3 giorni"
    write_sheet(course, 21, [LATE, "Bozza (non consegnato)", extended, missing])
    said = week(
        course, "b", {f"Studente {name}_{21 + at}": RIGHT for at, name in enumerate(NAMES[:3])}
    )
    assert "in ritardo di 1 giorno e 2 ore" in said and "Bozza non consegnata" in said
    assert filled(course) == ["", "", "18,00", ""]
    assert finals(course) == ["", "", "22,5", "9"]
    assert final(course)["001"]["stato"] == "provvisorio: b (in sospeso)"
    configure(course, "c.Voti.ritardo = 1")
    docente(course, "decidi", "b", "002", "--ritardo", "ignora")
    assert filled(course) == ["12,00", "18,00", "18,00", ""]
    assert "Penalità per consegna in ritardo di 1 giorno e 2 ore:</strong> 2" in feedback(
        course, "uno@example.org", "b"
    )

    # A mark changed in Moodle stays, while one of ours is corrected.
    write_sheet(course, 31)
    uploads = {f"Studente {name}_{31 + at}": WRONG for at, name in enumerate(NAMES)}
    week(course, "c", uploads)
    assert filled(course) == ["6,00"] * 4
    write_sheet(course, 31, grades=["24,00", "6,00", "6,00", "6,00"])
    week(course, "c", uploads | {"Studente Uno_31": RIGHT, "Studente Due_32": RIGHT})
    assert filled(course) == ["24,00", "18,00", "6,00", "6,00"]
    assert "(uno@example.org): resta il voto cambiato in Moodle (24 su 30)" in course.said
    dates = [row["Ultima modifica (valutazione)"] for row in read_csv(course.root / "v.csv")]
    assert datetime.fromisoformat(dates[1]) == datetime(2027, 1, 12, 9, 5) and dates[2] == GRADED_AT
    assert "spunta" not in course.said

    # The first worksheet, used again, neither undoes the change nor hides that it is old.
    write_sheet(course, 31)
    assert (
        filled(course) == ["", "18,00", "6,00", "6,00"] and "spunta" in course.said.splitlines()[-1]
    )

    assert list(final(course)["001"]) == ["studente", "nome", "matricola", *"abc", "voto", "stato"]
    assert finals(course) == ["21", "14", "17", "8"]
    configure(course, "c.Voti.pesi = {'a': 2}\nc.Voti.migliori = 2")
    assert finals(course) == ["26", "18", "24", "14"]
    configure(course, "c.Voti.pesi = {'a': 3}\nc.Voti.arrotonda = 'difetto'")
    assert finals(course) == ["26", "18", "24", "15"]

    write_sheet(course, 31, grades=["24,00"])
    assert filled(course, "--sovrascrivi")[0] == "18,00"


@pytest.mark.parametrize(
    ("uploads", "groups"),
    [
        ({"Gruppo A_12": RIGHT}, []),
        ({"Studente Uno_12": RIGHT}, []),
        ({"Gruppo C_99": RIGHT}, ["A", "A", "B", "B"]),
    ],
)
def test_a_zip_that_contradicts_the_worksheet_is_refused(tmp_path, uploads, groups):
    course = small_course(tmp_path)
    write_sheet(course, 11, groups=groups)
    write_zip(course, "a", uploads)
    said = docente(course, "importa", "a", "consegne.zip", "--foglio", "foglio.csv", succeeds=False)
    assert "Gruppo" in said and not course.students()


def test_groups_imported_without_the_worksheet_never_reach_it(tmp_path):
    course, uploads = small_course(tmp_path), {"A_13": RIGHT, "B_99": WRONG}
    write_sheet(course, 11, groups=["A", "A", "B", "B"])
    write_zip(course, "a", uploads)
    docente(course, "importa", "a", "consegne.zip")
    docente(course, "correggi")
    assert "--foglio" in docente(
        course, "voti", "--foglio", "foglio.csv", "-o", "v.csv", succeeds=False
    )
    week(course, "a", uploads)
    assert filled(course) == ["18,00", "18,00", "6,00", "6,00"] and len(final(course)) == 4


def test_a_lesson_tied_to_nobody_leaves_the_term_blank(tmp_path):
    course = small_course(tmp_path, "ab")
    write_sheet(course, 11)
    week(course, "a", {"Studente Uno_11": RIGHT})
    write_zip(course, "b", {"Studente Uno_21": RIGHT})
    docente(course, "importa", "b", "consegne.zip")
    docente(course, "correggi")
    assert set(finals(course)) == {""} and "senza email" in final(course)["001"]["stato"]


@pytest.mark.parametrize(
    ("state", "seconds", "draft"),
    [
        ("Submitted for grading - 2 days 3 hours late - Graded", 2 * 86400 + 3 * 3600, False),
        ("Consegnato per la valutazione - 5 min. 3 secondi in ritardo", 303, False),
        ("Draft (not submitted) - 1 min late", 60, True),
        (f"{LATE} - Proroga concessa fino a: domenica, 10 gennaio 2027, 8:15", 26 * 3600, False),
        (f"{LATE} - Proroga concessa fino a: martedì, 12 gennaio 2027, 8:15", 0, False),
        ("No submission - Assignment is overdue by: 3 days", 0, False),
    ],
)
def test_lateness_is_read_from_the_status(tmp_path, state, seconds, draft):
    course, person = small_course(tmp_path), Participant("", "")
    write_sheet(course, 1, [state])
    Worksheet.read(tmp_path / "foglio.csv").note_lateness("1", person)
    assert (person.seconds_late, person.draft) == (seconds, draft)


def test_names_in_a_zip_from_macos_keep_their_accents():
    name = "Esempio\u0300".encode()
    packed = archives.pack({"x" * len(name): "1"}).replace(b"x" * len(name), name)
    assert list(map(str, archives.unpack(packed, "a.zip", 1))) == ["Esempiò"]


def test_another_lessons_zip_is_refused(tmp_path):
    course = make_course(tmp_path, [NAME, "00-numpy"])
    write_zip(course, NAME, {f"Studente {name}_{at}": {} for at, name in enumerate(NAMES, 1)})
    said = docente(course, "importa", "00", "consegne.zip", succeeds=False)
    assert f"i notebook di {NAME}" in said and not course.students()


def test_an_older_worksheet_does_not_undo_a_delay(tmp_path):
    course = small_course(tmp_path, settings="c.Voti.ritardo = 'zero'")
    write_sheet(course, 11, [LATE])
    week(course, "a", {"Studente Uno_11": RIGHT})
    sheet = course.root / "foglio.csv"
    sheet.write_text(sheet.read_text().replace(LATE, ON_TIME).replace("11 gennaio", "9 gennaio"))
    assert filled(course)[0] == "0,00"
