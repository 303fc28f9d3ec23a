"""Exceptions and warnings."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Problem:
    """An error, a warning or a note about a scene."""

    severity: Literal["error", "warning", "note"]
    file: str | None
    line: int | None
    part: str | None
    cause: str
    advice: str | None
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


class Error(Exception):
    """The base of all of Trunnion's exceptions."""


class SceneError(Error, ValueError):
    """A scene, an expression or a name is at fault.

    `problems` has all that was found. `file`, `line` and `cause` are those of the first error.
    """

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        first = min(problems, key=lambda problem: problem.severity != "error")
        self.problems = problems
        self.file = first.file
        self.line = first.line
        self.cause = first.cause

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class StepError(Error, RuntimeError):
    """A step could not be taken. `parts` names the bodies or joints concerned."""

    def __init__(self, message: str, parts: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.parts = parts


class InternalError(Error, RuntimeError):
    """A fault in Trunnion itself. The object that raised it should not be used again."""


class SimulationWarning(UserWarning):
    """The scene may not be as it was meant, or its results may be wrong."""
