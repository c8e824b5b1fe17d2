"""A course folder: where things are, and its settings."""

import os
import sysconfig
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from traitlets import TraitError
from traitlets.config import Config, PyFileConfigLoader

from .. import UserError
from ..io import files
from . import examples, master, settings
from .lesson import Lesson, text_digest
from .settings import CONFIG, Identity, Limits, Rules

STUDIES = "controlli.json"
PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the lessons inside the package; a checkout has them at its top.
PACKAGED = PACKAGE / "packaged" if (PACKAGE / "packaged").is_dir() else PACKAGE.parents[1]


def find_scripts() -> None:
    """nbgrader runs alembic by name, which fails in an environment that is not activated."""
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)
    if scripts not in path.split(os.pathsep):
        os.environ["PATH"] = os.pathsep.join([scripts, path])


@dataclass
class Course:
    config: Config
    layout: CourseDirectory

    @classmethod
    def open(cls, root: Path = Path()) -> "Course":
        root = root.resolve()
        if not (root / CONFIG).is_file():
            raise UserError(
                f"{root} non è la cartella di un corso: manca {CONFIG}. "
                "Entra in quella del corso, o creane una con «docente nuovo CARTELLA»."
            )
        try:
            config = PyFileConfigLoader(CONFIG, str(root)).load_config()
        except Exception as error:
            raise UserError(f"{CONFIG} contiene un errore: {error}") from error
        config.CourseDirectory.root = str(root / config.CourseDirectory.get("root", ""))
        try:
            return cls(config, CourseDirectory(config=config))
        except TraitError as error:
            raise UserError(f"{CONFIG} contiene un errore: {error}") from error

    def __post_init__(self) -> None:
        find_scripts()
        if Path(self.layout.directory_structure) != Path(CourseDirectory().directory_structure):
            raise UserError(f"{CONFIG}: CourseDirectory.directory_structure non si può cambiare.")

    @cached_property
    def root(self) -> Path:
        return Path(self.layout.root).resolve()

    def folder(self, step: str, *inside: str) -> Path:
        """`step` is nbgrader's name: source, release, solution, submitted, autograded, feedback."""
        return self.root.joinpath(getattr(self.layout, f"{step}_directory"), *inside)

    def state(self, *inside: str) -> Path:
        """What the commands remember about the files that they wrote."""
        return self.root.joinpath(".docente", *inside)

    @cached_property
    def identity(self) -> Identity:
        return settings.read(Identity, "Corso", self.config.get("Corso", {}))

    @property
    def title(self) -> str:
        return self.identity.titolo or self.layout.course_id.capitalize() or self.root.name

    @cached_property
    def limits(self) -> Limits:
        values = dict(self.config.get("Correzione", {}))
        for section in ("Execute", "ExecutePreprocessor"):
            if (self.config.get(section, {}).get("timeout") or 0) > 0:
                values.setdefault("secondi", self.config[section]["timeout"])
        return settings.read(Limits, "Correzione", values)

    @cached_property
    def rules(self) -> Rules:
        return settings.read(Rules, "Voti", self.config.get("Voti", {}))

    def lesson_names(self, *wanted: str | None) -> list[str]:
        """All lessons, or those wanted, each by its name or by how it starts (04, 4)."""
        folders = sorted(self.folder("source").glob("[!.]*/"))
        names = [folder.name for folder in folders if any(folder.glob("[!.]*.ipynb"))]
        chosen = []
        for text in filter(None, wanted):
            typed = Path(text).name.casefold().removesuffix(".ipynb")
            matches = [name for name in names if name.casefold() == typed] or [
                name for name in names if name.casefold().startswith(typed.zfill(2))
            ]
            if len(matches) != 1:
                raise UserError(f"Non trovo la lezione «{text}». Ci sono: {', '.join(names)}.")
            chosen += matches
        return chosen or names

    def lesson(self, name: str) -> Lesson:
        folder = self.folder("source", name)
        lesson = master.read_lesson(folder, self.config, self.layout, self.state("autotest"))
        earlier = self.released_cells(name)
        for notebook in lesson.notebooks:
            notebook.earlier = earlier
        lesson.salt = files.digest([self.identity.chiave, self.layout.course_id, name])[:8]
        lesson.examples = examples.read(folder / master.EXAMPLES)
        stored = files.read_json(self.folder("solution", name, STUDIES), {})
        lesson.studies = {
            exercise: study
            for exercise, study in stored.items()
            if exercise in lesson.exercises and study["basis"] == lesson.basis(exercise)
        }
        return lesson

    def lessons(self, *wanted: str) -> list[Lesson]:
        return [self.lesson(name) for name in dict.fromkeys(self.lesson_names(*wanted))]

    def released_cells(self, name: str) -> set[str]:
        """Digests of every text that the lesson's given cells have had in students' hands."""
        known = set(files.read_json(self.state("celle", f"{name}.json"), []))
        released = filter(master.is_as_released, self.folder("release", name).glob("*.ipynb"))
        return known or {text_digest(c.source) for p in released for c in master.load(p).cells}

    def students(self, lesson: str = "", wanted: str = "*") -> list[str]:
        """Those who have a folder for this lesson, even an empty one; by default, everybody."""
        folders = sorted(self.folder("submitted").glob("[!.]*/"))
        return [f.name for f in folders if (f / lesson).is_dir() and self.selects(f.name, wanted)]

    def selects(self, student: str, wanted: str) -> bool:
        """`wanted` is a student or a pattern, as in nbgrader's --student."""
        excluded = student in self.layout.student_id_exclude.split(",")
        return not excluded and (student == wanted or fnmatch(student, wanted))
