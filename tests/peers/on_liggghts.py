"""Runs a job of equal spheres on LIGGGHTS, with Hertz's contacts and on one thread.

Every other body is a wall of boxes, which stands or turns at a steady speed.
Settings: `young_modulus` in Pa, and `rayleigh`, the share of the Rayleigh time that a step lasts.
"""

import math
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import job

POISSON_RATIO = 0.3
RESTITUTION = 0.06  # LIGGGHTS refuses 0.05 and less
SKIN = 0.3  # of the neighbour lists, in radii
CONTACT_LAW = "model hertz tangential history"
SQUARE = [(-1, -1), (1, -1), (1, 1), (-1, 1)]


def rotated(pose: job.Pose, vector: Any) -> Any:
    real, imaginary = pose[3], np.array(pose[4:])
    return vector + 2 * np.cross(imaginary, np.cross(imaginary, vector) + real * vector)


def placed(pose: job.Pose, point: Any) -> Any:
    return rotated(pose, point) + pose[:3]


def spaced(numbers: Any) -> str:
    return " ".join(repr(float(number)) for number in numbers)


def triangles(wall: job.Body) -> Iterator[list[Any]]:
    """Two for each face of each box, in the world."""
    for box in wall["shapes"]:
        if box["kind"] != "box":
            sys.exit(f"a wall cannot be a {box['kind']}")
        for axis in range(3):
            for side in (-1, 1):
                face = [np.roll([side, u, side * v], axis) * box["half"] for u, v in SQUARE]
                a, b, c, d = (placed(wall["pose"], placed(box["pose"], corner)) for corner in face)
                yield from ([a, b, c], [a, c, d])


def stl(wall: job.Body) -> Iterator[str]:
    yield "solid wall"
    for corners in triangles(wall):
        yield "facet normal 0 0 0\nouter loop"
        yield from (f"vertex {spaced(corner)}" for corner in corners)
        yield "endloop\nendfacet"
    yield "endsolid wall"


class Setup:
    """The bodies are named by their place in the job. A sphere's id is one more, as ids start at 1."""

    def __init__(self, given: job.Job) -> None:
        self.given = given
        solids = {index: body for index, body in enumerate(given["bodies"]) if body["shapes"]}
        self.spheres = {at: body for at, body in solids.items() if body["shapes"][0]["kind"] == "sphere"}
        self.walls = {at: body for at, body in solids.items() if at not in self.spheres}
        first = next(iter(self.spheres.values()))
        self.radius = first["shapes"][0]["half"][0]
        self.density = first["mass"] / (4 / 3 * math.pi * self.radius**3)

    def data(self) -> Iterator[str]:
        corners = [corner for wall in self.walls.values() for face in triangles(wall) for corner in face]
        yield f"spheres\n\n{len(self.spheres)} atoms\n1 atom types"
        for axis, along in zip("xyz", np.transpose(corners), strict=True):
            yield f"{along.min() - self.radius} {along.max() + self.radius} {axis}lo {axis}hi"
        yield "\nAtoms\n"
        for index, sphere in self.spheres.items():
            yield f"{index + 1} 1 {2 * self.radius} {self.density} {spaced(sphere['pose'][:3])}"

    def rayleigh_time(self) -> float:
        """The time in which a surface wave goes half way round a sphere."""
        shear_modulus = self.given["settings"]["young_modulus"] / (2 + 2 * POISSON_RATIO)
        speed = (0.8766 + 0.1631 * POISSON_RATIO) * math.sqrt(shear_modulus / self.density)
        return math.pi * self.radius / speed

    def script(self) -> Iterator[str]:
        given, settings = self.given, self.given["settings"]
        duration = given["step"] * given["steps"]
        steps = math.ceil(duration / (settings["rayleigh"] * self.rayleigh_time()))
        yield f"""
            units si
            atom_style granular
            atom_modify map array
            boundary m m m
            newton off
            communicate single vel yes
            soft_particles yes
            read_data spheres.data
            neighbor {SKIN * self.radius} bin
            neigh_modify delay 0
            timestep {duration / steps}
            fix modulus all property/global youngsModulus peratomtype {settings["young_modulus"]}
            fix ratio all property/global poissonsRatio peratomtype {POISSON_RATIO}
            fix rebound all property/global coefficientRestitution peratomtypepair 1 {RESTITUTION}
            fix friction all property/global coefficientFriction peratomtypepair 1 {given["friction"]}
            pair_style gran {CONTACT_LAW}
            pair_coeff * *
            fix gravity all gravity {job.GRAVITY} vector 0 0 -1
            fix motion all nve/sphere"""
        meshes = [f"wall{index}" for index in self.walls]
        yield from (f"fix {mesh} all mesh/surface file {mesh}.stl type 1" for mesh in meshes)
        yield f"fix walls all wall/gran {CONTACT_LAW} mesh n_meshes {len(meshes)} meshes {' '.join(meshes)}"
        for joint in given["joints"]:
            index, frame = joint["body"], joint["frame"]
            axis = f"origin {spaced(frame[:3])} axis {spaced(rotated(frame, np.array([0, 0, 1])))}"
            period = math.tau * duration / joint["path"][-1]
            yield f"fix turn{index} all move/mesh mesh wall{index} rotate {axis} period {period}"
        yield f"""
            run {steps}
            dump last all custom 1 last.dump id x y z vx vy vz
            dump_modify last first yes format "%d %.17g %.17g %.17g %.17g %.17g %.17g"
            run 0"""


def main() -> None:
    given = job.read()
    setup = Setup(given)
    files = {f"wall{index}.stl": stl(wall) for index, wall in setup.walls.items()}
    files |= {"spheres.data": setup.data(), "script": setup.script()}
    with tempfile.TemporaryDirectory() as folder:
        for name, lines in files.items():
            Path(folder, name).write_text("\n".join(lines) + "\n")
        run = subprocess.run(["liggghts", "-in", "script"], cwd=folder, capture_output=True, text=True)
        loop = re.search(r"Loop time of (\S+)", run.stdout)
        if run.returncode or not loop:
            sys.exit(run.stdout + run.stderr)
        table = Path(folder, "last.dump").read_text().split("vz")[1]
    # LIGGGHTS keeps no orientation of a sphere, and the checks read no wall.
    motions = [(body["pose"], [0.0] * 3) for body in given["bodies"]]
    for line in table.strip().splitlines():
        number, *state = map(float, line.split())
        motions[int(number) - 1] = (state[:3] + [1, 0, 0, 0], state[3:])
    job.answer(float(loop[1]), motions)


if __name__ == "__main__":
    main()
