"""Small made-up lessons, quicker to grade than the course's own."""

from support import code, make_course, prose

from docente.course.lesson import notebook_text
from docente.io import files

KERNEL = {"kernelspec": {"name": "python3", "language": "python", "display_name": "Python 3"}}
FLAGS = {"schema_version": 3, "task": False, "grade": False, "locked": False, "solution": False}
SCHEME = (
    "Perché $x^2 \\ge 0$.\n\n### BEGIN MARK SCHEME\n- 1 punto: dice che è un quadrato.\n"
    "- 2 punti: cita $x^2 \\ge 0$.\n- 1 punto: dà un esempio.\n### END MARK SCHEME"
)


def _marked(cell, name, **flags):
    return cell | {"metadata": {"nbgrader": FLAGS | {"grade_id": name} | flags}}


def answer(name, text):
    return _marked(code(text), name, solution=True)


def check(name, text, points=1):
    return _marked(code(text), name, grade=True, locked=True, points=points)


def question(name, text=SCHEME, points=4):
    return _marked(prose(text), name, grade=True, solution=True, points=points)


def task(name, text, points=2):
    return _marked(prose(text), name, task=True, locked=True, points=points)


def locked(name, text):
    return _marked(code(text), name, locked=True)


def small():
    """Six points of code and four of prose."""
    return [
        prose("# Quadrati\n\n| Da svolgere | Punti | Correzione |\n|:--|--:|:--|"),
        code("def base():\n    return 2"),
        prose("### Esercizio. Il quadrato"),
        answer(
            "quadrato",
            "def quadrato(x):\n    ### BEGIN SOLUTION\n"
            "    return x ** base()\n    ### END SOLUTION",
        ),
        check("quadrato_piccoli", "assert quadrato(2) == 4", 2),
        check(
            "quadrato_grandi",
            "### BEGIN HIDDEN TESTS\nlato = 731\n"
            "assert quadrato(lato) == 534361\n### END HIDDEN TESTS",
            4,
        ),
        prose("### Domanda. Il segno\n\nPerché non è mai negativo?"),
        question("segno"),
        prose("Fine."),
    ]


RIGHT = {"quadrato": "def quadrato(x):\n    return x ** base()"}
WRONG = {"quadrato": "def quadrato(x):\n    return x * 2"}


def write_master(course, name, cells, metadata=KERNEL, notebook=None):
    cells = [{"id": f"c{position}"} | cell for position, cell in enumerate(cells)]
    path = course.folder("source", name, f"{notebook or name}.ipynb")
    files.write(path, notebook_text(cells, metadata))


def small_course(root, names=("a",), settings=""):
    course = make_course(root, lessons=(), settings=settings)
    for name in names:
        write_master(course, name, small())
    return course


def solved(course, answers, lesson="a"):
    """The files of a submission."""
    return {f"{each.name}.ipynb": each.text(answers) for each in course.lesson(lesson).notebooks}
