"""MadGraph's run card: lines of the form `VALUE = NAME ! comment`."""

import codecs
import difflib
import math
import re
import warnings
from pathlib import Path
from typing import Any

from .._library import InputError, InputWarning
from .entries import HONOURED, IDLE, REFUSED

_DEFAULTS = HONOURED | {name: off for name, (off, _) in REFUSED.items()}
_LARGEST_CARD = 1 << 20
_FLAGS = {
    **dict.fromkeys(["true", "t", ".true.", "1", "on", "yes"], True),
    **dict.fromkeys(["false", "f", ".false.", "0", "off", "no"], False),
}


def is_entry(name: str) -> bool:
    return name.lower() in _DEFAULTS or name.lower() in IDLE


def read_text(path: Path) -> str:
    with open(path, "rb") as file:
        data = file.read(_LARGEST_CARD + 1)
    if len(data) > _LARGEST_CARD:
        raise InputError(f"{path}: this is too large for a card")
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")


def to_number(text: str) -> float:
    """Such as 15, 1d-6, 10k or 91.188/2. Raises ValueError."""
    product = 1.0
    for operation, word in re.findall(r"([*/])([^*/]*)", "*" + text):
        word = word.strip()
        factor = {"k": 1e3, "M": 1e6}.get(word[-1:], 1) * float(
            re.sub("[kM]$", "", word).lower().replace("d", "e")
        )
        product = product * factor if operation == "*" else product / factor if factor else math.nan
    if not math.isfinite(product):
        raise ValueError(text)
    return product


def _unquoted(text: str) -> str:
    return text.strip().strip("'\"").strip()


def _items(text: str) -> list[str]:
    return [item for item in map(_unquoted, text.strip("[](){}").split(",")) if item]


def _parse(text: str, default: Any) -> Any:
    """A value of the default's type. Raises ValueError or KeyError."""
    if isinstance(default, bool):
        return _FLAGS[text.lower()]
    if isinstance(default, int | float):
        number = to_number(text)
        if isinstance(default, int) and not number.is_integer():
            raise ValueError(text)
        return int(text) if isinstance(default, int) and text.isdigit() else type(default)(number)
    if isinstance(default, list):
        return sorted(int(item) for item in _items(text.replace(" ", ",")))
    if isinstance(default, dict):
        pairs = (map(_unquoted, item.split(":")) for item in _items(text))
        return {
            key if key == "default" else abs(int(key)): _parse(value, default.get("default", 0.0))
            for key, value in pairs
            if key != "__type__"
        }
    return text


def _expected(default: Any) -> str:
    kinds = {
        bool: "True or False",
        int: "a whole number",
        float: "a number",
        dict: "a table such as {6: 100}",
    }
    return kinds.get(type(default), f"a list such as {default}")


class RunCard:
    """The last value of an entry counts."""

    def __init__(self) -> None:
        self._values = dict(_DEFAULTS)
        self._places: dict[str, str] = {}
        self._name = "the run card"

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def gives(self, name: str) -> bool:
        return name in self._places

    def fault(self, name: str, reason: str) -> InputError:
        place = self._places.get(name, f"the default of {self._name}")
        return InputError(f"{place}: {name} = {self[name]}: {reason}")

    def warn(self, name: str, text: str) -> None:
        warnings.warn(f"{self._places.get(name, self._name)}: {text}", InputWarning, stacklevel=2)

    def set_default(self, name: str, value: Any) -> None:
        if not self.gives(name):
            self._values[name] = value

    def set(self, name: str, text: str, place: str) -> None:
        name = name.lower()
        if name in IDLE:
            return
        if name not in _DEFAULTS:
            close = difflib.get_close_matches(name, _DEFAULTS, 1)
            advice = f"did you mean {close[0]}?" if close else "take it out if it does not change the physics"
            raise InputError(f"{place}: the run card's entry {name!r:.40} is not supported; {advice}")
        try:
            self._values[name] = _parse(_unquoted(text), _DEFAULTS[name])
        except (ValueError, KeyError):
            why = f": {REFUSED[name][1]}" if name in REFUSED else ""
            wanted = REFUSED[name][0] if why else _expected(_DEFAULTS[name])
            raise InputError(f"{place}: {name} must be {wanted}, not {text!r:.40}{why}") from None
        self._places[name] = place
        if name == "fixed_fac_scale":
            for beam in "12":
                self._values[name + beam] = self[name]

    def parse(self, text: str, name: str) -> None:
        self._name, count = name, 0
        for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
            entry = re.split("[#!]", line)[0].strip()
            if not entry:
                continue
            value, sign, key = (part.strip() for part in entry.rpartition("="))
            if not sign or (is_entry(value) and not is_entry(key)):
                raise InputError(f"{name}:{number}: expected 'VALUE = NAME', and found {entry!r:.60}")
            self.set(key, value, f"{name}:{number}")
            count += 1
        if not count:
            raise InputError(f"{name}: this run card has no entry; leave it out to get the defaults")

    def check(self) -> None:
        """Once all entries are set, since a later line may mend an earlier one."""
        for name, (off, reason) in REFUSED.items():
            value = self[name]
            is_off = str(value).lower() == str(off).lower() or (type(off) is float and max(off, value) <= 0)
            if not is_off or (name == "time_of_flight" and value == 0):
                raise self.fault(name, f"{reason}; set it to {off}")
        positive = ["ebeam1", "ebeam2", "scale", "dsqrt_q2fact1", "dsqrt_q2fact2", "scalefact", "bwcutoff"]
        for name in positive:
            if self[name] <= 0:
                raise self.fault(name, "it must be positive")
        for name, most in {"nevents": 10**9, "iseed": 2**64 - 1, "maxjetflavor": 6}.items():
            if not 0 <= self[name] <= most:
                raise self.fault(name, f"it must be from 0 to {most}")
        self._values["event_norm"] = self["event_norm"].lower()
        if self["event_norm"] not in ("average", "sum", "unity"):
            raise self.fault("event_norm", "it must be average, sum or unity")

    def text(self) -> str:
        """A card with every value that counts."""
        return "".join(f"{self[name]} = {name}\n" for name in HONOURED if self[name] != "")
