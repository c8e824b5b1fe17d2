"""`docente valuta`"""

from pathlib import Path

from .. import UserError
from ..course.folder import Course
from ..course.lock import exclusive
from ..io import files, terminal
from ..results import gradebook, hand_marks, marking_page, report, score
from ..results.register import Register


def run(
    course: Course, lezione: str, output: Path | None, parti: int = 1, da: list[Path] | None = None
) -> None:
    if bool(output) == bool(da):
        raise UserError(
            "Indica -o PAGINA.html per valutare, oppure --da FILE per registrare i voti."
        )
    if parti < 1:
        raise UserError("--parti deve essere un intero positivo.")
    with exclusive(course.root), gradebook.opened(course) as book:
        register = Register(course, book, *course.lessons(lezione))
        if output:
            _write_pages(register, output, parti)
        else:
            _read_back(register, da or [])


def _write_pages(register: Register, output: Path, parts: int) -> None:
    standings, lesson = register.standings(), register.lesson.name
    if stale := sum(each.score.obstacle == score.STALE for each in standings):
        terminal.say(f"Restano fuori {stale} consegne: esegui prima «docente correggi {lesson}».")
    works = marking_page.works(standings)
    if not works:
        raise UserError(f"In {lesson} non c'è niente da valutare a mano.")
    for index in range(min(parts, len(works))):
        label, part = f"-{index + 1}" * (parts > 1), works[index::parts]
        path = output.with_name(f"{output.stem}{label}{output.suffix}")
        files.write(path, marking_page.render(register, part, label))
        terminal.say(f"Pagina da valutare: {path} (consegne: {len(part)})")
    terminal.say(
        f"Valuta nel browser, premi «Salva i voti», poi: docente valuta {lesson} --da FILE.json"
    )


def _read_back(register: Register, paths: list[Path]) -> None:
    given = [(path, each) for path in paths for each in hand_marks.read(path, register.lesson.name)]
    by_owner = marking_page.by_owner(register.standings())
    groups = {each.group: each.group_name for each in register.roster.participants.values()}
    taken, refused = 0, []
    for path, each in sorted(given, key=lambda pair: pair[1].time):
        try:
            taken += hand_marks.apply(register, by_owner.get(each.owner), each)
        except UserError as why:
            who = groups.get(each.owner, each.owner)
            refused.append(
                f"- {who}, {each.question.replace('*', 'voto finale')} ({path.name}): {why}."
            )
    standings = register.standings()
    if standings:
        report.publish(register.course, standings)
    waiting = sum(each.score.obstacle in (score.TO_MARK, score.HELD) for each in standings)
    terminal.say(f"Voti registrati: {taken}. Già presenti: {len(given) - taken - len(refused)}.")
    terminal.say(f"Studenti ancora da valutare o in sospeso: {waiting}.", *refused)
    if refused:
        raise UserError(
            f"Voti non registrati: {len(refused)}. Per rivederli, rifai la pagina con -o."
        )
