import os
import subprocess
from pathlib import Path

import pytest

PROGRAM = Path(os.environ["FEYNJIT_PREFIX"]) / "bin" / "feynjit"
MPIRUN = (
    "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca plm isolated --mca pml ob1 "
    "--mca oob_tcp_if_include lo --mca btl_tcp_if_include lo --mca odls_base_sigkill_timeout 0"
).split()


class Folder:
    """A working folder, in which the program runs with or without mpirun."""

    def __init__(self, path, cache):
        self.path = path
        self.environment = {**os.environ, "FEYNJIT_CACHE_DIR": str(cache), "TMPDIR": "/tmp"}

    def start(self, words, ranks=None, setup="", network="vader", program=PROGRAM):
        """`setup` is shell code that each rank runs first, with its number in $RANK."""
        launcher = [*MPIRUN, "--mca", "btl", f"self,{network}", "-n", str(ranks)] if ranks else []
        script = f'RANK=$OMPI_COMM_WORLD_RANK\n{setup}\nexec "$0" {words}'
        return subprocess.Popen(
            [*launcher, "sh", "-c", script, program],
            cwd=self.path,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    @staticmethod
    def finish(job, given=b""):
        try:
            output, errors = job.communicate(given, timeout=600)
        finally:
            job.terminate()
        return subprocess.CompletedProcess(job.args, job.returncode, output, errors.decode())

    def run(self, words, ranks=None, given=b"", **options):
        return self.finish(self.start(words, ranks, **options), given)

    def succeed(self, words, ranks=None, **options):
        result = self.run(words, ranks, **options)
        assert result.returncode == 0, result.stderr
        return result

    def fail(self, words, ranks, status, message, **options):
        """No file may appear or change, and nothing may be printed."""
        before = self.files()
        result = self.run(words, ranks, **options)
        assert result.returncode == status, result.stderr
        assert message in result.stderr
        assert result.stdout == b""
        assert self.files() == before
        return result

    def files(self):
        return {file.name: file.read_bytes() for file in self.path.iterdir() if file.is_file()}


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def here(tmp_path, cache):
    (tmp_path / "tt.dat").write_text("generate g g > t t~\n")
    (tmp_path / "scan.dat").write_text("launch\nset WT 2\nlaunch\nset WT 20\n")
    # Five events of four subprocesses, in turn and with weights of their own, so that any swap shows.
    text = (Path(__file__).parents[1] / "reweight" / "top_pairs.lhe").read_text()
    first, end = text.index("<event>"), text.index("</LesHouchesEvents>")
    events = (text[first:end].replace("+7.1779327e+02", f"{700 + turn / 7:.7e}") for turn in range(600))
    (tmp_path / "events.lhe").write_text(text[:first] + "".join(events) + text[end:])
    return Folder(tmp_path, cache)
