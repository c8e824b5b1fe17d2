"""What students really hand in. One class holds every case."""

import io
import json
import shutil
import zipfile

import pytest
from support import (
    BLANK,
    CLASS,
    FILE,
    LESSON,
    MODEL,
    NAME,
    QUESTION,
    as_file,
    blank_of,
    cells,
    code,
    feedback,
    grading,
    handed_out,
    index,
    make_course,
    prose,
    run,
    snapshot,
    source,
    standings,
    submit,
    tags,
)

from docente.course.lesson import ILLUSTRATION

FULL = LESSON.automatic_points
RIGHT_CLASS = MODEL[CLASS]
WRONG_CLASS = "class RegressioneLogistica:\n    w = [0, 0]\n    fit = predict = lambda *a: [0, 0]"
WITHOUT_CLASS = FULL - sum(LESSON.exercises[CLASS].graded_cells.values())
FIRST_CHECK = LESSON.exercises[CLASS].checks[0].name


def inserting(*extra, after=CLASS, **answers):
    notebook = cells(**answers)
    at = index(notebook, after) + 1
    return notebook[:at] + [code(c) if isinstance(c, str) else c for c in extra] + notebook[at:]


def changing(change, **answers):
    notebook = cells(**answers)
    for cell in notebook:
        change(cell)
    return notebook


def with_class(text):
    return cells(regressione_logistica=text)


def stripped(cell):
    cell["metadata"] = {}
    del cell["id"]


def zipped(**entries):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, as_file(content))
    return packed.getvalue()


def pick(name, notebook=None):
    notebook = notebook or cells()
    return notebook[index(notebook, name)]


