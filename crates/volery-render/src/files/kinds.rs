//! The kinds of file that a run can write, told apart by their extensions.

use std::io;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use volery::Scene;
use volery_io::{
    CsvTrajectory, Error, FinalSnapshot, JuelichTrajectory, Output, ParquetTrajectory, Result, Sink,
    StagedFile, XyzTrajectory,
};

use super::{Bake, Format, Options};

#[derive(Clone, Copy)]
enum Kind {
    Csv,
    Juelich,
    Parquet,
    Xyz,
    Glb,
    Snapshot,
    Picture(Format),
}

const EXTENSIONS: &[(&str, Kind)] = &[
    ("csv", Kind::Csv),
    ("txt", Kind::Juelich),
    ("parquet", Kind::Parquet),
    ("xyz", Kind::Xyz),
    ("extxyz", Kind::Xyz),
    ("png", Kind::Picture(Format::Png)),
    ("gif", Kind::Picture(Format::Gif)),
    ("mp4", Kind::Picture(Format::Mp4)),
    ("glb", Kind::Glb),
    ("snapshot", Kind::Snapshot),
];

/// What the outputs of one run have in common.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// The scene that is about to run, until the step `scene.steps`.
    pub scene: &'a Scene,
    /// The step that the run starts at.
    pub first_step: u64,
    /// The files that the scene was read from, which no output may replace.
    pub inputs: &'a [PathBuf],
    /// A trajectory or a bake keeps the steps that are multiples of this.
    pub every: NonZeroU64,
    /// How pictures look.
    pub options: Options,
}

impl Request<'_> {
    /// Opens an output for each of `names`, so that whatever is wrong with one shows before the first
    /// step. Files are staged for some `more` too, which may be none of the others.
    ///
    /// # Errors
    /// If an extension is unknown, a format cannot hold the scene, or a file cannot be written.
    pub fn open(&self, names: &[PathBuf], more: &[PathBuf]) -> Result<(Vec<Output>, Vec<StagedFile>)> {
        let kinds = names.iter().map(|name| kind_of(name)).collect::<Result<Vec<Kind>>>()?;
        let mut files = StagedFile::create_all(&[names, more].concat(), self.inputs)?;
        let more = files.split_off(names.len());
        let outputs = files.into_iter().zip(kinds);
        let outputs = outputs.map(|(file, kind)| Output::new(file, |file| self.sink(kind, file)));
        Ok((outputs.collect::<io::Result<_>>()?, more))
    }

    fn sink(&self, kind: Kind, file: &StagedFile) -> io::Result<Box<dyn Sink>> {
        let Self { scene, every, ref options, .. } = *self;
        Ok(match kind {
            Kind::Csv => Box::new(CsvTrajectory::new(file.open()?, scene, every)),
            Kind::Juelich => Box::new(JuelichTrajectory::new(file.open()?, scene, every)?),
            Kind::Parquet => Box::new(ParquetTrajectory::new(file.open()?, scene, every)?),
            Kind::Xyz => Box::new(XyzTrajectory::new(file.open()?, scene, every)?),
            Kind::Glb => {
                let rest = Scene { steps: scene.steps.saturating_sub(self.first_step), ..scene.clone() };
                Box::new(Bake::new(file.open()?, &rest, every, options)?)
            }
            Kind::Snapshot => Box::new(FinalSnapshot(file.open()?)),
            Kind::Picture(format) => format.sink(file, scene, options)?,
        })
    }
}

/// Whether a file is a picture, a video or a bake, which needs all agents of a step at once.
pub fn is_drawn(file: &Path) -> bool {
    matches!(kind_of(file), Ok(Kind::Picture(_) | Kind::Glb))
}

fn kind_of(file: &Path) -> Result<Kind> {
    let given = file.extension().unwrap_or_default();
    let known = EXTENSIONS.iter().find(|(extension, _)| given.eq_ignore_ascii_case(extension));
    known.map(|&(_, kind)| kind).ok_or_else(|| {
        let known: Vec<String> = EXTENSIONS.iter().map(|(extension, _)| format!(".{extension}")).collect();
        Error::new(format!("cannot tell a format from the extension of {}", file.display()))
            .with_help(format!("end the name with one of {}", known.join(", ")))
    })
}
