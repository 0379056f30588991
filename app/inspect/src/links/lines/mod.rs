//! Source links for a module that another compiler made, which recorded a token or a line for each
//! instruction. Every node gets its line, and a variable, a call or an operation its exact text.

mod calls;
mod operators;

use naga::{Expression, Function, Statement, TypeInner};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{SourceLinks, SourceLinksBuilder};
use crate::TextRange;
use crate::ir::walk::{self, Expr};
use crate::ir::{self, FunctionId, Ir, Names, Node};
use crate::spirv::Listing;
use crate::text::{Kind, Lexer, Sources, Syntax};

/// How far back from an instruction's token its statement is followed.
const LONGEST_STATEMENT: usize = 400;

struct Linker<'a> {
    ir: &'a Ir,
    listing: &'a Listing,
    sources: &'a Sources,
    /// Of all the files, in order.
    tokens: Vec<(&'a str, TextRange)>,
    links: SourceLinksBuilder,
    /// The tokens that reads have taken. Where only lines are known, reads take theirs in turn.
    read: FxHashSet<usize>,
}

pub(crate) fn link(ir: &Ir, listing: &Listing, sources: &Sources, is_assembly: bool) -> SourceLinks {
    let mut tokens = Vec::new();
    for source in sources.files().filter(|_| !is_assembly) {
        let start = sources.start_of(source).unwrap_or_default();
        let code = Lexer::new(source.text(), Syntax::C).filter(|token| token.kind != Kind::Comment);
        tokens.extend(code.map(|token| (source.slice(token.range), token.range.shifted(start))));
    }
    let mut linker = Linker {
        ir,
        listing,
        sources,
        tokens,
        links: SourceLinksBuilder::new(&ir.module),
        read: FxHashSet::default(),
    };

    let (mut exact, operators) = (linker.declarations(), operators::Operators::new(&linker.tokens));
    for (id, function) in ir::functions(&ir.module) {
        linker.variables(id, function, &mut exact);
        linker.parameters(id, function, &mut exact);
        let calls = linker.calls(id, function);
        exact.extend(linker.operations(id, function, &operators, &calls));
        exact.extend(calls);
    }
    for &node in ir.numbering.nodes() {
        linker.link_line(node);
    }
    // Last, so that a click on a variable means it and not the operator that inherited its token.
    exact.into_iter().for_each(|(node, range)| linker.links.place_exactly(node, range));
    linker.links.finish()
}