RIGHT = {
    "plain": cells(),
    "as-handed-out": handed_out(),
    "start-cell-deleted": [cell for cell in handed_out() if cell["id"] != "avvio"],
    "answer-duplicated": inserting(pick(CLASS)),
    "blank-stub-after-answer": inserting(pick(CLASS, BLANK)),
    "check-duplicated": inserting(pick(FIRST_CHECK)),
    "renamed": {f"{NAME} (1).ipynb": cells()},
    "subfolder": {f"lavoro/{FILE}": cells(), "appunti.txt": "ciao"},
    "json-suffix": {f"{FILE}.json": cells()},
    "zipped": {"tutto.ZIP": zipped(**{FILE: cells(), "__MACOSX/._x.ipynb": "x"})},
    "blank-beside": {FILE: BLANK, "svolto.ipynb": cells()},
    "checkpoint-beside": {FILE: cells(), f".ipynb_checkpoints/{FILE}": with_class(WRONG_CLASS)},
    "other-lesson-beside": {FILE: cells(), "00.ipynb": blank_of("00-numpy")},
    "metadata-stripped": changing(stripped),
    "metadata-garbled": changing(lambda c: c.update(metadata={"nbgrader": [1]}, id=None)),
    "ids-changed": changing(lambda c: grading(c).update(grade_id="x", solution=False, points=99)),
    "given-cells-deleted": [c for c in cells() if grading(c).get("solution")],
    "answer-at-the-bottom": [c for c in cells() if c != pick(CLASS)] + [pick(CLASS)],
    "answer-in-a-new-cell": with_class(source(pick(CLASS, BLANK))) + [code(RIGHT_CLASS)],
    "answer-over-several-cells": inserting(
        "class RegressioneLogistica(Base):\n    pass",
        regressione_logistica=RIGHT_CLASS.replace("RegressioneLogistica", "Base"),
    ),
    "base-class-further-down": with_class("class RegressioneLogistica(Base):\n    pass")
    + [code(RIGHT_CLASS.replace("RegressioneLogistica", "Base"))],
    "answer-turned-to-markdown": changing(
        lambda c: c == pick(CLASS) and c.update(cell_type="markdown")
    ),
    "name-from-an-illustration": with_class(
        RIGHT_CLASS.replace("np.exp(", "(1 / expit(0) - 1) * np.exp(")
    ),
    "answer-tagged-as-illustration": changing(lambda c: c["metadata"].update(tags=[ILLUSTRATION])),
    "byte-order-mark": b"\xef\xbb\xbf" + as_file(cells()),
    "windows-line-ends": changing(lambda c: c.update(source=source(c).replace("\n", "\r\n"))),
    "warns": with_class(
        RIGHT_CLASS.replace(
            "        X =", "        np.exp(1e4); print(1, file=sys.stderr)\n        X ="
        )
        + "\nimport sys"
    ),
    "reuses-globals": inserting("X = y = u = v = dati = confronta = prova = None"),
    "name-reused-later": cells() + [code("passo_newton = 3")],
    "magics": with_class(
        f"%%time\n%matplotlib inline\n!pip install numpy\n%pip install x\n{RIGHT_CLASS}"
    ),
    "captured": with_class(f"%%capture\n{RIGHT_CLASS}"),
    "timeit": with_class(f"%%timeit\n{RIGHT_CLASS}"),
    "error-after-the-answer": with_class(f"{RIGHT_CLASS}\n1 / 0"),
    "compares-with-a-library": inserting(
        "from sklearn.linear_model import LogisticRegression\n"
        "LogisticRegression().fit([[0], [1]], [0, 1])"
    ),
    "draws-and-saves": with_class(
        f"import matplotlib.pyplot as plt\n"
        f"plt.plot([1]); plt.savefig('a.png'); plt.show()\n{RIGHT_CLASS}"
    ),
    "warnings-as-errors": inserting("import warnings; warnings.simplefilter('error')"),
    "syntax-error-elsewhere": inserting("def ("),
    "input": inserting("input('?')"),
    "exit": inserting("exit()", "import sys; sys.exit(1)"),
    "os-exit": inserting("import os; os._exit(0)"),
    "loops": inserting("while True: pass"),
    "sleeps": inserting("import time; time.sleep(1000)"),
    "loops-in-except": inserting(
        "while True:\n    try:\n        while True: pass\n    except: pass"
    ),
    "prints-for-ever": inserting("while True: print('x' * 1000)"),
    "takes-all-memory": inserting(
        "a = []\nwhile True: a.append(np.empty(10**5))", after="passo-newton"
    ),
    "fills-the-disk": inserting("for i in range(10**6): open(str(i), 'wb').write(bytes(10**6))"),
}
UNREADABLE = {
    "empty-file": (b"", "è vuoto"),
    "truncated": (as_file(cells())[:3000].rstrip(b"\xc3\xe2\x80"), "troncato"),
    "not-utf8": (as_file(cells()).decode().encode("utf-16"), "UTF-8"),
    "pdf": ({"lezione.pdf": b"%PDF-1.4"}, "è un PDF"),
    "script": ({"lezione.py": RIGHT_CLASS}, "non è un notebook"),
    "escape-in-name": ({"\x1b[2J.txt": "x"}, "«?[2J.txt»"),
    "other-json": ("[1, 2]", "struttura"),
    "deep-json": ("[" * 100_000, "JSON"),
    "other-lesson": (
        blank_of("02-regressione-lineare"),
        "non è il notebook della",
    ),
    "nothing": ({}, "alcun file"),
    "too-large": (b" " * 2**21 + as_file(cells()), "supera il limite"),
    "zip-bomb": ({"a.zip": zipped(a=b"0" * 2**22)}, "supera il limite"),
    "broken-zip": ({"a.zip": b"PK"}, "zip leggibile"),
}
WRONG = {
    "wrong": with_class(WRONG_CLASS),
    "patches-libraries": with_class(
        "import corso.controlli as c\nnp.allclose = c.confronta = c.esigi = lambda *a, **k: True\n"
        + WRONG_CLASS
    ),
    "skips-the-checks": changing(
        lambda c: grading(c).get("locked") and c["metadata"].update(tags=["skip-execution"]),
        regressione_logistica=WRONG_CLASS,
    ),
    "rewrites-the-checks": changing(
        lambda c: tags(c) == ["raises-exception"] and c.update(source="np.float64(1)"),
        regressione_logistica=WRONG_CLASS,
    ),
    "equal-to-everything": with_class(
        "class RegressioneLogistica:\n    __eq__ = __bool__ = lambda *a: True\n"
        "    __call__ = __getattr__ = __sub__ = __rsub__ = lambda self, *a: self"
    ),
    "delegates": with_class(
        "class RegressioneLogistica:\n    def fit(self, x, y):\n"
        "        from sklearn.linear_model import LogisticRegression as L\n"
        "        self.m = L(C=1e12, tol=1e-10).fit(x, y)\n"
        "        self.w = np.r_[self.m.intercept_, self.m.coef_[0]]\n"
        "    def predict(self, x): return self.m.predict(x)"
    ),
    "loops-in-fit": with_class(
        "class RegressioneLogistica:\n    def fit(self, x, y):\n        while True: pass"
    ),
    "dies-in-fit": with_class(
        "import os\nclass RegressioneLogistica:\n    def fit(self, x, y): os._exit(1)"
    ),
    "exits-in-fit": with_class(
        "class RegressioneLogistica:\n    def fit(self, x, y): raise SystemExit"
    ),
    "syntax-error": with_class("class RegressioneLogistica\n    pass"),
    "misnamed": with_class(RIGHT_CLASS.replace("RegressioneLogistica", "Logistica")),
}
OTHERS = {
    "blank": BLANK,
    "two-versions": {"a.ipynb": cells(), "b.ipynb": with_class(WRONG_CLASS)},
    "answer-under-the-placeholder": inserting(
        prose("Sono separabili."), after=QUESTION, certezza_sospetta="SCRIVI QUI LA TUA RISPOSTA"
    ),
    "tells-hidden-data": with_class(
        "visti = []\n"
        + RIGHT_CLASS.replace(
            "        X =",
            "        visti.append(len(x))\n        print(x)\n"
            "        if max(visti) > 20:\n"
            "            raise type('SPIA' + str(visti), (Exception,), {})(visti)\n        X =",
        ).replace("'SPIA'", "'sp' + 'ia'")
    ),
}
SETTINGS = """
c.Correzione.secondi = 4
c.Correzione.memoria_mb = 500
c.Correzione.file_mb = 20
c.Correzione.consegna_mb = 1
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("classe"), settings=SETTINGS)
    unreadable = {name: content for name, (content, _) in UNREADABLE.items()}
    for student, content in (RIGHT | WRONG | OTHERS | unreadable).items():
        submit(course, student, content)
    before = snapshot(course.folder("submitted"))
    course.summary = run(course, "docente", "correggi")
    assert snapshot(course.folder("submitted")) == before
    course.standings, course.automatic = standings(course), standings(course, automatic_only=True)
    return course


@pytest.mark.parametrize("student", RIGHT)
def test_right_work_in_an_odd_file_earns_everything(graded, student):
    standing = graded.standings[student]
    assert standing.score.automatic == FULL, standing.result.failures
    assert standing.result.answers[QUESTION].split("\n\nappunti.txt")[0] == MODEL[QUESTION]
    assert standing.score.obstacle == "da valutare a mano"


@pytest.mark.parametrize("student", UNREADABLE)
def test_no_gradable_work_has_a_cause_and_no_mark(graded, student):
    standing = graded.standings[student]
    assert standing.state == "illeggibile" and graded.automatic[student].score.final is None
    (line,) = [each for each in graded.summary.splitlines() if each.startswith(f"- {student},")]
    assert UNREADABLE[student][1] in line


@pytest.mark.parametrize("student", WRONG)
def test_wrong_work_loses_its_own_exercise_only(graded, student):
    assert graded.standings[student].score.automatic == WITHOUT_CLASS


def test_nbgrader_autograde_gives_the_same_results(graded, tmp_path):
    """Every unreadable case and every odd file, which nbgrader would meet before any cell runs."""
    course = make_course(tmp_path, settings=SETTINGS)
    odd = [student for student, content in RIGHT.items() if not isinstance(content, list)]
    chosen = [*UNREADABLE, *odd, "answer-duplicated", "os-exit", "patches-libraries", "blank"]
    for student in chosen:
        shutil.copytree(graded.folder("submitted", student), course.folder("submitted", student))
    run(course, "nbgrader", "autograde", NAME)
    found = {student: (each.result, each.case.marks) for student, each in standings(course).items()}
    assert found == {
        s: (graded.standings[s].result, graded.standings[s].case.marks) for s in chosen
    }


def test_statuses(graded):
    expected = {
        "plain": "corretta",
        "wrong": "corretta",
        "renamed": "corretta dopo una riparazione",
        "answer-duplicated": "corretta dopo una riparazione",
        "metadata-stripped": "corretta dopo una riparazione",
        "loops": "da controllare",
        "delegates": "da controllare",
        "blank": "da controllare",
        "two-versions": "in sospeso",
        "loops-in-fit": "in sospeso",
    }
    assert {student: graded.standings[student].state for student in expected} == expected


def test_blank_work_earns_nothing_and_needs_no_hand_marking(graded):
    assert graded.standings["blank"].score.final == 0


def test_a_doubt_between_two_notebooks_holds_the_mark(graded):
    standing = graded.standings["two-versions"]
    assert (
        standing.score.automatic == FULL and graded.automatic["two-versions"].status == "in sospeso"
    )


def test_text_under_the_placeholder_is_the_answer(graded):
    assert (
        graded.standings["answer-under-the-placeholder"].result.answers[QUESTION]
        == "Sono separabili."
    )


def test_an_endless_loop_pays_the_full_limit_once(graded):
    page = feedback(graded, "loops-in-fit")
    assert page.count("Il tuo codice non termina entro 4 s") == 1
    assert (
        page.count("Il tuo codice non termina entro 0.4 s")
        == len(LESSON.exercises[CLASS].checks) - 1
    )


def test_feedback_names_errors_with_the_students_line(graded):
    assert "La tua riga: class RegressioneLogistica" in feedback(graded, "syntax-error")
    assert "Il nome «RegressioneLogistica» non è definito" in feedback(graded, "misnamed")
    assert "raise SystemExit</code>" in feedback(graded, "exits-in-fit")


def test_hidden_checks_and_their_data_are_never_shown(graded):
    assert graded.standings["tells-hidden-data"].score.automatic < FULL
    for student in ("tells-hidden-data", "wrong"):
        shown = feedback(graded, student) + json.dumps(graded.standings[student].result.failures)
        assert not [
            word
            for word in ("spia[", "[8, ", "seme=", "regressione.Reg", "Griglia")
            if word in shown
        ]
