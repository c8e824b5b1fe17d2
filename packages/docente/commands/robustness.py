"""`docente robustezza`: the small edits of each model answer that its checks do not notice."""

from ..course.folder import Course
from ..grading import own_code
from ..grading.pool import Job
from ..io import terminal


def run(course: Course, lezioni: list[str]) -> None:
    jobs: list[Job] = [
        (lesson, name)
        for lesson in course.lessons(*lezioni)
        for name, exercise in lesson.exercises.items()
        if exercise.checks
    ]
    with terminal.working("Modifico le soluzioni"):
        reports = own_code.results(course, jobs, "mutants.survivors")
    for (lesson, name), (tried, found) in zip(jobs, reports, strict=True):
        terminal.say(f"{lesson.name}, {name}: sfuggono {len(found)} modifiche su {tried}.")
        terminal.say(*(f"  «{line}» → «{changed}»" for line, changed in found))
    terminal.say(
        "\nUna modifica sfugge se supera i controlli, ma non gli stessi controlli su altri dati. "
        "Se quei dati sono ammessi dal testo, aggiungi un caso che la riveli."
    )
