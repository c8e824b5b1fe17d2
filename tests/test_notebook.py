"""The student's notebook in a real kernel: checks, illustrations and the summary."""

import json

import nbformat
import pytest
from lessons import answer, check, small, small_course, write_master
from nbclient import NotebookClient
from support import FILE, LESSON, MODEL, as_file, code, docente, handed_out, said

from docente.course.examples import EXAMPLES
from docente.io import files

LESS_PATIENT = "import corso.quaderno.checking\ncorso.quaderno.checking.SECONDS = 3"


def run_all(folder, cells, name=FILE):
    """By the text of each code cell, what it shows. An error that ends Run All fails here too."""
    (folder / name).write_bytes(as_file(cells))
    notebook = nbformat.reads((folder / name).read_text(), 4)
    NotebookClient(notebook).execute(cwd=folder)
    return {cell.source: said(cell) for cell in notebook.cells if cell.cell_type == "code"}


def with_trials(cells, text):
    """A cell of the student's own after each of the lesson's."""
    extra = (code(text) | {"id": f"mia-{at}"} for at in range(len(cells)))
    return [each for pair in zip(cells, extra, strict=True) for each in pair]


def of(shown, exercise):
    return shown[f'lezione.controlla("{exercise}")']


def test_a_students_variables_and_side_effects_leave_the_lesson_as_it_was(tmp_path):
    clean = run_all(tmp_path, handed_out())
    spoiling = MODEL["passo-newton"].replace("return", "X *= 0\n    return")
    cells = with_trials(handed_out(passo_newton=spoiling), "X = y = x = figure = J = max = None")
    shown = run_all(tmp_path, [*cells, code("print(lezione.X.shape)") | {"id": "forma"}])
    assert shown["print(lezione.X.shape)"] == "(569, 3)\n"
    given = [text for text in clean if text.startswith(("%%lezione", "lezione."))]
    assert [shown[text] for text in given] == [clean[text] for text in given]
    assert "✓ Scritta: Domanda" in clean["lezione.riepilogo()"] and "✗" not in "".join(
        clean.values()
    )


def test_each_kind_of_unfinished_answer_is_told_apart(tmp_path):
    cells = handed_out(
        passo_newton=MODEL["passo-newton"].replace(
            "return", "raise NotImplementedError\n    return"
        ),
        minimi_quadrati_pesati=LESSON.exercises["minimi-quadrati-pesati"].cell.blank,
        passo_irls="def passo_irls(X, y, w):\n    return y, minimi_quadrati_pesati(X, y, y)",
        regressione_logistica=MODEL["regressione-logistica"]
        .replace("len(x)", "len(X)", 1)
        .replace("X = np", "U = np"),
        dimezzamento="def dimezza(f, w, d):\n    while True: pass",
        certezza_sospetta="",
    )
    shown = run_all(tmp_path, [code(LESS_PATIENT) | {"id": "fretta"}, *cells])
    assert "cancellala" in of(shown, "passo-newton")
    assert of(shown, "minimi-quadrati-pesati").startswith("○ Da svolgere")
    assert "usa «Esercizio 2. I minimi quadrati pesati»" in of(shown, "passo-irls")
    assert "«X» appartiene alle celle della lezione" in of(shown, "regressione-logistica")
    assert "non ha ancora finito" in of(shown, "dimezzamento")
    assert "○ Da svolgere: Domanda" in shown["lezione.riepilogo()"]


def test_half_an_answer_a_library_and_a_known_mistake(tmp_path):
    delegated = (
        "def minimi_quadrati_pesati(X, z, omega):\n"
        "    from sklearn.linear_model import LinearRegression\n"
        "    return LinearRegression(fit_intercept=False).fit(X, z, omega).coef_"
    )
    cells = handed_out(
        passo_newton=MODEL["passo-newton"].replace("w - np", "w + np"),
        minimi_quadrati_pesati=delegated,
        passo_irls=MODEL["passo-irls"].partition("    return")[0] + "    return z, None",
        dimezzamento="def dimezza(f, w, d) return w",
    )
    shown = run_all(tmp_path, cells)
    assert "Causa probabile: lo spostamento ha il segno rovesciato" in of(shown, "passo-newton")
    assert "X = [[" in of(shown, "passo-newton") and "2 prove nascoste" in of(shown, "passo-newton")
    assert "affidato a una libreria" in of(shown, "minimi-quadrati-pesati")
    assert "✓ Superato: z" in of(shown, "passo-irls") and "✗" in of(shown, "passo-irls")
    assert "«dimezza» non è definito" in of(shown, "dimezzamento")


