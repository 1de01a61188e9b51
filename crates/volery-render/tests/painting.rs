//! What the painter puts where, for frames that are made by hand.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use volery::{Frame, Scene};
use volery_render::paint::{Painter, Picture, Size};
use volery_render::{Rgb, Theme};

const WHITE: Rgb = [255; 3];

/// A scene of white agents 20 long in a world of 200 by 100, with `settings` over it.
fn scene(settings: &[&str]) -> Scene {
    let text = "world.size = [200, 100]\ngroups.birds = { color = 'white', length = 20 }";
    let mut scene = Scene::from_toml(text).expect("the scene is valid");
    let settings: Result<Vec<_>, _> = settings.iter().map(|setting| setting.parse()).collect();
    scene.apply(&settings.expect("the settings parse")).expect("the settings suit");
    scene
}

fn painter(settings: &[&str]) -> Painter {
    Painter::new(&scene(settings), Theme::Dark, Size::new(200, 100).expect("the size is valid"))
}

/// Each row is a position and then a velocity.
fn frame<const WIDTH: usize>(step: u64, rows: &[[f64; WIDTH]]) -> Frame {
    Frame {
        step,
        time: step as f64,
        dimensions: WIDTH / 2,
        ids: (0..rows.len() as u32).collect(),
        groups: vec![0; rows.len()],
        positions: rows.iter().flat_map(|row| row[..WIDTH / 2].to_vec()).collect(),
        velocities: rows.iter().flat_map(|row| row[WIDTH / 2..].to_vec()).collect(),
        ..Frame::default()
    }
}

fn pixel(picture: &Picture, column: usize, row: usize) -> Rgb {
    picture.pixels[row * picture.size.width() as usize + column]
}

fn count(picture: &Picture, is_counted: impl Fn(Rgb) -> bool) -> usize {
    picture.pixels.iter().filter(|&&pixel| is_counted(pixel)).count()
}

#[test]
fn an_agent_is_a_smooth_triangle_along_its_velocity_with_y_up() {
    let picture = painter(&[]).paint(&frame(0, &[[50.0, 80.0, 0.0, -1.0]]), 0.0);
    let width = |row| (0..200).filter(|&column| pixel(&picture, column, row)[0] > 128).count();
    assert_eq!(pixel(&picture, 50, 20), WHITE);
    assert_eq!([width(10), width(13), width(28), width(34)], [0, 10, 2, 0]);
    assert!(count(&picture, |pixel| (60..200).contains(&pixel[0])) > 10);
}

#[test]
fn a_moment_between_steps_lies_back_along_the_velocity() {
    let between = painter(&[]).paint(&frame(1, &[[100.0, 50.0, 40.0, 0.0]]), 0.25);
    assert_eq!(between, painter(&[]).paint(&frame(0, &[[70.0, 50.0, 40.0, 0.0]]), 0.0));
}

#[test]
fn agents_and_obstacles_show_on_both_sides_of_an_edge_only_if_it_wraps() {
    let obstacle = "obstacles=[{ shape = 'circle', center = [0, 0], radius = 15 }]";
    let agent = frame(0, &[[199.0, 50.0, 1.0, 0.0]]);
    let wrapped = painter(&[obstacle]).paint(&agent, 0.0);
    assert_eq!([pixel(&wrapped, 1, 50), pixel(&wrapped, 197, 2)], [WHITE, Theme::Dark.solid()]);
    let walled = painter(&[obstacle, "world.edges=bounce"]).paint(&agent, 0.0);
    assert_eq!([pixel(&walled, 1, 50), pixel(&walled, 197, 2)], [Theme::Dark.background(); 2]);
}

#[test]
fn a_trail_fades_and_goes_round_a_seam_without_a_streak() {
    let mut painter = painter(&["view.trails=20"]);
    let at = |step| frame(step, &[[(130.0 + 4.0 * step as f64) % 200.0, 50.0, 4.0, 0.0]]);
    (0..27).step_by(3).for_each(|step| painter.trace(&at(step)));
    let picture = painter.paint(&at(27), 27.0);
    let red = |column| pixel(&picture, column, 50)[0];
    assert!(red(20) > red(1) && red(1) > red(198) && red(198) > red(175) && red(175) > red(100));
    assert!((55..155).all(|column| pixel(&picture, column, 50) == Theme::Dark.background()));
}

