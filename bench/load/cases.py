"""What the soak's clients share: handles, events, and what the library makes of them."""

from dataclasses import dataclass

import feynjit
import numpy as np
from reference import Arrays
from wire import Connection

PROCESSES = ("g g > t t~", "e+ e- > w+ w-", "u u~ > t t~ g", "g g > t t~ g")
EVENTS = 8192
GROUP_SIZES = (100, 4, 1)
OTHER_WIDTHS = {"WT": 30.0, "WZ": 20.0}


@dataclass(frozen=True)
class Target:
    """A subprocess on the server, and the results that it may give for `events`."""

    path: str
    events: Arrays
    allowed: list[Arrays]
    is_exact: bool = True


class Case:
    def __init__(self, connection: Connection, process: str, backend: str) -> None:
        self.process = process
        # Whatever tuning is stored, and without cuBLAS, both sides then have the same kernel.
        self.options: dict[str, str | int] = {"diagrams_per_group": GROUP_SIZES[0], "colour_sum": "kernel"}

        def load(**parameters: float) -> feynjit.Process:
            loaded = feynjit.load(process, parameters=parameters, backend=backend)
            loaded.set_options(**self.options)
            return loaded

        library = load()
        momenta, alpha_s = library.random_events(EVENTS)
        # Bad events, which must spoil no others.
        momenta[250::500, 2, 1] = np.nan
        events = {"momenta": momenta, "alpha_s": alpha_s}
        first, second = np.random.default_rng(1).random((2, EVENTS))
        picks = {"random_helicity": first, "random_colour": second}

        def evaluate(loaded: feynjit.Process) -> Arrays:
            return loaded.evaluate(momenta, alpha_s, outputs=["status"])

        def regrouped(size: int) -> Arrays:
            library.set_options(diagrams_per_group=size)
            return evaluate(library)

        steady, changing, tuned = (connection.load(process, options=self.options) for _ in range(3))
        picked = library.evaluate(
            momenta, alpha_s, outputs=["status", "helicity", "colour"], subprocess=0, **picks
        )
        by_size = [regrouped(size) for size in GROUP_SIZES]
        self.with_other_widths = evaluate(load(**OTHER_WIDTHS))
        self.plain = Target(steady, events, by_size[:1])
        self.picks = Target(steady, events | picks, [picked])
        self.regrouped = Target(changing, events, by_size)
        self.tuned = Target(tuned, events, by_size[:1], is_exact=False)

    def unload(self, connection: Connection) -> None:
        for target in (self.plain, self.regrouped, self.tuned):
            connection.unload(target.path)
