"""A Gymnasium environment: bring the stacker crane to a rack, with its load at rest."""

from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env
from numpy.typing import NDArray

import trunnion

Vector = NDArray[np.float32]
SCENE = Path(__file__).with_name("stacker.ron")
STEPS_PER_ACTION = 10


class StackerEnv(gymnasium.Env[Vector, Vector]):
    """It observes the distance to the rack, the speed, the sway and the sway's rate."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 20}

    def __init__(self, render_mode: str | None = None) -> None:
        self.render_mode = render_mode
        self.crane = trunnion.Simulation(SCENE)
        self.rack = 0.0
        self.action_space = gymnasium.spaces.Box(-1, 1, (1,))
        self.observation_space = gymnasium.spaces.Box(-20, 20, (4,))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Vector, dict[str, Any]]:
        super().reset(seed=seed)
        self.crane.reset()
        self.rack = self.np_random.uniform(1, 4)
        return self.observe(), {}

    def step(self, action: Vector) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        self.crane.set("drive", float(action[0]))
        self.crane.step(STEPS_PER_ACTION)
        observation = self.observe()
        distance, _, sway, _ = np.abs(observation)
        has_arrived = bool(np.abs(observation).max() < 0.02)
        return observation, -float(distance + 10 * sway), has_arrived, False, {}

    def render(self) -> Any:
        return self.crane.picture(240, 240).pixels if self.render_mode == "rgb_array" else None

    def observe(self) -> Vector:
        signals = ["travel", "rail.speed", "sway", "pallet.vx - carriage.vx"]
        travel, *rest = map(self.crane.read, signals)
        return np.array([self.rack - travel, *rest], dtype=np.float32)


def main() -> None:
    gymnasium.register("Stacker-v0", entry_point=f"{__name__}:StackerEnv", max_episode_steps=300)
    environment = gymnasium.make("Stacker-v0")
    check_env(environment.unwrapped)
    observation, _ = environment.reset(seed=1)
    has_arrived = is_out_of_time = False
    while not (has_arrived or is_out_of_time):
        distance, _, sway, _ = observation
        action = np.clip([distance + 5 * sway], -1, 1).astype(np.float32)
        observation, _, has_arrived, is_out_of_time, _ = environment.step(action)
    print("It passes Gymnasium's checker, and a linear policy reaches the rack.")
    assert has_arrived


if __name__ == "__main__":
    main()
