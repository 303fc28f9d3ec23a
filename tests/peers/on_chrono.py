"""Runs a job on Chrono's nonsmooth system.

Settings: `solver`, `iterations`, `warm_start`, `recovery_speed`; `envelope`, as a share of the thinnest
moving shape; and `zoom`, Chrono's lengths to a metre, as its collision detection is slow on small shapes.
"""

import time
from typing import Any

import pychrono as chrono

import job


class World:
    def __init__(self, given: job.Job) -> None:
        self.given, settings = given, given["settings"]
        self.zoom: float = settings.get("zoom", 1)
        self.system = chrono.ChSystemNSC()
        self.system.SetNumThreads(*[given["threads"]] * 3)
        self.system.SetGravitationalAcceleration(self.lengths([0, 0, -job.GRAVITY]))
        self.system.SetCollisionSystemType(chrono.ChCollisionSystem.Type_BULLET)
        solver = getattr(chrono, "ChSolver" + settings.get("solver", "PSOR"))()
        self.system.SetSolver(solver)
        solver.SetMaxIterations(settings.get("iterations", 50))
        solver.EnableWarmStart(settings.get("warm_start", False))
        self.system.SetMaxPenetrationRecoverySpeed(settings.get("recovery_speed", 0.6))
        self.material = chrono.ChContactMaterialNSC()
        self.material.SetFriction(given["friction"])

        moving = [shape for body in given["bodies"] if body["mass"] for shape in body["shapes"]]
        thinnest = 2 * self.zoom * min(min(shape["half"]) for shape in moving)
        envelope = min(settings.get("envelope", 0.1) * thinnest, 0.03 * max(self.zoom, 1))
        chrono.ChCollisionModel.SetDefaultSuggestedEnvelope(envelope)
        chrono.ChCollisionModel.SetDefaultSuggestedMargin(min(0.05 * thinnest, 0.01))
        # Chrono has no plane, so the floor is a slab that reaches well past every body.
        reach = max(abs(along) for body in given["bodies"] for along in body["pose"][:2])
        self.floor_side = 2 * (self.zoom * reach + 25)
        self.bodies = [self.add_body(body) for body in given["bodies"]]
        self.drives = [(joint["path"], self.add_joint(joint)) for joint in given["joints"]]
        self.keep_jointed_apart()

    def lengths(self, values: list[float]) -> Any:
        return chrono.ChVector3d(*(self.zoom * value for value in values))

    def frame(self, pose: job.Pose) -> Any:
        return chrono.ChFramed(self.lengths(pose[:3]), chrono.ChQuaterniond(*pose[3:]))

    def add_body(self, given: job.Body) -> Any:
        body = chrono.ChBody()
        body.SetPos(self.lengths(given["pose"][:3]))
        body.SetRot(chrono.ChQuaterniond(*given["pose"][3:]))
        body.SetFixed(not given["mass"])
        body.SetMass(given["mass"] or 1)
        body.SetInertiaXX(self.lengths(given["moments"]) * self.zoom)
        for shape in given["shapes"]:
            x, y, z = (self.zoom * half for half in shape["half"])
            place = self.frame(shape["pose"])
            match shape["kind"]:
                case "plane":
                    side = self.floor_side
                    solid = chrono.ChCollisionShapeBox(self.material, side, side, 2)
                    place = chrono.ChFramed(chrono.ChVector3d(0, 0, -1))
                case "box":
                    solid = chrono.ChCollisionShapeBox(self.material, 2 * x, 2 * y, 2 * z)
                case "sphere":
                    solid = chrono.ChCollisionShapeSphere(self.material, x)
                case "cylinder":
                    solid = chrono.ChCollisionShapeCylinder(self.material, x, 2 * z)
            body.AddCollisionShape(solid, place)
        body.EnableCollision(bool(given["shapes"]))
        self.system.Add(body)
        return body

    def add_joint(self, joint: job.Joint) -> Any:
        """Returns the line that a drive follows."""
        line, slides = chrono.ChFunctionRamp(0, 0), joint["slides"]
        if joint["path"]:
            link = (chrono.ChLinkMotorLinearPosition if slides else chrono.ChLinkMotorRotationAngle)()
            link.SetMotorFunction(line)
        else:
            link = chrono.ChLinkMateGeneric(True, True, not slides, True, True, slides)
        ends = self.bodies[joint["body"]], self.bodies[joint["base"]]
        link.Initialize(*ends, self.frame(joint["frame"]))
        self.system.Add(link)
        return line

    def keep_jointed_apart(self) -> None:
        """Chrono filters by family, so each body's is its place in its machine."""
        roots: dict[int, int] = {}
        for joint in self.given["joints"]:
            ends = joint["base"], joint["body"]
            root = roots[ends[1]] = roots.get(ends[0], ends[0])
            if all(self.given["bodies"][end]["shapes"] for end in ends):
                for own, other in (ends, ends[::-1]):
                    model = self.bodies[own].GetCollisionModel()
                    model.SetFamily(1 + own - root)
                    model.DisallowCollisionsWith(1 + other - root)

    def aim(self, step: int) -> None:
        """Each drive follows the chord from its last target to its next."""
        length = self.given["step"]
        for path, line in self.drives:
            if path:
                last = path[step - 1] if step else 0.0
                slope = (path[step] - last) / length
                line.SetAngularCoeff(slope)
                line.SetStartVal(last - slope * step * length)

    def metres(self, vector: Any) -> list[float]:
        return [along / self.zoom for along in (vector.x, vector.y, vector.z)]

    def pose(self, body: Any) -> job.Pose:
        turn = body.GetRot()
        return [*self.metres(body.GetPos()), turn.e0, turn.e1, turn.e2, turn.e3]


def main() -> None:
    given = job.read()
    world, seconds = World(given), 0.0
    for step in range(given["steps"]):
        world.aim(step)
        began = time.perf_counter()
        world.system.DoStepDynamics(given["step"])
        seconds += time.perf_counter() - began
    motions = [(world.pose(it), world.metres(it.GetPosDt())) for it in world.bodies]
    job.answer(seconds, motions)


if __name__ == "__main__":
    main()
