"""A loaded process card."""

import copy
import ctypes
import operator
import os
import weakref
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _numbering
from ._batch import Batch, pieces
from ._diagrams import Diagram, Diagrams
from ._library import (
    ALL,
    InputError,
    Points,
    Random,
    library,
    query_integers,
    query_reals,
    query_text,
    to_c,
    to_c_list,
)
from ._memory import HostMemory, memory_of
from ._numbering import Numbering

Location = str | os.PathLike[str]
Option = str | int | bool | Sequence[int]
Choice = str | int | None

# The type of each output, and the keys of its extents after the event's.
_OUTPUTS = {
    "values": ("float64", ()),
    "status": ("uint8", ()),
    "orders": ("float64", ("orders",)),
    "error": ("float64", ()),
    "weighted": ("float64", ()),
    "at_helicity": ("float64", ()),
    "helicity": ("int32", ()),
    "colour": ("int32", ()),
    "diagram": ("int32", ()),
    "shares": ("float64", ("diagrams",)),
    "helicity_values": ("float64", ("helicities",)),
    "amplitudes": ("complex128", ("helicities", "colour-flows")),
}
_FAULTS = {3: "a number that is not a channel", 4: "a random number outside [0, 1]", 5: "no such helicity"}


@dataclass(frozen=True)
class Subprocess:
    index: int
    name: str
    incoming: tuple[int, ...]
    """PDG codes."""
    outgoing: tuple[int, ...]
    diagrams: int

    @property
    def legs(self) -> int:
        return len(self.incoming) + len(self.outgoing)


@dataclass
class _Recipe:
    """What a pickle holds. It names no file but the models."""

    text: str
    name: str
    model: str | None
    model_path: list[str]
    options: dict[str, str]
    param_card: str | None = None
    numberings: dict[int, Numbering] = field(default_factory=dict)
    format_version: int = 1


def _words(options: Mapping[str, Option]) -> dict[str, str]:
    def word(value: Option) -> str:
        if isinstance(value, bool):
            return "on" if value else "off"
        return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)

    return {key.replace("_", "-"): word(value) for key, value in options.items()}


