"""Feynman diagrams for a notebook."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Diagram:
    number: int
    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


class Diagrams(tuple[Diagram, ...]):
    """A notebook shows them all, or one that is picked by its index."""

    def _repr_html_(self) -> str:
        figures = "".join(
            f'<div style="text-align:center">{each.svg}<br>{each.number}</div>' for each in self
        )
        return f'<div style="display:flex;flex-wrap:wrap;gap:1em">{figures}</div>'
