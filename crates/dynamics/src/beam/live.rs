//! What a world keeps of a beam.

use nalgebra::Vector3;

use super::chain::Chain;

#[derive(Clone, Debug)]
pub(crate) struct LiveBeam {
    pub chain: Chain,
    /// Each rider, and the slot of its guide among the elements.
    pub riders: Vec<(u32, u32)>,
    /// The centre of mass as drawn, in the body's frame.
    pub center: Vector3<f64>,
}

impl LiveBeam {
    /// Its nodes, then its riders.
    pub fn parts(&self) -> impl Iterator<Item = u32> {
        let riders = self.riders.iter().map(|rider| rider.0);
        self.chain.nodes().chain(riders)
    }
}
