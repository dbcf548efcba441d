"""The commands after `launch`, as far as they are about the run. The library applies the parameters."""

import re
import warnings
from pathlib import Path

from .._library import InputError, InputWarning
from .card import Statement
from .entries import NO_CUTS
from .run_card import RunCard, is_entry, read_text

_SHORTCUTS = {
    "ebeam": "ebeam1={0} ebeam2={0}",
    "lpp": "lpp1={0} lpp2={0}",
    **dict.fromkeys(["lhc", "lcc"], "lpp1=1 lpp2=1 ebeam1={0}*500 ebeam2={0}*500"),
    **dict.fromkeys(["lep", "ilc"], "lpp1=0 lpp2=0 ebeam1={0}/2 ebeam2={0}/2"),
    "fixed_scale": "fixed_ren_scale=T fixed_fac_scale=T scale={0} dsqrt_q2fact1={0} dsqrt_q2fact2={0}",
    "lhaid": "pdlabel=lhapdf pdlabel1= pdlabel2= lhaid={0}",
}
_LATER_PROGRAMS = ("shower", "detector", "analysis", "reweight", "pythia", "delphes", "madanalysis")


def is_setting(name: str) -> bool:
    return is_entry(name) or name.lower() in _SHORTCUTS


def apply_setting(run: RunCard, name: str, value: str, place: str) -> None:
    """An entry, or one of MadGraph's shortcuts for several."""
    name = name.lower()
    if name in ("no_parton_cut", "nocut"):
        for cut, off in NO_CUTS.items():
            run.set(cut, str(off), place)
    elif name in _SHORTCUTS:
        for entry, _, pattern in (part.partition("=") for part in _SHORTCUTS[name].split()):
            run.set(entry, pattern.format(value), place)
    else:
        run.set(name, value, place)


def _skip(statement: Statement) -> None:
    warnings.warn(
        f"{statement.place}: '{statement.text}' is skipped; run that program on the event file",
        InputWarning,
        stacklevel=2,
    )


def _read_named_card(run: RunCard, statement: Statement, folder: Path) -> None:
    name = Path(statement.text).name
    if name.startswith(_LATER_PROGRAMS):
        return _skip(statement)
    path = next((each for each in (Path(statement.text), folder / statement.text) if each.is_file()), None)
    if not path:
        raise InputError(f"{statement.place}: cannot find '{statement.text}'")
    text = read_text(path)
    if not re.search(r"(?im)^\s*block\s", text):
        run.parse(text, str(path))


def apply_launch(run: RunCard, statements: list[Statement], folder: Path) -> None:
    for statement in statements[1:]:
        place, text = statement.place, statement.text
        command, name, value = [*re.split(r"[\s=]+", text, maxsplit=2), "", ""][:3]
        command = command.lower()
        if command in ("quit", "exit"):
            return
        if command == "set" and name.lower() == "run_card":
            name, value = [*re.split(r"[\s=]+", value, maxsplit=1), ""][:2]
        elif (
            statement.sets_parameter
            or command in ("done", "0")
            or (command != "set" and name.lower() == "off")
        ):
            continue
        if (name.lower() if command == "set" else "" if "/" in text else command).startswith(_LATER_PROGRAMS):
            _skip(statement)
        elif command == "set":
            apply_setting(run, name, value, place)
        elif not name and re.search("[./]", text):
            _read_named_card(run, statement, folder)
        elif command in ("madspin", "decay"):
            raise InputError(f"{place}: MadSpin is not supported; write a decay chain in the process")
        else:
            raise InputError(f"{place}: '{text}' is not supported after 'launch'; keep one run in the card")
