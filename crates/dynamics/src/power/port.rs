//! The valves at one port of a cylinder: the flow that they pass at each pressure.
//!
//! Pressures are forces on the piston, and flows are speeds of it. The inflow never rises with the
//! force, so each straight piece of that curve is one bounded row, and the solve finds the piece.

/// An orifice is linearised at no less than this share of its pressure drop, as its slope is infinite at none.
const MIN_ORIFICE_LOAD: f64 = 0.01;

/// From the force `from` to the force `to`, the inflow is `flow − conductance × (force − from)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Piece {
    pub from: f64,
    pub to: f64,
    pub flow: f64,
    pub conductance: f64,
}

impl Piece {
    fn level(from: f64, to: f64, flow: f64) -> Self {
        Self {
            from,
            to,
            flow,
            conductance: 0.0,
        }
    }

    /// The part of `force` that falls on this piece.
    pub fn share_of(&self, force: f64) -> f64 {
        force.clamp(self.from, self.to) - self.from
    }
}

/// Pieces that follow one another from no force to that at which the holding valve opens.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Port {
    pieces: [Piece; 3],
    count: usize,
}

/// The forces that a port's valves are set to.
#[derive(Clone, Copy)]
pub(super) struct Settings {
    /// Across the valve, at its whole flow.
    pub drop: f64,
    pub relief: f64,
    pub holding: f64,
    /// The force of the last step, at which curves are linearised.
    pub last: f64,
}

impl Port {
    fn of(list: &[Piece]) -> Self {
        let mut pieces = [Piece::default(); 3];
        pieces[..list.len()].copy_from_slice(list);
        Self {
            pieces,
            count: list.len(),
        }
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces[..self.count]
    }

    pub fn shut(settings: Settings) -> Self {
        Self::of(&[Piece::level(0.0, settings.holding, 0.0)])
    }

    /// The pump delivers `flow`, as far as `power` and the relief valve allow. Beyond that a check valve holds.
    pub fn feeding(flow: f64, power: f64, settings: Settings) -> Self {
        let Settings {
            drop,
            relief,
            holding,
            last,
        } = settings;
        let corner = power / flow - drop;
        if corner >= relief {
            return Self::of(&[
                Piece::level(0.0, relief, flow),
                Piece::level(relief, holding, 0.0),
            ]);
        }
        // The tangent to `flow = power / (force + drop)`, which lies below that curve.
        let touch = last.clamp(corner.max(0.0), relief);
        let touch_flow = power / (touch + drop);
        let conductance = touch_flow / (touch + drop);
        let from = (touch - (flow - touch_flow) / conductance).clamp(0.0, touch);
        let to = relief.min(2.0 * touch + drop);
        let falling = Piece {
            from,
            to,
            flow: touch_flow + conductance * (touch - from),
            conductance,
        };
        Self::of(&[
            Piece::level(0.0, from, flow),
            falling,
            Piece::level(to, holding, 0.0),
        ])
    }

    /// The valve lets out `flow`. Below its pressure drop it is an orifice, whose flow goes with the root of the force.
    pub fn draining(flow: f64, settings: Settings) -> Self {
        let Settings { drop, holding, .. } = settings;
        if drop == 0.0 {
            return Self::of(&[Piece::level(0.0, holding, -flow)]);
        }
        let secant = settings.last.clamp(MIN_ORIFICE_LOAD * drop, drop);
        let knee = (secant * drop).sqrt().min(holding);
        let orifice = Piece {
            conductance: flow / knee,
            ..Piece::level(0.0, knee, 0.0)
        };
        Self::of(&[orifice, Piece::level(knee, holding, -flow)])
    }

    /// The inflow into a chamber that is not full.
    pub fn filling(&self) -> f64 {
        self.pieces[0].flow.max(0.0)
    }

    /// Solves `force = trapped + gain × inflow(force)`. A negative force stands for a void.
    pub fn balance(&self, trapped: f64, gain: f64) -> f64 {
        let mut force = trapped + gain * self.filling();
        for piece in self.pieces() {
            if force <= piece.from {
                break;
            }
            let excess = trapped + gain * piece.flow - piece.from;
            force = piece.from + (excess / (1.0 + gain * piece.conductance)).max(0.0);
            if force < piece.to {
                break;
            }
            // The next piece takes over, if there is one.
            force = piece.to.next_up();
        }
        force
    }
}
