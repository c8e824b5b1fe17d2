"""Copies the installed release's lessons into a course folder, sparing the instructor's work."""

import json
import secrets
from dataclasses import dataclass, field, replace
from pathlib import Path

from .. import UserError
from ..course import master
from ..course.folder import PACKAGED, Course
from ..course.settings import CONFIG
from ..io import files
from ..results import gradebook
from . import generate

GUIDE = "LEGGIMI.md"
# What `docente nuovo` installed before it kept a list.
FORMAT_1 = Path(__file__).with_name("format-1.json")
KEY = """
# Da questa chiave dipendono i dati personali. Cambiala a ogni anno, prima di preparare la dispensa.
c.Corso.chiave = "{}"
"""
Digests = dict[str, str]


@dataclass
class Updated:
    added: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    # By lesson, why it stays as it is.
    left: dict[str, str] = field(default_factory=dict)


def create(root: Path) -> Course:
    if root.exists() and (root.is_file() or any(root.iterdir())):
        raise UserError(f"{root} esiste già e non è una cartella vuota.")
    files.write(root / CONFIG, (PACKAGED / CONFIG).read_bytes())
    course = Course.open(root)
    for name in ("submitted", "exchange"):
        (root / name).mkdir()
    files.write_json(course.state("installate.json"), {})
    return course


def give_key(course: Course) -> None:
    """Personal data depend on it, so a course gets one once."""
    if not course.identity.chiave:
        key, config = secrets.token_hex(8), course.root / CONFIG
        files.write(config, config.read_bytes() + KEY.format(key).encode())
        course.identity = replace(course.identity, chiave=key)


def update(course: Course) -> Updated:
    if course.root == PACKAGED:
        raise UserError("Questa cartella è la versione installata: si aggiorna con git.")
    give_key(course)
    listing, done = course.state("installate.json"), Updated()
    installed: dict[str, Digests] = files.read_json(listing, None)
    if installed is None:
        installed = files.read_json(FORMAT_1, {})
    with gradebook.opened(course) as book:
        marked = {each.name for each in book.assignments if each.submissions}
    for folder in sorted((PACKAGED / "source").glob("[!.]*/")):
        name, target = folder.name, course.folder("source", folder.name)
        new, old, own = _digests(folder), installed.get(name), _digests(target)
        if old is not None and not own:
            continue
        if _is_current(own, new):
            _install(course, folder, set(new) - set(own), set())
        elif own and _is_edited(own, old, new):
            done.left[name] = "l'hai modificata"
            continue
        elif own and (name in marked or course.students(name)):
            done.left[name] = "ha già delle consegne"
            continue
        else:
            _install(course, folder, set(new), set(old or {}) - set(new))
            (done.replaced if own else done.added).append(name)
        installed[name] = new
        files.write_json(listing, installed)
    if not _renew_guide(course, installed):
        done.left[GUIDE] = "l'hai modificata"
    files.write_json(listing, installed)
    return done


def _is_current(own: Digests, new: Digests) -> bool:
    """At most it lacks some file that is not a notebook."""
    return all(own.get(n, "" if n.endswith(".ipynb") else new[n]) == new[n] for n in new)


def _is_edited(own: Digests, old: Digests | None, new: Digests) -> bool:
    """Files of the instructor's own do not count, unless the release would overwrite them."""
    return old is None or any(own.get(n) != old.get(n) for n in {*old, *own.keys() & new})


def _renew_guide(course: Course, installed: dict[str, Digests]) -> bool:
    """Whether it is now the release's."""
    guide, shipped = course.root / GUIDE, PACKAGED / "docs/docenti.md"
    if not guide.exists() or {GUIDE: _digest(guide)} == installed.get(GUIDE):
        files.write(guide, shipped.read_bytes())
        installed[GUIDE] = {GUIDE: _digest(guide)}
    return _digest(guide) == _digest(shipped)


def _install(course: Course, folder: Path, wanted: set[str], dropped: set[str]) -> None:
    target = course.folder("source", folder.name)
    for name in wanted:
        files.write(target / name, (folder / name).read_bytes())
    for name in dropped:
        (target / name).unlink()
    # The release's solved notebooks spare this course from running them again.
    solved = PACKAGED / "solutions" / folder.name
    is_new = not course.folder("solution", folder.name).exists()
    if is_new or generate.is_stale(course, course.lesson(folder.name)):
        generate.write_solved(
            course, folder.name, {n: (solved / n).read_bytes() for n in _digests(solved)}
        )


def _digests(folder: Path) -> Digests:
    paths = {
        path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()
    }
    return {
        n: _digest(p) for n, p in paths.items() if not any(part[0] == "." for part in n.split("/"))
    }


def _digest(path: Path) -> str:
    """Running a master, or only saving it, is not editing it."""
    if path.suffix != ".ipynb":
        return files.digest([path.read_bytes()])
    cells = [
        [
            cell.cell_type,
            cell.source,
            cell.metadata.get("nbgrader"),
            cell.metadata.get("tags") or [],
        ]
        for cell in master.load(path).cells
    ]
    return files.digest([json.dumps(cells, sort_keys=True)])
