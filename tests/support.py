"""Scratch courses, submissions and commands for the tests."""

import base64
import copy
import csv
import io
import json
import os
import re
import shutil
import socket
import subprocess
import sysconfig
import tempfile
import time
import zlib
from contextlib import chdir, contextmanager, redirect_stdout
from functools import cache
from pathlib import Path

from nbgrader.api import Gradebook

from docente import cli
from docente.authoring import handout
from docente.course.folder import PACKAGED, Course
from docente.course.lesson import grade_id, notebook_text
from docente.course.settings import CONFIG
from docente.grading.execution import sandbox
from docente.results import gradebook
from docente.results.register import Register

REPOSITORY = Course.open(PACKAGED)
NAME = "04-newton-irls"
FILE = f"{NAME}.ipynb"
LESSON = REPOSITORY.lesson(NAME)
(NOTEBOOK,) = LESSON.notebooks
BLANK = NOTEBOOK.with_answers({})
CLASS, QUESTION = "regressione-logistica", "certezza-sospetta"
MODEL = LESSON.model_answers | {QUESTION: "I dati sono separabili: $\\|w\\| \\to \\infty$."}
SCRIPTS = Path(sysconfig.get_path("scripts"))


def path_of(course, step, lesson=NAME):
    return course.folder(step, lesson, f"{lesson}.ipynb")


def blank_of(lesson):
    return REPOSITORY.lesson(lesson).notebooks[0].with_answers({})


def source(cell):
    return "".join(cell["source"])


def grading(cell):
    return cell["metadata"].get("nbgrader", {})


def tags(cell):
    return cell["metadata"].get("tags", [])


@cache
def empty_gradebook():
    """nbgrader runs alembic to start one, which takes seconds."""
    with tempfile.TemporaryDirectory() as folder:
        Gradebook(f"sqlite:///{folder}/gradebook.db", "regressione").close()
        return Path(folder, "gradebook.db").read_bytes()


def make_course(root, lessons=(NAME,), settings=""):
    for step in ("source", "notebooks", "solutions"):
        for name in lessons:
            ignore = shutil.ignore_patterns(".*")
            shutil.copytree(PACKAGED / step / name, root / step / name, ignore=ignore)
    settings += "" if sandbox.available() else "\nc.Correzione.isolamento = False"
    root.mkdir(exist_ok=True)
    (root / "gradebook.db").write_bytes(empty_gradebook())
    (root / CONFIG).write_text(f"{(PACKAGED / CONFIG).read_text()}{settings}\n")
    return Course.open(root)


def run(folder, *command, succeeds=True, wrapper=(), **environment):
    """Runs a command as a user who has not activated the environment, and returns its output."""
    done = subprocess.run(
        [*wrapper, SCRIPTS / command[0], *command[1:]],
        cwd=folder.root if isinstance(folder, Course) else folder,
        env=os.environ | {"PATH": os.defpath} | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=240,
    )
    assert (done.returncode == 0) == succeeds, done.stdout
    assert "Traceback" not in done.stdout and "Warning:" not in done.stdout, done.stdout
    return done.stdout


def docente(course, *arguments, succeeds=True):
    """The command in this process, which spares its start-up."""
    said = io.StringIO()
    with chdir(course.root if isinstance(course, Course) else course), redirect_stdout(said):
        try:
            cli.main(list(map(str, arguments)))
        except SystemExit as stop:
            assert not succeeds, f"{said.getvalue()}{stop}"
            return f"{said.getvalue()}{stop}"
    assert succeeds, said.getvalue()
    return said.getvalue()


def cells(**answers):
    """The right notebook, with some answers replaced. Write _ for the - in a name."""
    changed = {name.replace("_", "-"): text for name, text in answers.items()}
    return copy.deepcopy(NOTEBOOK.with_answers(MODEL | changed))


def handed_out(**answers):
    """The same, laid out as students get it."""
    changed = {name.replace("_", "-"): text for name, text in answers.items()}
    return handout.cells(LESSON, NOTEBOOK, MODEL | changed)


