//! glTF 2 and its binary form, GLB: the triangles of the default scene.

use base64::Engine;
use nalgebra::{Matrix4, Quaternion, UnitQuaternion};
use serde::Deserialize;
use trunnion_scene::{Problem, Source};

use super::text::{self, at_line, cut_short};
use super::{Contents, Up, Walk, polygon, within_limit};
use crate::mesh::Surface;
use crate::{Result, Vector};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Root {
    scene: usize,
    scenes: Vec<Scene>,
    nodes: Vec<Node>,
    meshes: Vec<Mesh>,
    accessors: Vec<Accessor>,
    buffer_views: Vec<View>,
    buffers: Vec<Buffer>,
    extensions_required: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Scene {
    nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Node {
    mesh: Option<usize>,
    children: Vec<usize>,
    matrix: Option<[f64; 16]>,
    translation: [f64; 3],
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
}

#[derive(Deserialize)]
struct Mesh {
    primitives: Vec<Primitive>,
}

#[derive(Deserialize)]
struct Primitive {
    attributes: Attributes,
    indices: Option<usize>,
    mode: Option<u32>,
}

#[derive(Deserialize)]
struct Attributes {
    #[serde(rename = "POSITION")]
    position: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Accessor {
    buffer_view: Option<usize>,
    byte_offset: u32,
    component_type: u32,
    normalized: bool,
    count: u32,
    sparse: Option<serde::de::IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct View {
    buffer: usize,
    byte_offset: u32,
    byte_length: u32,
    byte_stride: Option<u8>,
}

#[derive(Deserialize)]
struct Buffer {
    uri: Option<String>,
}

pub fn read(bytes: &[u8], file: &Source) -> Result<Contents> {
    let (root, binary) = parse(bytes)?;
    if let Some(name) = root
        .extensions_required
        .iter()
        .find(|name| name.ends_with("compression"))
    {
        return Err(
            Problem::error(format!("it is compressed with {}", text::excerpt(name)))
                .advise("Export it without compression."),
        );
    }
    let buffers = root
        .buffers
        .iter()
        .map(|buffer| match buffer.uri.as_deref() {
            None => Ok(binary.to_vec()),
            Some(uri) => match uri
                .strip_prefix("data:")
                .and_then(|data| data.split_once(','))
            {
                Some((_, data)) => base64::prelude::BASE64_STANDARD
                    .decode(data)
                    .map_err(|error| Problem::error(format!("a buffer is not base64: {error}"))),
                None => super::bytes(&file.resolve(&unescape(uri))),
            },
        });
    let reader = Reader {
        buffers: buffers.collect::<Result<_>>()?,
        root: &root,
    };
    let (mut surface, mut walk) = (Surface::default(), Walk::default());
    if root.scenes.is_empty() {
        for mesh in &root.meshes {
            reader.mesh(mesh, &Matrix4::identity(), &mut surface)?;
        }
    } else {
        let nodes = item(&root.scenes, root.scene, "scene")?.nodes.iter().rev();
        let mut open: Vec<_> = nodes.map(|&node| (node, Matrix4::identity(), 0)).collect();
        while let Some((node, above, depth)) = open.pop() {
            walk.enter(depth)?;
            let node = item(&root.nodes, node, "node")?;
            let pose = above * node.transform();
            if let Some(mesh) = node.mesh {
                reader.mesh(item(&root.meshes, mesh, "mesh")?, &pose, &mut surface)?;
            }
            open.extend(
                node.children
                    .iter()
                    .rev()
                    .map(|&child| (child, pose, depth + 1)),
            );
        }
    }
    Ok(Contents {
        surface,
        unit: Some(1.0),
        up: Some(Up::Y),
    })
}

/// The paths of the buffers that are files of their own.
pub fn buffer_files(bytes: &[u8]) -> Result<Vec<String>> {
    let uris = parse(bytes)?
        .0
        .buffers
        .into_iter()
        .filter_map(|buffer| buffer.uri);
    Ok(uris
        .filter(|uri| !uri.starts_with("data:"))
        .map(|uri| unescape(&uri))
        .collect())
}

/// The description, and the binary chunk if it is a GLB file.
fn parse(bytes: &[u8]) -> Result<(Root, &[u8])> {
    // A chunk is its length, four letters, and its bytes.
    let chunk = |start: usize| {
        let length = u32::from_le_bytes(*bytes.get(start..)?.first_chunk()?) as usize;
        bytes.get(start + 8..)?.get(..length)
    };
    let (json, binary) = match bytes.starts_with(b"glTF") {
        true => {
            let json = chunk(12).ok_or_else(|| cut_short("its description is not whole"))?;
            (json, chunk(20 + json.len()).unwrap_or_default())
        }
        false => (bytes, &[][..]),
    };
    let root = serde_json::from_str(&text::decode(json)).map_err(|error| {
        at_line(error.line())(match error.is_eof() {
            true => cut_short("its description is not whole"),
            false => Problem::error(format!("it is not sound glTF 2: {error}")),
        })
    });
    Ok((root?, binary))
}

/// A path in which `%20` stands for a space.
fn unescape(uri: &str) -> String {
    let mut parts = uri.split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        match part
            .get(..2)
            .and_then(|hex| u8::from_str_radix(hex, 16).ok())
        {
            Some(byte) => bytes.extend([byte].iter().chain(&part.as_bytes()[2..])),
            None => bytes.extend(b"%".iter().chain(part.as_bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn item<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    list.get(index)
        .ok_or_else(|| Problem::error(format!("it names {what} {index}, which it does not have")))
}

impl Node {
    fn transform(&self) -> Matrix4<f64> {
        let turn = self
            .rotation
            .map(|xyzw| UnitQuaternion::new_normalize(Quaternion::from(xyzw)));
        let composed = (turn.unwrap_or_default().to_homogeneous())
            .prepend_nonuniform_scaling(&Vector::from(self.scale.unwrap_or([1.0; 3])))
            .append_translation(&Vector::from(self.translation));
        self.matrix
            .map_or(composed, |columns| Matrix4::from_column_slice(&columns))
    }
}

struct Reader<'a> {
    root: &'a Root,
    buffers: Vec<Vec<u8>>,
}

impl Reader<'_> {
    fn mesh(&self, mesh: &Mesh, pose: &Matrix4<f64>, whole: &mut Surface) -> Result<()> {
        for primitive in &mesh.primitives {
            // The modes below 4 are points and lines.
            let (Some(position), mode @ 4..) =
                (primitive.attributes.position, primitive.mode.unwrap_or(4))
            else {
                continue;
            };
            let vertices: Vec<_> = self.numbers::<3>(position)?.map(Vector::from).collect();
            let indices: Vec<u32> = match primitive.indices {
                Some(indices) => self.numbers(indices)?.map(|[index]| index as u32).collect(),
                None => (0..vertices.len() as u32).collect(),
            };
            let triangles = match mode {
                4 => indices.as_chunks().0.to_vec(),
                5 => polygon::strip(&indices).collect(),
                _ => polygon::fan(&indices).collect(),
            };
            whole.append(
                &Surface {
                    vertices,
                    triangles,
                },
                pose,
            )?;
            within_limit(whole.triangles.len().max(whole.vertices.len()))?;
        }
        Ok(())
    }

    fn numbers<const N: usize>(&self, index: usize) -> Result<impl Iterator<Item = [f64; N]>> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let unreadable = |why| Problem::error(format!("accessor {index} {why}"));
        type Decode = fn(&[u8]) -> f64;
        let (size, full, number): (usize, f64, Decode) = match accessor.component_type {
            5120 => (1, 127.0, |b| (b[0] as i8).into()),
            5121 => (1, 255.0, |b| b[0].into()),
            5122 => (2, 32767.0, |b| i16::from_le_bytes([b[0], b[1]]).into()),
            5123 => (2, 65535.0, |b| u16::from_le_bytes([b[0], b[1]]).into()),
            5125 => (4, 1.0, |b| {
                u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()
            }),
            5126 => (4, 1.0, |b| {
                f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()
            }),
            _ => return Err(unreadable("has an unknown type of number")),
        };
        let view = accessor.buffer_view.filter(|_| accessor.sparse.is_none());
        let view = view.ok_or_else(|| unreadable("is sparse, which cannot be read"))?;
        let view = item(&self.root.buffer_views, view, "buffer view")?;
        let stride = view.byte_stride.map_or(0, usize::from).max(N * size);
        let count = accessor.count as usize;
        let bytes = item(&self.buffers, view.buffer, "buffer")?
            .get(view.byte_offset as usize..)
            .and_then(|bytes| bytes.get(accessor.byte_offset as usize..view.byte_length as usize))
            .filter(|bytes| count * stride + N * size <= bytes.len() + stride)
            .ok_or_else(|| {
                cut_short(&format!(
                    "accessor {index} counts more than its buffer holds"
                ))
            })?;
        let scale = if accessor.normalized { full } else { 1.0 };
        Ok((0..count).map(move |at| {
            std::array::from_fn(|axis| number(&bytes[at * stride + axis * size..]) / scale)
        }))
    }
}
