//! A crowd measured from its frames alone.

use volery::measure::Tracks;
use volery::scene::{Area, Gauges};

use crate::support::{assert_near, frame_of, world_from};

fn gauges(line: [[f64; 2]; 2], area: Area) -> Gauges {
    Gauges { lines: [("gate".into(), line)].into(), areas: [("hall".into(), area)].into() }
}

#[test]
fn two_files_of_walkers_give_their_flow_density_and_lanes() {
    let gauges = gauges([[0.0, 0.0], [0.0, 4.0]], Area::between([2.3, 0.0], [6.3, 4.0]));
    let mut tracks = Tracks::new(&gauges, &[10.0]).unwrap();
    for time in (0..160).map(|frame| f64::from(frame) / 8.0) {
        let walkers = (0..20).map(|at| {
            let (y, speed) = if at < 10 { (1.0, 1.0) } else { (3.0, -1.0) };
            ([(f64::from(at) + 0.25 + speed * time).rem_euclid(10.0), y], [speed, 0.0])
        });
        tracks.watch(&frame_of(time, walkers));
    }
    let found = tracks.measures();
    assert_eq!((found.density, found.lane_order), (Some(1.0), Some(1.0)));
    assert_eq!(found.lines["gate"].crossings, 40);
    assert_near(found.lines["gate"].specific_flow, 0.5, 1e-6);
    assert_near(found.areas["hall"].density, 0.5, 1e-6);
    assert_near(found.areas["hall"].speed, 1.0, 1e-6);
}

#[test]
fn wavering_at_a_line_crosses_it_once_at_most() {
    for (path, crossings) in
        [([-1.0, 0.0, 0.0, 1.0], 1), ([1.0, -1.0, 1.0, -1.0], 1), ([-1.0, 1.0, 0.0, -1.0], 0)]
    {
        let mut tracks =
            Tracks::new(&gauges([[0.0, -1.0], [0.0, 1.0]], Area::between([5.0; 2], [6.0; 2])), &[]).unwrap();
        for (time, x) in (0..).zip(path) {
            tracks.watch(&frame_of(f64::from(time), [([x, 0.0], [f64::NAN; 2])]));
        }
        let found = tracks.measures();
        assert_eq!((found.lines["gate"].crossings, found.density, found.lane_order), (crossings, None, None));
    }
}

#[test]
fn frames_give_the_flow_that_the_world_counts() {
    let mut world = world_from(
        "[world]\nsize = [12, 4]\nedges = 'wrap'\n[measure.lines]\ngate = [[6, 0], [6, 4]]\n\
         [groups.people]\nmodel = 'walker'\ncount = 30\ndirection = [1, 0]",
    );
    let mut tracks = Tracks::new(&world.scene().measure, &world.period()).unwrap();
    tracks.watch(&world.frame());
    for _ in 0..400 {
        world.step();
        tracks.watch(&world.frame());
    }
    let (counted, seen) = (world.crowd_measures().unwrap(), tracks.measures());
    assert!(counted.lines["gate"].crossings > 10);
    assert_eq!(seen.lines["gate"].crossings, counted.lines["gate"].crossings);
    assert_near(seen.lines["gate"].flow, counted.lines["gate"].flow, 0.03);
    assert_near(seen.density.unwrap(), counted.density, 1e-9);
}

#[test]
fn broken_gauges_are_named() {
    let error = |line, area| Tracks::new(&gauges(line, area), &[]).unwrap_err().key;
    assert_eq!(error([[1.0; 2]; 2], Area::between([0.0; 2], [1.0; 2])), "lines.gate");
    assert_eq!(error([[0.0; 2], [1.0; 2]], Area::between([0.0; 2], [0.0, 1.0])), "areas.hall");
}
