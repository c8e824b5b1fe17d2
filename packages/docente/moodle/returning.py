"""The filled worksheet and the feedback zip that Moodle takes back."""

from collections import Counter
from dataclasses import dataclass, field

from markupsafe import Markup

from .. import UserError
from ..course.folder import Course
from ..course.roster import Participant, Roster
from ..io import archives
from ..io.italian import number as italian
from ..results import feedback
from ..results.register import Standing
from . import uploads
from .worksheet import Worksheet, date_in

UNEQUAL = (
    "Non tutto il gruppo ha questo voto, per una proroga o una decisione del docente: "
    "fa fede il tuo voto su Moodle."
)


@dataclass
class Filled:
    # Participant, name and mark.
    rows: list[list[str]] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    # A mark replaces one that Moodle may have received after this worksheet was downloaded.
    is_outdated: bool = False


def lesson_of(course: Course, sheet: Worksheet, lessons: list[str]) -> str:
    """Participant numbers belong to one assignment, so they tell which lesson a sheet is for."""
    matches = [n for n in lessons if sheet.rows.keys() & Roster.load(course.root, n).participants]
    if len(matches) > 1:
        raise UserError(f"Indica la lezione del foglio: {' o '.join(matches)}.")
    if not matches:
        raise UserError(
            f"Nessun partecipante di {sheet.path} risulta importato: controlla che il foglio sia "
            "di questa lezione, ed esegui prima «docente importa» con --foglio."
        )
    return matches[0]


def _listed(roster: Roster, sheet: Worksheet) -> dict[str, Participant]:
    return {n: roster.participants[n] for n in sheet.rows if n in roster.participants}


def _same(a: float | None, b: float | None, maximum: float) -> bool:
    """Whether two shares are the same mark, to the worksheet's two decimals."""
    return a is not None and b is not None and abs(a - b) * maximum < 0.0051


def take_news(roster: Roster, sheet: Worksheet) -> list[str]:
    """Checks that the worksheet is of this class, and says whose lateness it changes."""
    news = []
    for number, person in _listed(roster, sheet).items():
        email, in_zip = sheet.cell(number, "email").casefold(), person.prefix.partition("_")[0]
        if person.email and "@" in email and email != person.email:
            raise UserError(
                f"Nel foglio il partecipante {number} è {email}, ma è stato importato come "
                f"{person.email}: il foglio è di un altro compito?"
            )
        team = sheet.cell(number, "group")
        if person.group and team and team != person.group_name:
            raise UserError(
                f"Nel foglio {person.name} è in «{team}», non più in «{person.group_name}»: "
                "ripeti «docente importa» con questo foglio."
            )
        if in_zip and not person.group and not uploads.agree(in_zip, sheet.cell(number, "name")):
            raise UserError(uploads.contradiction(in_zip, number, sheet))
        before = person.seconds_late, person.draft
        sheet.note_lateness(number, person)
        if before != (person.seconds_late, person.draft):
            news.append(f"{person.label}: ora risulta «{sheet.cell(number, 'status')}»")
    return news


def take_changed_marks(roster: Roster, sheet: Worksheet, standings: list[Standing]) -> None:
    """A mark in Moodle that we did not write is the instructor's, and counts from now on."""
    ours = {each.student: each.without_moodle().share for each in standings}
    for number, person in _listed(roster, sheet).items():
        there, date = sheet.grade(number), str(date_in(sheet.cell(number, "graded")) or "")
        # A worksheet downloaded before the change does not undo it.
        if there is None or date < person.changed_at:
            continue
        known = [*person.written, ours.get(person.student)]
        sent = [at for at, share in enumerate(known) if _same(there, share, sheet.maximum(number))]
        if sent:
            # Those before it have been replaced, so they can come back only by hand.
            person.written, person.changed = person.written[sent[0] :] or [there], None
        else:
            person.changed, person.changed_at = there, date


def fill(roster: Roster, sheet: Worksheet, standings: list[Standing]) -> Filled:
    filled, by_student = Filled(), {each.student: each for each in standings}
    for number in sheet.rows.keys() - roster.participants.keys():
        filled.remarks.append(f"partecipante {number}: nessuna consegna importata")
    for number in roster.participants.keys() - sheet.rows.keys():
        name = roster.participants[number].label
        filled.remarks.append(f"{name}: non è nel foglio, quindi il suo voto non è stato scritto")
    for number, person in _listed(roster, sheet).items():
        if not (standing := by_student.get(person.student)):
            continue
        share, most, there = standing.score.share, sheet.maximum(number), sheet.grade(number)
        if person.changed is not None:
            mark = f"{italian(person.changed * most)} su {italian(most)}"
            filled.remarks.append(f"{person.label}: resta il voto cambiato in Moodle ({mark})")
        elif share is not None:
            sheet.set_grade(number, share * most)
            filled.rows.append([number, standing.name, sheet.cell(number, "grade")])
            if not _same(there, share, most):
                sheet.make_date_readable(number, person.has_empty_grade)
                filled.is_outdated |= any(
                    not (_same(sent, there, most) or _same(sent, share, most))
                    for sent in person.written
                )
            person.written = [*(w for w in person.written if not _same(w, share, most)), share]
        elif there is not None:
            mark = sheet.cell(number, "grade")
            filled.remarks.append(f"{person.label}: resta il voto già scritto nel foglio ({mark})")
        elif standing.result and standing.result.unreadable:
            person.has_empty_grade = True
    return filled


def feedback_zip(standings: list[Standing], bodies: dict[str, Markup], filled: Filled) -> bytes:
    """A page for each entry of Moodle's zip; Moodle hands a group's to every member."""
    by_prefix: dict[str, list[Standing]] = {}
    for each in standings:
        is_ready = each.result and (each.score.final is not None or each.result.unreadable)
        if is_ready and each.case.participant.prefix:
            by_prefix.setdefault(each.case.participant.prefix, []).append(each)
    entries = {}
    for prefix, members in by_prefix.items():
        if prefix.split("_")[1].isdigit():
            pages = Counter(bodies[each.student] for each in members)
            page = feedback.page(members[0], pages.most_common(1)[0][0], UNEQUAL * (len(pages) > 1))
            entries[f"{prefix}{members[0].lesson.name}.html"] = page
        else:
            filled.remarks += [
                f"{each.name}: Moodle non accetta il feedback di chi è senza gruppo; è in feedback/"
                for each in members
            ]
    return archives.pack(entries)
