import os
import subprocess
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from trunnion import Scene, SceneError, Simulation, SimulationWarning, Table

# A bar of 10 kg and 1 m, which is hinged at one end and let go from the horizontal.
BAR = """Scene(
    version: 1,
    solver: (step: "1 ms"),
    bodies: [(name: "bar", position: (3, 2, 1), mass: 10, shapes: [(geometry: Box(size: (1, 0.02, 0.02)))])],
    joints: [
        (name: "hinge", kind: Revolute, base: "world", body: "bar", anchor: (-0.5, 0, 0), axis: (0, 1, 0)),
    ],
)"""
WEIGHT = 98.1


def rows(table: Table, kind: str) -> Any:
    """The point, the force and the torque of each load of a kind."""
    columns = [table[prefix + axis] for prefix in ["", "f", "t"] for axis in "xyz"]
    return np.column_stack(columns)[table["kind"] == kind].reshape(-1, 3, 3)


def write_loads(folder: Path, *options: str) -> subprocess.CompletedProcess[str]:
    """For the bar, with a mesh of it in millimetres."""
    points = list(product(range(-500, 501, 50), [-10, 10], [-10, 10]))
    nodes = [f"{at + 1}, {x}, {y}, {z}" for at, (x, y, z) in enumerate(points)]
    bricks = [[at + 1] + [4 * at + it for it in (1, 3, 4, 2, 5, 7, 8, 6)] for at in range(20)]
    bricks_text = [", ".join(map(str, brick)) for brick in bricks]
    lines = [
        "*Node",
        *nodes,
        "*Element, type=C3D8I, elset=all",
        *bricks_text,
        "*Nset, nset=Hinge, generate",
        "1, 4",
    ]
    (folder / "mesh.inp").write_text("\n".join(lines))
    (folder / "bar.ron").write_text(BAR)
    command = [os.environ["TRUNNION"], "loads", "bar.ron", "--body", "bar", "--mesh", "mesh.inp"]
    return subprocess.run([*command, *options], cwd=folder, capture_output=True, text=True)


def test_a_bar_that_is_let_go_hangs_on_its_hinge_with_a_quarter_of_its_weight() -> None:
    simulation = Simulation(Scene.from_text(BAR))
    with pytest.raises(SceneError, match="before the first step"):
        simulation.loads("bar")
    simulation.step()
    table = simulation.loads("bar")
    np.testing.assert_allclose(
        rows(table, "joint"), np.array([[[-0.5, 0, 0], [0, 0, WEIGHT / 4], [0, 0, 0]]]), atol=0.01
    )
    inertia = np.array([[0, 0, 0], [0, 0, 0.75 * WEIGHT], [0, -WEIGHT / 8, 0]])
    np.testing.assert_allclose(rows(table, "inertia"), [inertia], atol=0.01)


@pytest.mark.parametrize("name", ["forklift", "differential_hoist", "geneva_drive", "gripper"])
def test_the_loads_on_every_body_of_a_machine_balance(name: str) -> None:
    simulation = Simulation(f"builtin:{name}.ron")
    simulation.run(0.7, [])
    for body in simulation.bodies:
        # A remainder above 1 % would be a warning, and so an error here.
        assert simulation.loads(body)["kind"][-1] in ["remainder", "support"]


def test_springs_forces_and_contacts_act_at_their_points() -> None:
    scene = Scene.from_text(BAR)
    scene.add(
        "springs",
        name="stay",
        base="world",
        base_anchor=(3, 2, 2),
        body="bar",
        stiffness=100,
        rest_length=0.8,
    )
    scene.add("forces", name="push", body="bar", point=(0.25, 0, 0), force=(0, 5, -40))
    scene.add("bodies", name="stop", fixed=True, position=(3.4, 2, 0.89))
    scene.add("stop.shapes", geometry="Sphere(radius: 0.1)")
    simulation = Simulation(scene)
    simulation.step(20)
    table = simulation.loads("bar")
    support = ((WEIGHT - 20) * 0.5 + 40 * 0.75) / 0.9
    np.testing.assert_allclose(rows(table, "spring")[0, :2], [[0, 0, 0], [0, 0, 20]], atol=0.01)
    np.testing.assert_allclose(rows(table, "force")[0, :2], np.array([[0.25, 0, 0], [0, 5, -40]]), atol=0.01)
    np.testing.assert_allclose(rows(table, "contact")[0, :2, 2], [-0.01, support], rtol=0.01)
    assert rows(simulation.loads("stop"), "contact")[0, 1, 2] == pytest.approx(-support, rel=0.01)


