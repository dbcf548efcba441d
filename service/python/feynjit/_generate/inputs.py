"""From a user's arguments to the cards of a run."""

import os
from collections.abc import Mapping
from numbers import Real
from pathlib import Path

from .._library import InputError
from .._recipe import Location, Option
from .card import Card
from .collider import set_default_beams
from .entries import HONOURED
from .launch import apply_launch, apply_setting, is_setting
from .run_card import RunCard, read_text
from .saved import Saved


def from_cards(
    card: Card,
    folder: Path,
    run_card: Location | None,
    param_card: Location | None,
    energy: float | None,
    settings: Mapping[str, object],
) -> RunCard:
    """Later sources win: the files, the lines after `launch`, and then the arguments."""
    run = RunCard()
    if run_card is None:
        run.set_default("dynamical_scale_choice", 3)
    else:
        run.parse(read_text(Path(run_card)), os.fspath(run_card))
    if param_card is not None:
        card.process.read_param_card(param_card)
    card.apply_launch()
    apply_launch(run, card.launch, folder)
    if energy is not None:
        apply_setting(run, "ebeam", str(energy / 2), "the energy")
    inputs = {name.lower() for name in card.process.inputs}
    parameters: dict[str, float | str] = {}
    for name, value in settings.items():
        if is_setting(name) and name.lower() not in inputs:
            apply_setting(run, name, str(value).removesuffix(".0"), "the settings")
        elif isinstance(value, Real):
            parameters[name] = float(value)
        elif str(value).lower() == "auto":
            parameters[name] = "auto"
        else:
            raise InputError(
                f"{name} is no entry of the run card, and a parameter's value must be a number or Auto"
            )
    card.process.set_parameters(parameters)
    set_default_beams(run, card)
    return run


def from_saved(
    saved: Saved, model_path: list[Location], options: Mapping[str, Option]
) -> tuple[Card, RunCard]:
    card = Card(saved.process_card, None, [*model_path, *filter(os.path.isdir, saved.model_path)], options)
    card.parse_parameters(saved.param_card, "the saved param card")
    run = RunCard()
    run.parse(saved.run_card, "the saved run card")
    run.set("nevents", str(run["nevents"] or HONOURED["nevents"]), "the saved run card")
    return card, run
