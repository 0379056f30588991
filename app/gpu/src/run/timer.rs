//! GPU time, from timestamps around each pass of a frame.

use std::cell::Cell;
use std::time::Duration;

use wgpu::BufferUsages;

use crate::Gpu;

const CAPACITY: u32 = 256;

pub(super) struct Timer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    used: Cell<u32>,
}

impl Timer {
    pub(super) fn new(gpu: &Gpu) -> Option<Self> {
        gpu.has(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            queries: gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count: CAPACITY,
            }),
            resolved: gpu
                .buffer(u64::from(CAPACITY) * 8, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            used: Cell::new(0),
        })
    }

    pub(super) fn restart(&self) {
        self.used.set(0);
    }

    fn next_pair(&self) -> Option<u32> {
        Some(self.used.replace(self.used.get() + 2)).filter(|&first| first < CAPACITY)
    }

    pub(super) fn render_writes(&self) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        let first = self.next_pair()?;
        Some(wgpu::RenderPassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        })
    }

    pub(super) fn compute_writes(&self) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        let first = self.next_pair()?;
        Some(wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        })
    }

    /// The bytes that [`Self::copy_to`] fills: none if the frame had more passes than we have queries for.
    pub(super) fn bytes(&self) -> u64 {
        if self.used.get() > CAPACITY { 0 } else { u64::from(self.used.get()) * 8 }
    }

    pub(super) fn copy_to(&self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer, offset: u64) {
        if self.bytes() > 0 {
            encoder.resolve_query_set(&self.queries, 0..self.used.get(), &self.resolved, 0);
            encoder.copy_buffer_to_buffer(&self.resolved, 0, buffer, offset, self.bytes());
        }
    }

    pub(super) fn total(gpu: &Gpu, bytes: &[u8]) -> Option<Duration> {
        let stamps: Vec<u64> = bytemuck::pod_collect_to_vec(bytes);
        let ticks: u64 = stamps.as_chunks().0.iter().map(|[start, end]| end.saturating_sub(*start)).sum();
        (!stamps.is_empty()).then(|| {
            Duration::from_nanos((ticks as f64 * f64::from(gpu.queue.get_timestamp_period())) as u64)
        })
    }
}
