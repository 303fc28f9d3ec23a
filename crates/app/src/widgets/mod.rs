//! The widgets that panels are made of. They know nothing of the editor.

pub mod chart;
mod completion;
mod entry;
mod layout;
mod number;
mod pickers;
pub mod units;

use egui::Ui;
use trunnion_scene::Problem;

pub use self::{entry::*, layout::*, number::*, pickers::*};

/// Lends `show` a value that is kept from frame to frame, such as the text of a search.
pub fn remembered<T, R>(ui: &mut Ui, name: &str, show: impl FnOnce(&mut Ui, &mut T) -> R) -> R
where
    T: Clone + Default + Send + Sync + 'static,
{
    let id = ui.id().with(("remembered", name));
    let mut state = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_default();
    let result = show(ui, &mut state);
    ui.data_mut(|data| data.insert_temp::<T>(id, state));
    result
}

/// A problem's cause and what to try, as sentences.
pub fn explain(problem: &Problem) -> String {
    let advice = problem.advice.as_deref().unwrap_or_default();
    format!("{}. {advice}", sentence_case(&problem.message))
        .trim_end()
        .to_owned()
}
