//! Pairs WGSL text with the IR that naga made of it.
//!
//! naga's spans miss what people click most: a built-in call's span is its name alone, a load of a
//! local has none, and a use of a `let` makes no node. So this parses the text again, in the order
//! in which naga lowers it, and finds each piece's node by its span, its scope or its place in line.
//! naga has accepted the text by now, so the parser checks nothing.

mod expressions;
mod function_index;
mod statements;

use naga::Module;
use rustc_hash::FxHashMap;

use super::cursor::Cursor;
use crate::ir::{self, FunctionId, Node};
use crate::links::SourceLinksBuilder;
use crate::text::Kind;
use crate::{SourceLinks, TextRange};
use statements::FunctionLinker;

/// What a name at module scope stands for. Constants of abstract type have no node.
#[derive(Clone, Copy)]
struct ModuleName {
    node: Option<Node>,
    is_value: bool,
}

struct Linker<'a> {
    module: &'a Module,
    cursor: Cursor<'a>,
    names: FxHashMap<&'a str, ModuleName>,
    links: SourceLinksBuilder,
}

pub(crate) fn link(text: &str, module: &Module) -> SourceLinks {
    let mut linker = Linker {
        module,
        cursor: Cursor::new(text),
        names: FxHashMap::default(),
        links: SourceLinksBuilder::new(module),
    };
    linker.collect_names();
    linker.declarations();
    linker.links.finish()
}

impl<'a> Linker<'a> {
    fn collect_names(&mut self) {
        let module = self.module;
        while !self.cursor.at_end() {
            if self.cursor.is(b'{') {
                self.cursor.skip_group();
            } else if self.cursor.eat_word("const") {
                self.names.insert(self.cursor.word(), ModuleName { node: None, is_value: true });
            } else {
                self.cursor.advance();
            }
        }
        self.cursor.rewind_to(0);

        let types = module.types.iter().map(|(handle, ty)| (&ty.name, Node::Type(handle)));
        let constants =
            module.constants.iter().map(|(handle, constant)| (&constant.name, Node::Constant(handle)));
        let overrides = module.overrides.iter().map(|(handle, item)| (&item.name, Node::Override(handle)));
        let globals =
            module.global_variables.iter().map(|(handle, global)| (&global.name, Node::Global(handle)));
        let functions = ir::functions(module).map(|(id, function)| (&function.name, Node::Function(id)));
        for (name, node) in types.chain(constants).chain(overrides).chain(globals).chain(functions) {
            let is_value = !matches!(node, Node::Type(_) | Node::Function(_));
            self.names.extend(name.as_deref().map(|name| (name, ModuleName { node: Some(node), is_value })));
        }
    }

    fn declarations(&mut self) {
        while !self.cursor.at_end() {
            self.skip_attributes();
            let keyword = self.cursor.word();
            self.cursor.advance();
            if self.cursor.is(b'<') {
                self.template();
            }
            let declared = self.names.get(self.cursor.word()).and_then(|name| name.node);
            if let Some(node) = declared
                && matches!(keyword, "fn" | "struct" | "alias" | "var" | "const" | "override")
            {
                self.links.place(node, self.cursor.advance());
            }
            match (keyword, declared) {
                ("fn", Some(Node::Function(id))) => self.function(id),
                ("struct", _) => self.mention_until(b'}'),
                ("", _) => continue,
                _ => self.mention_until(b';'),
            }
        }
    }

    fn function(&mut self, id: FunctionId) {
        FunctionLinker::new(self, id).link();
    }

    /// Links the current word to its declaration at module scope, if it has one, and moves on.
    fn mention(&mut self) -> TextRange {
        let is_member = self.cursor.follows(b'.') || self.cursor.follows(b'@') || self.cursor.precedes(b':');
        let node = self.names.get(self.cursor.word()).and_then(|name| name.node).filter(|_| !is_member);
        let range = self.cursor.advance();
        node.inspect(|&node| self.links.mention(node, range));
        range
    }

    fn mention_until(&mut self, end: u8) {
        while !self.cursor.at_end() && !self.cursor.eat(end) {
            self.mention();
        }
    }

    /// Passes over a bracketed group that makes no expressions.
    fn mention_group(&mut self) {
        let start = self.cursor.position();
        self.cursor.skip_group();
        let end = self.cursor.position();
        self.cursor.rewind_to(start);
        while self.cursor.position() < end {
            self.mention();
        }
    }

    fn skip_attributes(&mut self) {
        while self.cursor.eat(b'@') {
            self.cursor.advance();
            if self.cursor.is(b'(') {
                self.mention_group();
            }
        }
    }

    fn template(&mut self) {
        let mut depth = 0;
        while !self.cursor.at_end() {
            match self.cursor.kind() {
                Kind::Symbol(b'(' | b'[') => {
                    self.mention_group();
                    continue;
                }
                Kind::Symbol(b'<') if self.cursor.is_pair(b"<<") => _ = self.cursor.advance(),
                Kind::Symbol(b'<') => depth += 1,
                Kind::Symbol(b'>') => depth -= 1,
                Kind::Symbol(b';' | b'{') => return,
                _ => {}
            }
            self.mention();
            if depth == 0 {
                return;
            }
        }
    }

    fn type_name(&mut self) {
        self.mention();
        if self.cursor.is(b'<') {
            self.template();
        }
    }
}
