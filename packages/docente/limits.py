"""The `c.Correzione` settings of nbgrader_config.py."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    secondi: float = 20
    secondi_totali: float = 180
    memoria_mb: int = 2048
    output_kb: int = 2048
    thread: int = 32
    file_mb: int = 100
    consegna_mb: int = 50
    isolamento: bool = True
