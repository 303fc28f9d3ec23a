//! The whole state of a run, and its step.

use std::sync::Arc;

use trunnion_dynamics::StepError;
use trunnion_scene::{Dimension, Document, Model, Problem, Source};

use crate::control::{Actuators, Clock, Inputs, Script};
use crate::judge::Judge;
use crate::machine::Machine;
use crate::observe::Readings;
use crate::{Gauge, Stopped};

/// A scene in motion. A clone is the whole state, and steps on to the same bits.
///
/// Steps use the current `rayon` pool; see [`Workers`](crate::Workers).
#[derive(Clone, Debug)]
pub struct Simulation {
    pub(crate) model: Arc<Model>,
    pub(crate) machine: Machine,
    pub(crate) clock: Clock,
    pub(crate) inputs: Inputs,
    pub(crate) script: Option<Script>,
    pub(crate) actuators: Actuators,
    /// Counts the edits, moves and emissions, across which energy is not kept.
    pub(crate) interventions: u64,
    /// Whether a drag has taken the mechanism from the pose in which it is drawn.
    pub(crate) posed: bool,
    pub(crate) judges: Vec<Judge>,
    /// Whether it came to rest, once it has been left to settle.
    pub(crate) settled: Option<bool>,
}

impl Simulation {
    /// The scene of a file at time zero, or all its problems, each with file and line.
    pub fn load(file: impl Into<Source>) -> Result<Self, Vec<Problem>> {
        Self::of(&Document::open(file).map_err(|problem| vec![problem])?)
    }

    /// The scene of a document at time zero, or all its problems, each with file and line.
    pub fn of(document: &Document) -> Result<Self, Vec<Problem>> {
        let built = Self::new(document.model().clone());
        let mut problems = document.problems().to_vec();
        match built {
            Ok(simulation) if !problems.iter().any(Problem::is_error) => return Ok(simulation),
            Ok(_) => {}
            Err(more) => problems.extend(document.locate_all(more)),
        }
        problems.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        Err(problems)
    }

    /// A model at time zero. [`Document::locate`] gives the file and line of a problem.
    pub fn new(model: Arc<Model>) -> Result<Self, Vec<Problem>> {
        let mut simulation = Self {
            model: Arc::default(),
            machine: Machine::default(),
            clock: Clock::new(model.solver.step),
            inputs: Inputs::default(),
            script: None,
            actuators: Actuators::default(),
            interventions: 0,
            posed: false,
            judges: Vec::new(),
            settled: None,
        };
        simulation.replace(model)?;
        Ok(simulation)
    }

    /// The scene that is running.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// Simulated time, in seconds.
    pub fn time(&self) -> f64 {
        self.clock.time()
    }

    /// The number of steps taken.
    pub fn steps(&self) -> u64 {
        self.clock.steps
    }

    /// The whole number of steps that comes nearest to `seconds`.
    pub fn steps_in(&self, seconds: f64) -> u64 {
        (seconds / self.clock.step).round() as u64
    }

    /// The seconds that a text stands for. It may have a unit, and use the scene's parameters.
    pub fn seconds(&self, text: &str) -> Result<f64, Problem> {
        let expr = self.model.compile(text)?;
        let is_time = expr.dimension() == Dimension::NONE || expr.dimension() == Dimension::TIME;
        let cause: String = match expr.constant() {
            None => "it must be constant, so it can use parameters only".into(),
            Some(_) if !is_time => format!(
                "it must be a time in s, but it is in {}",
                expr.dimension().unit()
            ),
            Some(seconds) if seconds.is_nan() => "it is not a number".into(),
            Some(seconds) if seconds < 0.0 => "a time cannot be negative".into(),
            Some(seconds) if self.steps_in(seconds) == u64::MAX => {
                "that is more steps than can be counted".into()
            }
            Some(seconds) => return Ok(seconds),
        };
        Err(Problem::error(cause))
    }

    /// The present value of an expression, such as `"arm.vx"`. To read one often, keep a [`Gauge`].
    pub fn read(&self, expression: &str) -> Result<f64, Problem> {
        Ok(self.gauge(expression)?.sample(self))
    }

    /// Compiles an expression for reading after each step.
    pub fn gauge(&self, expression: &str) -> Result<Gauge, Problem> {
        let gauge = Gauge::new(self, expression);
        gauge.problem().cloned().map_or(Ok(gauge), Err)
    }

