"""Multibody simulation of machines with contact.

>>> import trunnion
>>> simulation = trunnion.Simulation("builtin:parts/ball.ron")
>>> table = simulation.run(1.0, probes=["ball.vz"], every=0.5)
>>> table["ball.vz"].round(3).tolist()
[0.0, -4.905, -9.81]

Numbers are in SI units and radians. Where a quantity is taken, a string such as `"400 kg"` will do.
"""

from ._core import VERSION, Scene, Simulation, Window, connect, drop_test, export_fmu
from ._errors import Error, InternalError, Problem, SceneError, SimulationWarning, StepError
from ._results import Alert, Contacts, Picture, Plot, Table
from ._study import study

__version__ = VERSION
__all__ = [
    "Alert",
    "Contacts",
    "Error",
    "InternalError",
    "Picture",
    "Plot",
    "Problem",
    "Scene",
    "SceneError",
    "Simulation",
    "SimulationWarning",
    "StepError",
    "Table",
    "Window",
    "connect",
    "drop_test",
    "export_fmu",
    "study",
]
