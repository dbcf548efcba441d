"""Life beside the rest of a Python program: its signals, its threads, and another LLVM."""

import ctypes.util
import multiprocessing
import os
import signal
import subprocess
import sys
import threading

import feynjit
import pytest
from feynjit._library import PREFIX, library


def test_other_threads_run_during_a_call():
    """The call waits inside the library for a card that only another thread of Python can write."""
    process = feynjit.load("g g > t t~", parameters={"MT": 170})
    card = process.param_card
    process.set_parameters(MT=100)
    read_end, write_end = os.pipe()

    def write():
        # More than a pipe holds, so this returns only once the library is reading.
        os.write(write_end, b"#\n" * 100_000)
        os.write(write_end, card.encode())
        os.close(write_end)

    writer = threading.Thread(target=write)
    writer.start()
    process.read_param_card(f"/dev/fd/{read_end}")
    writer.join()
    os.close(read_end)
    assert process.parameter("MT") == 170


@pytest.mark.parametrize("function", ["fj_evaluate", "fj_scan"])
def test_ctrl_c_stops_a_long_call_early(top_pair, events, monkeypatch, function):
    original, done = getattr(library, function), []

    def interrupted(handle, subprocess, request, *arguments):
        original(handle, subprocess, request, *arguments)
        done.append(request.count if function == "fj_evaluate" else request.end - request.begin)
        if len(done) == 2:
            signal.raise_signal(signal.SIGINT)

    momenta, width = events[0].repeat(100, axis=0), top_pair.parameter("WT")
    monkeypatch.setattr(library, function, interrupted)
    with pytest.raises(KeyboardInterrupt):
        top_pair(momenta) if function == "fj_evaluate" else top_pair.scan(momenta[0], {"WT": range(1, 1000)})
    monkeypatch.undo()
    assert 0 < sum(done) < (len(momenta) if function == "fj_evaluate" else 999) / 2
    assert top_pair.parameter("WT") == width
    assert top_pair(momenta[0]) > 0


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_process_with_threads_works_after_a_fork(events):
    process = feynjit.load("g g > t t~", threads=2, backend="interpreter", parameters={"WT": 2})
    expected = process(*events)

    def child():
        sys.exit(0 if (process(*events) == expected).all() else 1)

    worker = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    worker.start()
    worker.join(120)
    assert worker.exitcode == 0


BESIDE_LLVM = """
import ctypes, sys

def use_other_llvm():
    ctypes.CDLL("libclang-cpp.so.14", ctypes.RTLD_GLOBAL)
    llvm = ctypes.CDLL("libLLVM-14.so.1", ctypes.RTLD_GLOBAL)
    llvm.LLVMModuleCreateWithName.restype = ctypes.c_void_p
    llvm.LLVMPrintModuleToString.restype = ctypes.c_char_p
    assert b"other" in llvm.LLVMPrintModuleToString(ctypes.c_void_p(llvm.LLVMModuleCreateWithName(b"other")))

def use_feynjit(name, **options):
    import feynjit
    process = feynjit.load(name, **options)
    return process(*process.random_events(1))[0]

if sys.argv[1] == "feynjit":
    # Loads LLVM, and leaves Clang for later.
    import feynjit
    try:
        use_feynjit("g g > t t~", cpu_arch="unknown")
    except feynjit.InputError:
        assert "libLLVM.so.19" in open("/proc/self/maps").read()
use_other_llvm()
print(use_feynjit("g g > t t~").hex())
use_other_llvm()
"""


@pytest.mark.parametrize("first", ["feynjit", "other"])
def test_another_llvm_is_loaded_globally(top_pair, tmp_path, first):
    if not ctypes.util.find_library("LLVM-14") or not ctypes.util.find_library("clang-cpp"):
        pytest.skip("no second LLVM (Debian: libclang-cpp14)")
    if "FEYNJIT_SANITIZE" in os.environ:
        pytest.skip("the sanitizers forbid RTLD_DEEPBIND")
    environment = {**os.environ, "FEYNJIT_CACHE_DIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", BESIDE_LLVM, first], env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert float.fromhex(done.stdout) == top_pair(*top_pair.random_events(1))[0]
    assert any(tmp_path.iterdir())


def test_a_run_with_a_full_cache_does_not_open_clang(tmp_path):
    script = (
        "import feynjit; process = feynjit.load('g g > t t~'); process(*process.random_events(1));"
        "print('libclang-cpp' in open('/proc/self/maps').read())"
    )
    environment = {**os.environ, "FEYNJIT_CACHE_DIR": str(tmp_path)}
    runs = [subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) for _ in "12"]
    assert runs == ["True\n", "False\n"]


def test_the_plugins_are_found_after_a_change_of_folder(tmp_path):
    """The library is named by a relative path, and opens them only when it needs them."""
    script = (
        "import os, feynjit; os.chdir(os.environ['FEYNJIT_CACHE_DIR']);"
        "process = feynjit.load('e+ e- > mu+ mu-'); process(*process.random_events(1))"
    )
    environment = {**os.environ, "FEYNJIT_CACHE_DIR": str(tmp_path), "FEYNJIT_PREFIX": PREFIX.name}
    subprocess.run([sys.executable, "-c", script], env=environment, cwd=PREFIX.parent, check=True)
    assert any(tmp_path.glob("*.cpu"))