    /// Takes one step. If that fails, the bodies and the time are as they were.
    pub fn step(&mut self) -> Result<(), Stopped> {
        self.settle()?;
        self.prepare_step()?;
        if let Err(error) = self.machine.world.step() {
            return Err(self.explain(&error));
        }
        self.clock = self.clock.next();
        self.flow(self.clock.step);
        self.judge_step();
        if let Some(script) = self.script.take() {
            let signals = Readings {
                stage_began: Some(script.state.since),
                ..self.signals()
            };
            self.script = script.after_step(&self.model, &signals, self.clock.step);
        }
        Ok(())
    }

    /// Sets the inputs, then the drives and loads, to their values at the end of the coming step.
    pub(crate) fn prepare_step(&mut self) -> Result<(), Stopped> {
        let (model, step, end) = (&*self.model, self.clock.step, self.clock.next().time());
        let stage_began = self.script.as_ref().map(|script| script.state.since);
        self.inputs.ramp(model, step);
        if let Some(script) = &mut self.script {
            let program = &model.programs[script.program()].name;
            for (input, formula) in &mut script.settings {
                let signals = Readings {
                    model,
                    machine: &self.machine,
                    inputs: &self.inputs,
                    stage_began,
                    time: end,
                };
                let value = formula.update(&signals, step);
                if value.is_nan() {
                    let what = format!("setting of `{}`", model.inputs[*input].name);
                    return Err(Stopped::by_expression(
                        self.clock.time(),
                        program,
                        &what,
                        value,
                    ));
                }
                self.inputs.set(model, *input, value);
            }
        }
        let signals = Readings {
            model,
            machine: &self.machine,
            inputs: &self.inputs,
            stage_began,
            time: end,
        };
        self.actuators
            .evaluate(&signals, step)
            .map_err(|(part, what, value)| {
                Stopped::by_expression(self.clock.time(), &part, what, value)
            })?;
        self.actuators.act(model, &mut self.machine);
        Ok(())
    }

    /// Goes on with another model.
    pub(crate) fn replace(&mut self, model: Arc<Model>) -> Result<(), Vec<Problem>> {
        if self.clock.steps == 0 && !self.posed {
            // Nothing has moved yet, so every part belongs where it is now drawn.
            let mut machine = Machine::default();
            machine.rebuild(&Model::default(), &model)?;
            (self.machine, self.settled) = (machine, None);
        } else {
            self.machine.rebuild(&self.model, &model)?;
        }
        let earlier = std::mem::replace(&mut self.model, model);
        let model = &*self.model;
        self.clock.set_step(model.solver.step);
        self.judges = Judge::carried_over(&self.judges, &earlier, model);
        self.inputs = self.inputs.carried_over(&earlier, model);
        self.script = self
            .script
            .as_ref()
            .and_then(|script| script.carried_over(&earlier, model));
        if self.clock.steps == 0 && model.start_program != earlier.start_program {
            self.script = model
                .start_program
                .and_then(|program| Script::start(model, program, 0.0));
        }
        let mut actuators = self.actuators.carried_over(model, &mut self.machine);
        // Gravity has a value before the first step, as the potential energy needs one.
        if actuators.evaluate(&self.signals(), 0.0).is_ok() {
            actuators.set_gravity(model, &mut self.machine);
        }
        self.actuators = actuators;
        self.interventions += 1;
        if self.clock.steps == 0 {
            self.flow(0.0);
        }
        Ok(())
    }

    /// Lets zones and emitters do their work, `elapsed` seconds after they last did.
    fn flow(&mut self, elapsed: f64) {
        let Machine { bulk, world, .. } = &mut self.machine;
        let has_changed = bulk.flow(&self.model, world, self.clock.time(), elapsed);
        self.interventions += u64::from(has_changed);
    }

    pub(crate) fn signals(&self) -> Readings<'_> {
        Readings {
            model: &self.model,
            machine: &self.machine,
            inputs: &self.inputs,
            stage_began: self.script.as_ref().map(|script| script.state.since),
            time: self.time(),
        }
    }

    pub(crate) fn explain(&self, error: &StepError) -> Stopped {
        match error {
            StepError::NotFinite(body) => {
                let parts = self.machine.body_names(&self.model, &[*body]);
                let cause = format!(
                    "the velocity of {} is no longer finite",
                    crate::observe::listed(&parts)
                );
                let advice = "Check its forces and drives, or try a shorter step or a lower omega.";
                Stopped::new(self.time(), parts, cause, advice)
            }
            StepError::Solve(cause) => {
                Stopped::new(self.time(), Vec::new(), cause, "Try the method Auto.")
            }
        }
    }
}
