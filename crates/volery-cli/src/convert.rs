//! `volery convert`.

use std::path::PathBuf;

use clap::ValueHint;
use volery_io::{Error, LoadedScene, Result, StagedFile};

use crate::console;

const EXAMPLES: &str = "\
Examples:
  volery convert level.json level.toml
  volery convert swarm swarm.json
  volery convert paths.parquet scene.toml

A Brakeza3D file keeps all its fields, also by way of TOML.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Convert {
    /// A built-in scene, a scene file in either format, or a .parquet or .xyz trajectory that Volery wrote
    #[arg(value_name = "IN", value_hint = ValueHint::FilePath)]
    input: PathBuf,
    /// The file to write: `.toml` for Volery's format, or `.json` for that of Brakeza3D
    #[arg(value_name = "OUT", value_hint = ValueHint::FilePath)]
    output: PathBuf,
}

impl Convert {
    pub fn execute(&self) -> Result<()> {
        let extension = self.output.extension().unwrap_or_default().to_ascii_lowercase();
        if extension != "toml" && extension != "json" {
            return Err(Error::new(format!(
                "cannot tell which format {} should have",
                self.output.display()
            ))
            .with_help("end its name in `.toml` or `.json`"));
        }
        let loaded = LoadedScene::open(&self.input, &[])?.at_start()?;
        let mut notes = loaded.scene.member_notes();
        let text = if extension == "json" {
            let exported = loaded.scene.to_brakeza().map_err(|cause| loaded.blame(cause))?;
            notes.extend(exported.note());
            exported.text
        } else {
            loaded.scene.to_toml()?
        };
        for file in StagedFile::create_all(std::slice::from_ref(&self.output), &loaded.inputs)? {
            file.commit_text(&text)?;
        }
        console::warn(&notes);
        console::note(&format!("wrote {}", self.output.display()));
        Ok(())
    }
}
