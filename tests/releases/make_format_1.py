"""Made format-1.zip. It runs only against the packages of commit c54fc3e.

usage: PYTHONPATH=CHECKOUT/packages:CHECKOUT/tests python make_format_1.py OUT.zip
"""

import shutil
import sys
import tempfile
from pathlib import Path

import support
from support import CLASS, FILE, LESSON, MODEL, NAME, as_file, cells, code, mark_by_hand, run

from docente import demo, gradebook

root = Path(tempfile.mkdtemp())
run(root, "docente", "nuovo", ".")
for folder in root.glob("*/0[1-35-9]-*"):
    shutil.rmtree(folder)
course = support.Course.open(root)
half = LESSON.with_answers({name: MODEL[name] for name in ("passo-newton", CLASS)})
flipped = MODEL["passo-newton"].replace("w - np", "w + np")
uploads = [
    {FILE: cells()},
    {FILE: cells(passo_newton=flipped)},
    {"a metà.ipynb": [*half, code("X = None")]},
    {FILE: cells()},
    {"a.ipynb": cells(), "b.ipynb": cells(passo_newton=flipped)},
    {"a.ipynb": cells(), "b.ipynb": cells(passo_newton=flipped)},
    {"esercizi.pdf": b"%PDF"},
    {},
]
demo.write_download(root, [{name: as_file(c) for name, c in each.items()} for each in uploads])
run(course, "docente", "importa", NAME, "consegne.zip", "--foglio", "foglio.csv")
run(course, "docente", "correggi")
for number, points in {1: 4, 2: 2.5, 5: 3, 6: 3}.items():
    mark_by_hand(course, f"studente0{number}@example.org", points, f"Commento {number}")
with gradebook.opened(course) as book:
    gradebook.find(book, NAME, "studente05@example.org").flagged = False
    book.db.commit()
run(course, "docente", "voti", "-o", "attesi.csv")
run(course, "docente", "voti", "--foglio", "foglio.csv", "-o", "attesi-moodle.csv")
for derived in ("feedback", "rapporti", "solutions/00-numpy", f"solutions/{NAME}"):
    shutil.rmtree(root / derived)
for derived in root.glob("autograded/*/*/*.ipynb"):
    derived.unlink()
shutil.make_archive(sys.argv[1].removesuffix(".zip"), "zip", root)