@pytest.mark.parametrize("flexible", [None, {"damping_ratio": 0.5, "frequency": 5}])
def test_a_bushing_and_a_cable_over_a_sheave_share_the_weight(flexible: dict[str, float] | None) -> None:
    scene = Scene.from_text(BAR)
    del scene["hinge"]
    scene["solver.settle"] = 5
    scene.add("materials", name="steel", young_modulus="210 GPa")
    scene["bar.shapes[0].material"], scene["bar.flexible"] = "steel", flexible
    mount = {"base": "world", "body": "bar", "anchor": (-0.5, 0, 0), "stiffness": [1e6] * 3}
    scene.add("bushings", name="mount", rotational_stiffness=(10, 0, 10), **mount)
    sheave = {"body": "bar", "position": (0.5, 0, 0), "radius": 0.1, "axis": (0, -1, 0)}
    ends = [{"body": "world", "position": (x, 2, 2)} for x in [3.4, 3.6]]
    scene.add("cables", name="rope", stiffness=1e6, path=[ends[0], sheave, ends[1]])
    simulation = Simulation(scene)
    simulation.step(5)
    table = simulation.loads("bar")
    np.testing.assert_allclose(rows(table, "bushing")[:, 1, 2], [WEIGHT / 2], rtol=0.01)
    np.testing.assert_allclose(rows(table, "cable")[:, 1, 2], [WEIGHT / 4] * 2, rtol=0.01)
    np.testing.assert_allclose(rows(table, "cable")[:, 0, 0], [0.4, 0.6], rtol=0.01)


def test_a_load_without_a_row_is_warned_of() -> None:
    scene = Scene.from_text(BAR)
    scene["attraction.gravitation"] = 1
    scene.add("bodies", name="moon", position=(3, 2, 3), mass=10, inertia={"xx": 1, "yy": 1, "zz": 1})
    simulation = Simulation(scene)
    simulation.step()
    with pytest.warns(SimulationWarning, match="remainder"):
        assert rows(simulation.loads("bar"), "remainder")[0, 1, 2] == pytest.approx(25, rel=0.01)


def test_at_its_peak_the_hinge_pulls_with_two_and_a_half_weights_and_the_nodes_balance(
    tmp_path: Path,
) -> None:
    options = ["--peak", "bar.z", "--duration", "0.6", "--unit", "mm", "--calculix", "loads.inp"]
    done = write_loads(tmp_path, *options)
    assert "warning" not in done.stderr
    lowest = (tmp_path / "loads.inp").read_text().split("*CLOAD, OP=NEW")[2].split("*")[0]
    forces = np.loadtxt(lowest.split("\n"), delimiter=",")[:, 2].reshape(-1, 3)
    points = np.array(list(product(range(-500, 501, 50), [-10, 10], [-10, 10]))) / 1e3
    np.testing.assert_allclose([forces.sum(0), np.cross(points, forces).sum(0)], 0, atol=1e-7)
    # The bar's own loads on the four nodes of the hinge are those of half an element.
    assert forces[:4, 0].sum() == pytest.approx(-2.5 * WEIGHT + WEIGHT / 40, rel=1e-3)
    # The outer half pulls with half the weight, and with three quarters of the centrifugal force.
    assert forces[44:, 0].sum() + forces[40:44, 0].sum() / 2 == pytest.approx(
        WEIGHT * (0.5 + 1.5 * 0.75), rel=5e-3
    )


def test_a_mesh_in_another_unit_is_warned_of_and_never_overwritten(tmp_path: Path) -> None:
    assert "another unit" in write_loads(tmp_path, "--at", "0", "--calculix", "loads.inp").stderr
    assert write_loads(tmp_path, "--at", "0", "--calculix", "mesh.inp").returncode == 2
