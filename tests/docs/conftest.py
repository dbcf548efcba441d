import contextlib
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from pages import SOURCES

BUILD = Path(os.environ["FEYNJIT_BUILD_DIR"])
PYTHON = BUILD / "madspace" / "bin" / "python"
# On this machine alone, with more ranks than cores, and as root in a container.
OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}
skipped = []


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("installed")
    subprocess.run(["cmake", "--install", BUILD, "--prefix", prefix], check=True, stdout=subprocess.DEVNULL)
    return prefix


@pytest.fixture
def follow(installed, tmp_path):
    """Follows a page in a folder that looks like a built checkout, with a home and a cache of its own."""
    folder, home = tmp_path / "checkout", tmp_path / "home"
    home.mkdir()
    for name in ("bench", "examples", "service/python", "tests/data", "tests/tools/reweight"):
        shutil.copytree(SOURCES / name, folder / name, symlinks=True)
    (folder / "build").symlink_to(BUILD)
    # Nothing else is inherited: no proxy, no token, no path to models.
    environment = {
        **{name: os.environ[name] for name in ("CUDA_HOME", "LD_LIBRARY_PATH") if name in os.environ},
        **OPEN_MPI,
        "HOME": str(home),
        "LC_ALL": "C.UTF-8",
        "PATH": f"{installed / 'bin'}:{PYTHON.parent}:{os.environ['PATH']}",
        "FEYNJIT_PREFIX": str(installed),
        "PYTHONPATH": str(folder / "service" / "python"),
        "SOURCES": str(SOURCES),
    }

    def run(page):
        with (tmp_path / "log").open("w+") as log:
            reader = subprocess.Popen(
                [PYTHON, "-B", Path(__file__).with_name("follow.py"), page],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
            try:
                reader.wait(600)
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(reader.pid, signal.SIGKILL)  # its servers
            log.seek(0)
            return reader.returncode, log.read()

    return run


@pytest.fixture
def report_skipped():
    return skipped.extend


def pytest_terminal_summary(terminalreporter):
    for line in skipped:
        terminalreporter.write_line(line)
