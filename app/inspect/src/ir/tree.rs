//! The shape of the IR tree: which rows there are, and how they nest.
//!
//! Each expression has one home row. One that is used once, with no statement between its
//! evaluation and its use, lives under its user. Any other lives where it is evaluated, and its
//! uses refer to it. So the tree never misstates the order of evaluation.

use std::mem::discriminant;

use naga::{Block, Expression, Function, Handle, Statement, Type, TypeInner};

use super::walk::{self, Expr};
use super::{ExprId, FunctionId, Ir, Node, describe, functions, origin};
use crate::outline::OutlineBuilder;
use crate::{Outline, Role, Row};

pub enum TreeItem {
    Heading(&'static str),
    Declaration(Node),
    Member(Handle<Type>, usize),
    Argument {
        function: FunctionId,
        index: usize,
        value: Option<Expr>,
    },
    /// An expression's home row. `field` says what it is to its user, where order does not.
    Expression {
        id: ExprId,
        field: Option<&'static str>,
        is_nested: bool,
    },
    Reference {
        id: ExprId,
        field: Option<&'static str>,
    },
    /// Statements cannot be looked up by number, so their text is made up front.
    Statement {
        node: Node,
        result: Option<ExprId>,
        text: Box<Row>,
    },
    Clause(Box<Row>),
}

pub struct Tree {
    outline: Outline<TreeItem>,
    home_rows: Vec<Option<u32>>,
    unused: Vec<bool>,
}

impl Tree {
    pub(crate) fn new(ir: &Ir) -> Self {
        let mut builder = Builder { ir, rows: OutlineBuilder::new(), home_rows: ir.numbering.table() };
        builder.module();
        Self {
            outline: builder.rows.finish(),
            home_rows: builder.home_rows,
            unused: origin::unused_nodes(ir),
        }
    }

    pub fn outline(&self) -> &Outline<TreeItem> {
        &self.outline
    }

    /// What a click on the row selects.
    pub fn node(&self, row: usize) -> Option<Node> {
        match self.outline.items()[row] {
            TreeItem::Heading(_) | TreeItem::Clause(_) => None,
            TreeItem::Member(ty, _) => Some(Node::Type(ty)),
            TreeItem::Argument { function, value, .. } => {
                Some(value.map_or(Node::Function(function), |value| function.expression(value)))
            }
            TreeItem::Expression { id, .. }
            | TreeItem::Reference { id, .. }
            | TreeItem::Statement { result: Some(id), .. } => Some(Node::Expression(id)),
            TreeItem::Declaration(node) | TreeItem::Statement { node, result: None, .. } => Some(node),
        }
    }

    pub fn home_row(&self, ir: &Ir, node: Node) -> Option<usize> {
        self.home_rows[ir.numbering.index(node)].map(|row| row as usize)
    }

    /// Whether naga's compaction drops the row, because no entry point uses it.
    pub fn is_unused(&self, ir: &Ir, row: usize) -> bool {
        let branches = self.outline.branches();
        match self.outline.items()[row] {
            TreeItem::Heading(_) if branches[row].depth == 0 => {
                let next = |&child: &usize| Some(branches.get(child)?.end as usize);
                let children = std::iter::successors(Some(row + 1), next);
                children
                    .take_while(|&child| child < branches[row].end as usize)
                    .all(|child| self.is_unused(ir, child))
            }
            _ => {
                let nearest = (0..=row).rev().find_map(|row| self.node(row));
                nearest.is_some_and(|node| self.unused[ir.numbering.index(node)])
            }
        }
    }

    pub fn write_row(&self, ir: &Ir, index: usize, row: &mut Row) {
        let item = &self.outline.items()[index];
        describe::item(ir, item, row);
        if self.outline.branches()[index].depth == 1 && self.is_unused(ir, index) {
            row.push(Role::Comment, "  // unused");
        }
    }
}

struct Builder<'a> {
    ir: &'a Ir,
    rows: OutlineBuilder<TreeItem>,
    home_rows: Vec<Option<u32>>,
}

