"""What it takes to make a process again, and its form in a pickle."""

import os
from collections.abc import Iterable, Mapping, Sequence
from ctypes import c_void_p
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from ._library import InputError, library, query_text, to_c
from ._numbering import from_lists, set_numbering

Location = str | os.PathLike[str]
Option = str | int | float | bool | Sequence[int] | Sequence[str]

_PICKLE_FORMAT = 1


def option_words(options: Mapping[str, Option]) -> dict[str, str]:
    """As fj_set_option takes them."""

    def word(value: Option) -> str:
        if isinstance(value, bool):
            return "on" if value else "off"
        return ",".join(map(str, value)) if isinstance(value, list | tuple | range) else str(value)

    return {key.replace("_", "-"): word(value) for key, value in options.items()}


@dataclass
class Recipe:
    """It names no file but the models, and holds only Python's own types."""

    text: str
    name: str
    model: str | None
    model_path: list[str]
    options: dict[str, str]
    numberings: dict[int, dict[str, Any]] = field(default_factory=dict)

    @classmethod
    def of_card(
        cls,
        card: Location,
        model: Location | None,
        model_path: Location | Iterable[Location],
        options: Mapping[str, Option],
    ) -> Self:
        folders = [model_path] if isinstance(model_path, str | os.PathLike) else list(model_path)
        for folder in folders:
            if not os.path.isdir(folder):
                raise InputError(f"model_path: '{folder}' is not a folder")
        folders += filter(None, os.environ.get("FEYNJIT_MODEL_PATH", "").split(":"))
        if isinstance(card, str) and (">" in card or "\n" in card):
            text, name = card, "process"
        else:
            path = Path(card)
            text, name = os.fsdecode(path.read_bytes()), str(path)
            folders.append(path.parent)
        if isinstance(model, os.PathLike):
            model = os.path.abspath(model)
        # A card can't hold a path with a space, and another machine may have the model elsewhere.
        if model and os.path.isabs(model) and os.path.isfile(os.path.join(model, "particles.py")):
            home, model = os.path.split(os.path.abspath(model))
            folders.insert(0, home)
        return cls(text, name, model, [os.path.abspath(each) for each in folders], option_words(options))

    def load_into(self, handle: c_void_p) -> None:
        """All but the numberings, which must wait for the parameters."""
        # On another machine, a folder may be absent and the model found elsewhere.
        folders = [("model-path", folder) for folder in self.model_path if os.path.isdir(folder)]
        model = [("model", self.model)] if self.model else []
        for key, word in [*self.options.items(), *folders, *model]:
            library.fj_set_option(handle, to_c(key), to_c(word))
        library.fj_load_text(handle, to_c(self.text), to_c(self.name))


def to_pickle(recipe: Recipe, handle: c_void_p) -> dict[str, Any]:
    return {
        "format": _PICKLE_FORMAT,
        "text": recipe.text,
        "name": recipe.name,
        "model": recipe.model,
        "model_path": recipe.model_path,
        "model_folder": query_text(handle, 0, "model-folder"),
        "options": recipe.options,
        "param_card": query_text(handle, 0, "param-card"),
        "numberings": recipe.numberings,
    }


def from_pickle(state: dict[str, Any], handle: c_void_p) -> Recipe:
    """Loads the process into an empty handle."""
    if state["format"] != _PICKLE_FORMAT:
        raise InputError(f"the pickle has format {state['format']}, which needs a later feynjit")
    recipe = Recipe(
        state["text"],
        state["name"],
        state["model"],
        state["model_path"],
        dict(state["options"]),
        dict(state["numberings"]),
    )
    recipe.load_into(handle)
    if state["model_folder"] and not query_text(handle, 0, "model-folder"):
        raise InputError(
            f"the pickle is for the model in {state['model_folder']}, and here there is only the built-in "
            "one of that name; put the folder that holds the model on FEYNJIT_MODEL_PATH"
        )
    library.fj_parse_param_card(handle, to_c(state["param_card"]), b"the pickle's param card")
    for index, lists in recipe.numberings.items():
        set_numbering(handle, index, from_lists(lists))
    return recipe
