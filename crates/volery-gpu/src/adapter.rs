//! Choosing an adapter, and hearing of its failures.

use std::fmt::Display;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use volery::device::Offload;
use volery::{Error, Result};
use wgpu::DeviceType;

use crate::resident::Stepper;

/// As many as the sort binds.
const STORAGE_BUFFERS: u32 = 16;

/// An open adapter. Its clones share it.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) limits: wgpu::Limits,
    name: String,
    reports: Arc<Reports>,
}

/// What wgpu's callbacks have said.
#[derive(Debug, Default)]
struct Reports {
    loss: OnceLock<String>,
    /// The first error that nobody has been told of. Later ones mostly follow from it.
    error: Mutex<Option<String>>,
}

impl Reports {
    fn error(&self) -> MutexGuard<'_, Option<String>> {
        self.error.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Gpu {
    /// Opens the best adapter: a card of its own before a built-in one, and software last. The variables
    /// `WGPU_ADAPTER_NAME` (a part of the name) and `WGPU_BACKEND` narrow the choice.
    ///
    /// # Errors
    /// If there is no adapter that can do the work.
    pub fn new() -> Result<Self> {
        Self::with_limits(|_| {})
    }

    /// Like [`Gpu::new`], but `lower` may ask for less than the adapter can do, to try a program for smaller ones.
    ///
    /// # Errors
    /// As for [`Gpu::new`].
    pub fn with_limits(lower: impl FnOnce(&mut wgpu::Limits)) -> Result<Self> {
        let adapter = best_adapter()?;
        let (name, mut limits) = (describe(&adapter.get_info()), adapter.limits());
        lower(&mut limits);
        if limits.max_storage_buffers_per_shader_stage < STORAGE_BUFFERS {
            let has = limits.max_storage_buffers_per_shader_stage;
            return Err(refusal(format!(
                "{name} binds {has} buffers at once, but {STORAGE_BUFFERS} are needed"
            )));
        }
        let wanted = wgpu::DeviceDescriptor { required_limits: limits.clone(), ..Default::default() };
        let opened = pollster::block_on(adapter.request_device(&wanted));
        let (device, queue) = opened.map_err(|error| refusal(format!("cannot open {name}: {error}")))?;

        let reports = Arc::new(Reports::default());
        let [on_error, on_loss] = [reports.clone(), reports.clone()];
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.error().get_or_insert_with(|| match error {
                wgpu::Error::OutOfMemory { .. } => "has too little memory for this world".into(),
                other => format!("has failed: {other}"),
            });
        }));
        device.set_device_lost_callback(move |reason, message| {
            on_loss.loss.get_or_init(|| {
                format!("was lost ({})", format!("{reason:?} {message}").trim().to_lowercase())
            });
        });
        Ok(Self { device, queue, limits, name, reports })
    }

    /// The adapter's name, with its interface and whether it is software.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// wgpu's own handle.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// What steps worlds on it, one at a time.
    pub fn offload(&self) -> Offload {
        Offload::new(Stepper::new(self.clone()))
    }

    /// Waits for a submission, or with `None` for all.
    pub(crate) fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        let waited = self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        self.check()?;
        waited.map(drop).map_err(|error| self.blame(format!("has failed: {error}")))
    }

    /// Whether all has gone well since the last check.
    pub(crate) fn check(&self) -> Result<()> {
        let error = self.reports.error().take();
        if error.is_some() {
            // A loss shows first in the errors that follow from it, and is itself reported only when asked.
            self.device.poll(wgpu::PollType::Wait { submission_index: None, timeout: None }).ok();
        }
        self.reports.loss.get().or(error.as_ref()).map_or(Ok(()), |fault| Err(self.blame(fault)))
    }

    pub(crate) fn blame(&self, what: impl Display) -> Error {
        refusal(format!("the GPU, {}, {what}", self.name))
    }
}

fn refusal(message: String) -> Error {
    Error::new("", message).with_help("the device `cpu` needs no GPU")
}

fn best_adapter() -> Result<wgpu::Adapter> {
    let mut options = wgpu::InstanceDescriptor::new_without_display_handle();
    options.flags = wgpu::InstanceFlags::empty();
    let instance = wgpu::Instance::new(options.with_env());
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    if let (Ok(wanted), false) = (std::env::var("WGPU_ADAPTER_NAME"), adapters.is_empty()) {
        let names: Vec<String> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
        adapters.retain(|adapter| adapter.get_info().name.to_lowercase().contains(&wanted.to_lowercase()));
        if adapters.is_empty() {
            return Err(Error::new("WGPU_ADAPTER_NAME", format!("no adapter has `{wanted}` in its name"))
                .with_help(format!("there is {}", names.join("; "))));
        }
    }
    adapters.into_iter().min_by_key(|adapter| rank(adapter.get_info().device_type)).ok_or_else(|| {
        Error::new("", "found no GPU that speaks Vulkan, Metal or DirectX 12")
            .with_help("install its driver, or use the device `cpu`")
    })
}

fn rank(kind: DeviceType) -> u8 {
    match kind {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu => 2,
        DeviceType::Other => 3,
        DeviceType::Cpu => 4,
    }
}

fn describe(info: &wgpu::AdapterInfo) -> String {
    let software = if info.device_type == DeviceType::Cpu { ", in software" } else { "" };
    format!("{} on {:?}{software}", info.name, info.backend)
}
