//! What happens to files unasked: autosave, recovery, and noticing another program's change.

use std::path::Path;
use std::task::Waker;

use trunnion_scene::{Document, Problem, Source};

use super::autosave::{Autosave, Orphan, out_of_order};
use super::{Dialog, Files, file_name};

impl Files {
    /// From now on keeps unsaved changes in this folder, and offers any that were left there.
    pub fn autosave_in(&mut self, folder: &Path, waker: &Waker) -> Result<(), Problem> {
        let autosave = Autosave::start(folder, waker).map_err(|cause| out_of_order(&cause))?;
        self.autosave = Some(autosave);
        self.offer_orphan();
        Ok(())
    }

    /// Looks after the document, once a frame and after each command. Returns any trouble.
    pub fn guard(&mut self, document: &Document) -> Option<Problem> {
        let modified = document.source().and_then(Source::modified);
        if matches!(self.dialog, None | Some(Dialog::Changed)) && self.modified != modified {
            self.modified = modified;
            self.dialog = document.is_changed_on_disk().then_some(Dialog::Changed);
        }
        let autosave = self.autosave.as_mut()?;
        autosave.keep((document.is_dirty() && !self.quitting).then_some(document));
        autosave.failure()
    }

    /// Waits for the last autosave, and makes no more.
    pub fn close(&mut self) {
        self.autosave = None;
    }

    pub(super) fn recover(&mut self) -> Option<Document> {
        self.modified = None;
        Some(self.autosave.as_ref()?.adopt(self.orphan.take()?))
    }

    pub(super) fn discard_orphan(&mut self) {
        if let Some(Ok(())) = self.orphan.take().map(Orphan::discard) {
            self.offer_orphan();
        }
    }

    fn offer_orphan(&mut self) {
        let folder = self.autosave.as_ref().map(Autosave::folder);
        self.orphan = folder.and_then(Orphan::find);
        self.dialog = self.orphan.as_ref().map(|orphan| Dialog::Recover {
            name: file_name(&orphan.document),
            age: orphan.written.elapsed().unwrap_or_default(),
        });
    }
}
