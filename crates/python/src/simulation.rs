//! The class `Simulation`.

use std::io::Write;
use std::path::PathBuf;

use nalgebra::{Isometry3, Vector3};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyType};
use trunnion_scene::{Diagnostic, Dimension, ItemId, write_atomically};
use trunnion_session::{
    self as session, Action, Bundle, GoOn, Session, State, from_bytes, to_bytes,
};
use trunnion_sim::{Monitor, Picture};

use crate::arguments::{Overrides, Quantity};
use crate::failure::{Result, warn};
use crate::results::{self, Column, Object, array, class, vectors};
use crate::scene::{Scene, open, starting_from};
use crate::work::{Threads, briefly, in_background};

/// A scene in motion. Its results are those of `trunnion run`, to the bit.
///
/// `scene` is a path or a `Scene`. `set` replaces parameters, inputs and solver fields, as `--set`
/// does. `threads` never changes a result; `None` is one for each core. `state` is a file from
/// `save_state` to go on from, as `--start` does.
#[pyclass(module = "trunnion")]
#[derive(Clone)]
pub struct Simulation {
    session: Session,
    threads: Threads,
}

// Python aligns its objects to no more than this.
const _: () = assert!(align_of::<Simulation>() <= 16);

/// A body's pose, velocity and angular velocity.
type Motion = (Isometry3<f64>, Vector3<f64>, Vector3<f64>);

impl Simulation {
    /// Does `work` without the interpreter's lock, and warns of what it has brought to light.
    fn work<T: Send>(
        &mut self,
        py: Python,
        work: impl FnOnce(&mut Session, GoOn) -> Result<T> + Send,
    ) -> Result<T> {
        let session = &mut self.session;
        let outcome = self.threads.run(py, |go_on| work(session, go_on));
        warn(py, session.new_warnings())?;
        outcome
    }

    fn apply(&mut self, action: Action) -> Result<()> {
        briefly(|| Ok(self.session.apply(action)?))
    }

    /// The drawn bodies, and then those of emitted parts.
    fn motions(&self) -> Result<Vec<Motion>> {
        let snapshot = briefly(|| Ok(Monitor::default().snapshot(self.session.simulation())))?;
        let drawn = (snapshot.bodies.iter())
            .map(|it| (it.world_from_body, it.velocity, it.angular_velocity));
        let emitted = (snapshot.bulk.parts.iter())
            .map(|it| (it.world_from_body, it.velocity, it.angular_velocity));
        Ok(drawn.chain(emitted).collect())
    }
}

#[pymethods]
impl Simulation {
    #[new]
    #[pyo3(signature = (scene, set=None, threads=Some(1), *, state=None), text_signature = "(scene, set=None, threads=1, *, state=None)")]
    fn new(
        py: Python,
        scene: Object,
        set: Option<Overrides>,
        threads: Option<usize>,
        state: Option<PathBuf>,
    ) -> Result<Self> {
        let scene = starting_from(open(&scene, set)?, state)?;
        let (warnings, session) = in_background(py, threads, |_| {
            let session = Session::new(scene)?;
            Ok((session.start_warnings(), session))
        })?;
        warn(py, warnings)?;
        let threads = Threads::new(threads)?;
        Ok(Self { session, threads })
    }

    /// Sets an input, within its range, until it is set again. A running program may set it too.
    fn set(&mut self, input: &str, value: Quantity) -> Result<()> {
        briefly(|| {
            let model = self.session.simulation().model();
            let value = match (&value, model.find_item(input)) {
                (_, Some(ItemId::Input(id))) => {
                    value.value(input, model, model.inputs[id].dimension)?
                }
                _ => 0.0,
            };
            Ok(self.session.set(input, value)?)
        })
    }

    /// Takes steps. After a `StepError` or Ctrl-C it stands at the last whole one.
    #[pyo3(signature = (count=1))]
    fn step(&mut self, py: Python, count: u64) -> Result<()> {
        self.work(py, |session, go_on| {
            let mut steps = (0..count).take_while(|&taken| taken == 0 || go_on());
            Ok(steps.try_for_each(|_| session.step())?)
        })
    }

    /// The present value of an expression, such as `"crate.z"`, in SI units.
    ///
    /// An `integral` counts from time zero. Unless it is one of the scene's probes, reading it for
    /// the first time repeats the run so far.
    fn read(&mut self, py: Python, expression: &str) -> Result<f64> {
        match briefly(|| Ok(self.session.try_read(expression)?))? {
            Some(value) => Ok(value),
            None => self.work(py, |session, go_on| Ok(session.read(expression, go_on)?)),
        }
    }

