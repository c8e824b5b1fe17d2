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
        terminal.say(f"\n{lesson.name}, {name}: {len(found)} modifiche su {tried} passano.")
        for line, changed, differs in sorted(found, key=lambda each: not each[2]):
            verdict = "CAMBIA I RISULTATI" if differs else "stessi risultati"
            terminal.say(f"  {verdict}: «{line}» → «{changed}»")
    gaps = sum(differs for _, found in reports.values() for *_, differs in found)
    terminal.say(
        f"\nModifiche provate: {sum(tried for tried, _ in reports.values())}. Superano i controlli "
        f"pur cambiando i risultati su altri dati: {gaps}."
    )
