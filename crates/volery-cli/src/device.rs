//! The `--device` option.

use volery::device::Offload;
use volery_gpu::Gpu;
use volery_io::Result;

use crate::console;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Kind {
    #[default]
    Cpu,
    Gpu,
}

#[derive(clap::Args, Default)]
pub struct Device {
    /// What takes the steps; a GPU runs flocks only, and agrees with the CPU within rounding
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    device: Kind,
}

impl Device {
    pub fn is_gpu(&self) -> bool {
        self.device == Kind::Gpu
    }

    /// The GPU, if it is asked for. It says which one it took.
    pub fn gpu(&self) -> Result<Option<Gpu>> {
        let gpu = self.is_gpu().then(Gpu::new).transpose()?;
        Ok(gpu.inspect(|gpu| console::note(&format!("using {}", gpu.name()))))
    }

    /// What takes the steps, unless the CPU does.
    pub fn open(&self) -> Result<Option<Offload>> {
        Ok(self.gpu()?.as_ref().map(Gpu::offload))
    }
}

/// The `device` of a report.
pub fn name(device: Option<&Offload>) -> String {
    device.map_or("cpu", Offload::name).into()
}
