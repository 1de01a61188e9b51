//! A sheet as PNG.

use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use crate::font;
use crate::sheet::{Mark, PIXEL, Shape, Sheet, Text};

/// Twice the SVG's pixels, which stays sharp in print.
const SCALE: f32 = 2.0 / PIXEL as f32;

pub fn write(sheet: &Sheet) -> Vec<u8> {
    let [width, height] = [sheet.size.0, sheet.size.1].map(|side| (side as f32 * SCALE).round() as u32);
    let mut pixmap = Pixmap::new(width, height).expect("a sheet has a size");
    let scale = Transform::from_scale(SCALE, SCALE);
    for Mark { shape, color, stroke } in &sheet.marks {
        let Some(path) = outline(shape) else { continue };
        let mut paint = Paint::default();
        paint.set_color_rgba8(color.rgb.0, color.rgb.1, color.rgb.2, 255);
        if let Some(width) = *stroke {
            let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
            let stroke = Stroke { width: width as f32, line_cap, line_join, ..Stroke::default() };
            pixmap.stroke_path(&path, &paint, &stroke, scale, None);
        } else {
            pixmap.fill_path(&path, &paint, FillRule::Winding, scale, None);
        }
    }
    let pixels: Vec<_> =
        pixmap.data().as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let written =
        encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels.as_flattened()));
    written.expect("the pixels fill the picture, and memory takes any write");
    bytes
}

fn outline(shape: &Shape) -> Option<Path> {
    match shape {
        Shape::Path(points) => {
            let (mut path, (first, rest)) = (PathBuilder::new(), points.split_first()?);
            path.move_to(first.0 as f32, first.1 as f32);
            for &(x, y) in rest {
                path.line_to(x as f32, y as f32);
            }
            path.finish()
        }
        &Shape::Circle((x, y), radius) => PathBuilder::from_circle(x as f32, y as f32, radius as f32),
        Shape::Text(Text { line, size, at, before, drop, is_turned }) => {
            let place = Transform::from_translate(-before * font::width(line, *size), *drop)
                .post_rotate(if *is_turned { -90.0 } else { 0.0 })
                .post_translate(at.0 as f32, at.1 as f32);
            font::outline(line, *size)?.transform(place)
        }
    }
}
