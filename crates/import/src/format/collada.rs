//! COLLADA: the polygons of the visual scene.

use std::collections::HashMap;

use nalgebra::Matrix4;
use roxmltree::Node;
use trunnion_scene::Problem;

use super::xml::{self, Element};
use super::{Contents, Up, Walk, polygon, text, within_limit};
use crate::mesh::Surface;
use crate::{Result, Vector};

pub fn read(text: &str) -> Result<Contents> {
    let document = xml::parse(text)?;
    let root = document.root_element();
    if root.tag_name().name() != "COLLADA" {
        return Err(root.error("it is XML, but not COLLADA"));
    }
    let named = root
        .descendants()
        .filter_map(|node| Some((node.attribute("id")?, node)));
    let mut reader = Reader {
        named: named.collect(),
        surface: Surface::default(),
        walk: Walk::default(),
    };
    match root
        .first("scene")
        .and_then(|scene| scene.first("instance_visual_scene"))
    {
        Some(scene) => reader.node(reader.follow(scene, "url")?, Matrix4::identity(), 0)?,
        None => {
            for geometry in root
                .all("library_geometries")
                .flat_map(|library| library.all("geometry"))
            {
                reader.geometry(geometry, &Matrix4::identity())?;
            }
        }
    }
    let asset = |name| root.first("asset")?.first(name);
    let unit = match asset("unit").and_then(|unit| Some((unit, unit.attribute("meter")?))) {
        Some((unit, meter)) => {
            text::number(meter.trim()).map_err(|problem| unit.locate(problem))?
        }
        None => 1.0,
    };
    let up = match asset("up_axis").and_then(|up| up.text()).map(str::trim) {
        Some("X_UP") => Up::X,
        Some("Z_UP") => Up::Z,
        _ => Up::Y,
    };
    Ok(Contents {
        surface: reader.surface,
        unit: (unit > 0.0).then_some(unit),
        up: Some(up),
    })
}

struct Reader<'a> {
    named: HashMap<&'a str, Node<'a, 'a>>,
    surface: Surface,
    walk: Walk,
}

impl<'a> Reader<'a> {
    /// The element that an attribute names, as `#id`.
    fn follow(&self, node: Node, attribute: &str) -> Result<Node<'a, 'a>> {
        let id = node
            .attribute(attribute)
            .unwrap_or_default()
            .trim_start_matches('#');
        let missing = || {
            node.error(format!(
                "it names `{}`, which is not in the file",
                text::excerpt(id)
            ))
        };
        self.named.get(id).copied().ok_or_else(missing)
    }

