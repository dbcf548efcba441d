"""The scales of an event, their variations, and the running of alpha_s where no PDF set gives it."""

import itertools
import math
import re

import numpy as np

from . import kinematics
from .kinematics import Array
from .run_card import RunCard, to_number

_Z_MASS, _BOTTOM_MASS, _CHARM_MASS = 91.188, 4.7, 1.42
_LOWEST_SCALE = 1.0


class TwoLoopCoupling:
    """With MadEvent's thresholds and at most five flavours. It is frozen below 1 GeV."""

    def __init__(self, at_z: float) -> None:
        logs: list[Array] = []
        values: list[Array] = []
        stretches = [(_Z_MASS, 1e7, 5), (_Z_MASS, _BOTTOM_MASS, 5), (_BOTTOM_MASS, _CHARM_MASS, 4)]
        for start, end, flavours in [*stretches, (_CHARM_MASS, _LOWEST_SCALE, 3)]:
            first = at_z if start == _Z_MASS else values[-1][-1]
            b0 = (33 - 2 * flavours) / (12 * math.pi)
            c1 = (153 - 19 * flavours) / (2 * math.pi * (33 - 2 * flavours))
            logs.append(np.linspace(math.log(start), math.log(end), 2000))
            value = np.full(2000, first)
            # 1/a - c1 log(1/a + c1) is linear in the logarithm of the scale.
            goal = 1 / first - c1 * math.log(1 / first + c1) + 2 * b0 * (logs[-1] - logs[-1][0])
            for _ in range(30):
                value = 1 / np.maximum(goal + c1 * np.log(1 / value + c1), 0.1)
            values.append(value)
        order = np.argsort(np.concatenate(logs))
        self._table = np.concatenate(logs)[order], np.concatenate(values)[order]

    def __call__(self, scale: Array) -> Array:
        return np.asarray(np.interp(np.log(scale), *self._table))


class Scales:
    def __init__(self, run: RunCard) -> None:
        entries = [("fixed_ren_scale", "scale"), *((f"fixed_fac_scale{k}", f"dsqrt_q2fact{k}") for k in "12")]
        self.fixed: list[float | None] = [run[value] if run[flag] else None for flag, value in entries]
        self._choice, self._factor = run["dynamical_scale_choice"], run["scalefact"]
        if None in self.fixed and self._choice not in (1, 2, 3, 4):
            raise run.fault(
                "dynamical_scale_choice",
                "the CKKW scale (-1) and scales in Fortran (0) are not supported; choose 1 (the sum of ET), "
                "2 (HT), 3 (HT/2) or 4 (the partonic energy), or set fixed_ren_scale and fixed_fac_scale",
            )

    def __call__(self, p: Array) -> Array:
        """muR and each beam's muF, for momenta in the partonic rest frame."""
        moving = self._factor * self._dynamical(p[2:]) if None in self.fixed else None
        return np.array([moving if each is None else np.full(p.shape[-1], each) for each in self.fixed])

    def _dynamical(self, p: Array) -> Array:
        energy, pz = p[:, 0], p[:, 3]
        if self._choice == 4:
            terms = energy
        elif self._choice == 1:
            pt = kinematics.transverse(p)
            terms = energy * pt / np.sqrt(pt**2 + pz**2)
        else:
            terms = np.sqrt(np.maximum(energy**2 - pz**2, 0)) / (2 if self._choice == 3 else 1)
        return np.asarray(terms.sum(axis=0))


def variations_of(run: RunCard, pdf_members: int) -> list[tuple[float, float]]:
    """Factors on muR and muF."""
    program, entry = run["systematics_program"].lower(), "systematics_arguments"
    if not run["use_syst"] or program == "none":
        return []
    if program not in ("systematics", "auto"):
        raise run.fault("systematics_program", "it must be systematics or none")
    factors = {"mur": [0.5, 1.0, 2.0], "muf": [0.5, 1.0, 2.0]}
    for key, value in re.findall(r"--(\w+)=?([^\s'\"\]]*)", run[entry]):
        if key in factors:
            try:
                factors[key] = [to_number(word) for word in value.strip(",").split(",")]
            except ValueError:
                factors[key] = [0]
            if min(factors[key]) <= 0:
                raise run.fault(entry, f"--{key} needs positive numbers")
        elif (key, value) == ("pdf", "errorset"):
            if pdf_members > 1 and run.gives(entry):
                run.warn(entry, "--pdf=errorset is skipped: only the scales are varied")
        elif (key, value) != ("pdf", "central"):
            raise run.fault(entry, f"--{key} is not supported, only --mur and --muf; take it out")
    return list(itertools.product(factors["mur"], factors["muf"]))
