"""I dati dell'esame, simulati. Alla correzione vale sempre la copia del docente."""

import numpy as np
import pandas as pd


def prova_di_durata(seme: int, N: int = 300) -> pd.DataFrame:
    """N pompe, ciascuna osservata fino al guasto o alla fine della sua prova."""
    rng = np.random.default_rng(seme)
    temperatura, carico = rng.uniform(40, 90, N).round(), rng.uniform(0.2, 1, N).round(2)
    w = rng.uniform([-6.5, 0.03, 0.6], [-5.5, 0.05, 1.6])
    vita = rng.exponential(np.exp(-w[0] - w[1] * temperatura - w[2] * carico))
    fine = rng.uniform(6, 24, N)
    colonne = {"temperatura": temperatura, "carico": carico}
    mesi = np.minimum(vita, fine).round(2).clip(0.01)
    return pd.DataFrame(colonne | {"mesi": mesi, "guasto": (vita <= fine).astype(int)})
