"""One of the soak's clients, and all that it may do."""

import gzip
import json
import random
import socket
import struct
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from cases import EVENTS, GROUP_SIZES, OTHER_WIDTHS, Case, Target
from numpy.typing import NDArray
from reference import Arrays, binary_target, check, pack, rows, unpack
from wire import BINARY, JSON, Connection, WrongAnswer, connect, handle_of, request

Action = Callable[["Client", Case], None]


class Client:
    def __init__(self, url: str, seed: int) -> None:
        self.connection = Connection(url)
        self.random = random.Random(seed)
        self.counts: Counter[str] = Counter()
        self.complaints: list[str] = []
        self._stalled: socket.socket | None = None

    def do(self, action: Action, case: Case) -> None:
        self.counts[action.__name__] += 1
        try:
            action(self, case)
        except (OSError, WrongAnswer, ValueError, LookupError) as error:
            self.counts["lost" if isinstance(error, OSError) else "wrong"] += 1
            self.complaints.append(f"{action.__name__}, {case.process}: {error!r}")

    def close(self) -> None:
        self.connection.close()
        if self._stalled:
            self._stalled.close()

    def _some_events(self, most: int) -> slice:
        count = round(most ** self.random.random())
        first = self.random.randrange(EVENTS - count + 1)
        return slice(first, first + count)

    def _binary_request(self, target: Target, chosen: slice) -> bytes:
        events = rows(target.events, chosen)
        body = pack(events)
        fields = {"Transfer-Encoding": "chunked"} if self.random.random() < 0.1 else {}
        if self.random.random() < 0.05:
            body, fields["Content-Encoding"] = gzip.compress(body, 1), "gzip"
        return request("POST", binary_target(target.path, events, target.allowed[0]), body, BINARY, fields)

    def _ask_in_json(self, target: Target, chosen: slice) -> Arrays:
        def with_nulls(array: NDArray[Any]) -> Any:
            return np.where(np.isnan(array), np.array(None), array).tolist()

        members = {name: with_nulls(array) for name, array in rows(target.events, chosen).items()}
        members["outputs"] = list(target.allowed[0])
        answer = self.connection.ask("POST", f"{target.path}/evaluate", members)
        return {name: np.array(entries, float) for name, entries in answer.items()}

    def _evaluate(self, target: Target) -> None:
        in_json = self.random.random() < 0.3
        chosen = self._some_events(64 if in_json else EVENTS if self.random.random() < 0.05 else 512)
        allowed = [rows(each, chosen) for each in target.allowed]
        if in_json:
            found = self._ask_in_json(target, chosen)
        else:
            found = unpack(self.connection.exchange(self._binary_request(target, chosen)), allowed[0])
        check(found, allowed, target.is_exact)
        self.counts["events"] += chosen.stop - chosen.start
        self.counts["same_bits" if target.is_exact else "same_to_rounding"] += 1

    def evaluate(self, case: Case) -> None:
        self._evaluate(self.random.choice([case.plain, case.plain, case.regrouped, case.tuned]))

    def pick_helicities_and_colours(self, case: Case) -> None:
        self._evaluate(case.picks)

    def regroup(self, case: Case) -> None:
        schedule = {"diagrams_per_group": self.random.choice(GROUP_SIZES), "colour_sum": "kernel"}
        self.connection.ask("PUT", f"{case.regrouped.path}/schedule", schedule)

    def tune(self, case: Case, seconds: float = 2) -> None:
        path = f"{case.tuned.path}/tuning"
        tuning = self.connection.ask("POST", path, {"seconds": seconds}, 202)
        while tuning["state"] == "running":
            time.sleep(0.1)
            tuning = self.connection.ask("GET", path)
        if tuning["state"] != "done":
            raise WrongAnswer(tuning["error"])

    def load_and_unload(self, case: Case) -> None:
        path = self.connection.load(case.process, options=case.options, parameters=OTHER_WIDTHS)
        self._evaluate(replace(case.plain, path=path, allowed=[case.with_other_widths]))
        self.connection.unload(path)
        self.connection.ask("GET", path, status=404)

    def change_parameters(self, case: Case) -> None:
        own = replace(case.plain, path=self.connection.load(case.process, options=case.options))
        self._evaluate(own)
        self.connection.ask("PATCH", f"{handle_of(own.path)}/parameters", {"parameters": OTHER_WIDTHS})
        self._evaluate(replace(own, allowed=[case.with_other_widths], is_exact=False))
        self.connection.unload(own.path)

    def ask_wrongly(self, case: Case) -> None:
        evaluate, load = f"{case.plain.path}/evaluate", "/v1/processes"
        mistakes: list[tuple[int, str, bytes, str, dict[str, str]]] = [
            (400, evaluate, b'{"momenta": [[[1, 2', JSON, {}),
            (400, evaluate, b'{"momenta": [[[1, 2, 3]]]}', JSON, {}),
            (400, f"{evaluate}?events=3", bytes(40), BINARY, {}),
            (400, f"{evaluate}?events=1", b"this is not gzip", BINARY, {"Content-Encoding": "gzip"}),
            (400, load, b'{"process": "g g > t unicorn"}', JSON, {}),
            (400, load, b'{"process": "g g > t t~ [QCD]"}', JSON, {}),
            (403, evaluate, b"{}", JSON, {"Origin": "null"}),
            (404, f"{load}/0/subprocesses/0/evaluate", b"{}", JSON, {}),
            (405, "/v1/health", b"{}", JSON, {}),
            (413, f"{evaluate}?events=1", b"", BINARY, {"Content-Length": str(1 << 40)}),
            (415, evaluate, b"1 2 3", "text/plain", {}),
        ]
        status, path, body, kind, fields = self.random.choice(mistakes)
        failure = json.loads(self.connection.exchange(request("POST", path, body, kind, fields), status))
        if not (failure["error"] and failure["code"]):
            raise WrongAnswer("a refusal with no reason")

    def drop_a_connection(self, case: Case) -> None:
        message = self._binary_request(case.plain, self._some_events(EVENTS))
        with connect(self.connection.url) as dropped:
            if self.random.random() < 0.5:
                # Closing then sends a reset.
                dropped.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            dropped.sendall(message[: self.random.choice([0, 30, len(message) - 9, len(message)])])

    def stall(self, case: Case) -> None:
        if self._stalled:
            self._stalled.close()
        self._stalled = connect(self.connection.url)
        self._stalled.sendall(self._binary_request(case.plain, self._some_events(512))[:-9])


WEIGHTS: dict[Action, float] = {
    Client.evaluate: 80,
    Client.pick_helicities_and_colours: 10,
    Client.ask_wrongly: 4,
    Client.drop_a_connection: 3,
    Client.load_and_unload: 1,
    Client.regroup: 1,
    Client.change_parameters: 0.5,
    Client.stall: 0.5,
}
