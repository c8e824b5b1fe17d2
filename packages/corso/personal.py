"""A seed of one's own, from which a lesson draws each student's data."""

import hashlib

PLACEHOLDER = "SCRIVI QUI MATRICOLA O EMAIL"


def personale(chi: str | int = PLACEHOLDER, corso: str = "") -> int:
    """Il seme dei tuoi dati. `corso` è scritto da `docente genera`: lascialo com'è."""
    if normal(chi) in ("", normal(PLACEHOLDER)):
        print("Questi sono dati d'esempio: scrivi qui sopra la tua matricola o la tua email.")
    else:
        print(f"Dati di {chi}. Se cambi questa riga, riesegui tutto il notebook.")
    return seed(chi, corso)


def normal(identity: str | int) -> str:
    """Case, spaces and a matricola's leading zeros make no difference."""
    return "".join(str(identity).split()).casefold().lstrip("0")


def seed(identity: str | int, salt: str) -> int:
    return int(hashlib.sha256(f"{salt} {normal(identity)}".encode()).hexdigest()[:8], 16)
