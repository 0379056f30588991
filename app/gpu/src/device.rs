//! The preview's own device, with every failure turned into a diagnostic.

use std::sync::{Arc, Mutex, PoisonError};

use shaderscope_inspect::{Code, Diagnostic, guard};

use crate::patience::{Patience, SHORT_WAIT};

#[derive(Clone, Debug, thiserror::Error)]
pub enum NoAdapter {
    #[error("no graphics adapter was found. Install a Vulkan driver; without a GPU, Mesa's lavapipe will do")]
    None,
    #[error("no adapter is called \"{wanted}\". There is: {}", .available.join(", "))]
    Unknown { wanted: String, available: Vec<String> },
    #[error("{adapter} gave no device: {cause}")]
    Refused { adapter: String, cause: String },
}

#[derive(Clone)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) info: wgpu::AdapterInfo,
    adapters: Vec<String>,
    /// The first error since it was last taken. Later ones only follow from it.
    error: Arc<Mutex<Option<wgpu::Error>>>,
    lost: Arc<Mutex<Option<Diagnostic>>>,
    pub(crate) patience: Patience,
}

fn label(info: &wgpu::AdapterInfo) -> String {
    format!("{} ({})", info.name, info.backend)
}

impl Gpu {
    /// Opens the adapter whose name contains `wanted`, or else the most powerful one.
    pub fn open(wanted: Option<&str>) -> Result<Self, NoAdapter> {
        let descriptor = wgpu::InstanceDescriptor {
            backends: wgpu::Backends::PRIMARY,
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let instance = wgpu::Instance::new(descriptor.with_env());
        let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
            wgpu::DeviceType::DiscreteGpu => 0,
            wgpu::DeviceType::IntegratedGpu => 1,
            wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
            wgpu::DeviceType::Cpu => 3,
        });
        let names: Vec<_> = adapters.iter().map(|adapter| label(&adapter.get_info())).collect();
        let wanted = wanted.unwrap_or_default();
        let Some(index) = names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase()))
        else {
            let unknown = NoAdapter::Unknown { wanted: wanted.to_owned(), available: names };
            return Err(if adapters.is_empty() { NoAdapter::None } else { unknown });
        };

        let adapter = &adapters[index];
        let unwanted = wgpu::Features::all_experimental_mask() | wgpu::Features::MAPPABLE_PRIMARY_BUFFERS;
        let request = adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: adapter.features() - unwanted,
            required_limits: adapter.limits(),
            ..Default::default()
        });
        let refused = |error: wgpu::RequestDeviceError| NoAdapter::Refused {
            adapter: names[index].clone(),
            cause: error.to_string(),
        };
        let (device, queue) = pollster::block_on(request).map_err(refused)?;

        let gpu = Self {
            device,
            queue,
            info: adapter.get_info(),
            adapters: names,
            error: Arc::default(),
            lost: Arc::default(),
            patience: Patience::default(),
        };
        let (error, lost) = (gpu.error.clone(), gpu.lost.clone());
        gpu.device.on_uncaptured_error(Arc::new(move |new| _ = locked(&error).get_or_insert(new)));
        gpu.device.set_device_lost_callback(move |_, cause| {
            *locked(&lost) =
                Some(Diagnostic::error(Code::Internal, format!("the GPU device was lost. {cause}")))
        });
        Ok(gpu)
    }

    pub fn name(&self) -> String {
        label(&self.info)
    }

    pub fn adapters(&self) -> &[String] {
        &self.adapters
    }

    pub(crate) fn is_lost(&self) -> bool {
        locked(&self.lost).is_some()
    }

    pub(crate) fn count_as_lost(&self, cause: Diagnostic) {
        *locked(&self.lost) = Some(cause);
    }

    /// Loses the device, as a driver reset would.
    pub fn lose(&self) {
        self.device.destroy();
        _ = self.device.poll(wgpu::PollType::wait_indefinitely());
    }

    pub(crate) fn has(&self, features: wgpu::Features) -> bool {
        self.device.features().contains(features)
    }

    /// Runs `work`, and reports any panic, wgpu error or loss of the device during it.
    pub(crate) fn guarded<T>(&self, work: impl FnOnce() -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
        let result = guard::catch("wgpu", work).flatten();
        self.check()?;
        result
    }

    pub(crate) fn check(&self) -> Result<(), Diagnostic> {
        let error = locked(&self.error).take();
        if let Some(cause) = &*locked(&self.lost) {
            return Err(cause.clone());
        }
        Err(match error {
            None => return Ok(()),
            Some(wgpu::Error::OutOfMemory { .. }) => {
                Diagnostic::error(Code::Limit, format!("{} is out of memory", self.name()))
            }
            Some(error) => {
                let causes =
                    std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
                let root = causes.last().map(ToString::to_string).unwrap_or_default();
                let message = match missing_features(&root).as_slice() {
                    [] => format!("wgpu cannot run this on {}: {}", self.name(), root.trim()),
                    features => format!(
                        "this needs {}, which wgpu does not offer on {}",
                        features.join(" and "),
                        self.name()
                    ),
                };
                Diagnostic::error(Code::Unsupported, message)
            }
        })
    }

    pub(crate) fn submit_and_wait(&self, encoder: wgpu::CommandEncoder) -> Result<(), Diagnostic> {
        self.queue.submit([encoder.finish()]);
        self.wait()
    }

    fn wait(&self) -> Result<(), Diagnostic> {
        let waited = match self
            .device
            .poll(wgpu::PollType::Wait { submission_index: None, timeout: Some(SHORT_WAIT) })
        {
            Err(wgpu::PollError::Timeout) => {
                self.patiently(|device| device.poll(wgpu::PollType::wait_indefinitely()))?
            }
            waited => waited,
        };
        self.check()?;
        waited.map(drop).map_err(|error| {
            Diagnostic::error(Code::Internal, format!("waiting for the GPU failed: {error}"))
        })
    }

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub(crate) fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub(crate) fn buffer_with(&self, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        wgpu::util::DeviceExt::create_buffer_init(
            &self.device,
            &wgpu::util::BufferInitDescriptor { label: None, contents, usage },
        )
    }

    /// Every loop in `module` must have our budget. wgpu's own counter on top of it would keep drivers
    /// from unrolling, and makes some take minutes to compile.
    #[allow(unsafe_code)]
    pub(crate) fn shader(&self, module: naga::Module) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module));
        let checks =
            wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
        // SAFETY: the check that is off guards against endless loops, and the budget ends every loop.
        unsafe {
            self.device
                .create_shader_module_trusted(wgpu::ShaderModuleDescriptor { label: None, source }, checks)
        }
    }

    pub(crate) fn compute_pipeline(
        &self,
        layout: &wgpu::PipelineLayout,
        module: &wgpu::ShaderModule,
    ) -> Result<wgpu::ComputePipeline, Diagnostic> {
        let (layout, module) = (layout.clone(), module.clone());
        self.patiently(move |device| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&layout),
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
        })
    }

    /// A 2D texture to draw into.
    pub(crate) fn attachment(
        &self,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        sample_count: u32,
    ) -> wgpu::Texture {
        let read = if sample_count == 1 {
            wgpu::TextureUsages::COPY_SRC
        } else {
            wgpu::TextureUsages::TEXTURE_BINDING
        };
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | read,
            view_formats: &[],
        })
    }

    /// Has `copy` fill a buffer of `size` bytes on the GPU, and `read` take what it wants from them.
    pub(crate) fn download<T>(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, Diagnostic> {
        let staging = self.buffer(size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
        let mut encoder = self.encoder();
        copy(&mut encoder, &staging);
        self.queue.submit([encoder.finish()]);
        staging.map_async(wgpu::MapMode::Read, .., drop);
        self.wait()?;
        let unmapped =
            |error| Diagnostic::error(Code::Internal, format!("reading from the GPU failed: {error}"));
        Ok(read(&staging.get_mapped_range(..).map_err(unmapped)?))
    }

    pub(crate) fn read_buffer(&self, buffer: &wgpu::Buffer) -> Result<Vec<u8>, Diagnostic> {
        let copy = |encoder: &mut wgpu::CommandEncoder, staging: &_| {
            encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, None)
        };
        self.download(buffer.size(), copy, <[u8]>::to_vec)
    }
}

/// wgpu and naga print sets of flags as Rust values.
fn missing_features(error: &str) -> Vec<&str> {
    let is_flag = |word: &&str| {
        word.len() > 2 && word.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
    };
    let words = error.split(['(', ')', ' ', '|']).filter(is_flag);
    if error.contains("Capabilities(") || error.contains("FeaturesWGPU(") {
        words.collect()
    } else {
        Vec::new()
    }
}

fn locked<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
