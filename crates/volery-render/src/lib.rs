//! How Volery looks: shapes and palettes for every front end, and pictures that need no display or GPU.
//!
//! The shapes and the [`Palette`] know nothing of files or pixels, and build for the browser. The default
//! feature `pictures` adds a painter, and sinks that write PNG, GIF, MP4 and glTF.

pub mod figure;
#[cfg(feature = "pictures")]
pub mod files;
pub mod floor;
pub mod guides;
pub mod instances;
pub mod light;
pub mod mesh;
pub mod motion;
pub mod objects;
#[cfg(feature = "pictures")]
pub mod paint;
mod palette;
mod shading;
pub mod shape;

pub use palette::{Palette, Rgb, SHADES, Scenery, Theme, mix};
pub use shading::Shading;
