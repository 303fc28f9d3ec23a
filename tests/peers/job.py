"""The job that the benchmark writes to a peer's standard input, and the answer that it expects."""

import json
import sys
from typing import Any, Literal, TypedDict

GRAVITY = 9.81

# A position, then a quaternion with its real part first.
Pose = list[float]


class Shape(TypedDict):
    kind: Literal["plane", "box", "sphere", "cylinder"]
    half: list[float]  # half its length along each axis; a cylinder lies along Z
    pose: Pose  # in its body's frame


class Body(TypedDict):
    pose: Pose  # of the centre of mass and the principal axes
    mass: float  # zero if it is fixed
    moments: list[float]
    shapes: list[Shape]


class Joint(TypedDict):
    slides: bool  # or else it turns
    base: int
    body: int
    frame: Pose  # in the world, with Z along the axis
    path: list[float]  # its position at the end of each step; empty without a drive


class Job(TypedDict):
    step: float
    steps: int
    threads: int
    friction: float
    settings: dict[str, Any]
    bodies: list[Body]
    joints: list[Joint]


def read() -> Job:
    job: Job = json.load(sys.stdin)
    return job


def answer(seconds: float, motions: list[tuple[Pose, list[float]]]) -> None:
    """The time of the steps alone, and each body's last pose and velocity."""
    json.dump([seconds, motions], sys.stdout)
