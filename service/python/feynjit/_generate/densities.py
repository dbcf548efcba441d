"""Finds a set of parton densities in LHAPDF's folders. madspace interpolates it."""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

import madspace as ms
import numpy as np

from .._library import InputError
from .kinematics import Array
from .run_card import RunCard

_BUILT_IN_LABEL, _BUILT_IN_SET = "nn23lo1", "NNPDF23_lo_as_0130_qed"
_KNOWN_SETS = {247000: _BUILT_IN_SET, 230000: "NNPDF23_nlo_as_0119"}
_GLUON = 21


def _folders() -> list[Path]:
    named = ":".join(os.environ.get(name, "") for name in ("LHAPDF_DATA_PATH", "LHAPATH")).split(":")
    prefixes = [os.environ.get("CONDA_PREFIX"), sys.prefix, "/usr/local", "/usr"]
    return [*map(Path, filter(None, named)), *(Path(each, "share/LHAPDF") for each in prefixes if each)]


def _info_of(folder: Path) -> dict[str, str]:
    path = folder / f"{folder.name}.info"
    text = path.read_text(errors="replace") if os.path.isfile(path) else ""
    return {key: value.strip("'\" \t") for key, value in re.findall(r"(?m)^(\w+):(.*)$", text)}


def _set_with_number(number: int) -> tuple[str | None, int]:
    """Its name, and the member."""
    names = dict(_KNOWN_SETS)
    for folder in _folders():
        for path in sorted(folder.glob("*/*.info")):
            info = _info_of(path.parent)
            first, count = info.get("SetIndex", ""), info.get("NumMembers", "1")
            if first.isdigit() and count.isdigit() and 0 <= number - int(first) < int(count):
                return path.parent.name, number - int(first)
        if os.path.isfile(index := folder / "pdfsets.index"):
            rows = re.findall(r"(?m)^(\d+)\s+(\S+)", index.read_text(errors="replace"))
            names |= {int(first): name for first, name in rows}
    return names.get(number), 0


def _label_entry(run: RunCard) -> str:
    """Later MadGraphs have a label for each beam."""
    names = [f"pdlabel{beam}" for beam in "12" if run[f"lpp{beam}"] and run[f"pdlabel{beam}"]]
    if len({run[name] for name in names}) > 1:
        raise run.fault(names[1], "both beams must have the same set")
    return [*names, "pdlabel"][0]


class Densities:
    """Beyond the grid they keep the values of its edge, and they are never negative."""

    def __init__(self, run: RunCard, codes: Iterable[int]) -> None:
        entry = _label_entry(run)
        self.is_built_in = run[entry].lower() == _BUILT_IN_LABEL
        if run[entry].lower() == "lhapdf":
            entry = "lhaid"
        word = _BUILT_IN_SET if self.is_built_in else run[entry]
        name, member = _set_with_number(int(word)) if word.isdigit() else (word, 0)
        folder = next((each / name for each in _folders() if name and _info_of(each / name)), None)
        if not folder:
            shown = name if name and re.fullmatch(r"[\w.+-]+", name) else "NAME"
            raise run.fault(
                entry,
                f"{name or 'that set'} is in no folder of LHAPDF_DATA_PATH; fetch it with `lhapdf install "
                f"{shown}`, and point that variable at the folder that holds it",
            )
        self.name, self._info = folder.name, _info_of(folder)
        self._context = ms.Context(1)
        self._info_file = folder / f"{folder.name}.info"
        file = folder / f"{folder.name}_{member:04}.dat"
        try:
            self.number = int(self._info.get("SetIndex", -member)) + member
            self.members = int(self._info.get("NumMembers", 1))
            self.alpha_s_at_z = float(self._info.get("AlphaS_MZ", 0.13))
            grid = ms.PdfGrid(str(file))
            self._limits = [(knots[0], knots[-1]) for knots in (grid.x, grid.q)]
            grid.initialize_globals(self._context)
        except (RuntimeError, ValueError, IndexError) as error:
            raise InputError(f"{file}: cannot read this grid ({error}); fetch the set again") from None
        self.codes = sorted(codes)
        in_grid = [0 if code == _GLUON and 0 in grid.pids else code for code in self.codes]
        if missing := [code for code in in_grid if code not in grid.pids]:
            raise run.fault(
                entry, f"{self.name} has no particle {missing[0]}; for a beam of it, set lpp1 or lpp2 to 0"
            )
        self._function = ms.FunctionRuntime(ms.PartonDensity(grid, in_grid).function(), self._context)

    def __call__(self, x: Array, scale: Array) -> Array:
        """x f(x), with a row for each of `codes`."""
        values = self._function(*map(_within, (x, scale), self._limits))
        return np.asarray(np.maximum(values.T, 0))

    def strong_coupling(self) -> "TabulatedCoupling":
        if "AlphaS_Qs" not in self._info or "AlphaS_Vals" not in self._info:
            raise InputError(f"{self._info_file}: only sets with a table of alpha_s are supported")
        return TabulatedCoupling(self._info_file)


def _within(values: Array, limits: tuple[float, float]) -> Array:
    """madspace gives zero from the edges on."""
    return np.clip(values, limits[0] * (1 + 1e-12), limits[1] * (1 - 1e-12))


class TabulatedCoupling:
    def __init__(self, file: Path) -> None:
        context = ms.Context(1)
        try:
            grid = ms.AlphaSGrid(str(file))
            self._limits = grid.q[0], grid.q[-1]
            grid.initialize_globals(context)
        except (RuntimeError, ValueError, IndexError) as error:
            raise InputError(f"{file}: cannot read the table of alpha_s ({error})") from None
        self._function = ms.FunctionRuntime(ms.RunningCoupling(grid).function(), context)

    def __call__(self, scale: Array) -> Array:
        return np.asarray(self._function(_within(scale, self._limits)))
