//! Plots, read back with an XML parser and a PNG decoder.

use proptest::prelude::*;
use roxmltree::{Document, Node};
use volery_plot::{Axis, Plot, Series};

fn plain(series: Series) -> Plot {
    Plot::new("", Axis::linear("x"), Axis::linear("y")).with(series)
}

fn parse(svg: &str) -> Document<'_> {
    Document::parse(svg).expect("it is XML")
}

fn texts(plot: &Plot) -> Vec<String> {
    let svg = plot.svg();
    let document = parse(&svg);
    document
        .descendants()
        .filter(|it| it.has_tag_name("text"))
        .filter_map(|it| it.text().map(Into::into))
        .collect()
}

fn number(node: Node, name: &str) -> f64 {
    node.attribute(name).and_then(|text| text.parse().ok()).expect("it has this number")
}

fn circles(document: &Document) -> Vec<[f64; 2]> {
    let circles = document.descendants().filter(|node| node.has_tag_name("circle"));
    circles.map(|node| [number(node, "cx"), number(node, "cy")]).collect()
}

/// The corners of each line in the first series' colour.
fn lines(document: &Document) -> Vec<Vec<[f64; 2]>> {
    let lines = document.descendants().filter(|node| node.attribute("stroke") == Some("#0072b2"));
    let corners = |points: &str| {
        let numbers: Vec<f64> = points.split([' ', ',']).map(|it| it.parse().expect("a number")).collect();
        numbers.as_chunks::<2>().0.to_vec()
    };
    lines.filter_map(|node| node.attribute("points")).map(corners).collect()
}

#[test]
fn marks_stand_over_their_numbers_on_a_log_axis() {
    let series = Series::points("", [(1.0, 0.0), (100.0, 1.0), (1000.0, 2.0)]);
    let svg = Plot::new("", Axis::log("x"), Axis::linear("y")).with(series).svg();
    let document = parse(&svg);
    let label = |text| {
        let node = document.descendants().find(|it| it.has_tag_name("text") && it.text() == Some(text));
        number(node.expect("there is such a label"), "x")
    };
    for ([x, _], text) in circles(&document).into_iter().zip(["1", "100", "1000"]) {
        assert!((x - label(text)).abs() <= 2.0, "{text} is at {}, and its mark at {x}", label(text));
    }
    assert!((label("100") - label("1") - 2.0 * (label("1000") - label("100"))).abs() <= 2.0);
}

#[test]
fn a_bar_reaches_one_error_up_and_down() {
    let svg = plain(Series::points("", [(0.0, 1.0, 0.0), (1.0, 3.0, 0.0), (2.0, 2.0, 1.0)])).svg();
    let document = parse(&svg);
    let (marks, bars) = (circles(&document), lines(&document));
    assert_eq!(bars.len(), 1);
    assert_eq!([bars[0][0][1], bars[0][5][1]], [marks[0][1], marks[1][1]]);
}

#[test]
fn a_line_has_gaps_where_values_are_missing_or_out_of_range() {
    let values = [0.1, 0.2, f64::NAN, 0.3, 0.4, 50.0, 0.5, 0.6];
    let series = Series::line("", (0..).map(f64::from).zip(values));
    let svg = Plot { y: Axis::linear("y").within(0.0, 1.0), ..plain(series) }.svg();
    let lines = lines(&parse(&svg));
    assert_eq!(lines.iter().map(Vec::len).collect::<Vec<_>>(), [2, 3, 3]);
    assert!(lines.iter().flatten().all(|&[_, y]| y > 0.0));
}

#[test]
fn text_stays_text() {
    let odd = "<b>&amp;\"]]>η";
    let plot = Plot::new(odd, Axis::names(odd, [odd]), Axis::linear("a\0b\nc"))
        .with(Series::measured(odd, [(0.0, 1.0)]));
    let texts = texts(&plot);
    assert_eq!(texts.iter().filter(|text| *text == odd).count(), 4);
    assert!(texts.contains(&"a b c".into()));
}

#[test]
fn ticks_are_round_numbers() {
    let labels = |y: Axis, low: f64, high: f64| {
        let plot = Plot::new("", Axis::names("", [""]), y).with(Series::line("", [(0.0, low), (0.0, high)]));
        texts(&plot).join(" ")
    };
    assert_eq!(labels(Axis::linear(""), -0.3, 0.6), "−0.2 0.0 0.2 0.4 0.6");
    assert_eq!(labels(Axis::linear(""), 0.0, 8e7), "0 2×10⁷ 4×10⁷ 6×10⁷ 8×10⁷");
    assert_eq!(labels(Axis::log(""), 10.0, 500.0), "10 20 50 100 200 500");
    assert_eq!(labels(Axis::log(""), 1e-5, 1e-2), "10⁻⁵ 10⁻⁴ 10⁻³ 10⁻²");
}

#[test]
fn the_png_has_its_marks_where_the_svg_has_them() {
    let panels = [(); 2].map(|()| plain(Series::points("named", [(0.0, 0.0), (1.0, 2.0)])));
    let bytes = std::io::Cursor::new(volery_plot::png(&panels));
    let mut reader = png::Decoder::new(bytes).read_info().expect("it is a PNG");
    let mut pixels = vec![0; 2240 * 840 * 3];
    let info = reader.next_frame(&mut pixels).expect("it has a picture");
    assert_eq!((info.width, info.height, &pixels[..3]), (2240, 840, &[255; 3][..]));
    let marks = circles(&parse(&volery_plot::svg(&panels)));
    assert_eq!(marks.len(), 6);
    for [x, y] in marks {
        let at = 3 * (y as usize / 5 * 2240 + x as usize / 5);
        assert_eq!(pixels[at..at + 3], [0x00, 0x72, 0xb2]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_numbers_and_any_text_give_a_picture_with_every_mark_inside(
        points in prop::collection::vec((prop::num::f64::ANY, prop::num::f64::ANY, prop::num::f64::ANY), 0..5),
        name in ".{0,80}",
        is_log: [bool; 2],
    ) {
        let [x, y] = is_log.map(|is_log| if is_log { Axis::log(&name) } else { Axis::linear(&name) });
        let series = [Series::measured(&name, points.clone()), Series::theory(&name, points)];
        let svg = Plot { series: series.into(), ..Plot::new(&name, x, y) }.svg();
        for [x, y] in circles(&parse(&svg)) {
            prop_assert!((0.0..5600.0).contains(&x) && (0.0..4200.0).contains(&y));
        }
    }
}
