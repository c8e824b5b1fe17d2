"""`docente robustezza`: the small edits of each model answer that its checks do not notice."""

from ..course.folder import Course
from ..grading.execution import sandbox
from ..grading.pool import Job, Pool
from ..io import terminal


def run(course: Course, lezioni: list[str]) -> None:
    jobs: list[Job] = [
        (lesson, name)
        for lesson in course.lessons(*lezioni)
        for name, exercise in lesson.exercises.items()
        if exercise.checks
    ]
    limits = sandbox.where_possible(course.limits)
    with (
        Pool(jobs, limits, course.root, "mutants.survivors") as pool,
        terminal.working("Modifico le soluzioni"),
    ):
        reports = dict(pool)
    for position, (lesson, name) in enumerate(jobs):
        tried, found = reports[position]
        terminal.say(f"{lesson.name}, {name}: sfuggono {len(found)} modifiche su {tried}.")
        terminal.say(*(f"  «{line}» → «{changed}»" for line, changed in found))
    terminal.say(
        "\nUna modifica sfugge se supera i controlli, ma non gli stessi controlli su altri dati. "
        "Se quei dati sono ammessi dal testo, aggiungi un caso che la riveli."
    )
