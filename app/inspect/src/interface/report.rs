//! The interface as rows of text.

use super::{BindingUse, Entry, Hindrance, Interface, Unused, Varying, Workgroup};
use crate::ir::Node;
use crate::{Choice, Location, Role, Row};

#[derive(Default)]
pub struct ReportLine {
    pub row: Row,
    /// What a click selects, where it is not on a link.
    pub node: Option<Node>,
    pub location: Option<Location>,
    pub is_warning: bool,
}

#[derive(Default)]
struct Report {
    lines: Vec<ReportLine>,
    last_label: &'static str,
}

impl Interface {
    pub fn report(&self) -> Vec<ReportLine> {
        let mut report = Report::default();
        self.entry_points.iter().for_each(|entry| report.entry(entry));
        if !self.unused.is_empty() {
            let row = report.heading(None).push(Role::Heading, "Unused");
            if let Some(entry) = self.entry_points.first().filter(|_| self.has_other_entries) {
                row.push(Role::Heading, " by ").push(Role::Heading, &entry.name);
            }
            self.unused.iter().for_each(|unused| report.unused(unused));
        }
        report.lines
    }
}

impl Report {
    fn heading(&mut self, node: Option<Node>) -> &mut Row {
        self.lines.extend((!self.lines.is_empty()).then(ReportLine::default));
        self.last_label = "";
        &mut self.lines.push_mut(ReportLine { node, ..ReportLine::default() }).row
    }

    /// A label is written once for the lines under it.
    fn line(&mut self, label: &'static str, node: Option<Node>) -> &mut ReportLine {
        let label = if std::mem::replace(&mut self.last_label, label) == label { "" } else { label };
        let line = self.lines.push_mut(ReportLine { node, ..ReportLine::default() });
        line.row.push_display(Role::Comment, format_args!("  {label:11}"));
        line
    }

    fn entry(&mut self, entry: &Entry) {
        let heading = self.heading(Some(Node::Function(entry.id)));
        heading.push(Role::Heading, &entry.name).push(Role::Plain, "  ").push(Role::Attribute, entry.stage);
        if entry.bindings.is_empty() {
            self.line("bindings", None).row.push(Role::Comment, "none");
        }
        entry.bindings.iter().for_each(|used| self.binding(used));
        entry.inputs.iter().for_each(|input| self.varying("inputs", input));
        entry.outputs.iter().for_each(|output| self.varying("outputs", output));
        entry.workgroup.iter().for_each(|workgroup| self.workgroup(workgroup));

        let row = &mut self.line("features", None).row;
        match entry.features.as_slice() {
            [] => row.push(Role::Comment, "none"),
            features => row.push(Role::Attribute, &features.join(" | ")),
        };
        if !entry.features_elsewhere.is_empty() {
            row.push(Role::Comment, ", and for other code in the module ");
            row.push(Role::Attribute, &entry.features_elsewhere.join(" | "));
        }
        if entry.browser.is_empty() {
            self.line("browser", None).row.push(Role::Comment, "nothing found that would stop it");
        }
        for obstacle in &entry.browser {
            let line = self.line("browser", None);
            line.is_warning = obstacle.kind != Hindrance::Language;
            line.row.push(Role::Plain, &obstacle.message);
            line.end_with(&obstacle.span);
        }
    }

    fn binding(&mut self, used: &BindingUse) {
        let row = &mut self.line("bindings", Some(Node::Global(used.global))).row;
        let place = used.binding.map(|binding| format!("{}:{binding}", used.group.unwrap_or(0)));
        row.push_display(Role::Number, format_args!("{:5}", place.unwrap_or_default()));
        row.push(Role::Name, &used.name).push(Role::Punctuation, ": ").push(Role::Type, &used.ty);
        row.push_display(
            Role::Comment,
            format_args!("  {}, {}", used.kind.name(), used.access.join(" and ")),
        );
        if used.through.iter().all(Vec::is_empty) {
            return;
        }
        for (number, chain) in used.through.iter().enumerate() {
            row.push(Role::Comment, if number == 0 { "  " } else { " and " });
            row.push(Role::Comment, if chain.is_empty() { "directly" } else { "through " });
            for (depth, call) in chain.iter().enumerate() {
                row.push(Role::Punctuation, if depth == 0 { "" } else { " → " });
                row.push_link(Role::Function, &call.name, Node::Function(call.callee));
            }
        }
        if used.users > used.through.len() {
            row.push_display(Role::Comment, format_args!(" and {} more", used.users - used.through.len()));
        }
    }

    fn varying(&mut self, label: &'static str, varying: &Varying) {
        let row = self.line(label, None).row.push(Role::Attribute, &varying.attributes).space();
        if let Some(name) = &varying.name {
            row.push(Role::Name, name).push(Role::Punctuation, ": ");
        }
        row.push(Role::Type, &varying.ty);
    }

    fn workgroup(&mut self, workgroup: &Workgroup) {
        const OPEN: &str = "set by an override";
        let bytes =
            |bytes: Option<u64>| bytes.map_or(format!("size {OPEN}"), |bytes| format!("{bytes} bytes"));
        let size =
            workgroup.size.map_or(format!("invocations {OPEN}"), |[x, y, z]| format!("{x} × {y} × {z}"));
        let row = self.line("workgroup", None).row.push(Role::Number, &size);
        row.push(Role::Comment, "  memory ").push(Role::Number, &bytes(workgroup.bytes));
        for variable in &workgroup.variables {
            let row = &mut self.line("workgroup", Some(Node::Global(variable.global))).row;
            row.push(Role::Name, &variable.name).push(Role::Punctuation, ": ").push(Role::Type, &variable.ty);
            row.push(Role::Plain, "  ").push(Role::Comment, &bytes(variable.bytes));
        }
    }

    fn unused(&mut self, unused: &Unused) {
        let line = self.line(unused.kind.name(), unused.node);

        line.row.push(Role::Name, &unused.name);
        if let Some(function) = &unused.function {
            line.row.push(Role::Comment, "  never read in ").push(Role::Function, function);
        }
        line.end_with(&unused.span);
    }
}

impl ReportLine {
    fn end_with(&mut self, location: &Option<Location>) {
        self.location.clone_from(location);
        if let Some(location) = location {
            let file = location.source.path.file_name().unwrap_or_default().display();
            self.row.push_display(Role::Comment, format_args!("  {file}:{}", location.start()));
        }
    }
}
