"""The text of a Les Houches event file."""

import re
from collections.abc import Sequence
from xml.sax.saxutils import escape

import numpy as np

from .._library import library
from .card import Card
from .collider import Collider
from .kinematics import Array
from .result import Part, total
from .run_card import RunCard

END = "</LesHouchesEvents>\n"
_EVENT = "<event>\n%2d %6d %+.7e %.8e %.8e %.8e\n"
_PARTICLE = "%9d %2d %4d %4d %4d %4d %+.10e %+.10e %+.10e %.10e %.10e 0. %.1f\n"


def _card(tag: str, text: str) -> str:
    """In CDATA, as MadGraph writes it, unless a reader that only looks for tags would find one in there."""
    text = re.sub(r"[\0-\x08\x0b-\x1f\ufeff]", "", re.sub(r"\r\n?", "\n", text)).rstrip("\n")
    if re.search(r"<[\w/!?]|]]>", text):
        text = escape(text)
    elif re.search("[<&]", text):
        text = f"<![CDATA[\n{text}\n]]>"
    return f"<{tag}>\n{text}\n</{tag}>\n"


def weight_of(run: RunCard, parts: Sequence[Part]) -> float:
    size = sum(part.magnitude for part in parts)
    return float({"average": size, "sum": size / max(run["nevents"], 1), "unity": 1}[run["event_norm"]])


def head(
    card: Card,
    run: RunCard,
    collider: Collider,
    parts: Sequence[Part],
    variations: Sequence[tuple[float, float]],
) -> str:
    pdf = collider.densities.number if collider.densities else 0
    text = '<LesHouchesEvents version="3.0">\n<header>\n' + _card("MG5ProcCard", card.text)
    text += _card("MGRunCard", run.text()) + _card("slha", card.process.param_card)
    text += (
        f"<MGGenerationInfo>\n#  Number of Events        : {run['nevents']}\n"
        f"#  Integrated weight (pb)  : {total(parts)[0]:.7g}\n</MGGenerationInfo>\n"
    )
    if variations:
        text += '<initrwgt>\n<weightgroup name="Central scale variation" combine="envelope">\n'
        for number, (r, f) in enumerate(variations, 1):
            text += f'<weight id="{number}" MUR="{r}" MUF="{f}" PDF="{pdf}"> MUR={r} MUF={f} </weight>\n'
        text += "</weightgroup>\n</initrwgt>\n"

    processes = sorted({part.process for part in parts})
    strategy = -4 if run["event_norm"] == "average" else -3
    sets = [pdf if kind else 0 for kind in collider.kinds]
    text += "</header>\n<init>\n"
    text += "{} {} {:.8e} {:.8e} 0 0 {} {} {} {}\n".format(
        *collider.codes, *collider.energies, *sets, strategy, len(processes)
    )
    for process in processes:
        value, error = total([part for part in parts if part.process == process])
        text += f"{value:.7e} {error:.7e} {weight_of(run, parts):.7e} {process}\n"
    version = library.fj_version().decode()
    return text + f'<generator name="feynjit" version="{version}">with madspace</generator>\n</init>\n'


def body(events: Array) -> str:
    particles = events["particles"]
    sizes = (particles["status"] != 0).sum(axis=1)
    particles = particles[:, : sizes.max()]
    columns = [particles[name] for name in ("code", "status", "mothers", "colours")]
    columns += [particles["momentum"][..., [1, 2, 3, 0]], particles["mass"], particles["helicity"]]
    heads = [sizes, *(events[name] for name in ("process", "weight", "scale", "alpha_em", "alpha_s"))]
    weights = "".join(f"<wgt id='{k + 1}'> %+.7e </wgt>\n" for k in range(events["variations"].shape[1]))
    end = f"<rwgt>\n{weights}</rwgt>\n" * bool(weights) + "</event>\n"

    table = np.hstack(
        [np.column_stack(heads), np.dstack(columns).reshape(len(events), -1), events["variations"]]
    )
    is_used = np.ones(table.shape, bool)
    is_used[:, len(heads) : table.shape[1] - events["variations"].shape[1]] = np.repeat(
        particles["status"] != 0, _PARTICLE.count("%"), axis=1
    )
    patterns = [_EVENT + _PARTICLE * size + end for size in range(sizes.max() + 1)]
    return "".join([patterns[size] for size in sizes.tolist()]) % tuple(table[is_used].tolist())