class Process:
    """Made by `load`. Threads that share one take turns; give each a `copy` to run them side by side.

    `subprocess` is a name or an index into `subprocesses`, and may be left out if the card has only one.
    """

    def __init__(self, recipe: _Recipe, handle: ctypes.c_void_p | None = None) -> None:
        self._recipe = recipe
        self._handle = handle or ctypes.c_void_p()
        if recipe.format_version != 1:
            raise ValueError(f"the pickle has format {recipe.format_version}, which needs a later feynjit")
        if handle is None:
            library.fj_create(ctypes.byref(self._handle))
        self._close = weakref.finalize(self, library.fj_close, self._handle)
        self._close.atexit = False
        if handle is None:
            self._follow(recipe)
        self.subprocesses = tuple(map(self._describe, range(self._integers(0, "subprocesses")[0])))
        for index, numbering in recipe.numberings.items() if handle is None else ():
            self.set_numbering(numbering, index)

    def _follow(self, recipe: _Recipe) -> None:
        # On another machine, a folder may be absent and the model found elsewhere.
        folders = [("model-path", folder) for folder in recipe.model_path if os.path.isdir(folder)]
        model = [("model", recipe.model)] if recipe.model else []
        for key, word in [*recipe.options.items(), *folders, *model]:
            library.fj_set_option(self._handle, to_c(key), to_c(word))
        library.fj_load_text(self._handle, to_c(recipe.text), to_c(recipe.name))
        if recipe.param_card:
            library.fj_parse_param_card(self._handle, to_c(recipe.param_card), None)

    def _describe(self, index: int) -> Subprocess:
        incoming, outgoing, diagrams = (
            self._integers(index, key) for key in ("incoming", "outgoing", "diagrams")
        )
        return Subprocess(
            index, query_text(self._handle, index, "name"), (*incoming,), (*outgoing,), diagrams[0]
        )

    def _integers(self, index: int, key: str) -> list[int]:
        return query_integers(self._handle, index, key)

    def close(self) -> None:
        """Frees the process now rather than when it is collected."""
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def copy(self) -> "Process":
        """An independent process that shares the model and the compiled code."""
        handle = ctypes.c_void_p()
        library.fj_clone(self._handle, ctypes.byref(handle))
        return Process(copy.deepcopy(self._recipe), handle)

    def __reduce__(self) -> tuple[Any, ...]:
        recipe = copy.deepcopy(self._recipe)
        if recipe.param_card is not None:
            recipe.param_card = self.param_card
        return Process, (recipe,)

    def __repr__(self) -> str:
        more = f" and {len(self.subprocesses) - 1} more" if len(self.subprocesses) > 1 else ""
        return f"<feynjit.Process {self.subprocesses[0].name}{more}>"

    def subprocess(self, subprocess: Choice = None) -> Subprocess:
        if subprocess is None or isinstance(subprocess, str):
            index = ctypes.c_int32()
            name = None if subprocess is None else to_c(subprocess)
            library.fj_find_subprocess(self._handle, name, ctypes.byref(index))
            return self.subprocesses[index.value]
        if not 0 <= operator.index(subprocess) < len(self.subprocesses):
            raise InputError(
                f"there is no subprocess {subprocess}: the card has {len(self.subprocesses)}, counted from 0"
            )
        return self.subprocesses[subprocess]

    def set_options(self, **options: Option) -> None:
        """Changes options of `load`, such as diagrams_per_group, one after the other."""
        for key, word in _words(options).items():
            library.fj_set_option(self._handle, to_c(key), to_c(word))
            self._recipe.options[key] = word

    def compile(self) -> None:
        """Compiles every subprocess now rather than at first use."""
        alone = self._recipe.options.get("threads", "1") == "1"
        for index in range(len(self.subprocesses)) if alone else [ALL]:
            library.fj_compile(self._handle, index, 0)

    def tune(self, seconds: float = 60, subprocess: Choice = None) -> float:
        """Uses and stores the fastest schedule found. Returns its rate over the untuned one."""
        gain = ctypes.c_double()
        library.fj_tune(self._handle, self.subprocess(subprocess).index, seconds, ctypes.byref(gain))
        return gain.value

    def info(self, subprocess: Choice = None) -> dict[str, Any]:
        """What the compiler makes of a subprocess."""
        index = self.subprocess(subprocess).index
        return {
            "helicities": self._integers(index, "helicities")[0],
            "colour_flows": self._integers(index, "colour-flows")[0],
            "denominator": self._integers(index, "denominator")[0],
            "groups": self._integers(index, "groups"),
            "orders": query_text(self._handle, index, "orders").splitlines(),
            "masses": query_reals(self._handle, index, "masses"),
        }

    def diagrams(self, subprocess: Choice = None) -> Diagrams:
        """Pictures of the diagrams, up to a thousand."""
        pictures = query_text(self._handle, self.subprocess(subprocess).index, "svg").split("\f")[:-1]
        return Diagrams(Diagram(number, svg) for number, svg in enumerate(pictures, 1))

    def parameter(self, name: str) -> float | complex:
        """Any parameter of the model, input or not."""
        real, imaginary = ctypes.c_double(), ctypes.c_double()
        library.fj_get_parameter(self._handle, to_c(name), ctypes.byref(real), ctypes.byref(imaginary))
        return complex(real.value, imaginary.value) if imaginary.value else real.value

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names of the parameters that can be set."""
        return tuple(query_text(self._handle, 0, "inputs").splitlines())

    @property
    def param_card(self) -> str:
        """The parameters as an SLHA card."""
        return query_text(self._handle, 0, "param-card")

    def set_parameters(self, values: Mapping[str, float] | None = None, /, **more: float) -> None:
        given = {**(values or {}), **more}
        numbers = (ctypes.c_double * len(given))(*given.values())
        self._recipe.param_card = ""
        library.fj_set_parameters(self._handle, len(given), to_c_list(list(given)), numbers)

    def read_param_card(self, path: Location) -> None:
        self._recipe.param_card = ""
        library.fj_read_param_card(self._handle, to_c(path))

    def numbering(self, subprocess: Choice = None) -> Numbering:
        chosen = self.subprocess(subprocess)
        return _numbering.get_numbering(self._handle, chosen.index, chosen.legs)

    def set_numbering(self, numbering: Numbering | Location, subprocess: Choice = None) -> None:
        """Takes a Numbering, or a folder as for the command's --numbering."""
        chosen = self.subprocess(subprocess)
        if isinstance(numbering, Numbering):
            _numbering.set_numbering(self._handle, chosen.index, chosen.legs, numbering)
        else:
            library.fj_read_numbering(self._handle, chosen.index, to_c(numbering))
        self._recipe.numberings[chosen.index] = self.numbering(chosen.index)

    def random_events(
        self,
        count: int,
        *,
        energy: float | None = None,
        seed: int = 1,
        first: int = 0,
        subprocess: Choice = None,
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """RAMBO momenta of the shape (count, legs, 4), and a random alpha_s for each event."""
        if min(count, seed, first) < 0 or energy == 0:
            raise InputError("count, seed and first must not be negative, nor the energy zero")
        chosen = self.subprocess(subprocess)
        momenta, alpha_s = np.empty((count, chosen.legs, 4)), np.empty(count)
        for begin, end in pieces(count, 1 << 16):
            request = Random(count=end - begin, first=first + begin, seed=seed, energy=energy or 0)
            arrays = momenta[begin:].ctypes.data, alpha_s[begin:].ctypes.data
            library.fj_random_events(self._handle, chosen.index, request, *arrays)
        return momenta, alpha_s

    def __call__(self, momenta: Any, alpha_s: Any = None, *, subprocess: Choice | ArrayLike = None) -> Any:
        """|M|^2 for momenta of the shape (events, legs, 4), or (legs, 4) for one event.

        A momentum is (E, px, py, pz) in GeV. alpha_s is a number, one for each event, or else the param
        card's. `subprocess` may also hold an index for each event. Arrays on a GPU give an array there.
        """
        return self.evaluate(momenta, alpha_s, subprocess=subprocess)["values"]

    def evaluate(
        self,
        momenta: Any,
        alpha_s: Any = None,
        *,
        outputs: Iterable[str] = (),
        subprocess: Choice | ArrayLike = None,
        channel: Any = None,
        colour_channel: Any = None,
        helicity: Any = None,
        random_helicity: Any = None,
        random_colour: Any = None,
        random_diagram: Any = None,
    ) -> dict[str, Any]:
        """The arrays "values" and those in `outputs`, by name.

        The outputs are status, orders, error, weighted, at_helicity, helicity, colour, diagram, shares,
        helicity_values and amplitudes. Each further input is a number, or one for each event.
        """
        picks = {
            "channel": channel,
            "colour_channel": colour_channel,
            "helicity": helicity,
            "random_helicity": random_helicity,
            "random_colour": random_colour,
            "random_diagram": random_diagram,
        }
        index, batch = self._batch(momenta, subprocess, {"alpha_s": alpha_s, **picks})
        names = ["values", *([outputs] if isinstance(outputs, str) else outputs)]
        # The library would count a faulty event from the start of its piece.
        checks = (
            "status" not in names and not batch.memory.flags and any(v is not None for v in picks.values())
        )
        arrays = {name: self._allocate(batch, index, name) for name in names + ["status"] * checks}
        for begin, end in batch.ranges(256):
            library.fj_evaluate(self._handle, index, batch.events(begin, end), batch.results(arrays, begin))
        if checks:
            status = arrays.pop("status")
            for event in np.flatnonzero(status >= min(_FAULTS)):
                raise InputError(f"event {event}, counted from 0: {_FAULTS[status[event]]}")
        return {name: array[0] for name, array in arrays.items()} if batch.is_single else arrays

    def scan(
        self,
        momenta: Any,
        points: Mapping[str, ArrayLike],
        alpha_s: Any = None,
        *,
        subprocess: Choice | ArrayLike = None,
    ) -> Any:
        """|M|^2 of the same events at many parameter points, with one compilation.

        The arrays in `points` broadcast against each other. The result has their shape, and then the events.
        """
        if not points:
            raise InputError("a scan needs at least one parameter")
        columns = np.broadcast_arrays(
            *(HostMemory().accept(name, points[name], "float64") for name in points)
        )
        table = np.ascontiguousarray(np.stack(columns, axis=-1).reshape(-1, len(points)))
        request = Points(
            count=len(table), name_count=len(points), names=to_c_list(list(points)), values=table.ctypes.data
        )
        index, batch = self._batch(momenta, subprocess, {"alpha_s": alpha_s})
        values = batch.memory.empty((len(table), batch.count), "float64")
        for begin, end in batch.ranges(4096, worth=len(table)):
            whole = end - begin == batch.count
            part = values if whole else batch.memory.empty((len(table), end - begin), "float64")
            for request.begin, request.end in pieces(len(table), 1):
                library.fj_scan(
                    self._handle, index, request, batch.events(begin, end), batch.results({"values": part})
                )
            if not whole:
                values[:, begin:end] = part
        return values.reshape(columns[0].shape + (() if batch.is_single else (batch.count,)))

    def _batch(self, momenta: Any, subprocess: Any, inputs: dict[str, Any]) -> tuple[int, Batch]:
        memory = memory_of(momenta, self._recipe.options)
        if subprocess is None or isinstance(subprocess, str | int | np.integer):
            chosen = self.subprocess(
                subprocess if not isinstance(subprocess, np.integer) else int(subprocess)
            )
            return chosen.index, Batch(memory, momenta, chosen.legs, inputs)
        if memory.flags:
            raise InputError("a batch that mixes subprocesses must be in host memory")
        indices = memory.accept("subprocess", subprocess, "int32")
        if indices.size:
            self.subprocess(indices.min())
            self.subprocess(indices.max())
        legs = max(each.legs for each in self.subprocesses)
        return ALL, Batch(memory, momenta, legs, {**inputs, "subprocess": indices})

    def _allocate(self, batch: Batch, index: int, name: str) -> Any:
        if name not in _OUTPUTS:
            raise InputError(f"there is no output {name!r}; choose from {', '.join(_OUTPUTS)}")
        dtype, keys = _OUTPUTS[name]
        if keys and index == ALL:
            raise InputError(f"the output {name!r} needs events of one subprocess")
        return batch.memory.empty((batch.count, *(self._integers(index, key)[0] for key in keys)), dtype)


def load(
    card: Location,
    *,
    model: Location | None = None,
    model_path: Location | Iterable[Location] = (),
    param_card: Location | None = None,
    parameters: Mapping[str, float] | None = None,
    **options: Option,
) -> Process:
    """Loads a process ("g g > t t~ g"), the text of a process card, or a card's file.

    `model` is for a bare process, and is sm by default. `parameters` are set after the param card is read.
    The options are the command's: backend="cuda", threads=8, diagrams_per_group=4, precision="mixed".
    """
    folders = [model_path] if isinstance(model_path, str | os.PathLike) else list(model_path)
    for folder in folders:
        if not os.path.isdir(folder):
            raise InputError(f"model_path: '{folder}' is not a folder")
    folders += filter(None, os.environ.get("FEYNJIT_MODEL_PATH", "").split(":"))
    if isinstance(card, str) and (">" in card or "\n" in card):
        text, name = card, "process"
    else:
        path = Path(card)
        text, name = os.fsdecode(path.read_bytes()), str(path)
        folders.append(path.parent)
    if isinstance(model, os.PathLike):
        model = os.path.abspath(model)
    process = Process(
        _Recipe(text, name, model, [os.path.abspath(each) for each in folders], _words(options))
    )
    if param_card is not None:
        process.read_param_card(param_card)
    if parameters:
        process.set_parameters(parameters)
    return process
