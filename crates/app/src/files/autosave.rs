//! Unsaved changes, kept on disk until they are saved or discarded.
//!
//! Each window has a draft of its own, and holds a lock beside it. The system lets go of that when
//! the window dies, so a draft whose lock is free has been left behind.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::task::Waker;
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};
use std::{io, process};

use trunnion_scene::{Document, Model, Problem, write_atomically};

/// Between two writes, so that a drag does not keep the disk busy. A kill loses no more than this.
const PAUSE: Duration = Duration::from_secs(1);

/// A draft's file, which no other window touches while this lives.
struct Claim {
    draft: PathBuf,
    _lock: File,
}

impl Claim {
    fn on(draft: PathBuf) -> io::Result<Self> {
        let lock = File::create(draft.with_extension("lock"))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => Err(io::ErrorKind::WouldBlock.into()),
            // A file system without locks still keeps drafts.
            _ => Ok(Self { draft, _lock: lock }),
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        _ = fs::remove_file(self.draft.with_extension("lock"));
    }
}

/// What a window that has gone left unsaved.
pub struct Orphan {
    pub document: Document,
    pub written: SystemTime,
    claim: Claim,
}

impl Orphan {
    /// The latest in a folder.
    pub fn find(folder: &Path) -> Option<Self> {
        let files = fs::read_dir(folder).ok()?.flatten();
        let drafts = files.map(|file| file.path().with_extension("ron"));
        // Claiming a lock that has no draft clears it away.
        let claims = drafts.filter_map(|draft| Claim::on(draft).ok());
        let orphans = claims.filter_map(|claim| {
            Some(Self {
                written: claim.draft.metadata().ok()?.modified().ok()?,
                document: Document::from_draft(&fs::read_to_string(&claim.draft).ok()?)?,
                claim,
            })
        });
        orphans.max_by_key(|orphan| orphan.written)
    }

    pub fn discard(self) -> io::Result<()> {
        fs::remove_file(&self.claim.draft)
    }
}

/// Keeps the draft up to date from a thread of its own. Dropping it waits for the last write.
pub struct Autosave {
    claim: Claim,
    /// The model of the document that was last handed over, unless that had nothing unsaved.
    kept: Option<Arc<Model>>,
    writer: Option<(Sender<Option<Document>>, JoinHandle<()>)>,
    failures: Mutex<Receiver<io::Error>>,
}

impl Autosave {
    pub fn start(folder: &Path, waker: &Waker) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let claim = Claim::on(folder.join(format!("{}-{}.ron", now.as_nanos(), process::id())))?;
        let ((documents, inbox), (complaints, failures)) = (mpsc::channel(), mpsc::channel());
        let (draft, waker) = (claim.draft.clone(), waker.clone());
        let writer = thread::spawn(move || {
            let mut was_sound = true;
            while let Ok(first) = inbox.recv() {
                let written = write(&draft, inbox.try_iter().last().unwrap_or(first));
                let is_news = std::mem::replace(&mut was_sound, written.is_ok());
                if let (Err(cause), true) = (written, is_news) {
                    _ = complaints.send(cause);
                    waker.wake_by_ref();
                }
                thread::park_timeout(PAUSE);
            }
        });
        Ok(Self {
            claim,
            kept: None,
            writer: Some((documents, writer)),
            failures: Mutex::new(failures),
        })
    }

    pub fn folder(&self) -> &Path {
        self.claim.draft.parent().unwrap_or(&self.claim.draft)
    }

    /// Makes the draft that of this document, or removes it.
    pub fn keep(&mut self, unsaved: Option<&Document>) {
        let model = unsaved.map(Document::model);
        if let Some((documents, writer)) = &self.writer
            && model.map(Arc::as_ptr) != self.kept.as_ref().map(Arc::as_ptr)
        {
            self.kept = model.cloned();
            _ = documents.send(unsaved.cloned());
            if unsaved.is_none() {
                writer.thread().unpark();
            }
        }
    }

    /// Takes over another window's draft, which is thus never without a file.
    pub fn adopt(&self, orphan: Orphan) -> Document {
        // If this fails, it is offered once more than it need be.
        _ = fs::rename(&orphan.claim.draft, &self.claim.draft);
        orphan.document
    }

    /// The first of a series of writes that have failed.
    pub fn failure(&mut self) -> Option<Problem> {
        Some(out_of_order(
            &self.failures.get_mut().ok()?.try_recv().ok()?,
        ))
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        if let Some((documents, writer)) = self.writer.take() {
            drop(documents);
            while !writer.is_finished() {
                writer.thread().unpark();
                thread::yield_now();
            }
        }
    }
}

pub fn out_of_order(cause: &io::Error) -> Problem {
    Problem::warning(format!("autosave does not work: {cause}"))
        .advise("Save often, as a crash would lose the changes.")
}

fn write(draft: &Path, unsaved: Option<Document>) -> io::Result<()> {
    match unsaved {
        Some(document) => {
            write_atomically(draft, |file| file.write_all(document.draft().as_bytes()))
        }
        None if draft.exists() => fs::remove_file(draft),
        None => Ok(()),
    }
}
