//! Bushings and cables in a world.

use super::base::World;
use crate::element::{Bushing, BushingState, Cable, CableState, LiveBushing, LiveCable};
use crate::id::{BushingId, CableId};

impl World {
    /// Adds a bushing.
    pub fn add_bushing(&mut self, bushing: Bushing) -> BushingId {
        self.mark_new_elements();
        BushingId(
            self.state
                .elements
                .insert(Box::new(LiveBushing::new(bushing))),
        )
    }

    /// Changes a bushing.
    pub fn replace_bushing(&mut self, id: BushingId, bushing: Bushing) {
        self.mark_new_elements();
        self.state
            .element_mut::<LiveBushing>(id.0)
            .redesign(bushing);
    }

    /// Removes a bushing, unless it went with a body.
    pub fn remove_bushing(&mut self, id: BushingId) {
        self.mark_new_elements();
        self.state.elements.remove(id.0);
    }

    /// A bushing now.
    pub fn bushing(&self, id: BushingId) -> BushingState {
        self.state
            .element::<LiveBushing>(id.0)
            .state(&self.state.bodies)
    }

    /// Adds a cable.
    pub fn add_cable(&mut self, cable: Cable) -> CableId {
        self.mark_new_elements();
        CableId(self.state.elements.insert(Box::new(LiveCable::new(cable))))
    }

    /// Changes a cable.
    pub fn replace_cable(&mut self, id: CableId, cable: Cable) {
        self.mark_new_elements();
        self.state.element_mut::<LiveCable>(id.0).redesign(cable);
    }

    /// Removes a cable, unless it went with a body.
    pub fn remove_cable(&mut self, id: CableId) {
        self.mark_new_elements();
        self.state.elements.remove(id.0);
    }

    /// A cable now.
    pub fn cable(&self, id: CableId) -> CableState {
        self.state
            .element::<LiveCable>(id.0)
            .state(&self.state.bodies)
    }
}
