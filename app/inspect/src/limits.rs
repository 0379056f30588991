//! Sizes past which a shader is refused. `docs/limits.md` states them for users.

/// Any file that is read: shaders, textures, meshes and buffers.
pub const FILE_BYTES: u64 = 256 << 20;

pub const SOURCE_BYTES: usize = 16 << 20;

/// Operators in one expression, and branches in one `else if` chain. naga recurses once for each.
pub const CHAIN_LENGTH: usize = 25_000;

/// The same for glslang, whose printed tree is quadratic in the length of a chain.
pub const GLSLANG_CHAIN_LENGTH: usize = 5_000;

/// Operations that lead to one value, over any number of statements.
pub const VALUE_DEPTH: usize = 100_000;

/// Brackets within brackets, and macros within macros.
pub const NESTING: usize = 1_000;

/// Arrays and structs within each other.
pub const TYPE_DEPTH: usize = 255;

/// Of one struct, with those of its members. An array counts as one element.
pub const TYPE_MEMBERS: u64 = 100_000;

/// At module scope in WGSL, and functions in SPIR-V.
pub const DECLARATIONS: usize = 50_000;

/// naga's SPIR-V reader copies every constant and global into every function, at 150 bytes each.
pub const FUNCTIONS_TIMES_GLOBALS: usize = 10_000_000;

/// In one WGSL function or constant.
pub const DECLARATION_TOKENS: usize = 1_000_000;

pub const CONSTANT_VALUES: u64 = 1 << 20;

/// Over all the uses of WGSL constants, each of which naga may copy.
pub const COPIED_VALUES: u64 = 1 << 23;

/// One variable or value outside a buffer, where naga writes the module.
pub const VALUE_BYTES: u64 = 16 << 20;

pub const INCLUDE_DEPTH: usize = 64;

/// A file counts each time that it is included.
pub const INCLUDES: usize = 20_000;

/// What all the uses of macros expand to.
pub const MACRO_TOKENS: u64 = 2_000_000;

/// Room for [`CHAIN_LENGTH`] levels of naga's recursion. Only the pages in use take memory.
pub const STACK_BYTES: usize = 512 << 20;

/// For one call to glslang or SPIRV-Tools.
pub const COMPILER_TIME: std::time::Duration = std::time::Duration::from_secs(20);

/// For the process that runs them.
pub const COMPILER_BYTES: u64 = 1 << 30;

/// The buffers, targets and frame-sized textures of one preview.
pub const GPU_BYTES: u64 = 2 << 30;

/// The variables outside buffers that one invocation uses, and any one value.
pub const INVOCATION_BYTES: u64 = 256 << 10;

/// Of an entry point with every call inlined, as drivers compile it.
pub const INLINED_OPERATIONS: u64 = 2_000_000;

/// Listed for one shader. The rest are counted.
pub const UNIFORMITY_FINDINGS: usize = 100;

/// For the GPU's driver to compile a shader and run one piece of a frame.
pub const DRIVER_TIME: std::time::Duration = std::time::Duration::from_secs(120);
