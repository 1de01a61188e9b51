//! Changing a flock's size. The work of a step grows with the square of the count in a fixed world, so a
//! flock that outgrows the host gets a larger world, and gives it back when it shrinks.

use std::f64::consts::PI;

use serde_json::json;
use volery::Scene;
use volery::scene::{Edit, Group, Setting};

use crate::geometry::{tidy, transformed};
use crate::tools::setting;
use crate::{Limits, crowding};

/// However many agents there are, each may have this many neighbours before the world grows.
const FAIR_NEIGHBORS: f64 = 20.0;
/// The world's sides double in this many stages, so that most changes of the count leave them alone.
const STAGES: f64 = 4.0;

/// The edits that give the group `name` this many agents. The world never gets smaller than `original`'s.
pub fn edits(scene: &Scene, name: &str, count: u32, original: &Scene, limits: &Limits) -> Vec<Edit> {
    let set_count = |count: u32| Setting::new(format!("groups.{name}.count"), count);
    let mut resized = scene.clone();
    let before = resized.groups.get_mut(name).map(|group| group.count.replace(count));
    let Some(before) = before.filter(|_| !is_laid_out(scene)) else {
        return vec![setting(vec![set_count(count)])];
    };
    let least = original.world.size[0] / scene.world.size[0];
    let stages = (STAGES * (fitting_scale(&resized, limits) / least).log2()).ceil().max(0.0);
    let scale = least * (stages / STAGES).exp2();
    if Some(count) > before && scale > 1.01 {
        vec![setting([scaled(scene, scale), vec![set_count(count)]].concat())]
    } else if Some(count) < before && scale < 0.99 {
        // Agents beyond the new edges would pile up along them, so the group is placed anew.
        vec![setting(vec![set_count(0)]), setting([scaled(scene, scale), vec![set_count(count)]].concat())]
    } else {
        vec![setting(vec![set_count(count)])]
    }
}

/// Whether it has boxes, objects or goals at places of its author's choosing, which a new size would upset.
fn is_laid_out(scene: &Scene) -> bool {
    let has_place = |it: &Group| {
        it.model.swarm().is_some() || it.seek.is_some() || it.arrive.is_some() || it.path.is_some()
    };
    !scene.objects.is_empty() || scene.groups.values().any(has_place)
}

/// By how much the world's sides could be scaled, for the scene to be just easy to step.
fn fitting_scale(scene: &Scene, limits: &Limits) -> f64 {
    let dimensions = scene.dimensions() as i32;
    let ball = |radius: f64| radius.powi(dimensions) * if dimensions == 3 { PI * 4.0 / 3.0 } else { PI };
    let volume: f64 = scene.world.size.iter().product();
    let groups =
        scene.groups.values().map(|group| (group.population() as f64, ball(crowding::radius(&group.model))));
    let easy = limits.easy_pairs.max(FAIR_NEIGHBORS * scene.population() as f64);
    // A group so small that all may see all needs no room, whatever its radius.
    let crowds = groups.filter(|(count, _)| count * count > easy);
    let pairs: f64 = crowds.map(|(count, ball)| count * count * ball / volume).sum();
    (pairs / easy).powf(1.0 / f64::from(dimensions))
}

/// The settings that scale the world about its low corner, with its obstacles and homes.
pub fn scaled(scene: &Scene, scale: f64) -> Vec<Setting> {
    let (space, corner) = (&scene.world, scene.world.corner());
    let place = |axis: usize, x: f64| tidy(corner[axis] + (x - corner[axis]) * scale, space);
    let size: Vec<f64> = space.size.iter().map(|side| tidy(side * scale, space)).collect();
    let mut settings = vec![Setting::new("world.size", size)];
    if !scene.obstacles.is_empty() {
        let obstacles: Vec<_> =
            scene.obstacles.iter().map(|shape| transformed(shape, scale, place)).collect();
        settings.push(Setting::new("obstacles", json!(obstacles)));
    }
    for (name, group) in &scene.groups {
        let Some(mut home) = group.home.clone() else { continue };
        home.radius = tidy(home.radius * scale, space);
        home.center.iter_mut().flatten().enumerate().for_each(|(axis, x)| *x = place(axis, *x));
        settings.push(Setting::new(format!("groups.{name}.home"), json!(home)));
    }
    settings
}
