"""Fits a coefficient of friction to the measured travel of a crate that slides to rest.

Give it a CSV file with the time and a column `travel`, and the seconds to compare. Without those it
makes up a measurement from the closed form, with a friction of 0.37 and 2 mm of noise.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

import trunnion

Array = NDArray[np.float64]
TRUE_FRICTION = 0.37


def build_scene() -> trunnion.Scene:
    scene = trunnion.Scene()
    scene.add("parameters", name="friction", value=0.5)
    scene.add("parameters", name="speed", value="1 m/s")
    scene.add("materials", name="wood", friction="friction")
    scene.add("bodies", name="floor", fixed=True, shapes=[{"geometry": "Plane", "material": "wood"}])
    scene.add("bodies", name="crate", position=(0, 0, 0.1), velocity=("speed", 0, 0))
    scene.add("crate.shapes", geometry={"Box": {"size": (0.6, 0.4, 0.2)}}, material="wood")
    return scene


def make_up_measurement(file: Path) -> None:
    speed, braking = 3.0, TRUE_FRICTION * 9.81
    times = np.linspace(0, 1.2, 61)
    sliding = np.minimum(times, speed / braking)
    noise = np.random.default_rng(1).normal(0, 0.002, times.shape)
    travel = speed * sliding - braking * sliding**2 / 2 + noise
    np.savetxt(file, np.column_stack([times, 1e3 * travel]), "%g", ",", header="t [s],travel [mm]")


def fit(file: Path, duration: float) -> Array:
    """The friction and the starting speed."""
    scene = build_scene()
    scene.add("measurements", name="measured", file=file, column="travel")
    scene.add("probes", name="error", value="crate.x - measured")

    def errors(guess: Array) -> Array:
        simulation = trunnion.Simulation(scene, set={"friction": guess[0], "speed": guess[1]})
        return simulation.run(duration, every=0.02)["error"]

    return np.asarray(least_squares(errors, [0.6, 2.0], bounds=(0.01, [1.5, 20]), diff_step=1e-4).x)


def main() -> None:
    if len(sys.argv) > 2:
        friction, speed = fit(Path(sys.argv[1]), float(sys.argv[2]))
    else:
        with tempfile.TemporaryDirectory() as folder:
            make_up_measurement(Path(folder, "slide.csv"))
            friction, speed = fit(Path(folder, "slide.csv"), 1.2)
        assert abs(friction - TRUE_FRICTION) < 0.005
    print(f"The friction is {friction:.3f}, and the crate started at {speed:.3f} m/s.")


if __name__ == "__main__":
    main()
