//! A sheet as SVG.

use crate::sheet::{Mark, PIXEL, Shape, Sheet, Text};

pub fn write(sheet: &Sheet) -> String {
    let (width, height) = sheet.size;
    let marks: String = sheet.marks.iter().map(element).collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"DejaVu Sans, Helvetica, Arial, sans-serif\" stroke-linejoin=\"round\" \
         stroke-linecap=\"round\">\n{marks}</svg>\n",
        width / PIXEL as u32,
        height / PIXEL as u32,
    )
}

fn element(Mark { shape, color, stroke }: &Mark) -> String {
    let (red, green, blue) = color.rgb;
    let color = format!("#{red:02x}{green:02x}{blue:02x}");
    let paint = match stroke {
        Some(width) => format!(r#"fill="none" stroke="{color}" stroke-width="{width}""#),
        None => format!(r#"fill="{color}""#),
    };
    match shape {
        Shape::Path(points) => {
            let points: Vec<String> = points.iter().map(|(x, y)| format!("{x},{y}")).collect();
            format!("<polyline points=\"{}\" {paint}/>\n", points.join(" "))
        }
        Shape::Circle((x, y), radius) => format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" {paint}/>\n"),
        Shape::Text(Text { line, size, at: (x, y), before, drop, is_turned }) => {
            let anchor = ["start", "middle", "end"][(before * 2.0) as usize];
            let turn =
                if *is_turned { format!(r#" transform="rotate(-90 {x} {y})""#) } else { String::new() };
            let text = line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            format!(
                "<text x=\"{x}\" y=\"{}\" font-size=\"{size}\" text-anchor=\"{anchor}\"{turn} {paint}>{text}</text>\n",
                y + *drop as i32
            )
        }
    }
}
