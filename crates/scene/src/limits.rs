//! The sizes past which a scene is refused. Each is well above real use.

/// The bytes in one scene file.
pub const FILE_BYTES: usize = 256 << 20;
/// Brackets within brackets in a file.
pub const NESTING: usize = 32;
/// The characters in one expression.
pub const EXPRESSION_LENGTH: usize = 20_000;
/// Operations within operations in one expression.
pub const EXPRESSION_DEPTH: usize = 200;
/// The operations in one expression, with those of the probes that it names.
pub const EXPRESSION_OPERATIONS: usize = 50_000;
/// Components within components.
pub const COMPONENT_DEPTH: usize = 16;
/// The placed components in a scene, each copy of a pattern counted.
pub const COMPONENTS: usize = 500_000;
/// The values in the files of all placed components, each copy counted.
pub const PLACED_VALUES: usize = 50_000_000;
/// The emitted parts that a scene holds at one time.
pub const PARTS: usize = 2_000_000;
/// The corners of an outline or a profile.
pub const OUTLINE_POINTS: usize = 2_000;
/// The problems listed for one scene.
pub const PROBLEMS: usize = 200;
