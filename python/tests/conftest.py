import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from numpy.typing import NDArray

Columns = dict[str, NDArray[np.float64]]
CommandLine = Callable[..., Columns]

HOIST = """// A crate on a winch.
Scene(
    version: 1,
    title: "Hoist <&> \\"A\\"",
    solver: (step: "5 ms"),
    parameters: [
        (name: "load", value: "250 kg", description: "The crate's mass"),
        (name: "weight", value: "load * 9.81 m/s^2"),
    ],
    inputs: [(name: "winch", label: "Up and down")],
    bodies: [
        (name: "ground", fixed: true, shapes: [(geometry: Plane)]),
        // It starts in the air.
        (name: "crate", position: (0, 0, 1), mass: "load", shapes: [(geometry: Box(size: (1, 1, 1)))]),
    ],
    joints: [
        (
            name: "guide", kind: Prismatic, base: "world", body: "crate",
            drive: Speed(target: "winch * 0.5 m/s", max_effort: "5 kN"),
        ),
    ],
    probes: [
        (name: "height", value: "crate.z", description: "Of the centre"),
        (name: "pull", value: "guide.effort"),
        (name: "work", value: "integral(guide.effort * guide.speed)"),
    ],
)
"""

# A tetrahedron with three edges of 0.3 m at a corner, and so of 4.5 litres.
TETRAHEDRON = "v 0 0 0\nv .3 0 0\nv 0 .3 0\nv 0 0 .3\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n"


@pytest.fixture
def hoist(tmp_path: Path) -> Path:
    path = tmp_path / "hoist.ron"
    path.write_text(HOIST)
    return path


@pytest.fixture
def assembly(tmp_path: Path) -> Path:
    """A scene with a component and meshes outside its folder. All are below `source`."""
    root = tmp_path / "source"
    for folder in ["scenes", "parts", "meshes"]:
        (root / folder).mkdir(parents=True)
    (root / "meshes" / "grüner keil.obj").write_text(TETRAHEDRON)
    part = root / "parts" / "wedge.ron"
    part.write_text("""Scene(version: 1, bodies: [
        (name: "body", shapes: [(geometry: Mesh(file: "../meshes/grüner keil.obj", collision: Hull))]),
    ])""")
    scene = root / "scenes" / "yard.ron"
    scene.write_text(f"""Scene(
        version: 1,
        components: [
            (name: "wedge", file: "{part.as_posix()}", position: (0, 0, 0.4), rotation: (1, 2, 0)),
            (name: "ball", file: "builtin:parts/ball.ron", position: (2, 0, 1)),
        ],
        bodies: [(name: "ground", fixed: true, shapes: [(geometry: Plane)])],
        probes: [(name: "height", value: "wedge.body.z")],
    )""")
    return scene


@pytest.fixture
def command_line() -> CommandLine:
    """Calls the program that `TRUNNION` names, and returns the table that it prints."""

    def call(*arguments: object) -> Columns:
        command = [os.environ["TRUNNION"], *map(str, arguments), "--csv", "-"]
        header, *rows = subprocess.run(
            command, check=True, capture_output=True, text=True
        ).stdout.splitlines()
        return dict(zip(header.split(","), np.loadtxt(rows, delimiter=",", ndmin=2).T, strict=True))

    return call


def assert_same(table: Columns, expected: Columns) -> None:
    assert list(table) == list(expected)
    for name in expected:
        np.testing.assert_array_equal(table[name], expected[name], err_msg=name)
