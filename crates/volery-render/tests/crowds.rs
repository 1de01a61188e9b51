//! Pictures and videos of walkers.

// This lets clippy know that the shared functions are test code too.
#![cfg(test)]

use std::f64::consts::PI;
use std::io::Cursor;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use volery::{Frame, Scene, World};
use volery_io::StagedFile;
use volery_render::figure::SHELLS;
use volery_render::files::{Format, Options};
use volery_render::paint::{Painter, Picture, Size};
use volery_render::{Palette, Rgb, Theme};

/// One walker that crosses a world of 20 by 10 metres at 1 m/s, with `more` keys.
fn scene(more: &str) -> Scene {
    let text = "world.size = [20, 10]\ngroups.red = { model = 'walker', agents = [[2, 5, 18, 5, 0.5, 1]] }";
    Scene::from_toml(&format!("{text}\n{more}")).unwrap()
}

/// At `scale` pixels a metre.
fn painter(scene: &Scene, scale: u32) -> Painter {
    Painter::new(scene, Theme::Light, Size::new(20 * scale, 10 * scale).unwrap())
}

fn standing(step: u64, at: [f64; 2], radius: f64, heading: [f64; 2]) -> Frame {
    Frame {
        step,
        dimensions: 2,
        ids: vec![0],
        groups: vec![0],
        positions: at.into(),
        velocities: vec![0.0; 2],
        radii: vec![radius],
        headings: vec![heading],
        ..Frame::default()
    }
}

fn color_at(picture: &Picture, [x, y]: [f64; 2]) -> Rgb {
    let (width, scale) = (picture.size.width() as usize, f64::from(picture.size.width()) / 20.0);
    picture.pixels[((10.0 - y) * scale) as usize * width + (x * scale) as usize]
}

fn is_black(color: Rgb) -> bool {
    color.iter().all(|&channel| channel < 110)
}

fn written(format: Format, scene: &Scene, speed: f64) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let file = StagedFile::create_all(&[folder.path().join("picture")], &[]).unwrap().remove(0);
    let options = Options { size: Size::new(200, 100).ok(), theme: Theme::Light, speed };
    let mut sink = format.sink(&file, scene, &options).unwrap();
    volery_io::run(&mut World::new(scene).unwrap(), scene.steps, &mut [&mut *sink], |_| true).unwrap();
    std::fs::read(file.path()).unwrap()
}

/// How far along x the red of a PNG lies, in metres.
fn red_in_png(scene: &Scene) -> f64 {
    let mut reader = png::Decoder::new(Cursor::new(written(Format::Png, scene, 1.0))).read_info().unwrap();
    let mut bytes = vec![0; 3 * 200 * 100];
    reader.next_frame(&mut bytes).unwrap();
    let pixels = bytes.as_chunks::<3>().0.iter().enumerate();
    let red: Vec<usize> =
        pixels.filter(|(_, [r, g, _])| *r > 180 && *g < 80).map(|(at, _)| at % 200).collect();
    red.iter().sum::<usize>() as f64 / red.len() as f64 / 10.0
}

fn seconds_of_gif(scene: &Scene, speed: f64) -> f64 {
    let frames = gif::Decoder::new(Cursor::new(written(Format::Gif, scene, speed))).unwrap().into_iter();
    let delays: Vec<u16> = frames.map(|frame| frame.unwrap().delay).collect();
    assert!(delays.iter().all(|&delay| delay <= 5), "fewer than 20 frames a second");
    f64::from(delays.iter().sum::<u16>()) / 100.0
}

#[test]
fn a_ladybird_of_four_pixels_still_shows_its_colour_and_its_head() {
    let picture = painter(&scene(""), 4).paint(&standing(0, [10.0, 5.0], 0.5, [-1.0, 0.0]), 0.0);
    assert_eq!(color_at(&picture, [10.1, 5.1]), SHELLS[0]);
    assert!(is_black(color_at(&picture, [9.6, 5.1])));
}

#[test]
fn a_ladybird_turns_smoothly_between_two_steps() {
    let mut turning = painter(&scene(""), 20);
    turning.paint(&standing(0, [10.0, 5.0], 2.0, [1.0, 0.0]), 0.0);
    let between = turning.paint(&standing(1, [10.0, 5.0], 2.0, [0.0, 1.0]), 0.5);
    let slanted = standing(0, [10.0, 5.0], 2.0, [0.5_f64.sqrt(); 2]);
    let expected = painter(&scene(""), 20).paint(&slanted, 0.0);
    let mut channels = between.pixels.as_flattened().iter().zip(expected.pixels.as_flattened());
    assert!(channels.all(|(one, &other)| one.abs_diff(other) <= 1));
}

