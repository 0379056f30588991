//! The analyses of one shader that are worked out off the window's thread, when a pane first shows them.

use std::sync::Arc;

use egui::Ui;
use shaderscope_inspect::cost::{self, Cost, Counts};
use shaderscope_inspect::diff::{Change, Diff, DiffRow};
use shaderscope_inspect::interface::{Interface, ReportLine};
use shaderscope_inspect::memory::{self, Layout};
use shaderscope_inspect::spirv::Listing;
use shaderscope_inspect::{Inspection, Missing};
use shaderscope_live::{Derived, Finding};

use crate::symbols::{self, Symbol};
use crate::wake::waker;

pub(crate) struct Changes {
    pub(crate) diff: Diff,
    pub(crate) rows: Vec<DiffRow>,
}

pub(crate) struct Findings {
    pub(crate) memory: Derived<Arc<[Layout]>>,
    pub(crate) interface: Derived<Arc<[ReportLine]>>,
    pub(crate) cost: Derived<Arc<Cost>>,
    pub(crate) symbols: Derived<Vec<Symbol>>,
    /// These two take the earlier revision first.
    pub(crate) totals: Derived<Change<Counts>, 2>,
    pub(crate) changes: Derived<Arc<Changes>, 2>,
}

pub(crate) fn listings([old, new]: &[Arc<Inspection>; 2]) -> Result<Change<&Listing>, Missing> {
    Ok(Change { old: old.listing().map_err(Missing::clone)?, new: new.listing().map_err(Missing::clone)? })
}

impl Default for Findings {
    fn default() -> Self {
        Self {
            memory: Derived::new(|[shader]| memory::layouts(shader).map(Arc::from)),
            interface: Derived::new(|[shader]| Ok(Interface::new(shader)?.report().into())),
            cost: Derived::new(|[shader]| Cost::new(shader).map(Arc::new)),
            symbols: Derived::new(|[shader]| Ok(symbols::all(shader))),
            totals: Derived::new(|revisions| {
                let Change { old, new } = listings(revisions)?;
                Ok(Change { old: cost::total(old), new: cost::total(new) })
            }),
            changes: Derived::new(|revisions| {
                let Change { old, new } = listings(revisions)?;
                let diff = Diff::new(old, new);
                Ok(Arc::new(Changes { rows: diff.rows(), diff }))
            }),
        }
    }
}

/// May be for an earlier revision, which lets a pane keep its place until the next is ready.
pub(crate) fn latest<T: Send + Sync + 'static, const N: usize>(
    ui: &Ui,
    derived: &Derived<T, N>,
    inputs: &[Arc<Inspection>; N],
) -> Option<Arc<Finding<T, N>>> {
    derived.get(inputs.clone(), waker(ui.ctx()))
}

pub(crate) fn current<T: Send + Sync + 'static, const N: usize>(
    ui: &Ui,
    derived: &Derived<T, N>,
    inputs: &[Arc<Inspection>; N],
) -> Option<Arc<Finding<T, N>>> {
    latest(ui, derived, inputs).filter(|finding| finding.is_for(inputs))
}