    /// Runs on for `duration`, and returns the time `"t"` and each probe as arrays.
    ///
    /// `probes` are expressions, by default the scene's own probes. The first row is the present
    /// state, and the others follow at the steps nearest to the multiples of `every`.
    #[pyo3(signature = (duration, probes=None, every=None))]
    fn run<'py>(
        &mut self,
        py: Python<'py>,
        duration: Quantity,
        probes: Option<Vec<String>>,
        every: Option<Quantity>,
    ) -> Result<Object<'py>> {
        let columns = self.work(py, |session, go_on| {
            let simulation = session.simulation();
            let model = simulation.model();
            let steps = simulation.steps_in(duration.seconds("duration", simulation)?);
            let every = every.map(|it| it.positive("every", model, Dimension::TIME));
            let every = every.transpose()?.unwrap_or_default();
            let own = || {
                model
                    .probes
                    .iter()
                    .map(|probe| probe.name.to_string())
                    .collect()
            };
            let names = [vec!["t".to_owned()], probes.unwrap_or_else(own)].concat();
            tabulate(session, names, steps, every, go_on)
        })?;
        results::table(py, columns)
    }

    /// Starts one of the scene's programs from its first stage.
    fn start_program(&mut self, name: String) -> Result<()> {
        self.apply(Action::StartProgram(name))
    }

    /// Stops the running program.
    fn stop_program(&mut self) -> Result<()> {
        self.apply(Action::StopProgram)
    }

    /// Puts a body's frame at a pose, at rest. Whatever is jointed to it follows.
    ///
    /// `quaternion` is `(w, x, y, z)`. Without one, the body keeps its orientation.
    #[pyo3(name = "move", signature = (body, position, quaternion=None))]
    fn move_body(
        &mut self,
        body: String,
        position: [f64; 3],
        quaternion: Option<[f64; 4]>,
    ) -> Result<()> {
        let present = match self.session.simulation().model().find_body(&body) {
            Some(id) => self.motions()?[id.index()].0,
            None => Isometry3::identity(),
        };
        self.apply(Action::Move(
            body,
            position,
            quaternion.unwrap_or(wxyz(&present)),
        ))
    }

    /// A copy of the scene that is running. Edit it, and hand it to `update`.
    #[getter]
    fn scene(&self) -> Scene {
        Scene(self.session.scene().clone())
    }

    /// Continues with an edited scene. Only what differs is changed, and everything keeps moving.
    ///
    /// The values that this simulation was given by `set` stay in force.
    fn update(&mut self, py: Python, scene: Object) -> Result<()> {
        let mut scene = open(&scene, None)?;
        self.work(py, |session, _| {
            scene
                .document
                .set_overrides(session.scene().document.overrides());
            Ok(session.edit(scene)?)
        })
    }

    /// Writes the present state with all emitted parts, for a run or a study to go on from.
    fn save_state(&self, path: PathBuf) -> Result<()> {
        briefly(|| {
            trunnion_sim::check_output(&self.session.scene().document, &path)?;
            let write = |file: &mut dyn Write| Ok(self.session.simulation().write_state(file)?);
            Ok(write_atomically(&path, write).map_err(trunnion_sim::Error::Io)?)
        })
    }

    /// Goes back to time zero, and to the scene that it started with.
    fn reset(&mut self) -> Result<()> {
        self.session = briefly(|| Ok(self.session.restarted()))?;
        Ok(())
    }

    /// The simulated time, in seconds.
    #[getter]
    fn time(&self) -> f64 {
        self.session.simulation().time()
    }

    /// The adapter that steps the grains, if any are on the GPU.
    #[getter]
    fn adapter(&self) -> Option<String> {
        self.session.simulation().adapter().map(ToString::to_string)
    }

    /// The number of steps taken.
    #[getter]
    fn steps(&self) -> u64 {
        self.session.simulation().steps()
    }

    /// The length of a step, in seconds.
    #[getter]
    fn time_step(&self) -> f64 {
        self.session.simulation().model().solver.step
    }

    /// The range of each input.
    #[getter]
    fn inputs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let inputs = self.session.simulation().model().inputs.iter();
        inputs
            .map(|it| (&*it.name, <(f64, f64)>::from(it.range)))
            .into_py_dict(py)
    }

    /// The value of each parameter.
    #[getter]
    fn parameters<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let parameters = self.session.simulation().model().parameters.iter();
        parameters.map(|it| (&*it.name, it.value)).into_py_dict(py)
    }

    /// The names of the scene's probes.
    #[getter]
    fn probes(&self) -> Vec<&str> {
        let probes = self.session.simulation().model().probes.iter();
        probes.map(|probe| &*probe.name).collect()
    }

    /// The verdict so far on each requirement: `"passed"`, `"failed"`, `"undecided"` or `"idle"`.
    #[getter]
    fn requirements<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let verdicts = self.session.simulation().verdicts();
        verdicts
            .map(|(it, verdict)| (&*it.name, verdict.label()))
            .into_py_dict(py)
    }

    /// The worst alert of each kind so far. The first of a kind is also a `SimulationWarning`.
    #[getter]
    fn alerts<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        let (class, alerts) = (class(py, "Alert")?, self.session.alerts());
        alerts
            .map(|(steps, it)| class.call1((it.kind.label(), steps, &it.parts, it.to_string())))
            .collect()
    }

    /// The names of the bodies, with those of emitted parts last. Arrays of bodies have this order.
    #[getter]
    fn bodies(&self) -> Result<Vec<String>> {
        let snapshot = briefly(|| Ok(Monitor::default().snapshot(self.session.simulation())))?;
        let drawn = snapshot
            .model
            .bodies
            .iter()
            .map(|body| body.name.to_string());
        let emitted = snapshot
            .bulk
            .parts
            .iter()
            .map(|part| part.name(&snapshot.model));
        Ok(drawn.chain(emitted).collect())
    }

    /// The origin of each body's frame, as an array of shape (bodies, 3).
    #[getter]
    fn positions<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        Ok(vectors(
            py,
            self.motions()?.iter().map(|it| it.0.translation.vector),
        )?)
    }

    /// The orientation of each body as `(w, x, y, z)`, in an array of shape (bodies, 4).
    #[getter]
    fn quaternions<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        Ok(array(
            py,
            self.motions()?.iter().flat_map(|it| wxyz(&it.0)),
            &[-1, 4],
        )?)
    }

    /// The velocity of each body's centre of mass, as an array of shape (bodies, 3).
    #[getter]
    fn velocities<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        Ok(vectors(py, self.motions()?.iter().map(|it| it.1))?)
    }

    /// The angular velocity of each body in world axes, as an array of shape (bodies, 3).
    #[getter]
    fn angular_velocities<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        Ok(vectors(py, self.motions()?.iter().map(|it| it.2))?)
    }

    /// The contacts between drawn bodies that carried a force in the last step.
    #[getter]
    fn contacts<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        briefly(|| results::contacts(py, self.session.simulation()))
    }

    /// The lowest natural vibrations, about the pose in which it would come to rest from here.
    ///
    /// The columns are `"mode"`, `"frequency"` in hertz, `"damping_ratio"` and `"description"`.
    #[pyo3(signature = (count=20))]
    fn modes<'py>(&self, py: Python<'py>, count: usize) -> Result<Object<'py>> {
        let simulation = self.session.simulation().clone();
        let found = in_background(py, Some(self.threads.count()), move |_| {
            Ok(simulation.modes(count)?)
        })?;
        warn(py, &found.warnings)?;
        results::modes(py, &found.modes)
    }

    /// All loads on a body in the last step, in its frame and with its inertia, as the table of `trunnion loads`.
    fn loads<'py>(&self, py: Python<'py>, body: &str) -> Result<Object<'py>> {
        let case = briefly(|| Ok(self.session.simulation().loads_on(body)?))?;
        warn(py, case.doubt())?;
        results::loads(py, &case)
    }

    /// A shaded picture of the drawn bodies as they are now, from the side of the scene's `view`.
    #[pyo3(signature = (width=640, height=480))]
    fn picture<'py>(&self, py: Python<'py>, width: usize, height: usize) -> Result<Object<'py>> {
        results::picture(py, [width, height], |size, background| {
            Picture::from_simulation(self.session.simulation(), size, background)
        })
    }

    /// A simulation with the same state, which goes on independently and to the same bits.
    fn copy(&self) -> Self {
        self.clone()
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    fn __deepcopy__(&self, _memo: Object) -> Self {
        self.clone()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<(Object<'py>, (Vec<u8>, usize))> {
        let bytes = briefly(|| Ok(to_bytes(&(self.session.bundle()?, self.session.state()?))))?;
        Ok((
            py.get_type::<Self>().getattr("_restore")?,
            (bytes, self.threads.count()),
        ))
    }

    #[classmethod]
    fn _restore(class: &Bound<PyType>, bytes: &[u8], threads: usize) -> Result<Self> {
        let mut threads = Threads::new(Some(threads))?;
        let session = threads.run(class.py(), |go_on| {
            let (bundle, state): (Bundle, State) = from_bytes(bytes)?;
            Ok(Session::restore(
                Session::new,
                session::Scene::unpack(&bundle)?,
                &state,
                &[],
                go_on,
            )?)
        })?;
        Ok(Self { session, threads })
    }

    fn __repr__(&self) -> String {
        let file = self.session.scene().document.location();
        format!("<trunnion.Simulation of {file} at t = {} s>", self.time())
    }
}

fn wxyz(Isometry3 { rotation, .. }: &Isometry3<f64>) -> [f64; 4] {
    [rotation.w, rotation.i, rotation.j, rotation.k]
}

/// Takes steps, with a row at the start and at the step nearest to each multiple of `every` after it.
fn tabulate(
    session: &mut Session,
    names: Vec<String>,
    steps: u64,
    every: f64,
    go_on: GoOn,
) -> Result<Vec<Column>> {
    session.track(&names, go_on)?;
    let model = session.simulation().model();
    let column = |name: String| {
        let unit = model.compile(&name)?.dimension().unit();
        Ok::<Column, Diagnostic>((name, unit, Vec::new()))
    };
    let mut columns = names
        .into_iter()
        .map(column)
        .collect::<std::result::Result<Vec<_>, _>>()?;
    for taken in 0..=steps {
        if taken
            >= session
                .simulation()
                .steps_in(every * columns[0].2.len() as f64)
        {
            for (name, _, values) in &mut columns {
                values.push(session.read(name, go_on)?);
            }
        }
        if taken == steps || !go_on() {
            break;
        }
        session.step()?;
    }
    Ok(columns)
}
