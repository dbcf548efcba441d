"""A finished integration, from which any number of jobs make events."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from .._library import InputError
from .result import Part

FILE_NAME = "integration.json"
_FORMAT = 1


@dataclass
class Saved:
    process_card: str
    param_card: str
    run_card: str
    model_path: list[str]
    parts: list[Part]
    grids: list[Any]

    def text(self) -> str:
        return json.dumps({"format": _FORMAT, **asdict(self)})

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / FILE_NAME
        if not path.is_file():
            raise InputError(f"{folder}: this folder was not made by --save, since it has no {FILE_NAME}")
        try:
            fields = json.loads(path.read_bytes())
            if (version := fields.pop("format")) == _FORMAT:
                return cls(**fields | {"parts": [Part(*each) for each in fields["parts"]]})
        except (ValueError, KeyError, TypeError, AttributeError):
            raise InputError(f"{path}: the file is damaged; integrate again with --save") from None
        raise InputError(f"{path}: the file has format {version}, which needs a later feynjit")
