//! Writes a module as plain SPIR-V, and learns which node each instruction came from.
//!
//! naga emits one `OpLine` for each statement, from the statement's span. So every expression gets an
//! `Emit` of its own, every statement a counter as its span, and the `OpLine`s are read back and
//! stripped. The counter wraps, since naga scans the source up to each span.

use naga::back::spv;
use naga::{Block, Expression, Function, Module, Range, ShaderStage, Span, Statement};
use rspirv::spirv::Op;

use super::Listing;
use super::binary::{Binary, HEADER_WORDS};
use super::listing::Origin;
use super::written_links::{Provenance, Tag};
use crate::diagnostic::causes;
use crate::ir::{self, Ir, Node, origin, walk};
use crate::lower::{self, Lowered};
use crate::{Code, Diagnostic, limits};

const COUNTER_PERIOD: usize = 64;

pub(crate) fn write(ir: &Ir) -> Result<Listing, Diagnostic> {
    let unsupported =
        |cause| Diagnostic::warning(Code::Unsupported, format!("naga's SPIR-V writer: {cause}"));
    let (values, assumptions) = lower::stand_in_overrides(&ir.module);
    let resolved =
        lower::lower(ir)?.resolve_overrides(&values).map_err(|error| unsupported(error.message))?;
    resolved.check_values(limits::VALUE_BYTES)?;
    let Lowered { mut module, info } = resolved;

    let originals: Vec<_> = ir::functions(&module).map(|(id, _)| origin::function(ir, &module, id)).collect();
    let mut tags = Vec::new();
    for ((_, function), original) in ir::functions_mut(&mut module).zip(originals) {
        let body = std::mem::take(&mut function.body);
        let whole = Tag { node: original.map(Node::Function), ..Tag::default() };
        let mut tagger = Tagger { ir, function, tags: &mut tags };
        let mut tagged = Block::new();
        tagger.mark(whole, &mut tagged);
        tagger.statements(body, whole, &mut tagged);
        function.body = tagged;
    }

    let source = " ".repeat(COUNTER_PERIOD);
    let words = spv::write_vec(&module, &info, &options(&module, &source), None);
    let (tagged, _) = Binary::from_words(words.map_err(|error| unsupported(causes(&error).join(": ")))?);
    let (binary, line_tags) = strip_lines(&tagged, &tags);
    let provenance = Provenance::new(&binary, line_tags, assumptions);
    Ok(Listing::new(binary, Origin::Written(provenance)))
}

/// Every option is set, since the defaults depend on the build profile, flip Y and add loop counters.
fn options<'a>(module: &Module, source_code: &'a str) -> spv::Options<'a> {
    let is_classic =
        |stage| matches!(stage, ShaderStage::Vertex | ShaderStage::Fragment | ShaderStage::Compute);
    spv::Options {
        lang_version: if module.entry_points.iter().all(|entry| is_classic(entry.stage)) {
            (1, 3)
        } else {
            (1, 4)
        },
        flags: spv::WriterFlags::DEBUG | spv::WriterFlags::LABEL_VARYINGS,
        fake_missing_bindings: true,
        binding_map: Default::default(),
        capabilities: None,
        bounds_check_policies: Default::default(),
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::Polyfill,
        force_loop_bounding: false,
        ray_query_initialization_tracking: false,
        trace_ray_argument_validation: false,
        use_storage_input_output_16: true,
        debug_info: Some(spv::DebugInfo {
            source_code,
            file_name: "",
            language: spv::SourceLanguage::Unknown,
        }),
        task_dispatch_limits: None,
        mesh_shader_primitive_indices_clamp: false,
        emit_int_div_checks: true,
    }
}

struct Tagger<'a> {
    ir: &'a Ir,
    function: &'a Function,
    tags: &'a mut Vec<Tag>,
}

impl Tagger<'_> {
    fn next_span(&mut self, tag: Tag) -> Span {
        let counter = (self.tags.len() % COUNTER_PERIOD) as u32;
        self.tags.push(tag);
        Span::new(counter, counter + 1)
    }

    /// An empty `Emit` writes an `OpLine` and nothing else.
    fn mark(&mut self, tag: Tag, block: &mut Block) {
        block.push(
            Statement::Emit(Range::from_index_range(0..0, &self.function.expressions)),
            self.next_span(tag),
        );
    }

    fn node_of(&self, handle: walk::Expr) -> Option<Node> {
        origin::node(self.ir, self.function.expressions.get_span(handle))
    }

    fn access_among(&self, operand: walk::Expr, found: &mut Option<Node>) {
        if walk::access_base(&self.function.expressions[operand]).is_some() {
            *found = found.or(self.node_of(operand));
        }
    }

    /// Returns whether control leaves the block early. naga writes nothing after that.
    fn statements(&mut self, block: Block, parent: Tag, tagged: &mut Block) -> bool {
        for (mut statement, span) in block.span_into_iter() {
            if let Statement::Emit(range) = statement {
                for handle in range {
                    let mut tag = Tag { node: self.node_of(handle), ..Tag::default() };
                    if let Expression::Load { pointer } = self.function.expressions[handle] {
                        self.access_among(pointer, &mut tag.pointer);
                    }
                    tagged.push(Statement::Emit(Range::new_from_bounds(handle, handle)), self.next_span(tag));
                }
                continue;
            }

            let mut tag = Tag { node: origin::node(self.ir, span), ..Tag::default() };
            if let Some(&result) = walk::result(&statement) {
                (tag.node, tag.statement) = (self.node_of(result), tag.node);
            }
            walk::statement_operands(&statement, |field, &operand| {
                if field == "pointer" {
                    self.access_among(operand, &mut tag.pointer);
                }
            });
            let is_block = matches!(statement, Statement::Block(_));
            let has_line = !is_block && !statement.is_terminator();
            // A loop's own `OpLine` comes after the branch into it.
            if !has_line || matches!(statement, Statement::Loop { .. }) {
                self.mark(tag, tagged);
            }
            let span = if has_line { self.next_span(tag) } else { span };

            let mut leaves = statement.is_terminator();
            walk::blocks_mut(&mut statement, |inner| {
                // naga gives an empty branch no label, so it has to stay empty.
                if !inner.is_empty() {
                    leaves |= self.statements(std::mem::take(inner), tag, inner) && is_block;
                }
            });
            tagged.push(statement, span);
            if leaves {
                return true;
            }
        }
        self.mark(parent, tagged);
        false
    }
}

/// The module without debug lines, and the tag that starts at each instruction, if one does.
fn strip_lines(tagged: &Binary, tags: &[Tag]) -> (Binary, Vec<Option<Tag>>) {
    let mut words = tagged.words[..HEADER_WORDS].to_vec();
    let mut line_tags = Vec::with_capacity(tagged.len());
    let (mut next_tag, mut pending) = (0, None);
    for (index, instruction) in tagged.iter().enumerate() {
        if instruction.is(Op::Line) {
            let counter = instruction.operand(2) as usize - 1;
            next_tag += (counter + COUNTER_PERIOD - next_tag % COUNTER_PERIOD) % COUNTER_PERIOD;
            pending = tags.get(next_tag).copied();
            next_tag += 1;
        } else if !instruction.is(Op::String) && !instruction.is(Op::Source) {
            words.extend(tagged.instruction_words(index));
            line_tags.push(pending.take());
        }
    }
    (Binary::from_words(words).0, line_tags)
}
