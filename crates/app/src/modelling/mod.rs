//! The edits that rearrange a scene's parts. Each reads the document and gives one [`Edit`], which
//! is one undo step. They work on the scene as it is drawn, whatever a run has made of it.
//!
//! [`Edit`]: trunnion_scene::Edit

mod connections;
mod copies;
mod merging;
mod motion;
mod moving;
mod rewrite;
mod spread;
#[cfg(test)]
mod tests;
pub mod values;

pub use connections::with_connections;
pub use copies::copies;
pub use merging::{merge, split};
pub use motion::Motion;
pub use moving::moves;
pub use spread::spread;
