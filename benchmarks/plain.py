"""A course as plain nbgrader sees it, for comparing marks and times."""

import os
import sqlite3
import subprocess
import sysconfig
from contextlib import closing

from docente.course.settings import CONFIG

SCRIPTS = sysconfig.get_path("scripts")
ACTIVATED = os.environ | {"PATH": os.pathsep.join([SCRIPTS, os.environ["PATH"]])}


def strip_plugins(root):
    """Keeps the folders and the stubs, drops all of `docente`, and records the lessons anew."""
    lines = (root / CONFIG).read_text().splitlines()
    kept = [line for line in lines if "plugins" not in line and "Correzione" not in line]
    (root / CONFIG).write_text("\n".join(kept))
    (root / "gradebook.db").unlink(missing_ok=True)


def command(root, line):
    subprocess.run(line, shell=True, cwd=root, env=ACTIVATED, check=True, capture_output=True)


def automatic_marks(root):
    """{(student, lesson, cell): points} for the code checks."""
    query = """
        SELECT s.student_id, a.name, c.name, g.auto_score FROM grade g
        JOIN base_cell c ON c.id = g.cell_id
        JOIN grade_cells k ON k.id = c.id AND k.cell_type = 'code'
        JOIN submitted_notebook n ON n.id = g.notebook_id
        JOIN submitted_assignment s ON s.id = n.assignment_id
        JOIN assignment a ON a.id = s.assignment_id
    """
    with closing(sqlite3.connect(root / "gradebook.db")) as database:
        return {tuple(row[:3]): row[3] for row in database.execute(query)}
