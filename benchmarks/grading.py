"""`docente correggi` against plain nbgrader, feedback included and nothing cached.

usage: python benchmarks/grading.py LESSON COUNT [plain] [two] [skipping] [door]

  plain     one nbgrader process            two   two processes, half the class each
  skipping  plain, without illustrations    door  our engine behind `nbgrader autograde`
"""

import compileall
import json
import os
import shutil
import sys
import sysconfig
import tempfile
import time
from itertools import islice
from pathlib import Path

import plain

from docente.authoring import handout
from docente.course import examples
from docente.course.folder import PACKAGE, Course
from docente.course.lesson import ILLUSTRATION, notebook_text
from docente.io import files


def made_up_notebooks(course, name, count):
    """All different, and with the saved figures that make real ones large."""
    lesson = course.lesson(name)
    solved = json.loads(course.folder("solution", name, f"{name}.ipynb").read_text())["cells"]
    outputs = {cell["id"]: {"outputs": cell["outputs"]} for cell in solved if "outputs" in cell}
    for number, answers in enumerate(islice(examples.made_up_answers(lesson, 2027), count)):
        signed = {name: f"{text}\n# {number}" for name, text in answers.items()}
        filled = handout.cells(lesson, lesson.notebooks[0], signed)
        cells = [cell | outputs.get(cell["id"], {}) for cell in filled]
        yield notebook_text(cells, lesson.notebooks[0].metadata)


def timed(root, line):
    # The class has just been copied, and writing it out must not be timed.
    os.sync()
    start = time.perf_counter()
    plain.command(root, line)
    return time.perf_counter() - start


def skip_illustrations(root, students="*"):
    for path in root.glob(f"submitted/{students}/*/*.ipynb"):
        notebook = json.loads(path.read_text())
        for cell in notebook["cells"]:
            if ILLUSTRATION in (tags := cell["metadata"].get("tags", [])):
                tags.append("skip-execution")
        path.write_text(json.dumps(notebook))


def main(scratch, wanted, count, *rivals):
    for folder in (sysconfig.get_path("purelib"), PACKAGE.parent):
        compileall.compile_dir(folder, quiet=2)
    plain.command(scratch, "docente nuovo nuovo")
    course = Course.open(scratch / "nuovo")
    (name,) = course.lesson_names(wanted)
    for number, text in enumerate(made_up_notebooks(course, name, int(count))):
        files.write(
            course.folder("submitted", f"{'ab'[number % 2]}{number}", name, f"{name}.ipynb"), text
        )
    ours = shutil.copytree(course.root, scratch / "nostro")
    seconds = timed(ours, f"docente correggi {name}")
    print(f"{name}, {count} notebooks: docente correggi {seconds:.1f} s", flush=True)

    def both(options=""):
        return f"nbgrader autograde {name} {options} && nbgrader generate_feedback {name} {options}"

    for rival in rivals:
        root = shutil.copytree(course.root, scratch / rival)
        if rival != "door":
            plain.strip_plugins(root)
            plain.command(root, f"nbgrader generate_assignment {name} --force")
        if rival == "skipping":
            skip_illustrations(root)
        halves = " & ".join(f"({both(f'--student={half}*')})" for half in "ab") + " & wait"
        theirs = timed(root, halves if rival == "two" else both())
        ours_marks, their_marks = plain.automatic_marks(ours), plain.automatic_marks(root)
        differing = [key for key in ours_marks if ours_marks[key] != their_marks.get(key)]
        print(
            f"  {rival}: {theirs:.1f} s, {theirs / seconds:.1f}x; "
            f"{len(differing)} of {len(ours_marks)} marks differ {differing[:5] or ''}",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), *sys.argv[1:])
