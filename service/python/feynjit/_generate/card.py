"""A loaded process card, with what a generator must know of it."""

import json
import re
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from .._library import InputError, InputWarning, library, query_integers, query_text, to_c
from .._process import Process, load
from .._recipe import Location, Option


@dataclass(frozen=True)
class Particle:
    code: int
    name: str
    mass: float
    width: float
    spin: int
    colour: int


class Statement(NamedTuple):
    """A command from `launch` on."""

    place: str
    text: str
    sets_parameter: bool


def legs_of(mask: int) -> tuple[int, ...]:
    return tuple(leg for leg in range(mask.bit_length()) if mask >> leg & 1)


def mask_of(legs: Iterable[int]) -> int:
    return sum(1 << leg for leg in legs)


def _pairs(numbers: list[int]) -> dict[int, int]:
    return dict(zip(numbers[::2], numbers[1::2], strict=True))


class Card:
    def __init__(
        self,
        card: Location,
        model: Location | None,
        model_path: Iterable[Location],
        options: Mapping[str, Option],
    ) -> None:
        with warnings.catch_warnings():
            # The library takes these lines for skipped, and here they are not.
            warnings.filterwarnings("ignore", ".*(--apply-launch|'set zerowidth_tchannel')", InputWarning)
            self.process: Process = load(card, model=model, model_path=model_path, **options)  # type: ignore[arg-type]
        self.lines = cache(self._lines)
        self._facts: dict[str, Any] = json.loads(self._text("generator"))
        self.text: str = self._facts["text"]
        self.model_path = self.process._recipe.model_path
        self.launch = [Statement(*each) for each in self._facts["launch"]]
        for each in self.process.subprocesses:
            if len(each.incoming) != 2:
                raise InputError(f"{each.name} is a decay, and only collisions can be generated")
            if len(each.outgoing) < 2:
                raise InputError(
                    f"{each.name}: one outgoing particle is not supported; let it decay, as in "
                    "'p p > z, z > e+ e-'"
                )
        if self._facts["zeroes_t_channel_widths"]:
            self.process.set_options(zero_t_channel_widths=True)

    def _text(self, key: str) -> str:
        return query_text(self.process._handle, 0, key)

    def parse_parameters(self, text: str, name: str) -> None:
        library.fj_parse_param_card(self.process._handle, to_c(text), to_c(name))

    def apply_launch(self) -> None:
        if self.launch:
            self.parse_parameters(self._text("launch-param-card"), "the lines after launch")

    def read_particles(self) -> None:
        """Once the parameters are final. A shower cannot compute an `Auto` width, so it becomes a number."""
        if names := re.findall(r"(?im)^decay.* auto +# *(\w+)", self.process.param_card):
            self.process.set_parameters({name: self.process.parameter(name).real for name in names})
        self._particles = {row[0]: row for row in json.loads(self._text("particles"))}

    def particle(self, code: int) -> Particle:
        particle = Particle(*self._particles[code])
        if None in self._particles[code]:
            raise InputError(f"the mass and the width of {particle.name} must be numbers in the param card")
        return particle

    def integers(self, subprocess: int, key: str) -> list[int]:
        return query_integers(self.process._handle, subprocess, key)

    def parents(self, subprocess: int) -> dict[int, int]:
        """The code of each particle that a decay chain decays, by the legs that it decays to."""
        return _pairs(self._facts["parents"][subprocess]) if self._facts["parents"] else {}

    def _lines(self, subprocess: int) -> list[dict[int, int]]:
        """Each diagram's internal lines: the code that flows to each set of legs without the first."""
        numbers = iter(self.integers(subprocess, "lines"))
        return [{next(numbers): next(numbers) for _ in range(count)} for count in numbers]

    def alpha_em(self) -> float:
        """-1, the Les Houches mark for unknown, if the model has none under the usual names."""
        names = {name.lower(): name for name in self._text("parameters").splitlines()}
        if "aewm1" in names:
            return 1 / self.process.parameter(names["aewm1"]).real
        return self.process.parameter(names["aew"]).real if "aew" in names else -1
