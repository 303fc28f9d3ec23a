"""A script and the real window, on a display of its own. It needs Xvfb and a Vulkan driver."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest

import trunnion

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs Xvfb")


@contextmanager
def running(*command: object) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def window(hoist: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[trunnion.Window]:
    xvfb = "Xvfb -displayfd 1 -nolisten tcp -screen 0 800x600x24".split()
    with tempfile.TemporaryDirectory() as home, running(*xvfb) as server:
        for name in ["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"]:
            monkeypatch.setenv(name, home)
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        assert server.stdout
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        with running(os.environ["TRUNNION"], hoist) as program:
            while not any(Path(home).glob("trunnion/windows/*")):
                assert program.poll() is None
                time.sleep(0.2)
            time.sleep(0.2)
            yield trunnion.connect()


def test_a_script_controls_the_window_to_the_bits_of_a_simulation(
    window: trunnion.Window, hoist: Path
) -> None:
    def control(plant: trunnion.Window | trunnion.Simulation) -> tuple[float, float]:
        plant.set("winch", 20 * (1.05 - plant.read("crate.z")))
        plant.step(2)
        return plant.time, plant.read("pull")

    simulation = trunnion.Simulation(hoist)
    assert [control(window) for _ in range(20)] == [control(simulation) for _ in range(20)]
    with pytest.raises(trunnion.Error, match="Did you mean `winch`"):
        window.set("winc", 1)
    with pytest.raises(trunnion.Error, match="earlier steps"):
        window.read("work")

    with trunnion.connect() as successor:
        assert (successor.time, successor.time_step) == (0.2, 0.005)
        with pytest.raises(ConnectionError):
            window.step()
