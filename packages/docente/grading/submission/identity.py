"""Gives a notebook with personal data the sample of whoever handed it in."""

import ast
from dataclasses import dataclass
from pathlib import Path

from corso.personal import PLACEHOLDER, normal, seed

from ...course.lesson import PERSONAL
from ...io.italian import quoted
from .repair import Work


@dataclass
class Signed:
    """Files that came under these identities: a student's, or those of a group's members."""

    folder: Path
    identities: list[str]


def settle(work: Work, salt: str, identities: list[str]) -> None:
    """Without `identities`, what the student typed is believed."""
    typed, typed_salt = _typed(work)
    is_theirs = normal(typed) in map(normal, identities)
    if identities:
        work.seed = seed(typed if is_theirs else identities[0], salt)
    else:
        work.seed = seed(typed, typed_salt or salt)
    for step in work.steps:
        step.code = step.code and PERSONAL.sub(
            lambda call: f"{call['name']} = ({work.seed}" + "\n" * call[0].count("\n") + ")",
            step.code,
        )
    if not (identities and work.answers) or (is_theirs and typed_salt == salt):
        return
    if is_theirs:
        why = "Il notebook non viene dalla dispensa di questo corso, e aveva altri dati"
    elif typed == PLACEHOLDER:
        why = "Nel notebook non si leggono né la matricola né l'email"
    elif "@" not in typed and all("@" in each for each in identities):
        why = (
            f"Il notebook ha i dati di «{typed:.80}», ma di questa consegna si conosce solo "
            "l'email (le matricole vengono dalla colonna «Codice identificativo» di Moodle)"
        )
    else:
        why = f"Il notebook ha i dati di «{typed:.80}», ma la consegna è di {quoted(identities)}"
    work.doubts.append(f"{why}: è stato corretto sui dati di chi l'ha consegnato.")


def _typed(work: Work) -> tuple[str, str]:
    calls = [call for step in work.steps for call in PERSONAL.finditer(step.code or "")]
    try:
        arguments = ast.literal_eval(f"[{calls[-1]['arguments']}]")
        return str(arguments[0]), "".join(map(str, arguments[1:]))
    except (IndexError, ValueError, SyntaxError, TypeError):
        return PLACEHOLDER, ""
