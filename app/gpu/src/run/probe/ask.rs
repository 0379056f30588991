//! Runs a probe pipeline with queries, and reads the records back.

use shaderscope_inspect::{Code, Diagnostic};
use wgpu::BufferUsages;

use super::Prober;
use super::pipeline::{Pipeline, Runs};
use crate::passes::Budget;
use crate::passes::probe::query::{self, Query, Record};
use crate::run::draw::Pass;
use crate::run::geometry::Portion;

/// The most records of a whole dispatch or draw, which take 128 MiB.
const MOST_RECORDS: u64 = 1 << 22;

/// The part of a step that holds one invocation.
#[derive(Clone)]
pub(super) enum Part {
    /// The 2x2 pixels from this corner of the target, which share their derivatives.
    Quad([u32; 2], Portion),
    Vertex {
        index: u32,
        instance: u32,
    },
    Workgroup,
}

/// Queries, and room for their records, bound together with the shader's own resources.
struct Asking {
    groups: [wgpu::BindGroup; 2],
    own_group: wgpu::BindGroup,
    stride: u32,
    records: wgpu::Buffer,
    budget: wgpu::Buffer,
}

impl Prober<'_> {
    fn bind(
        &self,
        pipeline: &Pipeline,
        queries: &[Query],
        records: u64,
        budget: [u32; Budget::WORDS],
    ) -> Asking {
        let gpu = self.gpu;
        let query_bytes = size_of::<[[u32; 4]; Query::ROWS]>();
        let stride =
            query_bytes.next_multiple_of(gpu.device.limits().min_storage_buffer_offset_alignment as usize);
        let mut bytes = vec![0; queries.len() * stride];
        for (place, query) in bytes.chunks_exact_mut(stride).zip(queries) {
            place[..query_bytes].copy_from_slice(bytemuck::bytes_of(&query.rows()));
        }
        let queries = gpu.buffer_with(&bytes, BufferUsages::STORAGE);
        let readable = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let (records, budget) = (
            gpu.buffer(records.max(1) * Record::BYTES, readable),
            gpu.buffer_with(bytemuck::bytes_of(&budget), readable),
        );
        let one_query = wgpu::BufferBinding {
            buffer: &queries,
            offset: 0,
            size: wgpu::BufferSize::new(query_bytes as u64),
        };
        let entries = &[
            wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::Buffer(one_query) },
            wgpu::BindGroupEntry { binding: 1, resource: records.as_entire_binding() },
        ];
        let own_group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.query_layout,
            entries,
        });
        Asking {
            groups: pipeline.layout.bind(gpu, &self.scratch.items, &budget),
            own_group,
            stride: stride as u32,
            records,
            budget,
        }
    }

    /// Also notes whether a loop had to be stopped.
    fn records(&self, pipeline: &Pipeline, asking: &Asking) -> Result<Vec<Record>, Diagnostic> {
        let copy = |encoder: &mut wgpu::CommandEncoder, staging: &wgpu::Buffer| {
            encoder.copy_buffer_to_buffer(&asking.budget, 0, staging, 0, None);
            encoder.copy_buffer_to_buffer(&asking.records, 0, staging, Budget::BYTES, None);
        };
        self.gpu.download(Budget::BYTES + asking.records.size(), copy, |bytes| {
            let (budget, records) = bytes.split_at(Budget::BYTES as usize);
            if let Some(stopped) =
                pipeline.loops.diagnose(self.program.budget, bytemuck::pod_read_unaligned(budget))
            {
                _ = self.stopped.set(stopped);
            }
            records
                .chunks_exact(Record::BYTES as usize)
                .map(|record| Record::new(bytemuck::pod_read_unaligned(record)))
                .collect()
        })
    }

    fn restore(&self, encoder: &mut wgpu::CommandEncoder) {
        self.scratch.fill_from(encoder, &self.before.items);
    }

    fn dispatch(
        encoder: &mut wgpu::CommandEncoder,
        pipeline: &wgpu::ComputePipeline,
        asking: &Asking,
        queries: &[u32],
        [x, y, z]: [u32; 3],
    ) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        (0..).zip(&asking.groups).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
        for query in queries {
            pass.set_bind_group(query::GROUP, &asking.own_group, &[query * asking.stride]);
            pass.dispatch_workgroups(x, y, z);
        }
    }

    fn pass<'a>(&'a self, pipeline: &'a wgpu::RenderPipeline, asking: &'a Asking, query: u32) -> Pass<'a> {
        let (geometry, targets) = self.drawing.as_ref().expect("a stage that draws has a drawing");
        Pass {
            pipeline,
            groups: &asking.groups,
            query: Some((&asking.own_group, query * asking.stride)),
            geometry,
            targets,
        }
    }

    /// One record for each query, which must each name one invocation in `part`. The targets are cleared
    /// first if `clears`.
    pub(super) fn ask_one(
        &self,
        pipeline: &Pipeline,
        part: &Part,
        queries: &[Query],
        clears: bool,
    ) -> Result<Vec<Record>, Diagnostic> {
        let numbered: Vec<_> =
            (0..).zip(queries).map(|(first_record, query)| Query { first_record, ..*query }).collect();
        let asking =
            self.bind(pipeline, &numbered, queries.len() as u64, self.program.budget.buffer_for_repeats());
        let numbers: Vec<_> = (0..queries.len() as u32).collect();
        let mut encoder = self.gpu.encoder();
        for batch in numbers.chunks(if self.scratch.feeds_itself { 1 } else { usize::MAX }) {
            self.restore(&mut encoder);
            let render = match &pipeline.runs {
                Runs::Render(render) => render,
                Runs::Compute(compute) => {
                    Self::dispatch(&mut encoder, compute, &asking, batch, [1; 3]);
                    continue;
                }
            };
            let Pass { targets, geometry, .. } = self.pass(render, &asking, 0);
            let mut pass = targets.begin(&mut encoder, clears, None);
            let [x, y] = if let &Part::Quad(corner, _) = part { corner } else { [0; 2] };
            pass.set_scissor_rect(x, y, (targets.size()[0] - x).min(2), (targets.size()[1] - y).min(2));
            for &query in batch {
                self.pass(render, &asking, query).bind(&mut pass);
                match part {
                    &Part::Vertex { index, instance } => geometry.draw_around(&mut pass, index, instance),
                    Part::Quad(_, portion) => geometry.draw(&mut pass, portion.clone()),
                    Part::Workgroup => {}
                }
            }
        }
        self.gpu.queue.submit([encoder.finish()]);
        self.records(pipeline, &asking)
    }

    /// The record of every vertex or invocation in `extent`. A draw also leaves its records in the targets.
    pub(super) fn ask_all(
        &self,
        pipeline: &Pipeline,
        query: Query,
        extent: [u32; 3],
    ) -> Result<Vec<Record>, Diagnostic> {
        let count = extent.iter().fold(1u64, |count, &side| count.saturating_mul(side.into()));
        if count > MOST_RECORDS {
            return Err(Diagnostic::error(
                Code::Limit,
                format!(
                    "probing {count} invocations at once is past the limit of {MOST_RECORDS}. Pin one, or run fewer"
                ),
            ));
        }
        let asking = self.bind(
            pipeline,
            &[Query { extent, workgroups: self.workgroups, ..query }],
            count,
            self.program.budget.fresh_buffer(),
        );
        let mut encoder = self.gpu.encoder();
        self.restore(&mut encoder);
        if let Runs::Compute(compute) = &pipeline.runs {
            Self::dispatch(&mut encoder, compute, &asking, &[0], self.workgroups);
        }
        self.gpu.submit_and_wait(encoder)?;
        if let (Runs::Render(render), Some(step)) = (&pipeline.runs, &self.program.draw) {
            step.draw(self.gpu, &self.pass(render, &asking, 0), None, &|| false)?;
        }
        let mut records = self.records(pipeline, &asking)?;
        records.truncate(count as usize);
        Ok(records)
    }

    /// The record of the front-most fragment at each pixel, or else of the front-most discarded one.
    pub(super) fn ask_frame(&self, pipeline: &Pipeline, query: Query) -> Result<Vec<Record>, Diagnostic> {
        let mut records = self.draw_records(pipeline, query)?;
        if self.may_discard() && !records.iter().all(Record::has_run) {
            let discarded = self.draw_records(pipeline, Query { discards: false, ..query })?;
            records
                .iter_mut()
                .zip(discarded)
                .filter(|(record, _)| !record.has_run())
                .for_each(|(record, behind)| *record = behind);
        }
        Ok(records)
    }

    pub(super) fn draw_records(&self, pipeline: &Pipeline, query: Query) -> Result<Vec<Record>, Diagnostic> {
        self.ask_all(pipeline, query, [0; 3])?;
        let Some((_, targets)) = &self.drawing else { return Ok(Vec::new()) };
        let (words, counts) = (targets.read_colour(self.gpu, 0)?, targets.read_colour(self.gpu, 1)?);
        let record = |(&words, &texel)| {
            if counts.is_drawn(texel) { Record::new([words, texel]) } else { Record::default() }
        };
        Ok(words.texels.iter().zip(&counts.texels).map(record).collect())
    }
}
