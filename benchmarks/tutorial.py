"""nbgrader's own tutorial, ps1, by `docente correggi` and by plain nbgrader, feedback included.

usage: python benchmarks/tutorial.py COUNT

The class is copies of the tutorial's two submissions, each made different by a comment.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import nbgrader
import plain
from grading import timed

from docente.io import files

TUTORIAL = Path(nbgrader.__file__).parent / "docs/source/user_guide"


def main(scratch, count):
    ours = scratch / "nostro"
    shutil.copytree(TUTORIAL / "source", ours / "source")
    files.write(ours / "nbgrader_config.py", "c.IncludeHeaderFooter.header = 'source/header.ipynb'")
    plain.command(ours, "nbgrader generate_assignment ps1")
    originals = sorted(TUTORIAL.glob("submitted/*/ps1"))
    for number in range(count):
        folder = shutil.copytree(originals[number % 2], ours / f"submitted/s{number}/ps1")
        notebook = json.loads((folder / "problem1.ipynb").read_text())
        next(c for c in notebook["cells"] if c["cell_type"] == "code")["source"] += [
            f"\n# {number}"
        ]
        files.write_json(folder / "problem1.ipynb", notebook)
    theirs = shutil.copytree(ours, scratch / "semplice")
    seconds = timed(ours, "docente correggi ps1")
    plain_seconds = timed(theirs, "nbgrader autograde ps1 && nbgrader generate_feedback ps1")
    marks, plain_marks = plain.automatic_marks(ours), plain.automatic_marks(theirs)
    print(
        f"ps1, {count} submissions: docente {seconds:.1f} s, plain {plain_seconds:.1f} s, "
        f"{plain_seconds / seconds:.1f}x; "
        f"{sum(marks[key] != plain_marks[key] for key in plain_marks)} of {len(marks)} marks differ"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), int(sys.argv[1]))
