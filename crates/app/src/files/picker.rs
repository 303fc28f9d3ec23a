//! The system's own file dialog.

use std::path::Path;
use std::time::{Duration, Instant};

use rfd::AsyncFileDialog;

use super::{FileCommand, Purpose};

/// A system without a dialog answers as if the user had cancelled, but sooner than anyone could.
const QUICKEST_CANCEL: Duration = Duration::from_secs(1);

/// A job that waits for the user's answer. With none, the typed path stays on offer.
pub fn job(purpose: &Purpose, suggested: &Path) -> impl FnOnce() -> Option<FileCommand> + use<> {
    let (opening, suggested) = (purpose.reads(), suggested.to_owned());
    let endings = purpose.endings().into_iter();
    let endings: Vec<_> = endings
        .flat_map(|ending| [ending.to_owned(), ending.to_uppercase()])
        .collect();
    let dialog = AsyncFileDialog::new()
        .set_title(purpose.title())
        .add_filter("Suitable files", &endings);
    move || {
        let shown = Instant::now();
        let file = if opening {
            bevy::tasks::block_on(dialog.set_directory(suggested).pick_file())
        } else {
            let dialog = dialog.set_directory(suggested.parent()?);
            bevy::tasks::block_on(
                dialog
                    .set_file_name(suggested.file_name()?.to_str()?)
                    .save_file(),
            )
        };
        match file {
            Some(file) => Some(FileCommand::Choose(file.path().to_owned())),
            None => (shown.elapsed() > QUICKEST_CANCEL).then_some(FileCommand::Cancel),
        }
    }
}
