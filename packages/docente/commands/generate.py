"""`docente genera`"""

from ..authoring import generate
from ..course.folder import Course
from ..course.lesson import Lesson
from ..course.lock import exclusive
from ..io import terminal


def run(course: Course, lezioni: list[str]) -> list[str]:
    """Returns what the instructor should know."""
    return _generate(course, course.lessons(*lezioni))


def publishable(course: Course, names: list[str]) -> list[Lesson]:
    """Nothing reaches students that `genera` would refuse, nor an exam that is not named."""
    lessons = [lesson for lesson in course.lessons(*names) if names or not lesson.is_exam]
    if stale := [lesson for lesson in lessons if generate.is_stale(course, lesson)]:
        _generate(course, stale)
    return lessons


def _generate(course: Course, lessons: list[Lesson]) -> list[str]:
    with exclusive(course.root), terminal.working("Provo ed eseguo le lezioni"):
        done = generate.generate(course, lessons)
    terminal.say(*done.notices)
    if done.removed:
        terminal.say(f"Tolti i file generati di: {', '.join(sorted(set(done.removed)))}.")
    terminal.say(
        f"Aggiornate: {', '.join(done.redone)}." if done.redone else "È già tutto aggiornato."
    )
    return done.notices
