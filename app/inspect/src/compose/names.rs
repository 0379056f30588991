//! Imported items need names that nothing else has. The user sees their own again afterwards.

use naga::{Module, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Diagnostic;

#[derive(Default)]
pub(super) struct Names {
    modules: Vec<String>,
    /// For each unique name, its module's number and the item's own name.
    items: FxHashMap<String, (usize, String)>,
}

impl Names {
    pub(super) fn unique(&mut self, module: &str, item: &str) -> String {
        let number = self.modules.iter().position(|other| other == module).unwrap_or_else(|| {
            self.modules.push(module.to_owned());
            self.modules.len() - 1
        });
        let name = format!("{item}__m{number}");
        self.items.entry(name.clone()).or_insert_with(|| (number, item.to_owned()));
        name
    }

    pub(super) fn module_of(&self, name: &str) -> Option<&str> {
        Some(&self.modules[self.items.get(name)?.0])
    }

    pub(super) fn original<'a>(&'a self, name: &'a str) -> &'a str {
        self.items.get(name).map_or(name, |(_, item)| item)
    }

    pub(super) fn restore_in_message(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let is_separator = |c: char| !unicode_ident::is_xid_continue(c);
        for message in
            diagnostic.related.iter_mut().map(|related| &mut related.message).chain([&mut diagnostic.message])
        {
            let restore = |piece: &str| {
                let word = piece.trim_end_matches(is_separator);
                format!("{}{}", self.original(word), &piece[word.len()..])
            };
            *message = message.split_inclusive(is_separator).map(restore).collect();
        }
        diagnostic
    }

    /// Of two items with one name, the imported one keeps its suffix.
    pub(super) fn restore_in_module(&self, module: &mut Module) {
        let mut type_names: Vec<_> = module.types.iter().map(|(_, ty)| ty.name.clone()).collect();
        self.restore(type_names.iter_mut());
        for ((handle, ty), name) in module.types.clone().iter().zip(type_names) {
            if ty.name != name {
                module.types.replace(handle, Type { name, inner: ty.inner.clone() });
            }
        }
        self.restore(module.functions.iter_mut().map(|(_, function)| &mut function.name));
        self.restore(module.constants.iter_mut().map(|(_, constant)| &mut constant.name));
        let globals = module.global_variables.iter_mut().map(|(_, global)| &mut global.name);
        self.restore(
            globals.chain(module.overrides.iter_mut().map(|(_, declaration)| &mut declaration.name)),
        );
    }

    fn restore<'a>(&self, names: impl Iterator<Item = &'a mut Option<String>>) {
        let names: Vec<_> = names.flatten().collect();
        let mut taken: FxHashSet<String> = names.iter().map(|name| (**name).clone()).collect();
        for name in names {
            let original = self.original(name).to_owned();
            if taken.insert(original.clone()) {
                *name = original;
            }
        }
    }
}
