"""Il corredo dello studente: `dati`, `figure`, `controlli` e `quaderno`. Non contiene soluzioni.

Gli strumenti di `controlli` si importano anche da qui: `from corso import Prove, dati`.
"""

from .controlli import *  # noqa: F403
from .personal import personale as personale
