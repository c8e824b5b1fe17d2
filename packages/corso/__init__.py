"""Il corredo dello studente: `dati`, `figure`, `controlli` e `quaderno`. Non contiene soluzioni."""

from .personal import personale

__all__ = ["personale"]
