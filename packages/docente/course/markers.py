"""nbgrader's markers, as configured: what they hide, and lines that only look like one."""

import copy
import logging
import re
from difflib import SequenceMatcher
from typing import Any

from nbgrader import preprocessors
from traitlets.config import Config

from .. import UserError

# Whatever the configuration says, a line like these was meant to hide something.
USUAL = [
    f"{edge} {what}"
    for edge in ("BEGIN", "END", "START", "INIZIO", "FINE")
    for what in ("SOLUTION", "HIDDEN TESTS", "HIDDEN", "MARK SCHEME", "SOLUZIONE", "TEST NASCOSTI")
]


class Markers:
    def __init__(self, config: Config, log: logging.Logger) -> None:
        self.solutions = preprocessors.ClearSolutions(config=config, log=log)
        self.tests = preprocessors.ClearHiddenTests(config=config, log=log)
        self.schemes = preprocessors.ClearMarkScheme(config=config, log=log, enforce_metadata=False)
        self.pairs = [
            (self.solutions.begin_solution_delimeter, self.solutions.end_solution_delimeter),
            (self.tests.begin_test_delimeter, self.tests.end_test_delimeter),
            (self.schemes.begin_mark_scheme_delimeter, self.schemes.end_mark_scheme_delimeter),
        ]
        self.all = [marker for pair in self.pairs for marker in pair]

    def versions(self, cell: Any) -> tuple[Any, str, str]:
        """The student's cell, the solved text and the marking scheme."""
        released, solved = copy.deepcopy(cell), copy.deepcopy(cell)
        for pair in self.pairs:
            found = [
                marker for line in cell.source.split("\n") for marker in pair if marker in line
            ]
            if pair[0] != pair[1] and found != list(pair) * (len(found) // 2):
                raise UserError(
                    f"deve avere un «{pair[0]}» prima di ogni «{pair[1]}», e viceversa."
                )
        try:
            for clear in (self.solutions, self.tests, self.schemes):
                clear.preprocess_cell(released, {"language": "python"}, 0)
            self.tests.preprocess_cell(solved, {}, 0)
        except RuntimeError as error:
            raise UserError(
                "ha marcatori che il suo tipo non ammette: la soluzione va in una cella di "
                "risposta, i test nascosti in una di test, e la griglia non può avere allegati."
            ) from error
        for line in filter(self._looks_like_one, released.source.split("\n")):
            raise UserError(
                f"ha la riga «{line.strip()}», che sembra un marcatore ma non lo è: gli studenti "
                f"vedrebbero ciò che segue. I marcatori del corso sono {', '.join(self.all)}."
            )
        lines = [line for line in solved.source.split("\n") if not any(m in line for m in self.all)]
        begin, end = map(re.escape, self.pairs[-1])
        scheme = "\n".join(re.findall(rf"{begin}[^\n]*\n(.*?)[^\n]*{end}", cell.source, re.S))
        return released, "\n".join(lines).rstrip(), scheme

    def _looks_like_one(self, line: str) -> bool:
        words = re.findall(r"[A-Z]+", line.upper())
        is_remark = re.match(r"\s*(#|=|<!--|\*|%|/)", line) or line.isupper()
        return bool(is_remark and 0 < len(words) <= 4) and any(
            _alike("".join(words), "".join(model), 0.85)
            and _alike(words[0][: len(model[0])], model[0], 0.6)
            for marker in [*self.all, *USUAL]
            if (model := re.findall(r"[A-Z]+", marker.upper()))
        )


def _alike(a: str, b: str, least: float) -> bool:
    matcher = SequenceMatcher(None, a, b)
    return matcher.real_quick_ratio() >= least and matcher.ratio() >= least
