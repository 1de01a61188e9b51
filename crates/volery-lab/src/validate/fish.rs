//! Couzin's three states, and the memory of a school that passes between them.

use volery::World;
use volery::measure::Measure;
use volery_io::Result;

use super::runs::{Point, at, each, point, sample, world};
use super::{Check, Effort, Experiment, Outcome};
use crate::plot::{Axis, Plot, Series};

pub(super) const PHASES: Experiment = Experiment {
    name: "couzin",
    title: "Swarm, mill and parallel flight",
    method: "Couzin and others found these three as the zone of orientation widens, and that a school keeps its state for a\n\
             while when the zone changes back. Here 100 default `couzin` fish go through the widths upward and then downward.",
    measure: phases,
};

const WIDTHS: [f64; 12] = [0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 5.0, 6.0, 8.0];

/// The polarization and the milling of one school at each width in turn.
fn passage(
    effort: Effort,
    widths: impl Iterator<Item = f64>,
    seed: u64,
) -> Result<Vec<(f64, Vec<[f64; 2]>)>> {
    let mut world = world(seed, "groups.fish = { model = 'couzin', count = 100 }")?;
    let read =
        |world: &World| [Measure::Polarization, Measure::Milling].map(|measure| world.measure(measure));
    let stay = |width| {
        world.set("groups.fish.orientation", width)?;
        world.advance(effort.pick(300, 1000));
        Ok((width, sample(&mut world, effort.pick(20, 50), 10, read)))
    };
    widths.map(stay).collect()
}

fn phases(effort: Effort) -> Result<Outcome> {
    let runs = each(&[true, false], effort.pick(2, 8), |is_upward, seed| {
        if is_upward {
            passage(effort, WIDTHS.into_iter(), seed)
        } else {
            passage(effort, WIDTHS.into_iter().rev(), seed)
        }
    })?;
    let curve = |way: usize, measure: usize| -> Vec<Point> {
        let stays =
            |width| runs[way].iter().flatten().filter(move |stay| stay.0 == width).flat_map(|stay| &stay.1);
        WIDTHS.map(|width| point(width, stays(width).map(|sample| sample[measure]))).into()
    };
    let ([order, order_back], [milling, milling_back]) =
        ([curve(0, 0), curve(1, 0)], [curve(0, 1), curve(1, 1)]);
    let lag = WIDTHS.into_iter().map(|width| at(&order_back, width) - at(&order, width)).fold(0.0, f64::max);
    let checks = vec![
        Check::at_most("swarm, at width 0: polarization", 0.35, at(&order, 0.0)),
        Check::at_most("swarm: milling", 0.35, at(&milling, 0.0)),
        Check::at_most("mill, at width 2: polarization", 0.35, at(&order, 2.0)),
        Check::at_least("mill: milling", 0.6, at(&milling, 2.0)),
        Check::at_least("parallel flight, at width 8: polarization", 0.9, at(&order, 8.0)),
        Check::at_least("the most by which polarization is higher on the way down", 0.3, lag),
    ];
    let panel = |name, up, down| {
        Plot::new("", Axis::linear("width of the zone of orientation"), Axis::linear(name).within(0.0, 1.0))
            .with(Series::measured("widening", up))
            .with(Series::measured("narrowing", down))
    };
    Ok((checks, vec![panel("polarization", order, order_back), panel("milling", milling, milling_back)]))
}
