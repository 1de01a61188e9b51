//! The layout of panels: title, axes, data and legend.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::axis::Scale;
use crate::legend::Legend;
use crate::pen::{Area, Done, INK, Pen, lettering};
use crate::sheet::{PIXEL, Sheet};
use crate::trace::{Frame, Trace};
use crate::{Plot, font};

const WIDTH: i32 = 560 * PIXEL;
const HEIGHT: i32 = 420 * PIXEL;
const MARGIN: i32 = 14 * PIXEL;
/// The sizes of text.
const TITLE: i32 = 15 * PIXEL;
const LABEL: i32 = 14 * PIXEL;
const NUMBER: i32 = 12 * PIXEL;
const TICK: i32 = 4 * PIXEL;

pub fn draw(panels: &[Plot]) -> Sheet {
    let count = panels.len().max(1);
    let columns = if count == 4 { 2 } else { count.min(3) };
    let rows = count.div_ceil(columns);
    let mut sheet =
        Sheet { size: (WIDTH as u32 * columns as u32, HEIGHT as u32 * rows as u32), marks: Vec::new() };
    let all = |root: Area| {
        root.fill(&WHITE)?;
        root.split_evenly((rows, columns)).iter().zip(panels).try_for_each(|(area, plot)| panel(area, plot))
    };
    all((&mut sheet).into_drawing_area()).expect("a sheet takes all that is drawn");
    sheet
}

fn panel(area: &Area, plot: &Plot) -> Done {
    let points =
        || plot.series.iter().flat_map(|series| &series.points).filter(|it| (it.x + it.y).is_finite());
    let mut scales = [
        plot.x.fit(&mut points().map(|point| point.x)),
        plot.y.fit(&mut points().flat_map(|it| [it.y, it.y - it.error, it.y + it.error])),
    ];
    for (_, label) in scales.iter_mut().flat_map(|scale| &mut scale.ticks) {
        *label = font::fitted(label, NUMBER as f32, WIDTH as f32 / 3.0);
    }
    let left = MARGIN + LABEL + 4 * TICK + widest(&scales[1]);
    let top = if plot.title.is_empty() { MARGIN } else { MARGIN + TITLE + 2 * TICK };
    let mut frame = (left..WIDTH - 2 * MARGIN, top..HEIGHT - MARGIN - LABEL - NUMBER - 4 * TICK);

    let pens = Pen::all(&plot.series);
    let trace = |frame: &Frame| -> Vec<Trace> {
        plot.series.iter().zip(&pens).map(|(series, &pen)| Trace::new(series, pen, &scales, frame)).collect()
    };
    let legend = Legend::new(&plot.series, &pens);
    let inked: Vec<_> = trace(&frame).iter().flat_map(Trace::inked).collect();
    let legend_place = legend.free_place(&frame, &inked).unwrap_or_else(|| {
        // With no room inside, it goes above the frame if it is short, and else beside it.
        let (width, height) = legend.size();
        if height * 2 < width {
            frame.1.start += height;
            (left, top - TICK)
        } else {
            frame.0.end = (WIDTH - width - TICK).max(left + WIDTH / 8);
            (frame.0.end + TICK, top)
        }
    });
    let traces = trace(&frame);

    axes(area, plot, scales, &frame)?;
    traces.iter().try_for_each(|trace| trace.draw(area))?;
    legend.draw(area, legend_place)?;
    title(area, &plot.title, &frame)
}

fn axes(area: &Area, plot: &Plot, [mut x, mut y]: [Scale; 2], (columns, rows): &Frame) -> Done {
    let widest = widest(&x);
    thin_out(&mut x, f64::from(widest + TICK) / columns.len() as f64);
    thin_out(&mut y, f64::from(NUMBER) / rows.len() as f64);
    let mut chart = ChartBuilder::on(area)
        .margin(MARGIN)
        .margin_top(rows.start)
        .margin_right(WIDTH - columns.end - 1)
        .margin_bottom(MARGIN - 1)
        .y_label_area_size(columns.start - MARGIN)
        .x_label_area_size(HEIGHT - MARGIN - rows.end)
        .build_cartesian_2d(x, y)?;
    chart
        .configure_mesh()
        .x_desc(font::fitted(&plot.x.label, LABEL as f32, columns.len() as f32))
        .y_desc(font::fitted(&plot.y.label, LABEL as f32, rows.len() as f32))
        .axis_desc_style(lettering(LABEL))
        .label_style(lettering(NUMBER))
        .axis_style(INK.stroke_width(9))
        .set_all_tick_mark_size(TICK)
        .bold_line_style(RGBColor(0xe2, 0xe2, 0xe2).stroke_width(7))
        .light_line_style(RGBColor(0xf2, 0xf2, 0xf2).stroke_width(6))
        .draw()?;
    area.draw(&Rectangle::new([(columns.start, rows.start), (columns.end, rows.end)], INK.stroke_width(9)))
}

/// A long title shrinks by up to a quarter before it is cut short.
fn title(area: &Area, title: &str, (columns, _): &Frame) -> Done {
    let room = (WIDTH - 2 * MARGIN) as f32;
    let size = (room / font::width(title, 1.0).max(1.0)).clamp(0.75 * TITLE as f32, TITLE as f32) as i32;
    let title = font::fitted(title, size as f32, room);
    let latest = WIDTH - MARGIN - font::width(&title, size as f32) as i32 / 2;
    let style = lettering(size).pos(Pos::new(HPos::Center, VPos::Top));
    area.draw_text(&title, &style, (columns.start.midpoint(columns.end).max(WIDTH / 2).min(latest), MARGIN))
}

fn widest(scale: &Scale) -> i32 {
    scale.labels().map(|(_, label)| font::width(label, NUMBER as f32) as i32).max().unwrap_or(0)
}

/// Takes off the labels that come within `gap` of the one before.
fn thin_out(scale: &mut Scale, gap: f64) {
    let mut free = 0.0;
    for (place, label) in scale.ticks.iter_mut().filter(|(_, label)| !label.is_empty()) {
        if *place < free {
            label.clear();
        } else {
            free = *place + gap;
        }
    }
}
