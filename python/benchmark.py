"""What a loop of set, step and read in Python costs beyond the steps themselves."""

import time
from collections.abc import Callable
from pathlib import Path

import trunnion

STEPS = 5_000
ROUNDS = 20


def in_python(crane: trunnion.Simulation) -> None:
    for _ in range(STEPS):
        crane.set("drive", 0.5)
        crane.step()
        crane.read("sway")


def in_one_call(crane: trunnion.Simulation) -> None:
    crane.set("drive", 0.5)
    crane.step(STEPS)


def microseconds(loop: Callable[[trunnion.Simulation], None]) -> float:
    crane = trunnion.Simulation(Path(__file__).parent / "examples" / "stacker.ron")
    start = time.thread_time()
    loop(crane)
    return 1e6 * (time.thread_time() - start) / STEPS


if __name__ == "__main__":
    rounds = [(microseconds(in_one_call), microseconds(in_python)) for _ in range(ROUNDS)]
    step, loop = map(min, zip(*rounds, strict=True))
    print(f"A step takes {step:.2f} µs, and set, step and read take {loop - step:.2f} µs more.")
