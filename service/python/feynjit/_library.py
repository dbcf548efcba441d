"""feynjit.h for ctypes, which releases the GIL in every call and suits every version of Python."""

import ctypes
import os
import sys
import warnings
from ctypes import POINTER, c_char_p, c_double, c_int32, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

PREFIX = Path(os.environ.get("FEYNJIT_PREFIX") or Path(__file__).parent)

ALL = -1
DEVICE_MEMORY = 1
_USER_ERROR = 2


class Error(RuntimeError):
    """Any failure of the library."""


class InputError(Error, ValueError):
    """A fault in an argument, a card or a model, or a request for something unsupported."""


class EventError(InputError):
    """A fault in one event of a batch, which is counted from 0."""

    def __init__(self, before: str, event: int, cause: str) -> None:
        super().__init__(before, event, cause)
        self.before, self.event, self.cause = before, event, cause

    def __str__(self) -> str:
        return f"{self.before}event {self.event}, counted from 0: {self.cause}"


class InputWarning(UserWarning):
    """Something in a card that was skipped, or that may not be what was meant."""


def _members(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class _Sized(ctypes.Structure):
    def __init__(self, **members: Any) -> None:
        super().__init__(size=ctypes.sizeof(self), **members)


class Events(_Sized):
    _fields_ = [
        *_members(c_size_t, "size count legs"),
        ("momenta", c_void_p),
        *_members(c_size_t, "event_stride leg_stride component_stride"),
        ("flags", c_uint64),
        *_members(c_void_p, "stream alpha_s subprocess channel colour_channel helicity"),
        *_members(c_void_p, "random_helicity random_colour random_diagram"),
        ("parameter_count", c_size_t),
        ("parameter_names", POINTER(c_char_p)),
        ("parameters", c_void_p),
    ]


class Results(_Sized):
    """The library says where each array's address belongs, and takes a longer struct whose rest is zero."""

    _fields_ = [("size", c_size_t), ("words", c_void_p * 127)]

    def point(self, offset: int, address: int) -> None:
        c_void_p.from_buffer(self, offset).value = address


class Points(_Sized):
    _fields_ = [
        *_members(c_size_t, "size count name_count"),
        ("names", POINTER(c_char_p)),
        ("values", c_void_p),
        *_members(c_size_t, "begin end"),
    ]


class Beam(ctypes.Structure):
    _fields_ = [("count", c_size_t), *_members(c_void_p, "codes densities")]


class Flavours(_Sized):
    _fields_ = [
        *_members(c_size_t, "size outgoing_count"),
        ("outgoing", c_void_p),
        ("beams", Beam * 2),
        ("terms", c_void_p),
    ]


class Random(_Sized):
    _fields_ = [
        *_members(c_size_t, "size count"),
        *_members(c_uint64, "first seed"),
        ("energy", c_double),
        ("flags", c_uint64),
    ]


class FlatNumbering(_Sized):
    _fields_ = [
        *_members(c_size_t, "size helicity_count"),
        ("helicities", POINTER(c_int32)),
        ("flow_count", c_size_t),
        ("flows", POINTER(c_int32)),
        ("channels_length", c_size_t),
        ("channels", POINTER(c_int32)),
    ]


def _depth_of_the_user() -> int:
    """The stacklevel at which our caller's warning names the first line outside this package."""
    depth, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("feynjit."):
        depth, frame = depth + 1, frame.f_back
    return depth


def _check(status: int, *_: Any) -> Any:
    # A sink would be Python code called from C, and a KeyboardInterrupt raised in there is lost.
    given = library.fj_take_warnings()
    if status != 0:
        kind = InputError if status == _USER_ERROR else Error
        raise kind(library.fj_last_error().decode(errors="replace"))
    for line in given.decode(errors="replace").splitlines():
        warnings.warn(line, InputWarning, stacklevel=_depth_of_the_user())
    return status


def declare(opened: ctypes.CDLL, name: str, after_the_handle: list[Any]) -> None:
    function = getattr(opened, f"fj_{name}")
    function.argtypes = [c_void_p, *after_the_handle]
    function.restype = c_int32
    function.errcheck = _check


def _open() -> ctypes.CDLL:
    try:
        opened = ctypes.CDLL(str(PREFIX / "lib" / "libfeynjit.so.1"))
    except OSError as error:
        raise ImportError(f"{error}; install feynjit with pip, or set FEYNJIT_PREFIX to a build") from None
    for name in ("version", "last_error", "take_warnings"):
        getattr(opened, f"fj_{name}").restype = c_char_p
    pointer, text, subprocess = c_void_p, c_char_p, c_int32
    after_the_handle: dict[str, list[Any]] = {
        "create": [],
        "clone": [pointer],
        "close": [],
        "set_option": [text, text],
        "load_file": [text],
        "load_text": [text, text],
        "find_subprocess": [text, pointer],
        "find_by_codes": [c_size_t, c_size_t, pointer, pointer, pointer],
        "query_integers": [subprocess, text, pointer, pointer],
        "query_reals": [subprocess, text, pointer, pointer],
        "query_text": [subprocess, text, pointer],
        "compile": [subprocess, c_int32],
        "tune": [subprocess, c_double, pointer],
        "read_param_card": [text],
        "parse_param_card": [text, text],
        "set_parameters": [c_size_t, pointer, pointer],
        "get_parameter": [text, pointer, pointer],
        "get_numbering": [subprocess, POINTER(FlatNumbering)],
        "set_numbering": [subprocess, POINTER(FlatNumbering)],
        "read_numbering": [subprocess, text],
        "evaluate": [subprocess, POINTER(Events), POINTER(Results)],
        "scan": [subprocess, POINTER(Points), POINTER(Events), POINTER(Results)],
        "sum_flavours": [POINTER(Flavours), POINTER(Events), POINTER(Results)],
        "random_events": [subprocess, POINTER(Random), pointer, pointer],
    }
    for name, arguments in after_the_handle.items():
        declare(opened, name, arguments)
    return opened


library = _open()


def to_c(text: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise InputError(
            f"{text!r:.60} has a null character; if it is compressed or UTF-16, save it as UTF-8"
        )
    return encoded


def to_c_list(texts: list[str]) -> "ctypes.Array[c_char_p]":
    return (c_char_p * len(texts))(*map(to_c, texts))


def query_integers(handle: c_void_p, subprocess: int, key: str) -> list[int]:
    return _query(library.fj_query_integers, ctypes.c_int64, handle, subprocess, key)


def query_reals(handle: c_void_p, subprocess: int, key: str) -> list[float]:
    return _query(library.fj_query_reals, c_double, handle, subprocess, key)


def _query(function: Any, kind: Any, handle: c_void_p, subprocess: int, key: str) -> list[Any]:
    values, count = POINTER(kind)(), c_size_t()
    function(handle, subprocess, to_c(key), ctypes.byref(values), ctypes.byref(count))
    return list(values[: count.value])


def query_text(handle: c_void_p, subprocess: int, key: str) -> str:
    text = c_char_p()
    library.fj_query_text(handle, subprocess, to_c(key), ctypes.byref(text))
    return os.fsdecode(text.value or b"")
