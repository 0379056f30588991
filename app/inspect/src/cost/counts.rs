//! Instruction counts by kind.

use std::ops::{AddAssign, Index};

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::{Choice, choices};

choices! {
    Kind {
        Arithmetic = "arithmetic", Transcendental = "transcendental", Texture = "texture", Memory = "memory",
        Branch = "branch", Other = "other",
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts([u64; Kind::ALL.len()]);

impl Counts {
    pub(super) fn count(&mut self, kind: Kind) {
        self.0[kind as usize] += 1;
    }

    pub fn total(&self) -> u64 {
        self.0.iter().fold(0, |sum, &count| sum.saturating_add(count))
    }

    /// Such as `3 arithmetic, 1 texture`.
    pub fn describe(&self) -> String {
        let present = Kind::ALL.iter().filter(|&&kind| self[kind] > 0);
        present.map(|&kind| format!("{} {}", self[kind], kind.name())).collect::<Vec<_>>().join(", ")
    }

    /// Such as `+3 arithmetic, -1 texture`.
    pub fn describe_change(&self, old: &Self) -> String {
        let changed = Kind::ALL.iter().filter(|&&kind| self[kind] != old[kind]);
        let change =
            |&kind: &Kind| format!("{:+} {}", i128::from(self[kind]) - i128::from(old[kind]), kind.name());
        changed.map(change).collect::<Vec<_>>().join(", ")
    }
}

impl Index<Kind> for Counts {
    type Output = u64;

    fn index(&self, kind: Kind) -> &u64 {
        &self.0[kind as usize]
    }
}

/// It saturates, since counts with calls can double at each level.
impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(count, more)| *count = count.saturating_add(more));
    }
}

impl Serialize for Counts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("total", &self.total())?;
        Kind::ALL.iter().try_for_each(|&kind| map.serialize_entry(kind.name(), &self[kind]))?;
        map.end()
    }
}
