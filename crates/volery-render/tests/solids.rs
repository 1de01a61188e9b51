//! Meshes, and pictures of them.

// This lets clippy know that the shared functions are test code too.
#![cfg(test)]

use glam::Vec3;
use volery::scene::Mesh;
use volery::{Scene, World};
use volery_render::mesh::{self, MESHES, REACH};
use volery_render::paint::{Painter, Picture, Size};
use volery_render::{Rgb, Theme};

const BOX: &str = "groups.swarm = { model = 'swarm', size = [4, 4, 4], count = 0 }\n";

fn painter(world: &World) -> Painter {
    Painter::new(world.scene(), Theme::Dark, Size::new(300, 300).unwrap())
}

fn world(text: &str) -> World {
    World::new(&Scene::from_toml(text).unwrap()).unwrap()
}

fn paint(text: &str) -> Picture {
    let world = world(text);
    painter(&world).paint(&world.frame(), 0.0)
}

/// How many pixels are plainly red, green or blue.
fn counts(picture: &Picture) -> [usize; 3] {
    let is = |channel: usize, pixel: &Rgb| {
        (0..3).all(|other| other == channel || pixel[channel] / 3 > pixel[other])
    };
    [0, 1, 2].map(|channel| {
        picture.pixels.iter().filter(|pixel| pixel[channel] > 60 && is(channel, pixel)).count()
    })
}

#[test]
fn meshes_have_the_volume_and_the_silhouette_of_their_shape() {
    let volume = |facets: Vec<mesh::Facet>| -> f32 {
        facets.iter().map(|facet| facet.corners[0].dot(facet.corners[1].cross(facet.corners[2])) / 6.0).sum()
    };
    assert!((volume(mesh::facets(Mesh::Cube)) - 8.0).abs() < 1e-5);
    assert!((volume(mesh::ball(0)) - 2.536_15).abs() < 1e-4);
    assert!((volume(mesh::ball(4)) / 4.188_79 - 1.0).abs() < 0.005);
    for shape in MESHES {
        let facets = mesh::facets(shape);
        assert!(facets.iter().flat_map(|facet| facet.corners).all(|corner| corner.length() < REACH));
        // From above, a closed part counts twice and a wing once; a mesh is 2 long.
        let areas =
            facets.iter().map(|it| (it.corners[1] - it.corners[0]).cross(it.corners[2] - it.corners[0]));
        let from_above: f32 = areas.map(|area| area.dot(Vec3::Y).max(0.0) / 8.0).sum();
        assert!(
            shape == Mesh::Bird || (from_above - mesh::silhouette(shape)[1]).abs() < 0.02,
            "{from_above}"
        );
    }
}

#[test]
fn bodies_that_pass_through_each_other_both_show_in_any_order() {
    let ball = "{ name = 'ball', position = [0, 0, 0], scale = 2.6, color = 'red' }";
    let cube = "{ name = 'cube', position = [0, 0, 0], scale = 2, mesh = 'cube', color = 'lime' }";
    let pearl = "{ name = 'pearl', position = [0.5, 0.5, 0.5], scale = 1, color = 'blue' }";
    let [red, green, blue] = counts(&paint(&format!("{BOX}objects = [{ball}, {cube}, {pearl}]")));
    assert!(red > 1000 && green > 1000 && blue == 0, "{red} {green} {blue}");
    // Agents are painted after scenery, with the depths that it has left.
    let as_agents = "groups.held = { model = 'predator', hunts = 'swarm', members = ['pearl', 'ball'] }";
    let again = counts(&paint(&format!("{BOX}{as_agents}\nobjects = [{pearl}, {cube}, {ball}]")));
    assert!(again[0].abs_diff(red) < red / 10 && again[2] == 0, "{again:?} {red}");
}

