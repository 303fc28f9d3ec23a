//! Keeps slow decompositions in the user's cache folder. If that fails, they are computed again.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::mesh::Solid;
use crate::types::Vector;

/// A quicker decomposition is not worth a file.
const MIN_DURATION: Duration = Duration::from_secs(1);
/// Part of the key. Raise it when the algorithm gives other pieces for the same input.
const VERSION: u32 = 2;

/// The corners of each piece, and the largest deviation.
pub type Decomposition = (Vec<Vec<Vector>>, f64);
/// A decomposition as bit patterns, which JSON keeps exactly, and their checksum.
type Stored = ((Vec<Vec<[u64; 3]>>, u64), u64);

pub fn get_or_compute(
    solids: Vec<Solid>,
    (tolerance, budget): (f64, usize),
    compute: impl FnOnce(Vec<Solid>) -> Decomposition,
) -> Decomposition {
    let path = path(&solids, tolerance, budget);
    let stored = path
        .as_ref()
        .and_then(|path| serde_json::from_slice::<Stored>(&fs::read(path).ok()?).ok());
    if let Some(((pieces, deviation), _)) = stored.filter(|(bits, sum)| hash(bits) == *sum) {
        let piece = |corners: Vec<[u64; 3]>| {
            corners
                .into_iter()
                .map(|bits| bits.map(f64::from_bits).into())
                .collect()
        };
        return (
            pieces.into_iter().map(piece).collect(),
            f64::from_bits(deviation),
        );
    }
    let start = Instant::now();
    let (pieces, deviation) = compute(solids);
    if let Some(path) = path.filter(|_| start.elapsed() > MIN_DURATION) {
        let bits: (Vec<_>, _) = (
            pieces.iter().map(|corners| bits(corners)).collect(),
            deviation.to_bits(),
        );
        let text = serde_json::to_vec(&(&bits, hash(&bits))).unwrap_or_default();
        _ = fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(path, text));
    }
    (pieces, deviation)
}

fn path(solids: &[Solid], tolerance: f64, budget: usize) -> Option<PathBuf> {
    let solids = solids
        .iter()
        .map(|Solid { surface, .. }| hash(&(bits(&surface.vertices), &surface.triangles)));
    let key = hash(&(
        VERSION,
        tolerance.to_bits(),
        budget,
        solids.collect::<Vec<_>>(),
    ));
    let folders = directories::ProjectDirs::from("", "", "trunnion")?;
    Some(folders.cache_dir().join(format!("pieces/{key:016x}.json")))
}

fn bits(points: &[Vector]) -> Vec<[u64; 3]> {
    points
        .iter()
        .map(|point| point.map(f64::to_bits).into())
        .collect()
}

fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
