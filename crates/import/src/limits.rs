//! Past these, a file is refused.

/// Of any file that is imported.
pub const FILE_BYTES: usize = 1 << 30;
/// In one file, with every copy of a placed part. Also the most vertices, and the most placings.
pub const TRIANGLES: usize = 20_000_000;
/// Of elements, nodes, assemblies and lists within each other.
pub const DEPTH: usize = 64;
/// Of a URDF model.
pub const LINKS: usize = 2_000;
/// Of one part. When it is reached, the pieces stand out by more than the tolerance.
pub const PIECES: usize = 1_000;
