"""A PID controller against the sway of a stacker crane's mast.

With `--window` it controls `stacker.ron` in an open window, while you drive.
"""

import sys
from dataclasses import dataclass
from pathlib import Path

import trunnion

SCENE = Path(__file__).with_name("stacker.ron")


@dataclass
class Pid:
    proportional: float = 5.0
    integral: float = 2.0
    derivative: float = 0.05
    total: float = 0.0
    last: float = 0.0

    def update(self, error: float, step: float) -> float:
        self.total += error * step
        rate = (error - self.last) / step
        self.last = error
        return self.proportional * error + self.integral * self.total + self.derivative * rate


def control(crane: trunnion.Simulation | trunnion.Window, pid: Pid) -> float:
    """Takes one step, in which the carriage moves to stay under the load. Returns the sway."""
    sway = crane.read("sway")
    crane.set("trim", pid.update(sway, crane.time_step))
    crane.step()
    return sway


def residual_sway(pid: Pid) -> float:
    """The largest sway in the third second after a travel of 1.5 s."""
    crane = trunnion.Simulation(SCENE)
    largest = 0.0
    while crane.time < 4.5:
        crane.set("drive", 1.0 if crane.time < 1.5 else 0.0)
        sway = control(crane, pid)
        if crane.time > 3.5:
            largest = max(largest, abs(sway))
    return largest


def main() -> None:
    if "--window" in sys.argv:
        pid = Pid()
        with trunnion.connect() as window:
            while True:
                control(window, pid)
    free, controlled = residual_sway(Pid(0, 0, 0)), residual_sway(Pid())
    print(f"The load sways by {1e3 * free:.1f} mm, and with control by {1e3 * controlled:.1f} mm.")
    assert controlled < free / 20


if __name__ == "__main__":
    main()