#[test]
fn a_mesh_is_lit_from_above_and_has_smooth_edges() {
    let picture =
        paint(&format!("{BOX}objects = [{{ name = 'a', position = [0, 0, 0], scale = 2, color = 'red' }}]"));
    let column: Vec<u8> =
        picture.pixels.iter().skip(150).step_by(300).map(|pixel| pixel[0]).filter(|&red| red > 60).collect();
    assert!(column[4] > 200 && column[column.len() - 4] < 140, "{column:?}");
    let upper = &picture.pixels[..300 * 130];
    assert!(upper.iter().filter(|pixel| (30..90).contains(&pixel[0]) && pixel[1] < 18).count() > 10);
}

#[test]
fn debug_draws_a_swarms_box_in_yellow_in_2d_and_3d() {
    let yellow =
        |text: &str| paint(text).pixels.iter().filter(|it| it[0].min(it[1]) > 100 && it[2] < 60).count();
    for size in ["[4, 4]", "[4, 4, 4]"] {
        let scene =
            |debug| format!("groups.a = {{ model = 'swarm', size = {size}, count = 0, debug = {debug} }}");
        assert_eq!(yellow(&scene(false)), 0);
        assert!(yellow(&scene(true)) > 700, "{size}");
    }
}

#[test]
fn the_camera_keeps_to_a_swarms_box() {
    let mut world =
        world("groups.a = { model = 'swarm', count = 3, length = 0, position = [90, 5, 0], debug = true }");
    let mut painter = painter(&world);
    let first = painter.paint(&world.frame(), 0.0);
    world.advance(200);
    let later = painter.paint(&world.frame(), 200.0);
    assert!(first.pixels.iter().zip(&later.pixels).filter(|(a, b)| a != b).count() < 400);
}

#[test]
fn between_steps_a_swarm_is_drawn_at_its_true_pace() {
    let text = "groups.a = { model = 'swarm', size = [4, 4], agents = [[0, 0, 0.8, 0]], length = 1, \
        velocity_boids_factor = 150, color = 'red' }";
    let mut world = world(text);
    world.step();
    assert!(world.frame().positions[0] > 1.9);
    assert!(painter(&world).paint(&world.frame(), 0.0) == paint(text));
}

#[test]
fn a_bird_that_circles_banks_and_so_stands_taller_than_a_level_one() {
    let mut world = world(
        "world = { size = [90, 90, 90], edges = 'bounce' }\n\
         groups.a = { agents = [[45, 45, 70, 1, 0, 0]], min_speed = 1, max_speed = 1, max_force = 0.05, \
         length = 30, color = 'red', seek.point = [45, 45, 45] }",
    );
    let height = |picture: Picture| {
        picture
            .pixels
            .chunks(300)
            .filter(|row| row.iter().any(|pixel| pixel[0] > 60 && pixel[1] < 30))
            .count()
    };
    let (mut watching, mut banked, mut level) = (painter(&world), 0, 0);
    for due in [40, 80, 120, 160] {
        while world.steps_taken() < due {
            if watching.wants_trace(world.steps_taken(), due as f64) {
                watching.trace(&world.frame());
            }
            world.step();
        }
        banked += height(watching.paint(&world.frame(), due as f64));
        // A painter that has not watched it knows of no turn.
        level += height(painter(&world).paint(&world.frame(), due as f64));
    }
    assert!(banked > level * 5 / 4, "{banked} {level}");
}

#[test]
fn specks_shade_a_flock_by_their_number() {
    let ink = |count| {
        let text = format!(
            "world.size = [900, 900, 900]\ngroups.a = {{ count = {count}, length = 0, color = 'red' }}"
        );
        let (empty, picture) = (paint("world.size = [900, 900, 900]\ngroups.a.count = 0"), paint(&text));
        assert!(picture.pixels.iter().all(|pixel| pixel[0] < 250));
        picture.pixels.iter().zip(empty.pixels).map(|(a, b)| f64::from(a[0]) - f64::from(b[0])).sum::<f64>()
    };
    let ratio = ink(24_000) / ink(12_000);
    assert!((1.7..2.2).contains(&ratio), "{ratio}");
}
