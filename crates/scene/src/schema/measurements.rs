//! Measured data.

use super::{
    Kind, Quantity, Record,
    builders::{ANY, DESCRIPTION, NAME, field, of, record},
};
use crate::Dimension;

/// A column of a table, as a function of time.
pub const MEASUREMENT: Record = record(
    "measurement",
    "A column of a CSV file, which expressions can use by name as a function of time.",
    &[
        NAME,
        field("file", Kind::File, "The table.").required("\"log.csv\""),
        field(
            "column",
            Kind::Text,
            "The column's heading, or its number from 1.",
        )
        .required("\"2\""),
        field(
            "unit",
            Kind::Text,
            "The column's unit, if the file does not state it.",
        ),
        field(
            "time",
            Kind::Text,
            "The column of the time, if it is not the first.",
        ),
        field(
            "time_unit",
            Kind::Text,
            "The unit of the time, if the file does not state it.",
        ),
        of(Dimension::TIME)
            .field("start", "The file's time at which the scene's is zero.")
            .or(0.0),
        Quantity { live: true, ..ANY }
            .field("compare", "The simulated value that it is plotted behind."),
        DESCRIPTION,
    ],
);