def code(text):
    return {
        "cell_type": "code",
        "metadata": {},
        "source": text,
        "outputs": [],
        "execution_count": None,
    }


def said(cell):
    """The text that a cell has shown."""
    outputs = cell.get("outputs", [])
    return "\n".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)


def prose(text):
    return {"cell_type": "markdown", "metadata": {}, "source": text}


def index(notebook, name):
    return [grade_id(cell) for cell in notebook].index(name)


def as_file(content):
    if isinstance(content, list):
        content = notebook_text(content, NOTEBOOK.metadata)
    return content.encode() if isinstance(content, str) else content


def submit(course, student, content, lesson=NAME):
    """`content` is one notebook, or a dictionary of files."""
    folder = course.folder("submitted", student, lesson)
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in (content if isinstance(content, dict) else {FILE: content}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(as_file(data))


def standings(course, lesson=NAME, automatic_only=False):
    with gradebook.opened(course) as book:
        register = Register(Course.open(course.root), book, course.lesson(lesson))
        return {each.student: each for each in register.standings(automatic_only)}


def feedback(course, student, lesson=NAME):
    return course.folder("feedback", student, lesson, f"{lesson}.html").read_text()


def mark_by_hand(course, student, points, comment=None, cell=QUESTION, lesson=NAME, extra=None):
    """As the Formgrader does."""
    with gradebook.opened(course) as book:
        grade = book.find_grade(cell, lesson, lesson, student)
        grade.manual_score, grade.extra_credit, grade.needs_manual_grade = points, extra, False
        if comment:
            book.find_comment(cell, lesson, lesson, student).manual_comment = comment
        book.db.commit()


def configure(course, line):
    with (course.root / CONFIG).open("a") as stream:
        stream.write(f"{line}\n")


@contextmanager
def editing_master(course, lesson=NAME):
    path = path_of(course, "source", lesson)
    master = json.loads(path.read_text())
    for cell in master["cells"]:
        cell["source"] = source(cell)
    yield master["cells"]
    path.write_text(json.dumps(master))


def read_csv(path, separator=","):
    with open(path, encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream, delimiter=separator))


def snapshot(folder):
    return {p: (p.read_bytes(), p.stat().st_mode) for p in folder.rglob("*") if p.is_file()}


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def jupyter_lab(folder, *options):
    """The address of a JupyterLab on this machine, with settings of its own."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    private = {f"JUPYTER_{name}_DIR": str(folder / ".jupyter") for name in ("CONFIG", "DATA")}
    command = [SCRIPTS / "jupyter-lab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += [f"--port={port}", "--IdentityProvider.token=prova", "--LabApp.news_url=None"]
    command += ["--LabApp.extension_manager=readonly", *options]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    server = subprocess.Popen(
        command, cwd=folder, env=os.environ | private, stderr=subprocess.DEVNULL
    )

    def listening():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    try:
        eventually(listening)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait()


def packed(notebook_json):
    """What a student could unpack from the first cell."""
    texts = "".join(map(source, json.loads(notebook_json)["cells"]))
    return json.loads(zlib.decompress(base64.b64decode(re.search(r'Lezione\("(.+)"', texts)[1])))


def assert_no_secrets(name, notebook_json):
    """No line that only a solution, a marking scheme or a hidden test has is in the notebook."""
    secret, public = set(), set()
    for cell in REPOSITORY.lesson(name).notebooks[0].cells:
        inside = not cell.is_code and bool(cell.name)
        for line in map(str.strip, cell.full.splitlines()):
            inside = (inside or "### BEGIN" in line) and "### END" not in line
            (secret if inside else public).add(line)
    texts = list(map(source, json.loads(notebook_json)["cells"]))
    for exercise in packed(notebook_json)["exercises"].values():
        texts += [exercise["blank"], *(check["code"] for check in exercise["checks"])]
    shown = {line.strip() for text in texts for line in text.splitlines()}
    assert len(secret - public) >= 30 and not shown & (secret - public)