#[test]
fn a_picture_of_other_proportions_is_letterboxed() {
    let mut painter = Painter::new(&scene(&[]), Theme::Light, Size::new(101, 101).unwrap());
    let picture = painter.paint(&frame::<4>(0, &[]), 0.0);
    let (surround, background) = (Theme::Light.surround(), Theme::Light.background());
    assert_eq!(
        [20, 30, 70, 80].map(|row| pixel(&picture, 0, row)),
        [surround, background, background, surround]
    );
}

#[test]
fn the_camera_follows_a_flock_that_leaves_an_open_world() {
    let mut painter = painter(&["world.edges=open", "view.trails=10"]);
    for step in 0..50 {
        let x = 100.0 + 500.0 * step as f64;
        let picture = painter.paint(&frame(step, &[[x, 50.0, 500.0, 0.0]]), step as f64);
        assert!(count(&picture, |pixel| pixel[0] > 100) > 0, "lost at step {step}");
    }
}

#[test]
fn in_3d_far_agents_are_smaller_and_fainter_and_obstacles_hide_them() {
    let paint = |z, obstacles| {
        painter(&["world.size=[100, 100, 100]", obstacles])
            .paint(&frame(0, &[[50.0, 50.0, z, 1.0, 0.0, 0.0]]), 0.0)
    };
    let bright = |picture: &Picture| count(picture, |pixel| pixel[0] > 100);
    let (near, far) = (paint(95.0, "obstacles=[]"), paint(5.0, "obstacles=[]"));
    assert!(bright(&near) > bright(&far) && bright(&far) > 0);
    assert!(near.pixels.iter().max() > far.pixels.iter().max());
    let wall = "obstacles=[{ shape = 'box', center = [50, 50, 50], size = [100, 100, 10] }]";
    assert!(bright(&paint(95.0, wall)) >= bright(&near));
    assert_eq!(bright(&paint(5.0, wall)), 0);
}

#[test]
fn the_number_of_threads_changes_no_pixel() {
    let agents = |step: u64| {
        let rows =
            (0..10_000).map(f64::from).map(|at| [at * 0.02, (at * 7.3 + step as f64) % 100.0, at.cos(), 1.0]);
        frame(step, &rows.collect::<Vec<_>>())
    };
    let paint = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut painter = painter(&["view.trails=9", "groups.birds.color=", "groups.birds.length=3"]);
            painter.trace(&agents(0));
            painter.paint(&agents(3), 3.0)
        })
    };
    assert!(paint(1) == paint(3));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_world_at_any_scale_paints_a_full_picture(
        exponents in prop::collection::vec(-9..=12, 5),
        (width, height) in (1..40u32, 1..40u32),
        edges in prop::sample::select(vec!["wrap", "bounce", "open"]),
        is_3d: bool,
    ) {
        let [wide, high, radius, place, speed] = std::array::from_fn(|at| 10f64.powi(exponents[at]));
        let (dimensions, shape) = if is_3d { (3, "sphere") } else { (2, "circle") };
        let (size, center) = (&[wide, high, wide][..dimensions], &[place; 3][..dimensions]);
        let mut obstacles = format!(
            "{{ shape = '{shape}', center = {center:?}, radius = {radius:?} }}, \
             {{ shape = 'box', center = {center:?}, size = {:?} }}",
            &[radius; 3][..dimensions],
        );
        if !is_3d {
            let points = [[0.0, 0.0], [place, -radius], [-speed, place]];
            write!(obstacles, ", {{ shape = 'polygon', points = {points:?} }}")?;
        }
        let scene = scene(&[
            &format!("world={{ size = {size:?}, edges = '{edges}' }}"),
            &format!("obstacles=[{obstacles}]"),
            "view.trails=5",
        ]);
        let size = Size::new(width, height).unwrap();
        let mut painter = Painter::new(&scene, Theme::Dark, size);
        for step in 0..3 {
            let x = place + speed * step as f64;
            let frame = if is_3d {
                frame(step, &[[x, 0.0, x, speed, 0.0, speed]])
            } else {
                frame(step, &[[x, 0.0, speed, 0.0]])
            };
            prop_assert_eq!(painter.paint(&frame, step as f64).pixels.len(), size.area());
        }
    }
}
