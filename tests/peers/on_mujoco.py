"""Runs a job on MuJoCo. Settings: `impedance` of the contacts, `solver` and `iterations`."""

import time
from typing import Any

import mujoco
import numpy as np

import job

SHAPES = {
    "plane": mujoco.mjtGeom.mjGEOM_PLANE,
    "box": mujoco.mjtGeom.mjGEOM_BOX,
    "sphere": mujoco.mjtGeom.mjGEOM_SPHERE,
    "cylinder": mujoco.mjtGeom.mjGEOM_CYLINDER,
}


def relative(parent: job.Pose, child: job.Pose) -> tuple[Any, Any]:
    """The child's position and quaternion in the parent's frame."""
    back, position, turn = np.zeros(4), np.zeros(3), np.zeros(4)
    mujoco.mju_negQuat(back, np.array(parent[3:]))
    mujoco.mju_rotVecQuat(position, np.subtract(child[:3], parent[:3]), back)
    mujoco.mju_mulQuat(turn, back, np.array(child[3:]))
    return position, turn


def add_shapes(given: job.Job, body: job.Body, element: Any) -> None:
    impedance = given["settings"]["impedance"]
    for shape in body["shapes"]:
        x, y, z = shape["half"]
        size = {"plane": [0, 0, 1], "cylinder": [x, z, 0]}.get(shape["kind"], [x, y, z])
        geom = element.add_geom(
            type=SHAPES[shape["kind"]], size=size, pos=shape["pose"][:3], quat=shape["pose"][3:]
        )
        geom.friction[0] = given["friction"]
        geom.solimp[:2] = impedance
        geom.solref = [2 * given["step"], 1]  # the stiffest that MuJoCo allows


def add_joint(spec: Any, name: str, joint: job.Joint, body: job.Body, element: Any) -> None:
    anchor, turn = relative(body["pose"], joint["frame"])
    axis = np.zeros(3)
    mujoco.mju_rotVecQuat(axis, np.array([0.0, 0.0, 1.0]), turn)
    kind = mujoco.mjtJoint.mjJNT_SLIDE if joint["slides"] else mujoco.mjtJoint.mjJNT_HINGE
    element.add_joint(name=name, type=kind, pos=anchor, axis=axis)
    if joint["path"]:
        # A drive is the hardest equality, with a spring that closes its error in one step.
        drive = spec.add_equality(name=name, type=mujoco.mjtEq.mjEQ_JOINT, name1=name)
        drive.data[:] = 0
        drive.solimp[:2] = 0.9999
        drive.solref = [-1 / spec.option.timestep**2, -1 / spec.option.timestep]


def build(given: job.Job) -> Any:
    """A joint's base comes before its body, so the tree grows in the bodies' order."""
    spec, settings = mujoco.MjSpec(), given["settings"]
    spec.memory = (64 + len(given["bodies"]) // 2) << 20
    spec.option.timestep, spec.option.gravity = given["step"], [0, 0, -job.GRAVITY]
    spec.option.solver = getattr(mujoco.mjtSolver, "mjSOL_" + settings.get("solver", "NEWTON"))
    spec.option.iterations = settings.get("iterations", spec.option.iterations)
    carriers = {joint["body"]: joint for joint in given["joints"]}
    elements: list[Any] = []
    for index, body in enumerate(given["bodies"]):
        if joint := carriers.get(index):
            position, turn = relative(given["bodies"][joint["base"]]["pose"], body["pose"])
            element = elements[joint["base"]].add_body(pos=position, quat=turn)
            add_joint(spec, str(index), joint, body, element)
        else:
            element = spec.worldbody.add_body(pos=body["pose"][:3], quat=body["pose"][3:])
            if body["mass"]:
                element.add_freejoint()
        element.name = str(index)
        if body["mass"]:
            element.explicitinertial, element.ipos = True, [0, 0, 0]
            element.mass, element.inertia = body["mass"], body["moments"]
        add_shapes(given, body, element)
        elements.append(element)
    return spec.compile()


def main() -> None:
    given = job.read()
    model = build(given)
    data = mujoco.MjData(model)
    if given["threads"] > 1:
        mujoco.mju_threadpool(data, given["threads"])
    driven = [joint for joint in given["joints"] if joint["path"]]
    drives = [model.equality(str(joint["body"])).id for joint in driven]
    seconds = 0.0
    for step in range(given["steps"]):
        model.eq_data[drives, 0] = [joint["path"][step] for joint in driven]
        began = time.perf_counter()
        mujoco.mj_step(model, data)
        seconds += time.perf_counter() - began
    mujoco.mj_forward(model, data)
    motions, twist = [], np.zeros(6)
    for index in range(len(given["bodies"])):
        body = model.body(str(index)).id
        mujoco.mj_objectVelocity(model, data, mujoco.mjtObj.mjOBJ_BODY, body, twist, 0)
        motions.append((data.xpos[body].tolist() + data.xquat[body].tolist(), twist[3:].tolist()))
    job.answer(seconds, motions)


if __name__ == "__main__":
    main()
