"""Starts the real server, and speaks plain HTTP to it."""

import http.client
import json
import os
import socket
import subprocess
import tempfile
from pathlib import Path

import numpy as np

PROGRAM = str(Path(os.environ["FEYNJIT_PREFIX"]) / "bin" / "feynjit")
SOURCES = Path(__file__).parents[2]
BINARY = {"Content-Type": "application/octet-stream"}
JSON = {"Content-Type": "application/json"}
TOKEN = "0123456789abcdef"
DESCRIPTION = json.loads((SOURCES / "service/net/server/openapi.json").read_text())
STATUS_OF = {
    code["const"]: int(code["description"].partition(":")[0])
    for code in DESCRIPTION["components"]["schemas"]["Failure"]["properties"]["code"]["anyOf"]
    if code
}

# Each spoils an event of g g > t t~, and has a part of its explanation.
MISTAKES = {
    "px py pz E": (lambda event: np.roll(event, -1, axis=1), "px py pz E"),
    "MeV": (lambda event: 1000 * event, "MeV"),
    "legs out of order": (lambda event: event[[2, 3, 0, 1]], "particle"),
    "not conserved": (lambda event: event[[0, 1, 2, 2]], "conserved"),
}


class Server:
    def __init__(self, *options, token="", **environment):
        self._credentials = {"Authorization": f"Bearer {token}"} if token else {}
        options = [str(word) for word in options]
        place = [] if "--socket" in options else ["--port", "0"]
        self._log = tempfile.TemporaryFile()
        self.process = subprocess.Popen(
            [PROGRAM, "serve", "--threads", "1", *place, *options],
            stdout=subprocess.PIPE,
            stderr=self._log,
            env={**os.environ, "FEYNJIT_TOKEN": token, **environment},
            text=True,
        )
        self.url = self.process.stdout.readline().strip()
        assert self.url, self.log()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.terminate()
        try:
            assert self.process.wait(120) == 0, self.log()
        finally:
            self.process.kill()
            self.process.stdout.close()

    def log(self):
        return os.pread(self._log.fileno(), 1 << 24, 0).decode()

    def connect(self):
        if self.url.startswith("unix:"):
            connection = socket.socket(socket.AF_UNIX)
            connection.connect(self.url.removeprefix("unix:"))
        else:
            connection = socket.create_connection(("127.0.0.1", int(self.url.rpartition(":")[2])))
        connection.settimeout(120)
        return connection

    def send(self, method, path, body=None, headers=None):
        """The response, with its body as `data`."""
        connection = http.client.HTTPConnection("localhost")
        connection.sock = self.connect()
        if isinstance(body, dict):
            body, headers = json.dumps(body), {**JSON, **(headers or {})}
        try:
            connection.request(method, path, body, {**self._credentials, **(headers or {})})
            response = connection.getresponse()
            response.data = response.read()
            return response
        finally:
            connection.close()

    def ask(self, method, path, body=None):
        response = self.send(method, path, body)
        assert response.status // 100 == 2, response.data
        return json.loads(response.data) if response.data else None

    def refuses(self, code, text, *request):
        response = self.send(*request)
        failure = json.loads(response.data)
        assert (failure.get("code"), response.status) == (code, STATUS_OF[code]), response.data
        assert text in failure["error"]
        return response

    def load(self, process, **more):
        """The path of the first subprocess."""
        handle = self.ask("POST", "/v1/processes", {"process": process, **more})["id"]
        return f"/v1/processes/{handle}/subprocesses/0"

    def values(self, path, momenta, alpha_s):
        target = f"{path}/evaluate?events={len(momenta)}&inputs=alpha_s"
        response = self.send("POST", target, momenta.tobytes() + alpha_s.tobytes(), BINARY)
        assert response.status == 200, response.data
        return np.frombuffer(response.data)

    def metric(self, name):
        lines = self.send("GET", "/metrics").data.decode().splitlines()
        return float(dict(line.rsplit(" ", 1) for line in lines)[f"feynjit_{name}"])


def handle_of(path):
    return path.partition("/subprocesses")[0]


def same_bits(found, expected):
    return np.shape(found) == np.shape(expected) and np.asarray(found).tobytes() == expected.tobytes()