impl Linker<'_> {
    fn place(&self, node: Node) -> Option<TextRange> {
        self.listing.place(*self.listing.links(self.ir).instructions(self.ir, node).last()? as usize)
    }

    /// The one token at which a node's instruction is placed, if that node is the instruction's result.
    fn token_of_result(&self, node: Node) -> Option<usize> {
        let links = self.listing.links(self.ir);
        let is_call = matches!(node, Node::Expression(id) if matches!(id.get(&self.ir.module), Expression::CallResult(_)));
        let is_result =
            is_call || links.owner(*links.instructions(self.ir, node).last()? as usize) == Some(node);
        let place = self.place(node).filter(|_| is_result)?;
        Some(self.token_at(place))
            .filter(|&token| self.tokens.get(token).is_some_and(|&(_, range)| range == place))
    }

    fn word(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |&(word, _)| word)
    }

    fn link_line(&mut self, node: Node) {
        let Some((place, line)) =
            self.place(node).and_then(|place| Some((place, self.sources.line_at(place.start)?)))
        else {
            return;
        };
        self.links.place_roughly(node, line);
        let token = self.token_at(place);
        let is_operation =
            self.word(token + 1) == "(" || self.word(token).starts_with(|c| "+-*/%<>=!&|^?".contains(c));
        if place != line && is_operation && matches!(node, Node::Expression(_)) {
            self.links.mention(node, place);
        }
    }

    /// Names at module scope are declared where they first appear.
    fn declarations(&self) -> Vec<(Node, TextRange)> {
        let mut first: FxHashMap<&str, TextRange> = FxHashMap::default();
        self.tokens.iter().for_each(|&(word, range)| _ = first.entry(word).or_insert(range));
        let is_declaration = |node: &&Node| match node {
            Node::Type(handle) => matches!(self.ir.module.types[*handle].inner, TypeInner::Struct { .. }),
            _ => matches!(node, Node::Global(_) | Node::Override(_) | Node::Function(_)),
        };
        let nodes = self.ir.numbering.nodes().iter().filter(is_declaration);
        let declared = |&node: &Node| {
            let name = Some(self.ir.names().node(node)).filter(|name| !name.starts_with("gl_"))?;
            Some((node, *first.get(name.as_str())?))
        };
        nodes.filter_map(declared).collect()
    }

    fn token_at(&self, place: TextRange) -> usize {
        self.tokens.partition_point(|(_, range)| range.start < place.start)
    }

    /// The bracket that matches the first of `tokens`, which may run backwards.
    fn partner(&self, tokens: impl Iterator<Item = usize>, [own, other]: [&str; 2]) -> Option<usize> {
        let mut depth = 0;
        tokens.take(LONGEST_STATEMENT).find(|&index| {
            depth += i32::from(self.word(index) == own) - i32::from(self.word(index) == other);
            depth == 0
        })
    }

    fn parameters(&self, id: FunctionId, function: &Function, exact: &mut Vec<(Node, TextRange)>) {
        for (handle, expression) in function.expressions.iter() {
            let (&Expression::FunctionArgument(index), node) = (expression, id.expression(handle)) else {
                continue;
            };
            let Some(start) = self.place(node).map(|place| self.token_at(place)) else { continue };
            // A function is placed at its name, or at the end of its parameters.
            let before = (start.saturating_sub(LONGEST_STATEMENT)..start)
                .rev()
                .take_while(|&token| !matches!(self.word(token), ";" | "}"));
            let mut signature = (before.last().unwrap_or(start)..self.tokens.len())
                .take_while(|&token| !matches!(self.word(token), "{" | ";"));
            let name = Names::argument(function, index as usize);
            let is_it = |&token: &usize| {
                self.word(token) == name && matches!(self.word(token + 1), "," | ")" | ":" | "[" | "=")
            };
            exact.extend(signature.find(is_it).map(|token| (node, self.tokens[token].1)));
        }
    }

    fn variables(&mut self, id: FunctionId, function: &Function, exact: &mut Vec<(Node, TextRange)>) {
        let mut declared = FxHashSet::default();
        walk::statements(&function.body, &mut |index, statement, _| {
            if let Statement::Store { pointer, .. } = *statement
                && let Some((range, _)) = self.variable_text(id, function, pointer, id.statement(index), true)
            {
                exact.push((id.statement(index), range));
                match function.expressions[pointer] {
                    Expression::LocalVariable(local) if declared.insert(local) => exact
                        .splice(0..0, [(Node::Local(id, local), range), (id.expression(pointer), range)])
                        .for_each(drop),
                    _ => {}
                }
            }
        });
        for (handle, expression) in function.expressions.iter() {
            if let Expression::Load { pointer } = *expression
                && let Some((range, token)) =
                    self.variable_text(id, function, pointer, id.expression(handle), false)
            {
                self.read.insert(token);
                exact.push((id.expression(handle), range));
            }
        }
    }

    /// The name that a pointer starts from, and how many accessors follow it.
    fn spelling(&self, id: FunctionId, function: &Function, pointer: Expr) -> Option<(String, usize)> {
        let chain: Vec<_> = walk::access_chain(&function.expressions, pointer).collect();
        let module = &self.ir.module;
        let name = match function.expressions[chain[chain.len() - 1]] {
            Expression::LocalVariable(local) => self.ir.names().node(Node::Local(id, local)),
            Expression::FunctionArgument(index) => Names::argument(function, index as usize),
            Expression::GlobalVariable(global) => {
                match (&module.global_variables[global], chain.iter().rev().nth(1)) {
                    (naga::GlobalVariable { name: Some(name), .. }, _) if !name.is_empty() => name.clone(),
                    // A member of a nameless block goes by its own name.
                    (nameless, Some(&member)) => {
                        match (&module.types[nameless.ty].inner, &function.expressions[member]) {
                            (TypeInner::Struct { members, .. }, &Expression::AccessIndex { index, .. }) => {
                                return Some((members[index as usize].name.clone()?, chain.len() - 2));
                            }
                            _ => return None,
                        }
                    }
                    _ => return None,
                }
            }
            _ => return None,
        };
        Some((name, chain.len() - 1))
    }

    /// The token after up to `count` accessors that follow `index`.
    fn after_accessors(&self, mut index: usize, count: usize) -> usize {
        index += 1;
        for _ in 0..count {
            index += match self.word(index) {
                "." => 2,
                "[" => self.partner(index.., ["[", "]"]).map_or(0, |end| end + 1 - index),
                _ => break,
            };
        }
        index
    }

    /// Also returns the token of the variable's name.
    fn variable_text(
        &self,
        id: FunctionId,
        function: &Function,
        pointer: Expr,
        user: Node,
        is_written: bool,
    ) -> Option<(TextRange, usize)> {
        let ((name, accessors), place) = (self.spelling(id, function, pointer)?, self.place(user)?);
        let is_whole_line = self.sources.line_at(place.start) == Some(place);
        let [first, end] = [place.start, place.end]
            .map(|offset| self.tokens.partition_point(|(_, range)| range.start < offset));
        let earlier = (first.saturating_sub(LONGEST_STATEMENT)..first)
            .rev()
            .take_while(|&index| !matches!(self.word(index), ";" | "{" | "}"));
        let start = if is_whole_line && !is_written { first } else { earlier.last().unwrap_or(first) };
        // `++i` is placed at its operator.
        let end = end + usize::from(matches!(self.word(end.wrapping_sub(1)), "+" | "-"));
        let candidates: Vec<_> = (start..end)
            .filter(|&index| self.word(index) == name && self.word(index.wrapping_sub(1)) != ".")
            .collect();

        let operator = |index: &usize| {
            let after = self.after_accessors(*index, LONGEST_STATEMENT);
            [after, after + 1, after + 2].map(|index| self.word(index))
        };
        let is_overwritten = |index: &&usize| matches!(operator(index), ["=", next, _] if next != "=");
        let is_updated = |index: &&usize| {
            matches!(
                operator(index),
                ["+", "+", _]
                    | ["-", "-", _]
                    | ["+" | "-" | "*" | "/" | "%" | "&" | "|" | "^", "=", _]
                    | ["<", "<", "="]
                    | [">", ">", "="]
            )
        };
        let chosen = match () {
            () if is_written => candidates.iter().rfind(|index| is_overwritten(index) || is_updated(index)),
            () if is_whole_line => {
                candidates.iter().find(|index| !is_overwritten(index) && !self.read.contains(index))
            }
            () => candidates.iter().rfind(|index| !self.read.contains(index)),
        };
        let &token = chosen.or(candidates.last())?;
        let last = self.tokens.get(self.after_accessors(token, accessors) - 1)?.1;
        Some((TextRange { start: self.tokens[token].1.start, end: last.end }, token))
    }
}
