"""A study on Dask: how far the stacker crane sways, for each load and speed.

Give it a scheduler's address to use a cluster. The scene travels with its components and meshes, so
the workers need the package, but no shared folder.
"""

import sys
from pathlib import Path

import numpy as np
from distributed import Client

import trunnion

LOADS = [100.0, 400.0, 700.0, 1000.0]


def runs_with(load: float, scene: trunnion.Scene) -> trunnion.Table:
    vary = {"load": [load], "drive": [0.25, 0.5, 1.0]}
    return trunnion.study(scene, "2 s", vary, probes=["max(abs(sway))"], threads=1)


def main() -> None:
    scene = trunnion.Scene(Path(__file__).with_name("stacker.ron"))
    if len(sys.argv) > 1:
        client = Client(sys.argv[1])
    else:
        client = Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with client:
        parts = client.gather(client.map(runs_with, LOADS, scene=scene))
    table = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    for load, drive, sway in zip(table["load"], table["drive"], table["max(abs(sway))"], strict=True):
        print(f"{load:6.0f} kg at {drive:4.2f} m/s sways by {1e3 * sway:5.1f} mm")
    assert np.array_equal(parts[0]["max(abs(sway))"], runs_with(LOADS[0], scene)["max(abs(sway))"])


if __name__ == "__main__":
    main()
