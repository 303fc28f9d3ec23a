import os
import pickle
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import fmpy
import numpy as np
import pytest
from conftest import HOIST
from fmpy.fmi1 import FMICallException
from fmpy.validation import validate_fmu

import trunnion
from trunnion import Scene, Simulation


@pytest.fixture(scope="module", params=[2, 3])
def fmu(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The hoist as an FMU, which is also unpacked beside it, in a folder without the extension."""
    path = tmp_path_factory.mktemp("an fmu") / "2 hoists.fmu"
    trunnion.export_fmu(Scene.from_text(HOIST), path, version=request.param)
    fmpy.extract(path, path.with_suffix(""))
    return path


class Instance:
    """The calls of both versions, by the variables' names."""

    def __init__(self, fmu: Path) -> None:
        folder = str(fmu.with_suffix(""))
        description = fmpy.read_model_description(folder)
        self.references = {it.name: it.valueReference for it in description.modelVariables}
        self.is_old = description.fmiVersion == "2.0"
        self.fmi = fmpy.instantiate_fmu(folder, description)
        self.start()

    def start(self) -> None:
        self.time = 0.0
        self.fmi.enterInitializationMode()
        self.fmi.exitInitializationMode()

    def call(self, name: str, *arguments: object) -> Any:
        """Takes the name of FMI 3.0."""
        old = name.replace("Float64", "Real").replace("State", "state").replace("deserialize", "deSerialize")
        return getattr(self.fmi, old if self.is_old else name)(*arguments)

    def set(self, name: str, value: float) -> None:
        self.call("setFloat64", [self.references[name]], [value])

    def outputs(self) -> list[float]:
        return list(self.call("getFloat64", [self.references[it] for it in ["height", "pull", "work"]]))

    def advance(self, winch: float, length: float) -> list[float]:
        self.set("winch", winch)
        self.fmi.doStep(self.time, length)
        self.time += length
        return self.outputs()


@pytest.fixture
def instances(fmu: Path) -> Iterator[list[Instance]]:
    both = [Instance(fmu), Instance(fmu)]
    yield both
    for instance in both:
        instance.fmi.freeInstance()


def simulate(fmu: Path, **options: object) -> Any:
    return fmpy.simulate_fmu(str(fmu.with_suffix("")), **options)


def test_it_is_valid_and_has_units_and_descriptions(fmu: Path) -> None:
    assert validate_fmu(str(fmu)) == []
    description = fmpy.read_model_description(fmu)
    assert description.modelName == 'Hoist <&> "A"'
    assert {it.name: (it.causality, it.unit, it.description) for it in description.modelVariables} == {
        "time": ("independent", "s", None),
        "load": ("parameter", "kg", "The crate's mass"),
        "weight": ("parameter", "N", None),
        "winch": ("input", None, "Up and down"),
        "height": ("output", "m", "Of the centre"),
        "pull": ("output", "N", "guide.effort"),
        "work": ("output", "J", "integral(guide.effort * guide.speed)"),
    }
    newton = next(it.baseUnit for it in description.unitDefinitions if it.name == "N")
    assert (newton.kg, newton.m, newton.s, newton.rad) == (1, 1, -2, 0)


def test_it_gives_the_bits_of_a_run(fmu: Path, hoist: Path) -> None:
    values = {"load": 400.0, "winch": 0.5}
    result = simulate(fmu, stop_time=1, output_interval=0.01, start_values=values)
    table = Simulation(hoist, set=values).run(1, every=0.01)
    for name in ["height", "pull", "work"]:
        np.testing.assert_array_equal(result[name], table[name])


@pytest.mark.parametrize("interval", [0.0007, 0.0131])
def test_any_communication_step_gives_the_run_between_its_steps(
    fmu: Path, hoist: Path, interval: float
) -> None:
    result = simulate(fmu, start_time=7, stop_time=7.3, output_interval=interval, start_values={"winch": 1})
    table = Simulation(hoist, set={"winch": 1}).run(0.4)
    expected = np.interp(result["time"] - 7, table["t"], table["height"])
    np.testing.assert_allclose(result["height"], expected, atol=1e-12)


def test_a_computed_parameter_follows_though_its_start_value_is_set(fmu: Path) -> None:
    values = {"load": 100.0, "weight": 250 * 9.81}
    assert simulate(fmu, stop_time=0.01, start_values=values, output=["weight"])["weight"][-1] == 100 * 9.81


def test_two_instances_are_independent(instances: list[Instance], hoist: Path) -> None:
    simulations = [Simulation(hoist), Simulation(hoist)]
    for step in range(20):
        for sign, instance, simulation in zip([1, -1], instances, simulations, strict=True):
            simulation.set("winch", sign * step / 20)
            simulation.step(2)
            assert instance.advance(sign * step / 20, 0.01) == [*map(simulation.read, simulation.probes)]


def test_a_state_is_restored_in_place_and_from_bytes(instances: list[Instance]) -> None:
    first, second = instances
    first.advance(1, 0.052)
    present = first.advance(-0.3, 0.021)
    state, time = first.call("getFMUState"), first.time
    saved = first.call("serializeFMUState", state)
    expected = first.advance(0.7, 0.1)
    for instance, restored in [(first, state), (second, second.call("deserializeFMUState", saved))]:
        instance.call("setFMUState", restored)
        instance.time = time
        assert (instance.outputs(), instance.advance(0.7, 0.1)) == (present, expected)
        instance.call("freeFMUState", restored)
    with pytest.raises(FMICallException):
        first.call("deserializeFMUState", saved[:-1])


def test_a_reset_starts_afresh(instances: list[Instance]) -> None:
    first, second = instances
    first.advance(1, 0.1)
    first.fmi.reset()
    first.start()
    assert first.advance(-1, 0.1) == second.advance(-1, 0.1)


def test_a_wrong_call_is_refused_and_changes_nothing(instances: list[Instance]) -> None:
    first, second = instances
    for name, value in [("load", 1.0), ("height", 1.0), ("winch", np.nan)]:
        with pytest.raises(FMICallException):
            first.set(name, value)
    for time, length in [(1, 0.1), (0, -0.1), (0, np.inf), (np.nan, 0.1)]:
        with pytest.raises(FMICallException):
            first.fmi.doStep(time, length)
    assert first.advance(1, 0.1) == second.advance(1, 0.1)


def test_an_fmu_from_the_command_line_needs_no_other_file(assembly: Path, tmp_path: Path) -> None:
    path = tmp_path / "yard.fmu"
    options = [
        "--fmi",
        "2",
        "--set",
        "solver.step=2ms",
        "--probe",
        "wedge.body.z",
        "--probe",
        "wedge.body.wx",
    ]
    subprocess.run([os.environ["TRUNNION"], "fmu", assembly, "--out", path, *options], check=True)
    table = Simulation(assembly, set={"solver.step": 0.002}).run(0.5, ["wedge.body.z"], every=0.1)
    shutil.rmtree(assembly.parents[1])
    result = fmpy.simulate_fmu(path, stop_time=0.5, output_interval=0.1)
    np.testing.assert_array_equal(result["wedge.body.z"], table["wedge.body.z"])


def test_a_refused_export_leaves_every_file_as_it_was(hoist: Path) -> None:
    with pytest.raises(trunnion.SceneError, match="overwrite"):
        trunnion.export_fmu(hoist, hoist)
    with pytest.raises(trunnion.SceneError, match="of this name already"):
        trunnion.export_fmu(hoist, hoist.with_suffix(".fmu"), probes=["winch"])
    with pytest.raises(FileNotFoundError):
        trunnion.export_fmu(pickle.loads(pickle.dumps(Scene(hoist))), hoist.parent / "no" / "hoist.fmu")
    assert [it.read_text() for it in hoist.parent.iterdir()] == [HOIST]
