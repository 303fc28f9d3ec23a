//! Sorts patches of triangles into solids, each with its cavities.

use std::f64::consts::PI;

use nalgebra::Matrix4;

use super::{Sets, Surface};
use crate::Vector;

/// Every shell is compared with every other, so past this many they are all taken to be solids.
const NESTED_SHELLS: usize = 3_000;
/// The vertices of a shell that are tried for lying within another.
const SAMPLES: usize = 12;

/// One connected part.
#[derive(Debug)]
pub(crate) struct Solid {
    pub surface: Surface,
    pub closed: bool,
}

/// The solids in the order of the file, right side out, and how many triangles that turned.
pub fn solids(surface: &Surface, patches: &[Vec<u32>]) -> (Vec<Solid>, usize) {
    let mut shells = shells(surface, patches);
    let volumes: Vec<_> = shells.iter().map(|shell| shell.surface.volume()).collect();
    let holders = holders(&shells, &volumes);
    // A closed shell within an odd number of others is a cavity in the smallest of them.
    let host = |shell: usize| {
        let smallest = holders[shell]
            .iter()
            .min_by(|&&a, &&b| volumes[a].abs().total_cmp(&volumes[b].abs()));
        smallest
            .copied()
            .filter(|&host| holders[shell].len() % 2 == 1 && holders[host].len().is_multiple_of(2))
    };
    let mut turned = 0;
    for (at, shell) in shells.iter_mut().enumerate() {
        let volume = if shell.closed {
            volumes[at]
        } else {
            enclosed(&shell.surface)
        };
        if (volume < 0.0) != host(at).is_some() {
            shell.surface.turn_inside_out();
            turned += shell.surface.triangles.len();
        }
    }
    for (cavity, host) in (0..shells.len()).filter_map(|at| Some((at, host(at)?))) {
        let cavity = std::mem::take(&mut shells[cavity].surface);
        shells[host].surface.extend(&cavity, &Matrix4::identity());
    }
    shells.retain(|shell| !shell.surface.triangles.is_empty());
    (shells, turned)
}

/// The volume of an open shell, or zero if it is so flat that it has no inside to tell by.
fn enclosed(surface: &Surface) -> f64 {
    let volume = surface.clone().capped().volume();
    if volume.abs() > 1e-6 * surface.size().powi(3) {
        volume
    } else {
        0.0
    }
}

/// A closed patch is a shell. Open ones that share a vertex are one together.
fn shells(surface: &Surface, patches: &[Vec<u32>]) -> Vec<Solid> {
    let shell = |triangles: &[u32]| {
        let triangles = triangles.iter().map(|&at| surface.triangles[at as usize]);
        let surface = surface.merged(triangles, |old, _| old);
        Solid {
            closed: surface.border().is_empty(),
            surface,
        }
    };
    let (mut shells, mut open, mut sets) =
        (Vec::new(), Vec::new(), Sets::new(surface.vertices.len()));
    let anchor = |triangle: u32| surface.triangles[triangle as usize][0];
    for patch in patches {
        let alone = shell(patch);
        if alone.closed {
            shells.push((patch[0], alone));
            continue;
        }
        for vertex in patch.iter().flat_map(|&at| surface.triangles[at as usize]) {
            sets.join(vertex, anchor(patch[0]));
        }
        open.extend(patch);
    }
    let mut open: Vec<(u32, u32)> = open
        .into_iter()
        .map(|at| (sets.find(anchor(at)), at))
        .collect();
    open.sort_unstable();
    for group in open.chunk_by(|a, b| a.0 == b.0) {
        let triangles: Vec<_> = group.iter().map(|&(_, at)| at).collect();
        shells.push((triangles[0], shell(&triangles)));
    }
    shells.sort_by_key(|(first, _)| *first);
    shells.into_iter().map(|(_, shell)| shell).collect()
}

/// For each closed shell, the closed ones that it lies wholly within.
fn holders(shells: &[Solid], volumes: &[f64]) -> Vec<Vec<usize>> {
    let boxes: Vec<_> = shells.iter().map(|shell| shell.surface.bounds()).collect();
    let candidates = if shells.len() <= NESTED_SHELLS {
        shells.len()
    } else {
        0
    };
    let holds = |outer: usize, inner: usize| {
        let vertices = &shells[inner].surface.vertices;
        let mut samples = vertices.iter().step_by(vertices.len().div_ceil(SAMPLES));
        shells[outer].closed
            && shells[inner].closed
            && volumes[outer].abs() > volumes[inner].abs()
            && boxes[outer][0] < boxes[inner][0]
            && boxes[outer][1] > boxes[inner][1]
            && samples.all(|point| winding(&shells[outer].surface, point).abs() > 0.9)
    };
    (0..shells.len())
        .map(|inner| {
            (0..candidates)
                .filter(|&outer| holds(outer, inner))
                .collect()
        })
        .collect()
}

/// How many times a surface wraps a point: its solid angle over 4π, by Van Oosterom and Strackee.
fn winding(surface: &Surface, point: &Vector) -> f64 {
    let half_angle = |corners: [Vector; 3]| {
        let [a, b, c] = corners.map(|corner| (corner - point).normalize());
        a.dot(&b.cross(&c))
            .atan2(1.0 + a.dot(&b) + b.dot(&c) + c.dot(&a))
    };
    surface.faces().map(half_angle).sum::<f64>() / (2.0 * PI)
}