#[test]
fn the_floor_plan_exits_and_goals_are_drawn_and_the_view_stays_on_the_world() {
    let scene = scene(
        "world.walkable = 'POLYGON ((1 1, 19 1, 19 9, 1 9, 1 1), (9 7, 11 7, 11 8, 9 8, 9 7))'
         groups.out = { model = 'walker', count = 0, exits = [[[16, 1], [19, 3]]] }
         groups.there = { model = 'walker', count = 0, goal = [5, 3] }",
    );
    let picture = painter(&scene, 20).paint(&standing(0, [500.0, 5.0], 0.5, [1.0, 0.0]), 0.0);
    let scenery = Theme::Light.scenery(&scene);
    let colors = [[5.0, 7.0], [0.5, 5.0], [10.0, 7.5]].map(|at| color_at(&picture, at));
    assert_eq!(colors, [scenery.background, scenery.solid, scenery.solid]);
    let [wall, exit, goal] = [[1.0, 5.0], [17.5, 2.0], [5.0, 3.0]].map(|at| color_at(&picture, at));
    assert!(
        wall[0] < scenery.solid[0] && exit[1] > exit[0] && goal[2] > goal[0],
        "{wall:?} {exit:?} {goal:?}"
    );
}

#[test]
fn groups_differ_in_colour_and_the_young_take_after_their_mothers() {
    let scene = scene(
        "groups.young = { model = 'walker', count = 1, mothers = 'red' }\ngroups.other.model = 'walker'",
    );
    let palette = Palette::new(&scene, Theme::Dark);
    let [red, young, other] = [0, 1, 2].map(|group| palette.walker(group, [1.0, 0.0], &[0.0; 2]));
    assert_eq!([red, other], SHELLS[..2]);
    assert!(young != red && young[0] > young[1] + 80);
}

#[test]
fn a_png_shows_the_last_frame_or_the_middle_of_a_crowd_that_has_left() {
    assert!((red_in_png(&scene("steps = 60")) - 4.7).abs() < 0.6);
    assert!((red_in_png(&scene("steps = 2000")) - 9.7).abs() < 0.8);
}

#[test]
fn a_video_of_walkers_plays_in_real_time_whatever_the_step() {
    for (more, speed, seconds) in [
        ("steps = 80", 1.0, 4.0),
        ("steps = 40\ndt = 0.2", 2.0, 4.0),
        ("steps = 80\nedits = [{ step = 40, set = ['dt=0.1'] }]", 1.0, 6.0),
    ] {
        assert!((seconds_of_gif(&scene(more), speed) - seconds).abs() < 0.11, "{more}");
    }
}

#[test]
fn a_floor_with_nobody_on_it_yet_makes_a_picture_and_a_video() {
    let text = "steps = 20\n[groups.late]\nmodel = 'walker'\nsource.start = 100\ngoal = [3, 3]";
    let scene = Scene::from_toml(text).unwrap();
    assert!(written(Format::Png, &scene, 1.0).starts_with(b"\x89PNG"));
    assert!((seconds_of_gif(&scene, 1.0) - 1.0).abs() < 0.05);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_ladybird_at_rest_is_as_large_as_its_body_and_faces_its_heading(radius in 0.8..3.0, angle in -PI..PI) {
        let (sin, cos) = f64::sin_cos(angle);
        let picture = painter(&scene(""), 20).paint(&standing(0, [10.0, 5.0], radius, [cos, sin]), 0.0);
        let covered = picture.pixels.iter().filter(|pixel| pixel[1] < 150).count() as f64;
        // The antennae add a little, and the eyes take a little away.
        prop_assert!((covered / (PI * (20.0 * radius).powi(2)) - 1.0).abs() < 0.05);
        let at = |ahead: f64, left: f64| [10.0 + radius * (ahead * cos - left * sin), 5.0 + radius * (ahead * sin + left * cos)];
        prop_assert!(is_black(color_at(&picture, at(0.7, 0.0))));
        prop_assert_eq!(color_at(&picture, at(-0.7, 0.2)), SHELLS[0]);
    }
}
