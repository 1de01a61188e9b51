//! Transforms between steps, in the host's space.

use volery::embed::{Layout, Plane, Simulation, Transform};
use volery::pose::Tracker;

use crate::support::{X, Y, Z, assert_near, bind_all, builtin, transforms, turned, world};

/// One boid that flies straight on at 4 a step, toward an edge that wraps.
const LONER: &str = "world.size = [100, 100]\n[groups.birds]\nnoise = 0\nagents = [[91, 50, 4, 0]]";

#[test]
fn a_straight_flight_is_even_at_any_frame_rate_and_across_the_seam() {
    let mut simulation = Simulation::from(world(LONER));
    simulation.advance(1.0 / 60.0).unwrap();
    for frame in 1..30 {
        simulation.advance(1.0 / 144.0).unwrap();
        let bird = transforms(&simulation)[0];
        assert_near(bird.position, [(91.0 + 240.0 * frame as f32 / 144.0) % 100.0, 50.0, 0.0], 1e-3);
        assert_near([bird.speed], [240.0], 0.01);
    }
}

#[test]
fn transforms_lie_between_the_last_two_frames_and_agree_with_a_tracker() {
    for name in ["swarm", "aviary", "seek-arrive", "families"] {
        let (mut simulation, mut tracker) = (builtin(name), Tracker::default());
        for _ in 0..20 {
            tracker.follow(simulation.world());
            simulation.step().unwrap();
        }
        tracker.follow(simulation.world());
        let before = simulation.world().frame();
        assert_eq!(simulation.advance(1.25 / simulation.steps_per_second()), Ok(1));
        tracker.follow(simulation.world());
        let after = simulation.world().frame();
        for (row, transform) in transforms(&simulation).into_iter().enumerate() {
            let (from, to) = (before.row(row), after.row(row));
            assert_eq!((transform.id, transform.group as usize), (to.id, to.group));
            for axis in 0..after.dimensions {
                let expected = 0.75 * from.position[axis] + 0.25 * to.position[axis];
                assert_near([transform.position[axis]], [expected as f32], 1e-3);
            }
            let pose = tracker.pose(row, 0.75);
            assert_near(transform.rotation, pose.rotation, 1e-6);
            assert_near([transform.bank], [pose.bank], 1e-6);
        }
    }
}

#[test]
fn a_newcomer_waits_where_it_was_put_and_then_sets_off() {
    let mut simulation = Simulation::from(world(LONER));
    simulation.advance(1.25 / 60.0).unwrap();
    simulation.spawn(1, "birds", [20.0, 2.0, 0.0], [0.0, 240.0, 0.0]).unwrap();
    simulation.set("groups.birds.cohesion.radius", 5).unwrap();
    simulation.set("groups.birds.alignment.radius", 5).unwrap();
    for y in [2.0, 2.0, 3.0, 5.0] {
        let bird = simulation.transform(1).unwrap();
        assert_near(bird.position, [20.0, y, 0.0], 1e-3);
        assert_near(turned(bird.rotation, X), Y, 1e-4);
        simulation.advance(0.5 / 60.0).unwrap();
    }
}

#[test]
fn map_coordinates_keep_their_digits_on_the_ground() {
    let mut street = Simulation::from(world(
        "world = { size = [50, 50], origin = [500000, 5800000] }
         groups.people = { model = 'walker', agents = [[500010.125, 5800020.001, 500010.125, 5800045, 0.2, 1.3]] }",
    ));
    street
        .set_layout(Layout { origin: [500_010.0, 5_800_020.0, 0.0], scale: 100.0, plane: Plane::Xz })
        .unwrap();
    street.bind(1, 0).unwrap();
    let walker = street.transform(1).unwrap();
    assert_near(walker.position, [12.5, 0.0, -0.1], 1e-3);
    assert_near(turned(walker.rotation, Z), [0.0, 0.0, -1.0], 1e-3);

    street.drive(1, [30.0, 0.0, -40.5], [150.0, 0.0, 0.0]).unwrap();
    street.step().unwrap();
    let state = street.world().walkers().next().unwrap();
    assert!((state.position[1] - 5_800_020.405).abs() < 1e-5 && state.velocity == [1.5, 0.0], "{state:?}");
    assert_near(street.transform(1).unwrap().position, [30.0, 0.0, -40.5], 1e-3);
    assert_near(turned(street.transform(1).unwrap().rotation, Z), X, 1e-4);
}

#[test]
fn a_matrix_scales_turns_and_moves() {
    let mut swarm = builtin("swarm");
    bind_all(&mut swarm);
    swarm.set_scale(1003, 2.5).unwrap();
    swarm.advance(0.24).unwrap();
    let mut matrices = [[0.0; 16]; 40];
    assert_eq!(swarm.read_matrices(Some("boids"), &mut matrices), Ok(30));
    for (matrix, Transform { id, position, rotation, .. }) in matrices[..30].iter().zip(transforms(&swarm)) {
        let scale = if id == 3 { 2.5 } else { 1.0 };
        let columns = matrix.as_chunks::<4>().0;
        for (column, axis) in columns.iter().zip([X, Y, Z]) {
            let [x, y, z] = turned(rotation, axis).map(|part| part * scale);
            assert_near(*column, [x, y, z, 0.0], 1e-5);
        }
        assert_eq!(columns[3], [position[0], position[1], position[2], 1.0]);
    }
}

#[test]
fn a_short_buffer_and_an_unknown_group_are_errors() {
    let (swarm, mut buffer) = (builtin("swarm"), [Transform::default(); 1]);
    assert_eq!(swarm.read_transforms(Some("predators"), &mut buffer), Ok(1));
    assert_eq!(buffer[0].position, [6.0, 5.0, 0.0]);
    assert_eq!(swarm.read_transforms(None, &mut buffer).unwrap_err().message, "has room for 1 of 31 agents");
    assert!(swarm.count(Some("boid")).unwrap_err().to_string().contains("`boids`"));
}
