//! Counts verdicts, and prints them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) enum Verdict {
    Pass,
    /// The shader is wrong, or needs something that we lack, and we said so.
    Miss(String),
    /// Our fault.
    Broken(String),
}

#[derive(Default)]
pub(crate) struct Tally(Mutex<BTreeMap<&'static str, Vec<(PathBuf, Verdict)>>>);

impl Tally {
    pub(crate) fn record(&self, measure: &'static str, path: &Path, verdict: Verdict) {
        self.0.lock().unwrap().entry(measure).or_default().push((path.to_owned(), verdict));
    }

    /// Returns whether nothing is broken. `CORPUS_MISSES=1` lists the misses too.
    pub(crate) fn print(self) -> bool {
        let lists_misses = std::env::var_os("CORPUS_MISSES").is_some();
        let mut is_sound = true;
        for (measure, mut verdicts) in self.0.into_inner().unwrap() {
            let passes = verdicts.iter().filter(|(_, verdict)| matches!(verdict, Verdict::Pass)).count();
            println!("{passes:>6} of {:<6} {measure}", verdicts.len());
            verdicts.sort_by(|a, b| a.0.cmp(&b.0));
            for (path, verdict) in verdicts {
                match verdict {
                    Verdict::Miss(cause) if lists_misses => {
                        println!("         miss {}: {cause}", path.display())
                    }
                    Verdict::Broken(cause) => {
                        println!("       BROKEN {}: {cause}", path.display());
                        is_sound = false;
                    }
                    Verdict::Pass | Verdict::Miss(_) => {}
                }
            }
        }
        is_sound
    }
}
