import pickle
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import HOIST, TETRAHEDRON, CommandLine, assert_same

import trunnion
from trunnion import Scene, SceneError, Simulation


def test_an_edit_changes_only_its_value_and_can_be_undone(hoist: Path) -> None:
    scene = Scene(hoist)
    scene["crate.shapes[0].geometry.size[-1]"] = "300 mm"
    scene.save()
    assert hoist.read_text() == HOIST.replace("(1, 1, 1)", '(1, 1, "300 mm")')
    assert scene.undo() and scene.text == HOIST


def test_a_new_name_reaches_every_use(hoist: Path) -> None:
    scene = Scene(hoist)
    scene["crate.name"] = "box"
    assert (scene["guide.body"], scene["height.value"], "crate" in scene) == ("box", "box.z", False)


def test_a_value_is_read_as_it_is_written_or_else_as_its_default(hoist: Path) -> None:
    scene = Scene(hoist)
    assert scene["bodies.crate.shapes"] == [{"geometry": {"Box": {"size": (1, 1, 1)}}}]
    assert [scene[it] for it in ["gravity[2]", "crate.fixed", "guide.limits"]] == [-9.81, False, None]
    assert (scene["guide.kind"], scene["springs"]) == ("Prismatic", [])


@pytest.mark.parametrize("name", ["forklift", "bowl_feeder", "differential_hoist"])
def test_what_is_read_can_be_written_back(name: str) -> None:
    scene = Scene(f"builtin:{name}.ron")
    before = Simulation(scene).run(0.01)
    for list_name in ["bodies", "joints", "components", "programs", "emitters", "zones", "couplings"]:
        scene[list_name] = scene[list_name]
    assert_same(Simulation(scene).run(0.01), before)


def test_a_pendulum_that_is_built_in_python_has_its_period() -> None:
    scene = Scene()
    scene.add(
        "bodies", name="bob", position=np.array([0.01, 0, -1]), shapes="[(geometry: Sphere(radius: 0.001))]"
    )
    scene.add("joints", name="pivot", kind="Revolute", base="world", body="bob", axis=(0, 1, 0))
    scene["pivot.anchor"] = (-0.01, 0, 1)
    assert scene.check() == []
    table = Simulation(scene).run(1, ["bob.x"])
    np.testing.assert_allclose(table["bob.x"], 0.01 * np.cos(9.81**0.5 * table["t"]), atol=1e-5)
    assert Simulation(scene).modes()["frequency"] == pytest.approx([9.81**0.5 / (2 * np.pi)], rel=1e-3)


@pytest.mark.parametrize(
    ("statement", "error", "message"),
    [
        ("scene['crat.mass']", SceneError, "Did you mean `crate`"),
        ("scene['crate.mas'] = 1", SceneError, "Did you mean `mass`"),
        ("scene['crate.shapes[1]']", SceneError, "no item 1"),
        ("scene['crate.mass.x']", SceneError, "no fields"),
        ("scene['crate.position'] = 3", TypeError, "a sequence"),
        ("scene['crate.name'] = 'guide'", SceneError, "taken"),
        ("scene['guide.kind'] = {'Revolut': {}}", SceneError, "Did you mean `Revolute`"),
        ("scene['guide.kind'] = 'Screw(pitch: '", SceneError, "error"),
        ("scene.add('bodies', nam='a')", SceneError, "Did you mean `name`"),
        ("scene.add('solver')", SceneError, "not a list"),
        ("scene.import_file('nothing.stl')", SceneError, "cannot read"),
    ],
)
def test_a_wrong_edit_changes_nothing(
    hoist: Path, statement: str, error: type[Exception], message: str
) -> None:
    scene = Scene(hoist)
    with pytest.raises(error, match=message):
        exec(statement, {"scene": scene})
    assert scene.text == HOIST


def test_a_wrong_value_is_kept_and_listed(hoist: Path) -> None:
    scene = Scene(hoist)
    scene["crate.mass"] = -1
    assert [(it.severity, it.line, it.part) for it in scene.problems] == [("error", 14, "crate")]


def test_an_imported_mesh_has_its_mass_and_is_found_after_saving_elsewhere(tmp_path: Path) -> None:
    (tmp_path / "wedge.obj").write_text(TETRAHEDRON)
    scene = Scene()
    with pytest.warns(trunnion.SimulationWarning, match="states no unit"):
        scene.copy().import_file(tmp_path / "wedge.obj")
    scene.import_file(tmp_path / "wedge.obj", unit="cm", up="z", density="7.85 g/cm^3")
    scene.save(tmp_path / "wedge.ron")
    assert Simulation(tmp_path / "wedge.ron").read("wedge.mass") == pytest.approx(7850 * 4.5e-9)


def test_a_measurement_drives_an_input_and_travels_in_a_pickle(hoist: Path) -> None:
    log = hoist.with_name("log.csv")
    log.write_text("Zeit [ms];Hebel [%]\n0;0,0\n1000;80,0\n")
    scene = Scene(hoist)
    scene.add("measurements", name="lever", file="log.csv", column="Hebel")
    saved = pickle.dumps(Simulation(scene, set={"winch": "lever"}))
    log.unlink()
    assert pickle.loads(saved).run(2)["height"][[200, 400]] == pytest.approx([1.2, 1.6])


def test_a_study_has_a_row_for_each_combination(hoist: Path) -> None:
    vary = {"load": ["100 kg", 200.0], "solver.method": ["Auto", "GaussSeidel"]}
    table = trunnion.study(hoist, 0.05, vary, ["mean(pull)"], start="20 ms")  # type: ignore[arg-type]
    assert table["solver.method"].tolist() == ["Auto", "GaussSeidel"] * 2
    np.testing.assert_allclose(table["mean(pull)"], 9.81 * table["load"], rtol=1e-4)
    assert table.units["mean(pull)"] == "N"


def test_a_run_of_a_study_that_fails_is_warned_of(hoist: Path) -> None:
    with pytest.warns(trunnion.SimulationWarning, match="1 of 2 runs failed"):
        table = trunnion.study(hoist, 0.01, {"load": np.array([-1.0, 1.0])})
    assert np.isnan(table["pull"]).tolist() == [True, False] and "above zero" in table["failure"][0]


def test_a_search_finds_the_load_at_the_rating_of_the_winch(hoist: Path) -> None:
    scene = Scene(hoist)
    scene.add("requirements", name="holds", condition="crate.vz > -1e-5 m/s")
    table = trunnion.study(scene, 0.05, search=("load", "100 kg", "1 t"))
    assert table["load"][0] == pytest.approx(5000 / 9.81, abs=0.5)


def test_a_drop_test_is_that_of_the_command_line(hoist: Path, command_line: CommandLine) -> None:
    table = trunnion.drop_test(hoist, "crate", drops=5, seed=3)
    assert_same(table, command_line("drop", hoist, "--part", "crate", "--drops", 5, "--seed", 3))
    assert table["height"] == pytest.approx([0.5], abs=1e-3)


def test_a_picture_and_a_plot_show_themselves_in_a_notebook(hoist: Path) -> None:
    simulation = Simulation(hoist)
    picture = simulation.picture(40, 30)
    assert picture.pixels.shape == (30, 40, 3) and picture._repr_png_().startswith(b"\x89PNG")
    assert picture.pixels[0, 0].min() == 255 > picture.pixels[15, 20].max()
    plot = simulation.run(0.1, ["height", "height < 2 m"]).plot(title="a & b")
    texts = set(ElementTree.fromstring(plot._repr_svg_()).itertext())
    assert {"a & b", "t (s)", "height (m)", "height < 2 m"} <= texts
