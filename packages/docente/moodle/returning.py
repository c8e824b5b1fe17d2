"""The filled worksheet and the feedback zip that Moodle takes back."""

import io
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from .. import UserError, feedback, files, terminal
from ..course import Course
from ..marks import Standing
from .registry import Registry
from .worksheet import Worksheet


def lesson_of(course: Course, sheet: Worksheet, lessons: list[str]) -> str:
    """Participant numbers belong to one assignment, so they tell which lesson a sheet is for."""
    matches = [
        name for name in lessons if sheet.rows.keys() & Registry.load(course, name).participants
    ]
    if len(matches) > 1:
        raise UserError(f"Indica la lezione del foglio: {' o '.join(matches)}.")
    if not matches:
        raise UserError(
            f"Nessun partecipante di {sheet.path} risulta importato: controlla che il foglio sia "
            "di questa lezione, ed esegui prima «docente importa»."
        )
    return matches[0]


def fill(
    course: Course, sheet: Worksheet, standings: list[Standing], output: Path, automatic_only: bool
) -> None:
    lesson = standings[0].lesson.name
    people = Registry.load(course, lesson).participants
    by_student = {each.student: each for each in standings}
    pages, written = io.BytesIO(), []
    with ZipFile(pages, "w", ZIP_DEFLATED) as archive:
        for number in sheet.rows:
            if number not in people:
                print(f"- partecipante {number}: nessuna consegna importata")
                continue
            person, email = people[number], sheet.cell(number, "email").casefold()
            if person.email and "@" in email and email != person.email:
                raise UserError(
                    f"Nel foglio il partecipante {number} è {email}, ma è stato importato come "
                    f"{person.email}: il foglio è di un altro compito?"
                )
            standing = by_student[person.student]
            if (mark := standing.mark(automatic_only, sheet.maximum(number))) is not None:
                sheet.set_grade(number, mark)
                written.append([number, standing.name, sheet.cell(number, "grade")])
            elif old := sheet.cell(number, "grade"):
                print(f"- {standing.name}: resta il voto già scritto nel foglio ({old})")
            if standing.result and (mark is not None or standing.result.unreadable):
                page = feedback.page(standing, automatic_only)
                archive.writestr(f"{person.prefix}{lesson}.html", page)
    terminal.print_table(["partecipante", "nome", "voto"], written)
    for number in people.keys() - sheet.rows.keys():
        print(f"- {people[number].name}: non è nel foglio, quindi il suo voto non è stato scritto")
    sheet.save(output)
    zip_path = output.with_name(f"{output.stem}-feedback.zip")
    files.write(zip_path, pages.getvalue())
    print(f"Da caricare su Moodle: {output} e {zip_path}")
