"""What grading finds. A `Result` is stored in autograded/<student>/<lesson>/esito.json."""

import json
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path

from corso.controlli import ControlloFallito
from corso.controlli.trials import Trial

from ..io import files

FILE = "esito.json"
INTERNAL_ERROR = "La correzione si è fermata per un imprevisto, e sarà ritentata"


class Status(StrEnum):
    GRADED = "corretta"
    REPAIRED = "corretta dopo una riparazione"
    REVIEW = "da controllare"
    UNREADABLE = "illeggibile"


@dataclass
class Outcome:
    """Of one check."""

    failure: ControlloFallito | None = None
    trials: list[Trial] = field(default_factory=list)
    # The check's last expression, if it is a number.
    value: float | None = None
    is_numpy: bool = False
    # A single kernel might have given another verdict.
    is_blurred: bool = False
    # Trying again would tell nothing new.
    is_final: bool = False
    # Why the grader's own conditions may have caused the failure.
    doubt: str = ""
    # The process had been given hidden data by then.
    is_tainted: bool = False
    # For the instructor alone: the error as Python gave it, where, and the values in play.
    error: str = ""
    line: str = ""
    notes: dict[str, str] = field(default_factory=dict)


@dataclass
class Result:
    fingerprint: str = ""
    unreadable: str = ""
    # Notes for the student and the instructor. Concerns are listed; doubts also hold the mark.
    repairs: list[str] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    # By check: its points and, if it failed, the fields of its ControlloFallito.
    points: dict[str, float] = field(default_factory=dict)
    failures: dict[str, dict[str, str]] = field(default_factory=dict)
    # By exercise, for those that the student touched.
    answers: dict[str, str] = field(default_factory=dict)
    answers_html: dict[str, str] = field(default_factory=dict)
    cell_errors: dict[str, str] = field(default_factory=dict)
    # The `line` and the `slip` whose mending alone passes every check.
    slips: dict[str, dict[str, str]] = field(default_factory=dict)
    # Failing that, which trials pass and which do not.
    contrasts: dict[str, str] = field(default_factory=dict)
    # Where else a written answer may be: loose notes, and files.
    notes_html: str = ""
    documents: list[str] = field(default_factory=list)

    @property
    def status(self) -> Status:
        if self.unreadable:
            return Status.UNREADABLE
        if self.doubts or self.concerns:
            return Status.REVIEW
        return Status.REPAIRED if self.repairs else Status.GRADED

    @property
    def notes(self) -> list[str]:
        return [self.unreadable] if self.unreadable else self.doubts + self.concerns + self.repairs

    def passed(self, check: str) -> bool:
        return check in self.points and check not in self.failures

    def failure(self, check: str) -> ControlloFallito | None:
        return ControlloFallito(**self.failures[check]) if check in self.failures else None

    def answer_digest(self, exercise: str) -> str:
        return files.digest([self.answers.get(exercise, "")])[:16]

    @property
    def digest(self) -> str:
        """Of the work and the doubts on it, to which an instructor's decision is tied."""
        return files.digest([json.dumps([self.unreadable, self.answers, self.doubts])])[:16]

    def save(self, folder: Path) -> None:
        files.write_json(folder / FILE, asdict(self))

    @classmethod
    def load(cls, folder: Path) -> "Result | None":
        """The file is derived: if it is not of this release, grading writes it again."""
        try:
            return cls(**json.loads((folder / FILE).read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return None


@dataclass
class Graded:
    result: Result
    # By name, the notebooks for the Formgrader.
    notebooks: dict[str, str] = field(default_factory=dict)
    # For the instructor alone.
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    beside: list[str] = field(default_factory=list)