    fn node(&mut self, node: Node<'a, 'a>, mut pose: Matrix4<f64>, depth: usize) -> Result<()> {
        self.walk.enter(depth)?;
        for child in node.children() {
            pose *= transform(child).map_err(|problem| child.locate(problem))?;
        }
        for child in node.children() {
            match child.tag_name().name() {
                "node" => self.node(child, pose, depth + 1)?,
                "instance_node" => self.node(self.follow(child, "url")?, pose, depth + 1)?,
                "instance_geometry" => self.geometry(self.follow(child, "url")?, &pose)?,
                "instance_controller" => {
                    if let Some(skin) = self.follow(child, "url")?.first("skin") {
                        self.geometry(self.follow(skin, "source")?, &pose)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn geometry(&mut self, geometry: Node, pose: &Matrix4<f64>) -> Result<()> {
        let Some(mesh) = geometry.first("mesh") else {
            let problem = geometry.error("a geometry that is not a `mesh` cannot be read");
            return Err(problem.advise("Export polygons."));
        };
        let mut part = Surface {
            vertices: self.vertices(mesh)?,
            triangles: Vec::new(),
        };
        for list in mesh.children() {
            faces(list, &mut part).map_err(|problem| list.locate(problem))?;
        }
        self.surface.append(&part, pose)?;
        within_limit(
            self.surface
                .triangles
                .len()
                .max(self.surface.vertices.len()),
        )
    }

    fn vertices(&self, mesh: Node) -> Result<Vec<Vector>> {
        let position = mesh
            .first("vertices")
            .and_then(|vertices| input(vertices, "POSITION"));
        let position = position.ok_or_else(|| mesh.error("a mesh has no positions"))?;
        let source = self.follow(position, "source")?;
        let array = source
            .first("float_array")
            .ok_or_else(|| source.error("a source has no numbers"))?;
        let numbers = text::numbers(array.text().unwrap_or_default())
            .map_err(|problem| array.locate(problem))?;
        let accessor = source
            .first("technique_common")
            .and_then(|common| common.first("accessor"));
        let stride = accessor
            .and_then(|accessor| count(accessor, "stride"))
            .unwrap_or(3);
        Ok(numbers
            .chunks_exact(stride.max(3))
            .map(|row| Vector::new(row[0], row[1], row[2]))
            .collect())
    }
}

/// What an element of a node does to it, which for most is nothing.
fn transform(element: Node) -> Result<Matrix4<f64>> {
    let numbers = element.text().unwrap_or_default();
    Ok(match element.tag_name().name() {
        "matrix" => Matrix4::from_row_slice(&text::array::<16>(numbers)?),
        "translate" => Matrix4::new_translation(&Vector::from(text::array::<3>(numbers)?)),
        "scale" => Matrix4::new_nonuniform_scaling(&Vector::from(text::array::<3>(numbers)?)),
        "rotate" => {
            let [x, y, z, degrees] = text::array(numbers)?;
            let axis = Vector::new(x, y, z).try_normalize(0.0).unwrap_or_default();
            Matrix4::new_rotation(axis * degrees.to_radians())
        }
        _ => Matrix4::identity(),
    })
}

fn input<'a, 'b>(node: Node<'a, 'b>, semantic: &str) -> Option<Node<'a, 'b>> {
    node.all("input")
        .find(|input| input.attribute("semantic") == Some(semantic))
}

fn count(node: Node, attribute: &str) -> Option<usize> {
    node.attribute(attribute)?
        .trim()
        .parse::<u32>()
        .ok()
        .map(|count| count as usize)
}

fn indices(node: Node) -> Result<Vec<u32>> {
    let wrong = |word| node.error(format!("`{}` is not an index", text::excerpt(word)));
    let words = node.text().unwrap_or_default().split_whitespace();
    words
        .map(|word| word.parse().map_err(|_| wrong(word)))
        .collect()
}

/// Adds the faces of one list. Each corner has an index for each input, and one is the vertex's.
fn faces(list: Node, part: &mut Surface) -> Result<()> {
    let kind = list.tag_name().name();
    let Some(vertex) = input(list, "VERTEX").filter(|_| !kind.starts_with("line")) else {
        return Ok(());
    };
    if list.first("ph").is_some() {
        return Err(
            Problem::error("polygons with holes cannot be read").advise("Export triangles.")
        );
    }
    let offset = |input| count(input, "offset").unwrap_or(0);
    let stride = 1 + list.all("input").map(offset).max().unwrap_or(0);
    let before = part.triangles.len();
    for run in list.all("p") {
        let corners: Vec<_> = indices(run)?
            .into_iter()
            .skip(offset(vertex))
            .step_by(stride)
            .collect();
        if let Some(corner) = corners
            .iter()
            .find(|&&corner| corner as usize >= part.vertices.len())
        {
            return Err(run.error(format!(
                "a face names vertex {corner}, which the mesh does not have"
            )));
        }
        match (kind, list.first("vcount")) {
            ("triangles", _) => part.triangles.extend(corners.as_chunks::<3>().0),
            ("tristrips", _) => part.triangles.extend(polygon::strip(&corners)),
            ("trifans", _) => part.triangles.extend(polygon::fan(&corners)),
            (_, None) => polygon::add(part, &corners)?,
            (_, Some(counts)) => {
                let mut rest = &corners[..];
                for count in indices(counts)? {
                    let face = rest.split_off(..count as usize);
                    polygon::add(
                        part,
                        face.ok_or_else(|| run.error("it has fewer corners than `vcount` says"))?,
                    )?;
                }
            }
        }
    }
    let found = part.triangles.len() - before;
    match count(list, "count") {
        Some(count) if kind == "triangles" && count > found => Err(Problem::error(format!(
            "it counts {count} triangles, but holds {found}"
        ))),
        _ => Ok(()),
    }
}
