"""Where each student stands on each lesson, and whether the mark is final."""

from collections import Counter
from dataclasses import dataclass
from fnmatch import fnmatch

from . import gradebook, terminal
from .course import Course
from .gradebook import Marks
from .grading import batch
from .grading.result import Result, Status
from .lesson import Lesson
from .moodle.registry import Registry
from .terminal import number

MISSING, STALE = "nessuna consegna", "da correggere"
TO_MARK, HELD = "da valutare a mano", "in sospeso"


@dataclass
class Standing:
    lesson: Lesson
    student: str
    # None until the files as they are now have been graded with the checks as they are now.
    result: Result | None
    marks: Marks
    handed_in: bool = True
    name: str = ""
    email: str = ""

    def obstacle(self, automatic_only: bool = False) -> str:
        """Why there is no final mark, or nothing."""
        if not self.handed_in:
            return MISSING
        if self.result is None:
            return STALE
        if self.result.unreadable:
            return Status.UNREADABLE
        if self.marks.flagged:
            return HELD
        open_cells = self.marks.to_mark - (set(self.lesson.exercises) if automatic_only else set())
        return TO_MARK if open_cells else ""

    def status(self, automatic_only: bool = False) -> str:
        return self.obstacle(automatic_only) or str(self.result and self.result.status)

    @property
    def state(self) -> str:
        """What grading found, whether or not hand marking is over."""
        return self.result.status if self.result else self.obstacle()

    @property
    def needs_attention(self) -> bool:
        return self.state not in (Status.GRADED, Status.REPAIRED) or self.marks.flagged

    @property
    def notes(self) -> str:
        return " ".join(self.result.notes) if self.result else ""

    @property
    def is_graded(self) -> bool:
        return self.result is not None and not self.result.unreadable

    @property
    def automatic_points(self) -> float:
        return sum(v for name, v in self.marks.points.items() if name not in self.lesson.exercises)

    def mark(self, automatic_only: bool = False, maximum: float | None = None) -> float | None:
        """The final mark, scaled to `maximum`; None while it is provisional."""
        if self.obstacle(automatic_only):
            return None
        full = self.lesson.points
        earned = self.marks.total
        if automatic_only:
            scaled = self.automatic_points * full / (self.lesson.automatic_points or 1)
            earned = max(0, scaled - self.marks.penalty)
        return earned if maximum is None else min(earned / full, 1) * maximum


def collect(course: Course, lessons: list[str], students: str = "*") -> list[Standing]:
    """For the lessons that anybody has handed in, a standing for every student of the course."""
    found = []
    with gradebook.opened(course) as book:
        known = {student.id: student for student in book.students}
        for name in lessons:
            handed_in = set(course.students(name))
            listed = {each.student for each in Registry.load(course, name).participants.values()}
            if not handed_in | listed:
                continue
            lesson = course.lesson(name)
            for student in sorted(handed_in | (listed or {*known, *course.students()})):
                if student != students and not fnmatch(student, students):
                    continue
                result = Result.load(course.folder("autograded", student, name))
                notebook = gradebook.find(book, name, student)
                if result and (
                    result.fingerprint != batch.fingerprint(course, lesson, student)
                    or not (notebook or result.unreadable)
                ):
                    result = None
                person = known.get(student)
                parts = (person.first_name, person.last_name) if person else ()
                full_name = " ".join(filter(None, parts)) or student
                email = (person and person.email) or ""
                marks = Marks.of(notebook) if notebook else Marks()
                found.append(
                    Standing(lesson, student, result, marks, student in handed_in, full_name, email)
                )
    return found


def print_summary(standings: list[Standing]) -> None:
    if not standings:
        print("Non ci sono consegne: importale con «docente importa», o mettile in")
        print("submitted/<studente>/<lezione>/.")
        return
    terminal.print_table(
        ["lezione", "studente", "punti automatici", "voto", "stato"],
        (
            [
                each.lesson.name,
                each.student,
                f"{number(each.automatic_points)}/{number(each.lesson.automatic_points)}"
                * each.is_graded,
                number(each.mark()) or (each.obstacle() if each.is_graded else ""),
                each.state,
            ]
            for each in standings
        ),
    )
    counts = Counter(each.state for each in standings)
    print("\n" + "; ".join(f"{status}: {count}" for status, count in counts.most_common()) + ".")
    attention = [each for each in standings if each.needs_attention]
    if attention:
        print("\nRichiedono attenzione:")
    for each in attention:
        print(f"- {each.student}, {each.lesson.name}: {each.state}. {each.notes}".rstrip())
