"""I modelli di riferimento del corso, come stimatori di scikit-learn."""

from .ascent import salita_del_gradiente
from .caim import CAIM
from .linear import RegressioneLineare
from .logistic import RegressioneLogistica, SeparazioneWarning
from .related import LogisticaAGruppi, LogisticaKernel, LogisticaLocale
from .tabular import DCLR, LR, VWLR, VWLRCoppie, VWLRLiscia
from .tuning import VWLRAutomatica

__all__ = [
    "CAIM",
    "DCLR",
    "LR",
    "VWLR",
    "LogisticaAGruppi",
    "LogisticaKernel",
    "LogisticaLocale",
    "RegressioneLineare",
    "RegressioneLogistica",
    "SeparazioneWarning",
    "VWLRAutomatica",
    "VWLRCoppie",
    "VWLRLiscia",
    "salita_del_gradiente",
]
