//! What a probed shader is asked at run time, and what each invocation answers.

use naga::ResourceBinding;

pub(crate) const GROUP: u32 = 2;
pub(super) const QUERY: ResourceBinding = ResourceBinding { group: GROUP, binding: 0 };
pub(super) const RECORDS: ResourceBinding = ResourceBinding { group: GROUP, binding: 1 };

/// In place of a site: nothing.
pub(crate) const NOTHING: u32 = u32::MAX;
/// The last 32 branches up to `nth` as bits, how many there were in all, and whether it was discarded.
pub(crate) const PATH: u32 = u32::MAX - 1;
/// What the shader wrote to location 0.
pub(crate) const OUTPUT: u32 = u32::MAX - 2;

#[derive(Clone, Copy)]
pub(crate) struct Query {
    pub(crate) site: u32,
    /// Its value is kept up to this hit, counted from 1…
    pub(crate) nth: u32,
    /// …and up to this many operations.
    pub(crate) until: u32,
    pub(crate) piece: u32,
    /// The pixels, the vertices and instances, or the invocations whose records are stored.
    pub(crate) origin: [u32; 3],
    pub(crate) extent: [u32; 3],
    pub(crate) first_record: u32,
    /// Tells the fragment that is meant from others at its pixel.
    pub(crate) depth: u32,
    /// Otherwise a discarded fragment runs on without recording, so that it can answer.
    pub(crate) discards: bool,
    /// A dispatch may be only a part of the shader's own.
    pub(crate) first_workgroup: [u32; 3],
    pub(crate) workgroups: [u32; 3],
    /// How a vertex's words become floats to interpolate: 0 as they are, 1 from signed, 2 from unsigned.
    pub(crate) conversion: u32,
}

/// Where a query's fields lie, as a row of four words and a place in it.
pub(super) mod at {
    pub(crate) const SITE: [u32; 2] = [0, 0];
    pub(crate) const NTH: [u32; 2] = [0, 1];
    pub(crate) const UNTIL: [u32; 2] = [0, 2];
    pub(crate) const PIECE: [u32; 2] = [0, 3];
    pub(crate) const ORIGIN: u32 = 1;
    pub(crate) const FIRST_RECORD: [u32; 2] = [1, 3];
    pub(crate) const EXTENT: u32 = 2;
    pub(crate) const DEPTH: [u32; 2] = [2, 3];
    pub(crate) const FIRST_WORKGROUP: u32 = 3;
    pub(crate) const DISCARDS: [u32; 2] = [3, 3];
    pub(crate) const WORKGROUPS: u32 = 4;
    pub(crate) const CONVERSION: [u32; 2] = [4, 3];
}

impl Query {
    pub(crate) const ROWS: usize = 5;

    pub(crate) const IDLE: Self = Self {
        site: NOTHING,
        nth: u32::MAX,
        until: u32::MAX,
        piece: 0,
        origin: [0; 3],
        extent: [0; 3],
        first_record: 0,
        depth: 0,
        discards: true,
        first_workgroup: [0; 3],
        workgroups: [0; 3],
        conversion: 0,
    };

    pub(crate) fn rows(&self) -> [[u32; 4]; Self::ROWS] {
        let row = |[x, y, z]: [u32; 3], last| [x, y, z, last];
        [
            [self.site, self.nth, self.until, self.piece],
            row(self.origin, self.first_record),
            row(self.extent, self.depth),
            row(self.first_workgroup, self.discards.into()),
            row(self.workgroups, self.conversion),
        ]
    }
}

/// All zero where nothing ran.
#[derive(Clone, Copy, Default)]
pub(crate) struct Record {
    /// The kept piece. With checks: the operations before the fault, and the length of its array.
    pub(crate) words: [u32; 4],
    /// The site's hits. With checks: the first that failed, counted from 1.
    pub(crate) count: u32,
    pub(crate) operations: u32,
    pub(crate) iterations: u32,
    pub(crate) depth: u32,
}

impl Record {
    pub(crate) const BYTES: u64 = 32;

    pub(crate) fn new([words, [count, operations, iterations, depth]]: [[u32; 4]; 2]) -> Self {
        Self { words, count, operations, iterations, depth }
    }

    pub(crate) fn has_run(&self) -> bool {
        self.operations > 0
    }
}