impl Builder<'_> {
    fn module(&mut self) {
        let module = &self.ir.module;
        self.section("Types", module.types.iter().map(|(handle, _)| Node::Type(handle)));
        self.section("Constants", module.constants.iter().map(|(handle, _)| Node::Constant(handle)));
        self.section("Overrides", module.overrides.iter().map(|(handle, _)| Node::Override(handle)));
        self.section("Globals", module.global_variables.iter().map(|(handle, _)| Node::Global(handle)));
        let all = || functions(module).map(|(id, _)| id);
        self.section(
            "Functions",
            all().filter(|id| matches!(id, FunctionId::Regular(_))).map(Node::Function),
        );
        self.section(
            "Entry points",
            all().filter(|id| matches!(id, FunctionId::Entry(_))).map(Node::Function),
        );
    }

    fn section(&mut self, title: &'static str, nodes: impl Iterator<Item = Node>) {
        let mut nodes = nodes.peekable();
        if nodes.peek().is_none() {
            return;
        }
        self.rows.open(TreeItem::Heading(title), title);
        for node in nodes {
            self.next_row_is_home_of(node);
            self.rows.open(TreeItem::Declaration(node), self.ir.names().node(node));
            match node {
                Node::Type(ty) => {
                    if let TypeInner::Struct { members, .. } = &self.ir.module.types[ty].inner {
                        (0..members.len()).for_each(|index| self.rows.leaf(TreeItem::Member(ty, index)));
                    }
                }
                Node::Function(id) => FunctionBuilder::new(self, id).build(),
                _ => {}
            }
            self.rows.close();
        }
        self.rows.close();
    }

    fn next_row_is_home_of(&mut self, node: Node) {
        self.home_rows[self.ir.numbering.index(node)] = Some(self.rows.len() as u32);
    }
}

struct FunctionBuilder<'a, 'ir> {
    tree: &'a mut Builder<'ir>,
    id: FunctionId,
    function: &'ir Function,
    /// For each expression, whether it lives under its user.
    is_nested: Vec<bool>,
    next_statement: u32,
}

impl<'a, 'ir> FunctionBuilder<'a, 'ir> {
    fn new(tree: &'a mut Builder<'ir>, id: FunctionId) -> Self {
        let function = id.get(&tree.ir.module);
        Self { tree, id, function, is_nested: nested_expressions(function), next_statement: 0 }
    }

    fn build(mut self) {
        let (id, function) = (self.id, self.function);
        let mut values = vec![None; function.arguments.len()];
        for (handle, expression) in function.expressions.iter() {
            if let Expression::FunctionArgument(index) = *expression {
                values[index as usize].get_or_insert(handle);
            }
        }
        for (index, &value) in values.iter().enumerate() {
            value.inspect(|&value| self.tree.next_row_is_home_of(id.expression(value)));
            self.tree.rows.leaf(TreeItem::Argument { function: id, index, value });
        }
        for (handle, local) in function.local_variables.iter() {
            self.tree.next_row_is_home_of(Node::Local(id, handle));
            self.tree.rows.open(TreeItem::Declaration(Node::Local(id, handle)), &local.name);
            local.init.inspect(|&init| self.operand(init, None));
            self.tree.rows.close();
        }
        for (handle, expression) in function.expressions.iter() {
            let node = id.expression(handle);
            let numbering = &self.tree.ir.numbering;
            if let Expression::LocalVariable(local) = *expression {
                self.tree.home_rows[numbering.index(node)] =
                    self.tree.home_rows[numbering.index(Node::Local(id, local))];
            } else if expression.needs_pre_emit() && self.needs_own_row(handle) {
                self.expression(handle, None);
            }
        }
        self.block(&function.body);
    }

    fn needs_own_row(&self, handle: Expr) -> bool {
        let index = self.tree.ir.numbering.index(self.id.expression(handle));
        !self.is_nested[handle.index()] && self.tree.home_rows[index].is_none()
    }

    fn block(&mut self, block: &Block) {
        for statement in block {
            let node = self.id.statement(self.next_statement);
            self.next_statement += 1;
            if let Statement::Emit(range) = statement {
                for handle in range.clone() {
                    if self.needs_own_row(handle) {
                        self.expression(handle, None);
                    }
                }
            } else {
                self.statement(statement, node);
            }
        }
    }

