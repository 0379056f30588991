//! Sizes past which a shader is refused. `docs/limits.md` states them for users.

/// Any file that is read: shaders, textures, meshes and buffers.
pub const FILE_BYTES: u64 = 256 << 20;

pub const SOURCE_BYTES: usize = 16 << 20;

/// Operators in one expression, and branches in one `else if` chain. naga recurses once for each.
pub const CHAIN_LENGTH: usize = 25_000;

/// Room for [`CHAIN_LENGTH`] levels of naga's recursion. Only the pages in use take memory.
pub const STACK_BYTES: usize = 512 << 20;

/// For one call to glslang or SPIRV-Tools.
pub const COMPILER_TIME: std::time::Duration = std::time::Duration::from_secs(20);

/// Listed for one shader. The rest are counted.
pub const UNIFORMITY_FINDINGS: usize = 100;

/// For the GPU's driver to compile a shader and run one piece of a frame.
pub const DRIVER_TIME: std::time::Duration = std::time::Duration::from_secs(120);
