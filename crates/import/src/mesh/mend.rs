//! Welding, dropping what is degenerate, and winding neighbours alike.

use std::collections::{HashMap, HashSet};

use super::Surface;
use crate::Vector;

/// Vertices on a border are one if they are this near, as a share of the mesh's size. It covers
/// single precision and text of six digits.
const CRACK: f64 = 2e-6;

/// Welds equal vertices and the two sides of cracks. Drops collapsed and repeated triangles.
pub fn weld(soup: &Surface) -> Surface {
    // Adding zero turns −0 into 0.
    let mut surface = soup.merged(soup.triangles.iter().copied(), |_, at| {
        at.map(|x| (x + 0.0).to_bits())
    });
    let edges = surface.edges();
    let odd: Vec<_> = edges
        .chunk_by(|a, b| a[..2] == b[..2])
        .filter(|edge| edge.len() != 2)
        .collect();
    if odd.is_empty() {
        return surface;
    }
    let lone = odd.iter().filter(|edge| edge.len() == 1);
    let twins = twins(&surface, lone.flat_map(|edge| [edge[0][0], edge[0][1]]));
    surface = surface.merged(surface.triangles.iter().copied(), |old, _| {
        *twins.get(&old).unwrap_or(&old)
    });
    let mut seen = HashSet::new();
    surface
        .triangles
        .retain(|&[a, b, c]| seen.insert([a, b, c].min([b, c, a]).min([c, a, b])));
    surface
}

/// For each of these vertices that lies by an earlier one, that one.
fn twins(surface: &Surface, vertices: impl Iterator<Item = u32>) -> HashMap<u32, u32> {
    let reach = CRACK * surface.size();
    let origin = surface.vertices[0];
    let (mut cells, mut twins) = (HashMap::new(), HashMap::new());
    for vertex in vertices {
        // Whatever is within half a cell lies in one of the eight cells around the nearest corner.
        let place: Vector = (surface.vertices[vertex as usize] - origin) / (2.0 * reach);
        let around = (0..8).map(|corner| {
            place.map_with_location(|axis, _, x| x.round() as i64 - (corner >> axis & 1))
        });
        let near = around.filter_map(|cell| cells.get(&cell).copied());
        let distance = |other: u32| {
            (surface.vertices[other as usize] - surface.vertices[vertex as usize]).norm()
        };
        match near.into_iter().find(|&other| distance(other) <= reach) {
            Some(other) => twins.insert(vertex, other),
            None => cells.insert(place.map(|x| x.floor() as i64), vertex),
        };
    }
    twins
}

/// Winds each triangle as most of its patch is wound, and gives the triangles of each patch.
/// A patch is joined across the edges that have exactly two triangles.
pub fn wind(surface: &mut Surface) -> (Vec<Vec<u32>>, usize) {
    let count = surface.triangles.len();
    // Across each side: the neighbour, and whether it is wound the other way.
    let mut across = vec![None; 3 * count];
    for edge in surface.edges().chunk_by(|a, b| a[..2] == b[..2]) {
        if let [one, other] = *edge {
            let differs = surface.rises(one) == surface.rises(other);
            across[one[2] as usize] = Some((other[2] / 3, differs));
            across[other[2] as usize] = Some((one[2] / 3, differs));
        }
    }
    let (mut flips, mut patches, mut turned) = (vec![None; count], Vec::new(), 0);
    for seed in 0..count {
        if flips[seed].is_some() {
            continue;
        }
        flips[seed] = Some(false);
        let (mut patch, mut next) = (vec![seed as u32], 0);
        while let Some(triangle) = patch.get(next).map(|&triangle| triangle as usize) {
            let flipped = flips[triangle] == Some(true);
            for &(neighbour, differs) in across[3 * triangle..][..3].iter().flatten() {
                if flips[neighbour as usize].is_none() {
                    flips[neighbour as usize] = Some(flipped != differs);
                    patch.push(neighbour);
                }
            }
            next += 1;
        }
        let flipped = patch
            .iter()
            .filter(|&&triangle| flips[triangle as usize] == Some(true));
        let minority = Some(2 * flipped.count() <= patch.len());
        for &triangle in patch
            .iter()
            .filter(|&&triangle| flips[triangle as usize] == minority)
        {
            surface.triangles[triangle as usize].swap(1, 2);
            turned += 1;
        }
        patch.sort_unstable();
        patches.push(patch);
    }
    (patches, turned)
}
