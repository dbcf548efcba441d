"""A made-up set of parton densities with a closed form, and what the tests share."""

import os
import subprocess
from pathlib import Path

import numpy as np

PREFIX = Path(os.environ["FEYNJIT_PREFIX"])
NAME, NUMBER = "Toy_set", 990100
SHAPES = {21: (1.5, -0.2, 5), 1: (1.0, 0.3, 4), 2: (2.0, 0.4, 3)}
CODES = [-5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 21]
PICOBARN = 0.3893793721e9
ALPHA = 1 / 132.507


def xf(code, x, scale):
    size, low, high = SHAPES.get(code, (0.1, -0.1, 7))
    return size * x**low * (1 - x) ** high * (1 + 0.15 * np.log(scale / 100))


def alpha_s(scale):
    return 1 / (8 + np.log(scale / 100))


def write_set(parent):
    """Member 1 is twice member 0."""
    folder = parent / NAME
    folder.mkdir()
    xs, scales = np.r_[np.geomspace(1e-8, 0.1, 50)[:-1], np.linspace(0.1, 1, 46)], np.geomspace(1, 1e4, 20)
    (folder / f"{NAME}.info").write_text(
        f"SetIndex: {NUMBER}\nNumMembers: 2\nAlphaS_Type: ipol\n"
        f"AlphaS_Qs: {scales.tolist()}\nAlphaS_Vals: {alpha_s(scales).tolist()}\n"
    )
    for member in (0, 1):
        values = [[(1 + member) * xf(code, x, scale) for code in CODES] for x in xs for scale in scales]
        rows = "".join(" ".join(map(str, row)) + "\n" for row in [xs, scales, CODES, *values])
        (folder / f"{NAME}_{member:04}.dat").write_text(f"Format: lhagrid1\n---\n{rows}---\n")


def command(*words):
    return [str(PREFIX / "bin" / "feynjit"), *map(str, words)]


def run(*words, status=0, **options):
    done = subprocess.run(command(*words), capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == status, done.stderr
    return done


def assert_agrees(sample, expected, uncertainty=0):
    assert sample.error < 0.02 * abs(expected)
    assert abs(sample.cross_section - expected) < 4 * np.hypot(sample.error, uncertainty) + 2e-3 * abs(
        expected
    )


def assert_share(flags, expected):
    assert abs(np.mean(flags) - expected) <= 4.5 * np.sqrt(expected * (1 - expected) / len(flags))


def momenta(sample, *codes):
    """Those of the outgoing particles with these codes, as (4, events, particles)."""
    particles = sample.events["particles"]
    chosen = particles[np.isin(particles["code"], codes) & (particles["status"] == 1)]
    return chosen["momentum"].reshape(len(particles), -1, 4).transpose(2, 0, 1)


def pt(p):
    return np.hypot(p[1], p[2])


def rapidity(p):
    return np.arctanh(p[3] / p[0])


def mass(p):
    return np.sqrt(np.maximum(p[0] ** 2 - p[1] ** 2 - p[2] ** 2 - p[3] ** 2, 0))
