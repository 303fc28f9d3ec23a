"""What a run gives back. Pictures and plots show themselves in a notebook."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core


class Contacts(NamedTuple):
    """Arrays with a row for each contact. Vectors are in world axes."""

    bodies: NDArray[np.int64]
    """The indices of its two bodies in `Simulation.bodies`."""
    points: NDArray[np.float64]
    normals: NDArray[np.float64]
    """From the first body toward the second."""
    forces: NDArray[np.float64]
    """On the second body, friction included."""
    friction_used: NDArray[np.float64]
    """The fraction of the available friction that is in use: 1 where it slips."""


class Alert(NamedTuple):
    """The worst alert of one kind, and the number of steps in which that kind was found."""

    kind: str
    steps: int
    parts: list[str]
    message: str


@dataclass(frozen=True, repr=False, eq=False)
class Picture:
    """Red, green and blue in an array of shape (height, width, 3)."""

    pixels: NDArray[np.uint8]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as PNG."""
        Path(path).write_bytes(self._repr_png_())

    def _repr_png_(self) -> bytes:
        height, width, _ = self.pixels.shape
        return _core.png(width, height, self.pixels.tobytes())


@dataclass(frozen=True, repr=False)
class Plot:
    """Curves over two axes."""

    svg: str

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as SVG."""
        Path(path).write_text(self.svg, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg


class Table(dict[str, NDArray[Any]]):
    """A dict of columns of equal length. `units` has the SI unit of each column of numbers."""

    def __init__(
        self,
        columns: Mapping[str, NDArray[Any]] | Iterable[tuple[str, NDArray[Any]]] = (),
        units: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(columns)
        self.units = dict(units or {})

    def plot(self, *columns: str, x: str | None = None, title: str = "") -> Plot:
        """Draws these columns, or else all that hold numbers, over `x`, which is the first by default."""
        x = x or next(iter(self))
        names = columns or [name for name, values in self.items() if name != x and values.dtype.kind == "f"]
        units = dict.fromkeys(self.units.get(name, "") for name in names)
        labels = (self._label(x), ", ".join(filter(None, units)))
        curves = [(self._label(name), self[name].tolist()) for name in names]
        return Plot(_core.chart(title or " ", labels, self[x].tolist(), curves))

    def _label(self, name: str) -> str:
        unit = self.units.get(name)
        return f"{name} ({unit})" if unit else name