    fn statement(&mut self, statement: &Statement, node: Node) {
        let result = walk::result(statement).map(|&handle| ExprId { function: self.id, handle });
        let text = describe::statement(self.tree.ir, statement, result);
        self.tree.next_row_is_home_of(node);
        result.inspect(|&id| self.tree.next_row_is_home_of(Node::Expression(id)));
        self.tree
            .rows
            .open(TreeItem::Statement { node, result, text: Box::new(text) }, discriminant(statement));

        let is_loop = matches!(statement, Statement::Loop { .. });
        let labelled = describe::labels_statement_operands(statement);
        if !is_loop {
            walk::statement_operands(statement, |field, &operand| {
                self.operand(operand, labelled.then_some(field))
            });
        }
        let mut clause = 0;
        walk::blocks(statement, |block| {
            match describe::clause(statement, clause) {
                Some(_) if block.is_empty() && !matches!(statement, Statement::Switch { .. }) => {}
                Some(title) => {
                    let label = title.text.clone();
                    self.tree.rows.open(TreeItem::Clause(Box::new(title)), label);
                    self.block(block);
                    self.tree.rows.close();
                }
                None => self.block(block),
            }
            clause += 1;
        });
        if is_loop {
            walk::statement_operands(statement, |field, &operand| self.operand(operand, Some(field)));
        }
        self.tree.rows.close();
    }

    fn operand(&mut self, handle: Expr, field: Option<&'static str>) {
        if self.is_nested[handle.index()] {
            self.expression(handle, field);
        } else {
            self.tree.rows.leaf(TreeItem::Reference { id: ExprId { function: self.id, handle }, field });
        }
    }

    fn expression(&mut self, handle: Expr, field: Option<&'static str>) {
        let id = ExprId { function: self.id, handle };
        let expression = &self.function.expressions[handle];
        let item = TreeItem::Expression { id, field, is_nested: self.is_nested[handle.index()] };
        self.tree.next_row_is_home_of(Node::Expression(id));
        if expression.needs_pre_emit() {
            return self.tree.rows.leaf(item);
        }
        self.tree.rows.open(item, (self.function.named_expressions.get(&handle), discriminant(expression)));
        let labelled = describe::labels_operands(expression);
        walk::operands(expression, |field, &operand| self.operand(operand, labelled.then_some(field)));
        self.tree.rows.close();
    }
}

fn nested_expressions(function: &Function) -> Vec<bool> {
    #[derive(Clone, Copy, Default)]
    struct Usage {
        count: u32,
        /// A run is a stretch of `Emit`s with no other statement in it.
        emitted_in_run: Option<u32>,
        used_in_run: Option<u32>,
    }

    fn scan(function: &Function, block: &Block, run: &mut u32, usages: &mut [Usage]) {
        let record_use = |usages: &mut [Usage], operand: Expr, run| {
            usages[operand.index()].count += 1;
            usages[operand.index()].used_in_run = Some(run);
        };
        for statement in block {
            if let Statement::Emit(range) = statement {
                for handle in range.clone() {
                    usages[handle.index()].emitted_in_run = Some(*run);
                    walk::operands(&function.expressions[handle], |_, &operand| {
                        record_use(usages, operand, *run)
                    });
                }
                continue;
            }
            let reads_last = matches!(statement, Statement::Loop { .. });
            if !reads_last {
                walk::statement_operands(statement, |_, &operand| record_use(usages, operand, *run));
            }
            walk::blocks(statement, |inner| {
                *run += 1;
                scan(function, inner, run, usages);
            });
            if reads_last {
                walk::statement_operands(statement, |_, &operand| record_use(usages, operand, *run));
            }
            *run += 1;
        }
    }

    let mut usages = vec![Usage::default(); function.expressions.len()];
    scan(function, &function.body, &mut 0, &mut usages);
    for init in function.local_variables.iter().filter_map(|(_, local)| local.init) {
        // An initialiser is constant, so when it is evaluated does not matter.
        let usage = &mut usages[init.index()];
        *usage = Usage { count: usage.count + 1, emitted_in_run: Some(0), used_in_run: Some(0) };
    }

    let nests = |((handle, expression), usage): ((Expr, &Expression), Usage)| {
        let is_variable =
            matches!(expression, Expression::FunctionArgument(_) | Expression::LocalVariable(_));
        let in_order = expression.needs_pre_emit() || usage.emitted_in_run == usage.used_in_run;
        usage.count == 1 && in_order && !is_variable && !function.named_expressions.contains_key(&handle)
    };
    function.expressions.iter().zip(usages).map(nests).collect()
}
