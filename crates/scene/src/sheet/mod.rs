//! Reads a measured column from a table, as loggers and spreadsheets save one.

mod cell;
mod layout;
mod read;

pub(crate) use read::{Column, Recorded, read};
