//! Reads the nodes of a finite-element mesh in the format of CalculiX and Abaqus.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use nalgebra::Vector3;
use trunnion_import::MAX_FILE_BYTES;
use trunnion_scene::{Diagnostic, Source};

use crate::Error;

/// The corners of tetrahedra that fill an element.
type Split = &'static [[usize; 4]];

const TETRAHEDRON: Split = &[[0, 1, 2, 3]];
const WEDGE: Split = &[[0, 1, 2, 3], [1, 2, 3, 4], [2, 3, 4, 5]];
const BRICK: Split = &[
    [0, 1, 3, 4],
    [1, 2, 3, 6],
    [1, 4, 5, 6],
    [3, 4, 6, 7],
    [1, 3, 4, 6],
];

/// The solid elements of one body, meshed in that body's frame.
#[derive(Clone, Debug)]
pub struct FeMesh {
    /// Those of solid elements, by their numbers.
    pub(super) nodes: BTreeMap<u64, Node>,
    /// The node sets, by their names in capitals.
    pub(super) sets: HashMap<String, BTreeSet<u64>>,
    /// The length of the file's unit.
    unit: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    /// In metres.
    pub position: Vector3<f64>,
    /// An equal share of each element that it belongs to.
    pub volume: f64,
}

/// What the lines below a keyword hold.
enum Block {
    Nodes,
    Elements { nodes: usize, split: Split },
    Set { name: String, is_range: bool },
    Other,
}

impl Block {
    fn after(keyword: &str) -> Self {
        let keyword = keyword.to_uppercase().replace(' ', "");
        let has = |word| keyword.split(',').any(|it| it == word);
        let value = |key| keyword.split(',').find_map(|it| it.strip_prefix(key));
        let solid = value("TYPE=C3D").map(|kind| kind.trim_end_matches(char::is_alphabetic));
        let elements = |nodes, split| Self::Elements { nodes, split };
        match (solid, value("NSET=")) {
            _ if has("*NODE") => Self::Nodes,
            (_, Some(name)) if has("*NSET") => Self::Set {
                name: name.to_owned(),
                is_range: has("GENERATE"),
            },
            (Some("4"), _) => elements(4, TETRAHEDRON),
            (Some("10"), _) => elements(10, TETRAHEDRON),
            (Some("6"), _) => elements(6, WEDGE),
            (Some("15"), _) => elements(15, WEDGE),
            (Some("8"), _) => elements(8, BRICK),
            (Some("20"), _) => elements(20, BRICK),
            _ => Self::Other,
        }
    }
}

impl FeMesh {
    /// Reads a file whose unit of length is `unit` metres long.
    pub fn read(path: &Path, unit: f64) -> Result<Self, Error> {
        let bytes = Source::Disk(path.to_owned()).read(MAX_FILE_BYTES)?;
        let error = |line, cause: String| Diagnostic {
            file: path.display().to_string(),
            line,
            ..Diagnostic::error(cause)
        };
        let (nodes, sets) = Default::default();
        let mut mesh = Self { nodes, sets, unit };
        let (mut block, mut element) = (Block::Other, Vec::new());
        for (index, line) in encoding_rs::UTF_8
            .decode(&bytes)
            .0
            .lines()
            .map(str::trim)
            .enumerate()
        {
            match line.strip_prefix('*') {
                Some(comment) if comment.starts_with('*') => {}
                Some(_) => (block, element) = (Block::after(line), Vec::new()),
                None if line.is_empty() => {}
                None => (mesh.read_line(line, &block, &mut element))
                    .map_err(|cause| error(Some(index + 1), cause))?,
            }
        }
        mesh.nodes.retain(|_, node| node.volume > 0.0);
        if mesh.nodes.is_empty() {
            let problem = error(None, "it has no solid elements".into());
            return Err(problem
                .with_help("Name the file that has `*NODE` and `*ELEMENT, TYPE=C3D…` itself.")
                .into());
        }
        Ok(mesh)
    }

    /// `element` has the numbers so far of an element that takes several lines.
    fn read_line(
        &mut self,
        line: &str,
        block: &Block,
        element: &mut Vec<u64>,
    ) -> Result<(), String> {
        let mut cells = line
            .split(',')
            .map(str::trim)
            .filter(|cell| !cell.is_empty());
        let whole = |cell: &str| {
            cell.parse::<u64>()
                .map_err(|_| format!("`{cell:.40}` is not the number of a node"))
        };
        match block {
            Block::Nodes => {
                let (number, mut position) =
                    (whole(cells.next().unwrap_or_default())?, Vector3::zeros());
                for (coordinate, cell) in position.iter_mut().zip(cells) {
                    let value = cell
                        .replace(['d', 'D'], "e")
                        .parse()
                        .ok()
                        .filter(|it: &f64| it.is_finite());
                    *coordinate =
                        self.unit * value.ok_or_else(|| format!("`{cell:.40}` is not a number"))?;
                }
                self.nodes.insert(
                    number,
                    Node {
                        position,
                        volume: 0.0,
                    },
                );
            }
            Block::Elements { nodes, split } => {
                element.extend(cells.map(whole).collect::<Result<Vec<_>, _>>()?);
                if element.len() > *nodes {
                    self.add_element(&std::mem::take(element)[1..=*nodes], split)?;
                }
            }
            Block::Set {
                name,
                is_range: true,
            } => {
                let numbers = cells.map(whole).collect::<Result<Vec<_>, _>>()?;
                let (&[first, last, ..], step @ 1..) =
                    (&numbers[..], *numbers.get(2).unwrap_or(&1))
                else {
                    return Err(
                        "a range needs a first node, a last one, and a step above zero".into(),
                    );
                };
                let members = self.nodes.range(first..=last.max(first)).map(|it| *it.0);
                let set = self.sets.entry(name.clone()).or_default();
                set.extend(members.filter(|number| (number - first).is_multiple_of(step)));
            }
            Block::Set { name, .. } => {
                for cell in cells {
                    let members = match self.sets.get(&cell.to_uppercase()) {
                        Some(set) => set.clone(),
                        None => whole(cell).into_iter().collect(),
                    };
                    self.sets.entry(name.clone()).or_default().extend(members);
                }
            }
            Block::Other => {}
        }
        Ok(())
    }

    fn add_element(&mut self, numbers: &[u64], split: Split) -> Result<(), String> {
        let position = |number| Some(self.nodes.get(number)?.position);
        let positions = numbers
            .iter()
            .map(|it| position(it).ok_or_else(|| format!("there is no node {it} above")));
        let positions = positions.collect::<Result<Vec<_>, _>>()?;
        let volume = |corners: &[usize; 4]| {
            let [a, b, c, d] = corners.map(|corner| positions[corner]);
            (b - a).cross(&(c - a)).dot(&(d - a)).abs() / 6.0
        };
        let share = split.iter().map(volume).sum::<f64>() / numbers.len() as f64;
        for number in numbers {
            self.nodes
                .entry(*number)
                .and_modify(|node| node.volume += share);
        }
        Ok(())
    }
}
