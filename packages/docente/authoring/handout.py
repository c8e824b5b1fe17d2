"""The student's notebook of a lesson that uses `corso`: the checks are out of sight.

`corso.quaderno` reads what is packed here, and `grading.submission.machinery` undoes the layout.
"""

import ast
import base64
import json
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import nbformat
from nbgrader.utils import compute_checksum

from corso import personal

from ..course import names
from ..course.lesson import ILLUSTRATION, OWN_WORK, PERSONAL, Cell, Exercise, Json, Lesson, Notebook

START = (Path(__file__).with_name("templates") / "start.txt").read_text("utf-8").strip()
PLACEHOLDER = "> **{}** *(con un doppio clic su questa riga)*"
LOCKED = {"deletable": False, "editable": False}


def cells(lesson: Lesson, notebook: Notebook, answers: dict[str, str]) -> list[Json]:
    """With these exercises filled in."""
    if not notebook.imports_kit:
        return notebook.with_answers(answers)
    found = list(_cells(notebook, answers, lesson.salt))
    first = next(at for at, cell in enumerate(found) if cell["cell_type"] == "code")
    packed = zlib.compress(json.dumps(_plan(lesson, notebook), ensure_ascii=False).encode(), 9)
    start = START.format(base64.b64encode(packed).decode())
    found.append(_code("riepilogo-finale", "lezione.riepilogo()"))
    for cell in (cell for cell in found if cell["cell_type"] == "code"):
        # With this tag an error does not end Run All.
        tags = dict.fromkeys([*cell["metadata"].get("tags", []), "raises-exception"])
        cell["metadata"] = cell["metadata"] | {"tags": list(tags)}
    found.insert(first, _code("avvio", start, jupyter={"source_hidden": True}))
    return found


def _cells(notebook: Notebook, answers: dict[str, str], salt: str) -> Iterator[Json]:
    is_apart = _illustrations_stand_apart(notebook)
    for cell in notebook.cells:
        text = _blank(cell)
        if cell.is_check:
            exercise = notebook.owner[cell.name]
            if cell is not exercise.checks[-1]:
                continue
            text = f'lezione.controlla("{exercise.name}")'
        elif is_apart and cell.is_code and ILLUSTRATION in cell.tags:
            text = f"%%lezione\n{text}"
        elif cell.is_setup:
            text = PERSONAL.sub(rf'\g<name> = personale("{personal.PLACEHOLDER}", "{salt}")', text)
        shown = json.loads(json.dumps(cell.released)) | {"source": text}
        if "checksum" in cell.flags:
            shown["metadata"]["nbgrader"]["checksum"] = compute_checksum(nbformat.from_dict(shown))
        yield shown | {"source": answers.get(cell.name, text) if cell.is_answer else text}


def _blank(cell: Cell) -> str:
    is_bare_stub = cell.is_answer and not cell.is_code and cell.blank.isupper()
    return PLACEHOLDER.format(cell.blank) if is_bare_stub and "\n" not in cell.blank else cell.blank


def _code(name: str, text: str, **metadata: Json) -> Json:
    cell: Json = {"cell_type": "code", "id": name, "metadata": LOCKED | metadata}
    return cell | {"source": text, "outputs": [], "execution_count": None}


def _illustrations_stand_apart(notebook: Notebook) -> bool:
    """Not if one has magics, or defines what the rest of the notebook reads."""
    code = [cell for cell in notebook.cells if cell.is_code]
    drawn = [cell.full for cell in code if ILLUSTRATION in cell.tags]
    others = [cell.full for cell in code if ILLUSTRATION not in cell.tags]
    borrowed = _union(names.read, others) - _union(names.bound, others)
    has_magics = any("get_ipython()" in names.python(text) for text in drawn)
    return not has_magics and not borrowed & (_union(names.bound, drawn) - names.imported(drawn))


def _union(found_in: Callable[[str], set[str]], texts: Iterable[str]) -> set[str]:
    return {name for text in texts for name in found_in(text)}


def _plan(lesson: Lesson, notebook: Notebook) -> Json:
    given = [c.solved for c in notebook.cells if c.is_setup or (c.is_answer and c.is_code)]
    setup = [cell.blank for cell in notebook.cells if cell.is_setup]
    imports = [each for text in setup for each in names.statements(text) if each.is_import]
    example = personal.seed(personal.PLACEHOLDER, lesson.salt)
    return {
        "file": f"{notebook.name}.ipynb",
        "is_exam": lesson.is_exam,
        "unsigned": {notebook.seed_name: example} if notebook.seed_name else {},
        "imports": {n: ast.unparse(each.node) for each in imports for n in sorted(each.bound)},
        "given": sorted(_union(names.bound, setup) | names.imported(given)),
        "exercises": {
            name: _exercise(notebook, exercise, lesson.studies.get(name, {}))
            for name, exercise in notebook.exercises.items()
        },
    }


def _exercise(notebook: Notebook, exercise: Exercise, study: Json) -> Json:
    visible, shown = study.get("visible", {}), study.get("shown", {})
    mistakes = [
        {
            "cause": mistake["cause"],
            "signs": {
                check: {key: signs[key] for key in shown.get(check, []) if key in signs}
                for check, signs in mistake["signs"].items()
            },
        }
        for mistake in study.get("mistakes", [])
    ]
    # Of the names in the model answer, only those that the student can already see.
    asked = exercise.names & _mentioned(notebook)
    return {
        "title": exercise.title,
        "id": exercise.cell.released["id"] if exercise.cell.is_answer else "",
        "blank": _blank(exercise.cell),
        "names": sorted(asked),
        # Untouched, such a cell defines none of them.
        "is_script": bool(asked) and asked.isdisjoint(names.bound(exercise.cell.blank)),
        "own_work": OWN_WORK in exercise.cell.tags,
        "hidden": study.get("hidden", 0),
        "checks": [
            {
                "name": check.name,
                "title": check.title,
                "code": names.python(visible[check.name]),
                "in_place": _runs_in_place(notebook, check),
            }
            for check in exercise.checks
            if names.statements(check.solved)
        ],
        "mistakes": [each for each in mistakes if any(each["signs"].values())],
    }


def _mentioned(notebook: Notebook) -> set[str]:
    code = [cell.blank for cell in notebook.cells if cell.is_code]
    return _union(names.read, code) | _union(names.bound, code)


def _runs_in_place(notebook: Notebook, check: Cell) -> bool:
    """A check gets globals of its own, unless it may rely on sharing the notebook's."""
    given = [cell.solved for cell in notebook.cells if cell.is_setup or cell.is_answer]
    later = notebook.cells[notebook.cells.index(check) + 1 :]
    readers = [c.solved for c in later if c.is_code and ILLUSTRATION not in c.tags]
    borrowed = {name for text in readers for name in names.read(text) - names.bound(text)}
    lent = (names.bound(check.solved) & borrowed) - _union(names.bound, given)
    return bool(lent) or not check.uses_kit
