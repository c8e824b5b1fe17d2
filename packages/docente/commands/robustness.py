"""`docente robustezza`: the small edits of each model answer that its checks do not notice."""

from ..course.folder import Course
from ..grading import own_code
from ..grading.pool import Job
from ..io import terminal

# The likeliest slips come first.
MOST_LISTED = 20
UNSIFTED = " Alcune possono essere innocue: questi controlli non hanno dati che io sappia variare."
NO_FUNCTION = "non provato, perché la soluzione non è una funzione."


def run(course: Course, lezioni: list[str]) -> None:
    jobs: list[Job] = [
        (lesson, name)
        for lesson in course.lessons(*lezioni)
        for name, exercise in lesson.exercises.items()
        if exercise.checks
    ]
    with terminal.working("Modifico le soluzioni"):
        reports = own_code.results(course, jobs, "mutants.survivors")
    for (lesson, name), report in zip(jobs, reports, strict=True):
        what = f"sfuggono {len(report.survivors)} modifiche su {report.tried}."
        what += UNSIFTED * bool(report.survivors and not report.is_sifted)
        terminal.say(f"{lesson.name}, {name}: {what if report.tried else NO_FUNCTION}")
        lines = [f"  «{line}» → «{changed}»" for line, changed in report.survivors]
        terminal.say(*lines[:MOST_LISTED], *["  …"] * (len(lines) > MOST_LISTED))
    terminal.say("\nSe una modifica sbaglia su dati che il testo ammette, aggiungi un caso così.")
