import subprocess
import sys
from pathlib import Path

SOURCES = Path(__file__).parents[2]


def test_the_page_on_gradients_runs_whole(tmp_path):
    words = [sys.executable, "-B", SOURCES / "tests/docs/follow.py", SOURCES / "docs/gradients.md"]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "SKIPPED" not in done.stdout
