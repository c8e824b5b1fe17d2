"""`docente voti`"""

from pathlib import Path

from .. import UserError
from ..course.folder import Course
from ..course.lock import exclusive
from ..io import files, tables, terminal
from ..moodle import returning
from ..moodle.worksheet import Worksheet
from ..results import exports, feedback, gradebook, report
from ..results.register import Register, Standing, registers
from .grade import RULES_HINT

IGNORE_MODIFIED = "Consenti la modifica di record che sono stati aggiornati più recentemente"


def run(
    course: Course,
    lezione: str | None,
    output: Path,
    foglio: Path | None = None,
    solo_automatici: bool = False,
    finale: bool = False,
    sovrascrivi: bool = False,
) -> None:
    if finale and (lezione or foglio):
        raise UserError("--finale riguarda tutto il corso: non indicare una lezione né --foglio.")
    sheet, names = Worksheet.read(foglio) if foglio else None, course.lesson_names(lezione)
    with exclusive(course.root), gradebook.opened(course) as book:
        found = registers(
            course, book, [returning.lesson_of(course, sheet, names)] if sheet else names
        )
        if not found:
            raise UserError("Non ci sono consegne di cui scrivere i voti.")
        if sheet:
            _fill(found[0], sheet, output, solo_automatici, sovrascrivi)
            return
        by_lesson = [each.standings(solo_automatici) for each in found]
    for standings in filter(None, [] if finale else by_lesson):
        path = report.publish(course, standings)
        terminal.say(f"Rapporto sulla classe: {path}")
    standings = [each for lesson in by_lesson for each in lesson]
    if finale:
        _write_term(course, standings, output)
    else:
        _list_blanks(standings)
        exports.write_marks(output, standings)
    terminal.say(f"Voti: {output}")


def _write_term(course: Course, standings: list[Standing], output: Path) -> None:
    header, *rows = exports.term(course, standings)
    tables.write(output, [header, *rows], ";")
    blanks = [row for row in rows if not row[-2]]
    terminal.say(f"Voti finali: {len(rows) - len(blanks)}. In bianco: {len(blanks)}.")
    terminal.say(*(f"- {row[1]} ({row[0]}): {row[-1]}" for row in blanks))


def _fill(
    register: Register, sheet: Worksheet, output: Path, automatic_only: bool, overwrite: bool
) -> None:
    course, roster = register.course, register.roster
    news = returning.take_news(roster, sheet)
    returning.take_changed_marks(roster, sheet, register.standings(automatic_only))
    for person in roster.participants.values() if overwrite else []:
        person.give_up_change()
    standings = register.standings(automatic_only)
    bodies = feedback.write_all(course, standings)
    filled = returning.fill(roster, sheet, standings)
    pages = output.with_name(f"{output.stem}-feedback.zip")
    # First, so that no mark of ours can ever be taken for the instructor's.
    roster.save()
    sheet.save(output)
    files.write(pages, returning.feedback_zip(standings, bodies, filled))
    terminal.print_table(["partecipante", "nome", "voto"], filled.rows)
    _list_blanks(standings)
    terminal.say(*(f"- {remark}" for remark in news + filled.remarks))
    terminal.say(f"Rapporto sulla classe: {report.write(course, standings, bodies)}")
    order = (
        f"Carica su Moodle prima {output} come foglio di valutazione, "
        f"poi {pages} come file di commento."
    )
    if filled.is_outdated:
        order += (
            " Se dopo aver scaricato questo foglio ne hai già caricato uno, scaricalo di nuovo e "
            f"ripeti il comando, oppure spunta «{IGNORE_MODIFIED}…»."
        )
    terminal.say(order)


def _list_blanks(standings: list[Standing]) -> None:
    blanks = [each for each in standings if each.score.final is None]
    terminal.say(f"Voti definitivi: {len(standings) - len(blanks)}. In bianco: {len(blanks)}.")
    for each in blanks:
        why = " ".join([f"{each.status}.", *each.score.holds])
        terminal.say(f"- {each.name} ({each.student}), {each.lesson.name}: {why}")
    if any(each.score.lacks_rule for each in blanks):
        terminal.say(RULES_HINT)
