//! Many groups that all flock together.

use volery::scene::{Boids, Edges, Group, Model, Seek, Spin};
use volery::{Scene, Search, World};

use crate::brute_force::Comparison;
use crate::support::{ALL_EDGES, birds, scene_of, with_radii};

/// Six groups of up to 50, of which the first is empty.
fn mingled(size: &[f64], edges: Edges, model: impl Fn(u32) -> Model) -> Scene {
    let names = ["a", "b", "c", "d", "e", "f"].map(String::from);
    let group = |at| Group { flock_with: names.to_vec(), ..Group::new(model(at), 10 * at) };
    let groups = names.iter().cloned().zip((0..).map(group)).collect();
    Scene { groups, ..scene_of(size, edges, Group::default()) }
}

#[test]
fn groups_that_differ_step_by_the_equations_and_as_the_inspector_says() {
    let comparison = Comparison::default();
    for (edges, dimensions) in [(Edges::Wrap, 2), (Edges::Bounce, 3), (Edges::Open, 2)] {
        let model = |at| with_radii([20.0, 15.0 * f64::from(at), 60.0]).into();
        let mut world = World::new(&mingled(&[300.0; 3][..dimensions], edges, model)).unwrap();
        world.advance(5);
        let (before, inspected) = (birds(&world)[77].velocity, world.inspect(77).unwrap().acceleration);
        comparison.check_step(&mut world);
        if edges != Edges::Bounce {
            assert_eq!((birds(&world)[77].velocity - before).0[..2], inspected);
        }
    }
    comparison.assert_few_skipped();
}

#[test]
fn groups_that_are_alike_give_the_bits_of_one_group() {
    let spin = Spin { nearest: 0, radius: 50.0, ..Spin::default() };
    for (edges, model) in
        ALL_EDGES.into_iter().zip([Boids::default().into(), Model::from(spin)].iter().cycle())
    {
        let size = [300.0, 200.0, 100.0];
        let mut one = World::new(&scene_of(&size, edges, Group::new(model.clone(), 150))).unwrap();
        let mut alike = World::new(&mingled(&size, edges, |_| model.clone())).unwrap();
        let (mut apart, mut searching) = (alike.clone(), alike.clone());
        // This sets one group apart from the rest, but moves nobody.
        apart
            .edit(|scene| scene.groups[0].seek = Some(Seek { point: vec![0.0; 3], ..Seek::default() }))
            .unwrap();
        searching.set_search(Search::KD_TREE).unwrap();
        let hashes = [&mut one, &mut alike, &mut apart, &mut searching].map(|world| {
            world.advance(30);
            world.hash()
        });
        assert_eq!(hashes, [hashes[0]; 4], "{edges:?}");
    }
}
