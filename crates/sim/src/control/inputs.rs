//! The scene's inputs, and the keys, joysticks and sliders that move them.

use trunnion_scene::{Input, InputId, Model, Part};

#[derive(Clone, Debug, Default)]
pub(crate) struct Inputs {
    levers: Vec<Lever>,
    held: Vec<Switch>,
}

/// A key, or a button of the joystick with that name.
#[derive(Clone, Debug)]
pub(crate) struct Switch {
    pub device: Option<String>,
    pub name: String,
}

#[derive(Clone, Copy, Debug)]
struct Lever {
    value: f64,
    /// Where the held keys and buttons push it: −1, 0 or 1.
    push: f64,
    /// It is on its way back to its default. A slider or a stick leaves it where it is put.
    returning: bool,
    /// What its stick last asked for. A stick that trembles in its dead zone must not fight the
    /// keys.
    stick: f64,
}

impl Inputs {
    /// The inputs of `model`. Those that `earlier` had keep their values, unless their default
    /// changed.
    pub fn carried_over(&self, earlier: &Model, model: &Model) -> Self {
        let lever = |input: &Input| match earlier.find(&input.name) {
            Some(Part::Input(id)) if earlier.inputs[id].default == input.default => {
                let lever = self.levers[id.index()];
                Lever {
                    value: within(input, lever.value),
                    ..lever
                }
            }
            _ => Lever {
                value: input.default,
                push: 0.0,
                returning: false,
                stick: input.default,
            },
        };
        let mut inputs = Self {
            levers: model.inputs.iter().map(lever).collect(),
            held: self.held.clone(),
        };
        inputs.find_pushes(model);
        inputs
    }

    pub fn value(&self, input: InputId) -> f64 {
        self.levers[input.index()].value
    }

    pub fn set(&mut self, model: &Model, input: InputId, value: f64) {
        let lever = &mut self.levers[input.index()];
        lever.value = within(&model.inputs[input], value);
        lever.returning = false;
    }

    /// Lets an input spring back, if it is of that kind.
    pub fn let_go(&mut self, model: &Model, input: InputId) {
        self.levers[input.index()].returning = !model.inputs[input].hold;
    }

    pub fn switch(&mut self, model: &Model, switch: Switch, pressed: bool) {
        self.held
            .retain(|held| held.device != switch.device || !same(&held.name, &switch.name));
        self.held.extend(pressed.then_some(switch));
        self.find_pushes(model);
    }

    pub fn stick(&mut self, model: &Model, device: &str, axis: &str, deflection: f64) {
        for (input, lever) in model.inputs.iter().zip(&mut self.levers) {
            for bound in &input.axes {
                let value = input.at_deflection(bound, deflection);
                if same(&bound.axis, axis) && accepts(&bound.device, device) && value != lever.stick
                {
                    *lever = Lever {
                        value,
                        stick: value,
                        returning: false,
                        ..*lever
                    };
                }
            }
        }
    }

    /// Moves each input along its ramp for one step.
    pub fn ramp(&mut self, model: &Model, step: f64) {
        for (input, lever) in model.inputs.iter().zip(&mut self.levers) {
            let goal = if lever.push != 0.0 {
                lever.returning = !input.hold;
                input.range[usize::from(lever.push > 0.0)]
            } else if lever.returning {
                input.default
            } else {
                continue;
            };
            let reach = input.rate() * step;
            let ahead = goal - lever.value;
            lever.value = if ahead.abs() > reach {
                lever.value + reach.copysign(ahead)
            } else {
                goal
            };
        }
    }

    fn find_pushes(&mut self, model: &Model) {
        for (input, lever) in model.inputs.iter().zip(&mut self.levers) {
            let (mut up, mut down) = (false, false);
            for held in &self.held {
                let pairs = if held.device.is_some() {
                    &input.buttons
                } else {
                    &input.keys
                };
                let is_held = |name: &Option<String>| {
                    name.as_ref().is_some_and(|name| same(name, &held.name))
                };
                for pair in pairs {
                    if held
                        .device
                        .as_ref()
                        .is_none_or(|device| accepts(&pair.device, device))
                    {
                        up |= is_held(&pair.increase);
                        down |= is_held(&pair.decrease);
                    }
                }
            }
            lever.push = f64::from(up) - f64::from(down);
        }
    }
}

fn within(input: &Input, value: f64) -> f64 {
    value.max(input.range[0]).min(input.range[1])
}

fn same(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b)
}

/// Whether a binding listens to a joystick. One that names none listens to all.
fn accepts(wanted: &Option<String>, device: &str) -> bool {
    wanted.as_ref().is_none_or(|wanted| same(wanted, device))
}
