"""Tree-level matrix elements from MadGraph cards, compiled on the spot for CPUs and GPUs.

>>> process = feynjit.load("g g > t t~ g")
>>> momenta, alpha_s = process.random_events(1000)
>>> values = process(momenta, alpha_s=alpha_s)
"""

from . import _library
from ._diagrams import Diagram, Diagrams
from ._generate.api import Sample, generate
from ._lhe import LheEvents, read_lhe
from ._lhe_batches import LheBatch
from ._library import Error, InputError, InputWarning
from ._numbering import Channel, Numbering
from ._process import Process, Subprocess, load
from ._widths import Decay, DecayTable

__all__ = [
    "Channel",
    "Decay",
    "DecayTable",
    "Diagram",
    "Diagrams",
    "Error",
    "InputError",
    "InputWarning",
    "LheBatch",
    "LheEvents",
    "Numbering",
    "Process",
    "Sample",
    "Subprocess",
    "generate",
    "load",
    "read_lhe",
]
__version__: str = _library.library.fj_version().decode()


def __getattr__(name: str) -> object:
    """Imports feynjit.torch and feynjit.jax, and with them those libraries, at their first use."""
    if name in ("torch", "jax"):
        from importlib import import_module

        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


# Pickles and tracebacks name the package, so the modules within stay free to change.
for _name in __all__:
    globals()[_name].__module__ = __name__
