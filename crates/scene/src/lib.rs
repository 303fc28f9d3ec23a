//! The scene document: records, units, expressions and edits.
