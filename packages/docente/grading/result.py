"""What grading found, as stored in autograded/<student>/<lesson>/esito.json."""

import json
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path

from corso.controlli import ControlloFallito

from .. import files

FILE = "esito.json"
INTERNAL_ERROR = "La correzione si è fermata per un imprevisto, e sarà ritentata"


class Status(StrEnum):
    GRADED = "corretta"
    REPAIRED = "corretta dopo una riparazione"
    REVIEW = "da controllare"
    UNREADABLE = "illeggibile"


@dataclass
class Result:
    fingerprint: str = ""
    unreadable: str = ""
    repairs: list[str] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)
    # It is not certain which work the student meant to hand in.
    doubtful: bool = False
    # By check: None if it passed, otherwise the fields of its ControlloFallito.
    checks: dict[str, dict[str, str] | None] = field(default_factory=dict)
    # By exercise, for those that the student touched.
    answers: dict[str, str] = field(default_factory=dict)
    answers_html: dict[str, str] = field(default_factory=dict)
    cell_errors: dict[str, str] = field(default_factory=dict)

    @property
    def status(self) -> Status:
        if self.unreadable:
            return Status.UNREADABLE
        if self.concerns:
            return Status.REVIEW
        return Status.REPAIRED if self.repairs else Status.GRADED

    @property
    def notes(self) -> list[str]:
        return [self.unreadable] if self.unreadable else self.concerns + self.repairs

    def passed(self, check: str) -> bool:
        return check in self.checks and self.checks[check] is None

    def failure(self, check: str) -> ControlloFallito | None:
        fields = self.checks.get(check)
        return ControlloFallito(**fields) if fields else None

    def save(self, folder: Path) -> None:
        files.write(folder / FILE, json.dumps(asdict(self), ensure_ascii=False, indent=1))

    @classmethod
    def load(cls, folder: Path) -> "Result | None":
        try:
            return cls(**json.loads((folder / FILE).read_bytes()))
        except (FileNotFoundError, ValueError):
            return None
