//! Wavefront OBJ: its vertices and polygons.

use trunnion_scene::Problem;

use super::text::{self, at_line};
use super::{Contents, Up, polygon};
use crate::Result;
use crate::mesh::Surface;

pub fn read(text: &str) -> Result<Contents> {
    let (mut surface, mut statement) = (Surface::default(), String::new());
    for (line, number) in text.lines().zip(1..) {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        statement.push_str(line.trim_end_matches('\\'));
        statement.push(' ');
        if !line.ends_with('\\') {
            read_statement(&statement, &mut surface).map_err(at_line(number))?;
            statement.clear();
        }
    }
    // The format does not say, but nearly every program that writes it has Y up.
    Ok(Contents {
        surface,
        unit: None,
        up: Some(Up::Y),
    })
}

fn read_statement(statement: &str, surface: &mut Surface) -> Result<()> {
    let mut words = statement.split_whitespace();
    match words.next() {
        Some("v" | "V") => surface.vertices.push(text::vertex(&mut words)?),
        Some("f" | "F") => {
            let corners = words.map(|word| corner(word, surface.vertices.len()));
            polygon::add(surface, &corners.collect::<Result<Vec<_>>>()?)?;
        }
        Some("surf") => {
            return Err(
                Problem::error("free-form surfaces cannot be read").advise("Export polygons.")
            );
        }
        _ => {}
    }
    Ok(())
}

/// From `vertex/texture/normal`, counted from 1, or backward from the last vertex if negative.
fn corner(word: &str, count: usize) -> Result<u32> {
    let written = word
        .split('/')
        .next()
        .and_then(|index| index.parse::<i64>().ok());
    let index = written.map(|index| {
        if index < 0 {
            index + count as i64
        } else {
            index - 1
        }
    });
    let known = index.filter(|index| (0..count as i64).contains(index));
    known.map(|index| index as u32).ok_or_else(|| {
        let word = text::excerpt(word);
        Problem::error(format!(
            "a face names vertex `{word}`, but {count} vertices come before it"
        ))
    })
}
