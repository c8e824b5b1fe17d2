"""A course folder: where things are, and its settings. Loads fast, without nbgrader."""

import shutil
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

from traitlets.config import Config, PyFileConfigLoader

from . import UserError
from .lesson import Lesson
from .limits import Limits

CONFIG = "nbgrader_config.py"
PACKAGE = Path(__file__).resolve().parent
# A wheel carries the lessons inside the package; a checkout has them at its top.
PACKAGED = PACKAGE / "packaged" if (PACKAGE / "packaged").is_dir() else PACKAGE.parents[1]


@dataclass
class Course:
    root: Path
    config: Config

    @classmethod
    def open(cls, root: Path) -> "Course":
        if not (root / CONFIG).is_file():
            raise UserError(
                f"{root} non è la cartella di un corso: manca {CONFIG}. "
                "Entra in quella del corso, o creane una con «docente nuovo CARTELLA»."
            )
        try:
            config = PyFileConfigLoader(CONFIG, str(root)).load_config()
        except Exception as error:
            raise UserError(f"{CONFIG} contiene un errore: {error}") from error
        return cls(Path(config.CourseDirectory.get("root", root)).resolve(), config)

    @classmethod
    def create(cls, root: Path) -> "Course":
        if root.exists() and (root.is_file() or any(root.iterdir())):
            raise UserError(f"{root} esiste già e non è una cartella vuota.")
        for name in ("source", "notebooks", "solutions"):
            shutil.copytree(PACKAGED / name, root / name, ignore=shutil.ignore_patterns(".*"))
        shutil.copy(PACKAGED / CONFIG, root)
        shutil.copy(PACKAGED / "docs/docenti.md", root / "LEGGIMI.md")
        (root / "submitted").mkdir()
        (root / "exchange").mkdir()
        return cls.open(root)

    def folder(self, step: str, *inside: str) -> Path:
        """`step` is nbgrader's name: source, release, solution, submitted, autograded, feedback."""
        name = self.config.CourseDirectory.get(f"{step}_directory", step)
        return self.root.joinpath(name, *inside)

    def notebook(self, step: str, lesson: str) -> Path:
        return self.folder(step, lesson, f"{lesson}.ipynb")

    @property
    def db_url(self) -> str:
        return self.config.CourseDirectory.get("db_url", f"sqlite:///{self.root}/gradebook.db")

    @cached_property
    def limits(self) -> Limits:
        settings = dict(self.config.get("Correzione", {}))
        for name, value in settings.items():
            if name not in {field.name for field in fields(Limits)}:
                raise UserError(f"{CONFIG}: l'opzione Correzione.{name} non esiste.")
            if name != "isolamento" and not (isinstance(value, int | float) and value > 0):
                raise UserError(f"{CONFIG}: Correzione.{name} deve essere un numero positivo.")
        return Limits(**settings)

    def lesson_names(self, *wanted: str | None) -> list[str]:
        """All lessons, or those wanted, each by its name or by how it starts (04, 4)."""
        folders = sorted(self.folder("source").glob("[!.]*/"))
        names = [folder.name for folder in folders if any(folder.glob("*.ipynb"))]
        chosen = []
        for text in filter(None, wanted):
            start = Path(text).name.casefold().removesuffix(".ipynb").zfill(2)
            matches = [name for name in names if name.casefold() == start] or [
                name for name in names if name.casefold().startswith(start)
            ]
            if len(matches) != 1:
                raise UserError(f"Non trovo la lezione «{text}». Ci sono: {', '.join(names)}.")
            chosen += matches
        return chosen or names

    def lesson(self, name: str) -> Lesson:
        clearing = self.config.ClearSolutions
        stubs = {"code": clearing["code_stub"]["python"], "markdown": clearing["text_stub"]}
        return Lesson.read(self.notebook("source", name), stubs)

    def students(self, lesson: str = "") -> list[str]:
        """Those who have a folder for this lesson, even an empty one; by default, everybody."""
        folders = sorted(self.folder("submitted").glob("[!.]*/"))
        return [folder.name for folder in folders if (folder / lesson).is_dir()]
