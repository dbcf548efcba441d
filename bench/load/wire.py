"""Starts a server, and speaks HTTP to it on plain sockets, which cost the client next to nothing."""

import contextlib
import json
import os
import select
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

PROGRAM = [sys.executable, "-m", "feynjit"]
BINARY, JSON = "application/octet-stream", "application/json"
# Long enough for any compilation.
_PATIENCE_SECONDS = 300


class WrongAnswer(Exception):
    """The server answered, and not as it should have."""


def _authorization() -> dict[str, str]:
    file = os.environ.get("FEYNJIT_TOKEN_FILE")
    token = Path(file).read_text() if file else os.environ.get("FEYNJIT_TOKEN", "")
    return {"Authorization": f"Bearer {token.strip()}"} if token else {}


_FIELDS = {"Host": "localhost", **_authorization()}


def request(
    method: str, path: str, body: bytes = b"", kind: str = JSON, fields: dict[str, str] | None = None
) -> bytes:
    fields = {**_FIELDS, "Content-Type": kind, **(fields or {})}
    if "Transfer-Encoding" in fields:
        body = b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body)
    else:
        fields.setdefault("Content-Length", str(len(body)))
    lines = [f"{method} {path} HTTP/1.1", *(f"{name}: {value}" for name, value in fields.items())]
    return "\r\n".join([*lines, "", ""]).encode() + body


def connect(url: str) -> socket.socket:
    if url.startswith("unix:"):
        opened = socket.socket(socket.AF_UNIX)
        opened.connect(url.removeprefix("unix:"))
    else:
        address = urlsplit(url)
        opened = socket.create_connection((address.hostname, address.port or 80))
        opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    opened.settimeout(_PATIENCE_SECONDS)
    return opened


class Connection:
    """Is kept alive between requests. None is ever sent twice: a lost answer raises OSError."""

    def __init__(self, url: str) -> None:
        self.url = url
        self._socket: socket.socket | None = None

    def close(self) -> None:
        if self._socket:
            self._socket.close()
        self._socket = None

    def exchange(self, message: bytes, status: int = 200) -> bytes:
        """The body of an answer that must have this status."""
        # A server may close an idle connection.
        if self._socket and select.select([self._socket], [], [], 0)[0]:
            self.close()
        self._socket = self._socket or connect(self.url)
        try:
            self._socket.sendall(message)
            head, body = _receive(self._socket)
        except OSError:
            self.close()
            raise
        if b"\r\nconnection: close" in head:
            self.close()
        if (found := int(head.split(maxsplit=2)[1])) != status:
            raise WrongAnswer(f"status {found} in place of {status}: {body[:200]!r}")
        return body

    def ask(self, method: str, path: str, members: Any = None, status: int = 200) -> Any:
        body = b"" if members is None else json.dumps(members).encode()
        return json.loads(self.exchange(request(method, path, body), status) or "null")

    def load(self, process: str, **members: Any) -> str:
        """The path of a new handle's first subprocess."""
        handle = self.ask("POST", "/v1/processes", {"process": process, **members}, 201)["id"]
        return f"/v1/processes/{handle}/subprocesses/0"

    def unload(self, path: str) -> None:
        self.ask("DELETE", handle_of(path), status=204)

    def metrics(self) -> dict[str, float]:
        lines = self.exchange(request("GET", "/metrics")).decode().splitlines()
        pairs = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return {name.removeprefix("feynjit_"): float(value) for name, value in pairs}


def handle_of(path: str) -> str:
    return path.partition("/subprocesses")[0]


def _receive(source: socket.socket) -> tuple[bytes, bytes]:
    """The header in lower case, and the body."""
    received = bytearray()

    def read_more() -> None:
        if not (more := source.recv(1 << 16)):
            raise ConnectionError("the server closed the connection before the end of its answer")
        received.extend(more)

    while (end := received.find(b"\r\n\r\n")) < 0:
        read_more()
    head = bytes(received[:end]).lower()
    length = int(head.partition(b"\r\ncontent-length:")[2].partition(b"\r\n")[0] or 0)
    while len(received) < end + 4 + length:
        read_more()
    return head, bytes(received[end + 4 :])


@contextlib.contextmanager
def own_server(options: list[str]) -> Iterator[str]:
    """The URL of a server on a free port of loopback, which must end well when it is told to."""
    with tempfile.TemporaryFile("w+") as log:
        command = [*PROGRAM, "serve", "--quiet", "--port", "0", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as server:
            try:
                if url := server.stdout and server.stdout.readline().strip():
                    yield url
            finally:
                server.terminate()
                if server.wait() != 0:
                    log.seek(0)
                    sys.exit(f"{log.read()}the server ended with the status {server.returncode}")
