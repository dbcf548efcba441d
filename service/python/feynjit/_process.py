"""A loaded process card."""

import copy
import ctypes
import math
import operator
import threading
import weakref
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, Never, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _evaluation, _flavours, _lhe_batches, _numbering, _widths
from ._batch import Batch, pieces
from ._diagrams import Diagram, Diagrams
from ._flavours import Densities
from ._lhe import LheEvents, OpenFile, is_event_file
from ._lhe_batches import Frame, LheBatch
from ._library import (
    ALL,
    InputError,
    Random,
    library,
    query_integers,
    query_reals,
    query_text,
    to_c,
    to_c_list,
)
from ._memory import memory_of
from ._numbering import Numbering
from ._recipe import Location, Option, Recipe, from_pickle, option_words, to_pickle
from ._widths import DecayTable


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


Choice = Subprocess | str | int | None


class Process:
    """Made by `load`. Threads that share one take turns; give each a `copy` to run them side by side.

    `subprocess` is one of `subprocesses`, its name or its index. With only one, it may be left out.
    """

    subprocesses: tuple[Subprocess, ...]
    _handle: ctypes.c_void_p
    _recipe: Recipe

    def __init__(self, *arguments: Never, **options: Never) -> None:
        raise TypeError("feynjit.load makes a Process")

    def _open(self, make_handle: Callable[[Any], object]) -> ctypes.c_void_p:
        self._handle = ctypes.c_void_p()
        self._close = weakref.finalize(self, library.fj_close, self._handle)
        self._close.atexit = False
        self._wrt_lock = threading.Lock()
        make_handle(ctypes.byref(self._handle))
        return self._handle

    def _adopt(self, recipe: Recipe) -> None:
        """Once the handle is loaded."""
        self._recipe = recipe
        self.subprocesses = tuple(map(self._describe, range(self._integers(0, "subprocesses")[0])))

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
        twin = Process.__new__(Process)
        twin._open(lambda place: library.fj_clone(self._handle, place))
        twin._recipe, twin.subprocesses = copy.deepcopy(self._recipe), self.subprocesses
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return to_pickle(self._recipe, self._handle)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._adopt(from_pickle(state, self._open(library.fj_create)))

    def __repr__(self) -> str:
        more = f" and {len(self.subprocesses) - 1} more" if len(self.subprocesses) > 1 else ""
        return f"<feynjit.Process {self.subprocesses[0].name}{more}>"

    def subprocess(self, subprocess: Choice = None) -> Subprocess:
        if isinstance(subprocess, Subprocess):
            if self.subprocesses[subprocess.index : subprocess.index + 1] != (subprocess,):
                raise InputError(f"{subprocess.name} is subprocess {subprocess.index} of another card")
            return subprocess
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

    def find(self, incoming: Iterable[int], outgoing: Iterable[int]) -> tuple[Subprocess, list[int]]:
        """The subprocess with these PDG codes in any order, and `order` for `momenta[:, order]`."""
        index, order = _flavours.find(self._handle, incoming, outgoing)
        return self.subprocesses[index], order

    def set_options(self, **options: Option) -> None:
        """Changes options of `load`, such as diagrams_per_group, one after the other."""
        for key, word in option_words(options).items():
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
        permutation = self._integers(index, "permutation")
        return {
            "helicities": self._integers(index, "helicities")[0],
            "colour_flows": self._integers(index, "colour-flows")[0],
            "denominator": self._integers(index, "denominator")[0],
            "groups": self._integers(index, "groups"),
            "orders": query_text(self._handle, index, "orders").splitlines(),
            "masses": query_reals(self._handle, index, "masses"),
            "equal_to": self._integers(index, "equal-to")[0],
            "mirrored": permutation[0] != 0,
            "permutation": permutation,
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
    def wrt(self) -> tuple[str, ...]:
        """The inputs that the option `wrt` names, in the order of a gradient's or a polynomial's columns."""
        return tuple(query_text(self._handle, 0, "wrt").splitlines())

    @property
    def terms(self) -> tuple[str, ...]:
        """The name of each column of the output `polynomial`: "1", "cG", ..., "cG*ctGRe", ..."""
        return tuple(query_text(self._handle, 0, "terms").splitlines())

    @property
    def param_card(self) -> str:
        """The parameters as an SLHA card."""
        return query_text(self._handle, 0, "param-card")

    def set_parameters(self, values: Mapping[str, float | str] | None = None, /, **more: float | str) -> None:
        """A width may be "auto", and then follows the other parameters."""
        given = {**(values or {}), **more}
        numbers = (ctypes.c_double * len(given))(*map(_widths.input_value, given, given.values()))
        library.fj_set_parameters(self._handle, len(given), to_c_list(list(given)), numbers)

    def read_param_card(self, path: Location) -> None:
        library.fj_read_param_card(self._handle, to_c(path))

    def widths(self, particles: int | str | Iterable[int | str] | None = None) -> dict[int, DecayTable]:
        """The decays at the present parameters, by PDG code. No parameter changes.

        `particles` are names or PDG codes; by default, all whose width the model does not fix to zero.
        """
        return _widths.tables(self._handle, particles)

    def numbering(self, subprocess: Choice = None) -> Numbering:
        return _numbering.get_numbering(self._handle, self.subprocess(subprocess).index)

    def colour_matrix(self, subprocess: Choice = None) -> NDArray[np.float64]:
        """The overlaps of the numbering's colour flows."""
        entries = query_reals(self._handle, self.subprocess(subprocess).index, "colour-matrix")
        return np.reshape(entries, (math.isqrt(len(entries)), -1))

    def set_numbering(self, numbering: Numbering | Location, subprocess: Choice = None) -> None:
        """Takes a Numbering, or a folder as for the command's --numbering."""
        chosen = self.subprocess(subprocess)
        if isinstance(numbering, Numbering):
            _numbering.set_numbering(self._handle, chosen.index, numbering)
        else:
            library.fj_read_numbering(self._handle, chosen.index, to_c(numbering))
        self._recipe.numberings[chosen.index] = _numbering.to_lists(self.numbering(chosen))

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

    def __call__(
        self,
        momenta: Any,
        alpha_s: Any = None,
        *,
        parameters: Mapping[str, Any] | None = None,
        subprocess: Choice | ArrayLike = None,
    ) -> Any:
        """|M|^2 for momenta of the shape (events, legs, 4), or (legs, 4) for one event.

        A momentum is (E, px, py, pz) in GeV. alpha_s is a number, one for each event, or else the param
        card's. So are `parameters`, which are inputs of the model by name. `subprocess` may also hold an
        index for each event. Arrays on a GPU give an array there.
        """
        return self.evaluate(momenta, alpha_s, parameters=parameters, subprocess=subprocess)["values"]

    def evaluate(
        self,
        momenta: Any,
        alpha_s: Any = None,
        *,
        outputs: Iterable[str] = (),
        summed: bool = True,
        wrt: str | Iterable[str] | None = None,
        parameters: Mapping[str, Any] | None = None,
        subprocess: Choice | ArrayLike = None,
        frame: Frame = None,
        channel: Any = None,
        colour_channel: Any = None,
        helicity: Any = None,
        random_helicity: Any = None,
        random_colour: Any = None,
        random_diagram: Any = None,
    ) -> dict[str, Any]:
        """The arrays "values" and those in `outputs`, by name.

        The outputs are the arrays of the C interface, such as status, errors, weighted, helicity and colour;
        an unknown name gives the whole list. Each further input is a number, or one for each event.
        With `summed=False` there are no "values", and outputs for one helicity, such as at_helicity and
        sampled, cost no sum over all. `wrt` sets the option of that name, which then stays; other names than
        the last cost a new kernel.

        A piece from `read_lhe` may stand for the momenta, in a `frame` as for `match`. The result then
        also has each event's "subprocess".
        """
        inputs = {
            "alpha_s": alpha_s,
            "channel": channel,
            "colour_channel": colour_channel,
            "helicity": helicity,
            "random_helicity": random_helicity,
            "random_colour": random_colour,
            "random_diagram": random_diagram,
        }
        if isinstance(momenta, LheEvents):
            if subprocess is not None:
                raise InputError("each event of a file finds its own subprocess; select events with a mask")
            return _lhe_batches.evaluate(
                self, momenta, frame, inputs, outputs, parameters or {}, summed=summed, wrt=wrt
            )
        if frame is not None:
            raise InputError("a frame needs events from read_lhe; for momenta there is the option rest_frame")
        # The arrays are as wide as `wrt` says, so no other call may change it until they are filled.
        with self._wrt_lock if wrt is not None or "wrt" in self._recipe.options else nullcontext():
            if wrt is not None:
                self._use_wrt(wrt if isinstance(wrt, str) else ",".join(wrt))
            index, batch = self._batch(momenta, subprocess, inputs)
            if parameters is not None:
                batch.take_parameters(parameters)
            return _evaluation.evaluate(self._handle, index, batch, outputs, summed)

    def match(self, events: LheEvents, frame: Frame = None) -> list[LheBatch]:
        """Sorts a piece from `read_lhe` by subprocess, with the momenta in the order of its legs.

        `frame` is "file", "partonic", or the legs whose sum is to be at rest, counted from 1.
        """
        return _lhe_batches.match(self._handle, events, frame)

    def _use_wrt(self, word: str) -> None:
        if word != self._recipe.options.get("wrt"):
            self.set_options(wrt=word)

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
        return _evaluation.scan(self._handle, *self._batch(momenta, subprocess, {"alpha_s": alpha_s}), points)

    def flavour_sum(
        self, momenta: Any, pdf1: Densities, pdf2: Densities, alpha_s: Any = None, *, outgoing: Iterable[int]
    ) -> Any:
        """Sums pdf1[a] pdf2[b] |M|^2 over the subprocesses a b > outgoing, and computes equal ones once.

        `outgoing` has the PDG code of each outgoing momentum, or 0 for any massless particle. A density is a
        number, or one for each event.
        """
        codes, batch = self._flavour_batch(momenta, alpha_s, outgoing)
        values = _flavours.add_up(self._handle, batch, (pdf1, pdf2), codes, None)
        return values[0] if batch.is_single else values

    def flavour_terms(
        self, momenta: Any, pdf1: Densities, pdf2: Densities, alpha_s: Any = None, *, outgoing: Iterable[int]
    ) -> Any:
        """The terms of `flavour_sum`, with a column for each of `subprocesses`."""
        codes, batch = self._flavour_batch(momenta, alpha_s, outgoing)
        terms = np.empty((batch.count, len(self.subprocesses)))
        _flavours.add_up(self._handle, batch, (pdf1, pdf2), codes, terms)
        return terms[0] if batch.is_single else terms

    def _flavour_batch(
        self, momenta: Any, alpha_s: Any, outgoing: Iterable[int]
    ) -> tuple[NDArray[np.int32], Batch]:
        memory, codes = memory_of(momenta, self._recipe.options), _flavours.to_codes(outgoing)
        if memory.flags:
            raise InputError("a sum over flavours needs its batch in host memory")
        return codes, Batch(memory, momenta, 2 + len(codes), {"alpha_s": alpha_s})

    def _batch(self, momenta: Any, subprocess: Any, inputs: dict[str, Any]) -> tuple[int, Batch]:
        memory = memory_of(momenta, self._recipe.options)
        if isinstance(subprocess, np.integer):
            subprocess = int(subprocess)
        if subprocess is None or isinstance(subprocess, Subprocess | str | int):
            chosen = self.subprocess(subprocess)
            return chosen.index, Batch(memory, momenta, chosen.legs, inputs)
        indices = memory.accept("subprocess", subprocess, "int32")
        if not memory.flags and indices.size:
            self.subprocess(indices.min())
            self.subprocess(indices.max())
        legs = max(each.legs for each in self.subprocesses)
        return ALL, Batch(memory, momenta, legs, {**inputs, "subprocess": indices})


def load(
    card: Location,
    *,
    model: Location | None = None,
    model_path: Location | Iterable[Location] = (),
    param_card: Location | None = None,
    parameters: Mapping[str, float | str] | None = None,
    **options: Option,
) -> Process:
    """Loads a process ("g g > t t~ g"), the text of a process card, or a card's file.

    An event file (.lhe or .lhe.gz) stands for the process and the parameters in its banner.

    `model` is for a bare process, and is sm by default. `parameters` are set after the param card is read.
    The options are the command's: backend="cuda", threads=8, diagrams_per_group=4, precision="mixed".
    """
    process = Process.__new__(Process)
    with OpenFile(card) if is_event_file(card) else nullcontext() as events:
        recipe = (
            events.recipe(model, model_path, options)
            if events
            else Recipe.of_card(card, model, model_path, options)
        )
        recipe.load_into(process._open(library.fj_create))
        process._adopt(recipe)
        if events and param_card is None:
            library.fj_lhe_read_param_card(process._handle, events.handle)
    if param_card is not None:
        process.read_param_card(param_card)
    if parameters:
        process.set_parameters(parameters)
    return process