OWN_CHECK = """\
from corso.controlli import Prove
prove = Prove(cubo)
prove.su("un numero positivo", x=2)
prove.su("un numero negativo", x=-3)
### BEGIN HIDDEN TESTS
prove.su("un numero grande", 731)
prove.confronta(lambda x: x * x * x)
### END HIDDEN TESTS"""
OWN_MISTAKES = """
[[cubo]]
causa = "è il quadrato"
modifica = ["** 3", "** 2"]
"""


@pytest.fixture
def own(tmp_path):
    course = small_course(tmp_path / "corso")
    cube = "def cubo(x):\n    ### BEGIN SOLUTION\n    return x ** 3\n    ### END SOLUTION"

    def write(check_text=OWN_CHECK, mistakes=OWN_MISTAKES, succeeds=True):
        write_master(course, "a", [*small(), answer("cubo", cube), check("cubo_a", check_text)])
        files.write(course.folder("source", "a", EXAMPLES), mistakes)
        return docente(course, "genera", succeeds=succeeds)

    course.write = write
    return course


@pytest.mark.parametrize(("number", "expected"), [("2", "8"), ("5", "125")])
def test_an_instructors_own_lesson_follows_its_data(own, tmp_path, number, expected):
    assert own.write(OWN_CHECK.replace("x=2", f"x={number}")).startswith("Aggiornate")
    released = own.folder("release", "a", "a.ipynb").read_text()
    assert not any(text in released for text in ("assert", "quadrato\\n", "731", "è il quadrato"))
    typed = {"quadrato": "quadrato = lambda x: x", "cubo": "def cubo(x):\n    return x * x"}
    cells = [
        cell
        | {
            "source": typed.get(
                cell["metadata"].get("nbgrader", {}).get("grade_id"), cell["source"]
            )
        }
        for cell in json.loads(released)["cells"]
    ]
    shown = run_all(tmp_path, cells, "a.ipynb")
    assert "assert quadrato(2) == 4" in of(shown, "quadrato") and "1 prova" in of(shown, "quadrato")
    assert f"Atteso:   {expected}." in of(shown, "cubo") and "è il quadrato" in of(shown, "cubo")


def test_genera_tells_of_examples_that_the_checks_get_wrong(own):
    said = own.write(
        mistakes=OWN_MISTAKES
        + '[[cubo]]\ncausa = "moltiplica"\nmodifica = ["** 3", "* x"]\n'
        + '[[cubo]]\ncausa = "tronca"\nmodifica = ["x ** 3", "int(x ** 3)"]\n'
        + '[[cubo]]\ngiusta = true\nmodifica = ["x ** 3", "abs(x) ** 3"]\n'
        + '[[cubo]]\ngiusta = true\nmodifica = ["assente", ""]\n'
    )
    for part in ("non distinguono", "supera tutti", "è giusta, ma non supera", "testo che non c'è"):
        assert part in said


def test_robustezza_finds_the_edit_that_positive_data_let_through(own):
    positive = OWN_CHECK.replace("x=2", "x=np.array([2.0])").replace("x=-3", "x=np.array([3.0])")
    own.write(f"import numpy as np\n{positive}")
    assert "«return x ** 3» → «return abs(x) ** 3»" in docente(own, "robustezza")
    own.write(f"import numpy as np\n{positive.replace('[3.0]', '[-3.0]')}")
    assert "a, cubo: sfuggono 0 " in docente(own, "robustezza")
    own.write(OWN_CHECK.replace("x=-3", "x=3"))
    said = docente(own, "robustezza")
    assert "«return abs(x) ** 3»" in said and "Alcune possono essere innocue" in said


def test_robustezza_varies_a_long_table_by_its_rows(own):
    long = OWN_CHECK.replace("x=2", "x=np.arange(-20, 40)")
    own.write(f"import numpy as np\n{long}")
    said = docente(own, "robustezza")
    assert "a, cubo: sfuggono 0 " in said


@pytest.mark.parametrize("text", ["[[cubo]\n", "[[cubo]]\ncausa = 1", '[[cubo]]\ncodice = "x"'])
def test_a_malformed_example_is_refused(own, text):
    assert EXAMPLES in own.write(mistakes=text, succeeds=False)
