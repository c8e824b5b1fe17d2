"""`docente importa`"""

from pathlib import Path

from ..course.folder import Course
from ..course.lock import exclusive
from ..course.roster import NO_GROUP
from ..io import terminal
from ..moodle import importing
from ..moodle.worksheet import Worksheet


def run(course: Course, lezione: str, zip: Path, foglio: Path | None) -> None:
    (lesson,) = course.lesson_names(lezione)
    sheet = Worksheet.read(foglio) if foglio else None
    with exclusive(course.root):
        done = importing.import_zip(course, lesson, zip, sheet)
    terminal.say(*(f"Ignorato, perché non è un file consegnato: {name}" for name in done.ignored))
    terminal.say("Consegne " + ", ".join(f"{what}: {n}" for what, n in done.outcomes.items()) + ".")
    if done.outcomes[importing.REPLACED]:
        terminal.say(f"Le versioni precedenti sono in {course.root / importing.EARLIER}.")
    people, handed_in = done.roster.participants.values(), set(course.students(lesson))
    if groups := {person.group for person in people if person.group}:
        terminal.say(f"Gruppi: {len(groups)}. Ogni componente avrà il voto del suo gruppo.")
    for number, person in done.roster.participants.items():
        facts = {
            "Nessuna consegna": person.owner not in handed_in,
            "In ritardo": person.seconds_late,
            "Bozza": person.draft,
            "Non è nel foglio": sheet and number not in sheet.rows,
            "Senza gruppo, quindi Moodle gli dà la consegna comune": person.group == NO_GROUP,
        }
        terminal.say(*(f"{fact}: {person.label}" for fact in facts if facts[fact]))
    if not sheet and not all(person.is_known_elsewhere for person in people):
        terminal.say("Per conoscere email, gruppi e ritardi ripeti il comando con --foglio.")
