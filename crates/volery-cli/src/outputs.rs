//! The options that say what a run writes, and the sinks that they stand for.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ValueHint, value_parser};
use volery::scene::{ColorBy, View};
use volery_io::{Checkpoints, Error, LoadedScene, Output, Result, StagedFile, is_snapshot};
use volery_render::Theme;
use volery_render::files::{Options, Request, SPEEDS};
use volery_render::paint::Size;

const THEMES: &[(&str, Theme)] = &[("dark", Theme::Dark), ("light", Theme::Light)];
const COLORINGS: &[(&str, ColorBy)] =
    &[("heading", ColorBy::Heading), ("speed", ColorBy::Speed), ("group", ColorBy::Group)];

#[derive(clap::Args)]
pub struct Outputs {
    /// Write a trajectory (.csv, .parquet, .xyz for OVITO, .txt for PedPy), the last frame (.png), a video (.gif, .mp4), a 3D animation (.glb) or the whole state (.snapshot); may be repeated
    #[arg(short = 'o', long = "out", value_name = "FILE", help_heading = "Output")]
    #[arg(value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,
    /// Keep step 0 and every Nth step in a trajectory, a .glb or the measures over time
    #[arg(long, value_name = "N", default_value = "1", help_heading = "Output")]
    #[arg(value_parser = value_parser!(u64).range(1..).try_map(NonZeroU64::try_from))]
    pub every: NonZeroU64,
    /// Also save the .snapshot at every Nth step, so that a run that is killed can go on from there
    #[arg(long, value_name = "N", help_heading = "Output")]
    #[arg(value_parser = value_parser!(u64).range(1..).try_map(NonZeroU64::try_from))]
    checkpoint: Option<NonZeroU64>,
    /// The size in pixels, such as 1280x720 [default: in the world's proportions]
    #[arg(long, value_name = "WxH", help_heading = "Pictures")]
    size: Option<Size>,
    /// The overall look
    #[arg(long, default_value = "dark", help_heading = "Pictures")]
    #[arg(value_parser = one_of(THEMES), ignore_case = true)]
    theme: Theme,
    /// What an agent's colour shows [default: the scene's]
    #[arg(long, alias = "colour-by", value_name = "WHAT", help_heading = "Pictures")]
    #[arg(value_parser = one_of(COLORINGS), ignore_case = true)]
    color_by: Option<ColorBy>,
    /// How many steps a trail lasts, or 0 for none [default: the scene's]
    #[arg(long, value_name = "STEPS", help_heading = "Pictures")]
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(volery::scene::View::MAX_TRAILS)))]
    trails: Option<u32>,
    /// The playback speed; at 1 a video or a .glb shows a flock at 60 steps a second, and walkers in real time
    #[arg(long, value_name = "FACTOR", default_value = "1", value_parser = speed, help_heading = "Pictures")]
    speed: f64,
}

impl Outputs {
    /// Lays the picture options over a scene's own.
    pub fn adjust(&self, view: &mut View) {
        view.color_by = self.color_by.unwrap_or(view.color_by);
        view.trails = self.trails.unwrap_or(view.trails);
    }

    /// What saves the run on its way, if that is asked for.
    pub fn checkpoints(&self, first_step: u64) -> Result<Option<Checkpoints>> {
        let paths: Vec<PathBuf> = self.files.iter().filter(|file| is_snapshot(file)).cloned().collect();
        if self.checkpoint.is_some() && paths.is_empty() {
            return Err(
                Error::new("`--checkpoint` has no file to save to").with_help("add `--out run.snapshot`")
            );
        }
        Ok(self.checkpoint.map(|every| Checkpoints { paths, every, first_step }))
    }

    /// Opens every output, and stages files for some `more`.
    pub fn open(&self, loaded: &LoadedScene, more: &[PathBuf]) -> Result<(Vec<Output>, Vec<StagedFile>)> {
        let options = Options { size: self.size, theme: self.theme, speed: self.speed };
        Request {
            scene: &loaded.scene,
            first_step: loaded.first_step(),
            inputs: &loaded.inputs,
            every: self.every,
            options,
        }
        .open(&self.files, more)
    }
}

fn look_up<T: Copy>(choices: &[(&str, T)], given: &str) -> Option<T> {
    choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(given)).map(|&(_, value)| value)
}

/// A parser for an enum of a crate that knows nothing of clap.
fn one_of<T: Copy + Send + Sync>(choices: &'static [(&str, T)]) -> impl TypedValueParser<Value = T> {
    let names = PossibleValuesParser::new(choices.iter().map(|&(name, _)| name));
    names.try_map(|given| look_up(choices, &given).ok_or("it is not one of the choices"))
}

fn speed(text: &str) -> Result<f64, String> {
    let speed = text.trim_end_matches('x').parse().ok().filter(|speed| SPEEDS.contains(speed));
    speed.ok_or_else(|| format!("it must be a number from {} to {}", SPEEDS.start(), SPEEDS.end()))
}
