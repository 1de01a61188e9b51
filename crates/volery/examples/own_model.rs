//! A model of your own: Cucker and Smale's, in which each neighbour's velocity counts for less with distance.
#![allow(clippy::print_stdout)]
use volery::model::{Arrow, Forces, Lane, Mover, Neighbor, Number, Rule, Sums, Tally, Vector};

#[derive(Clone, Copy)]
struct CuckerSmale {
    radius: f32,
    coupling: f32,
}

impl Tally for CuckerSmale {
    type Sums = (Arrow, Number);

    fn radius(&self) -> f32 {
        self.radius
    }

    #[inline(always)]
    fn add<V: Lane, const D: usize>(&self, (pull, total): &mut Sums<Self, V, D>, other: &Neighbor<V, D>) {
        let weight = total.constant(1.0) / (other.distance2 * (9.0 / (self.radius * self.radius)) + 1.0);
        let weight = V::select(other.within(self.radius), weight, weight.zero());
        (*pull, *total) = (*pull + other.velocity * weight, *total + weight);
    }
}

impl Rule for CuckerSmale {
    #[inline(always)]
    fn velocity<V: Lane, const D: usize>(
        &self,
        me: &mut Mover<V, D>,
        (pull, total): Sums<Self, V, D>,
        urgent: Vector<V, D>,
        _: &mut impl Forces<V, D>,
    ) -> Vector<V, D> {
        me.velocity + (pull - me.velocity * total).times(self.coupling) + urgent
    }
}

fn main() -> volery::Result<()> {
    let mut world = volery::World::new(&volery::Workload { agents: 20_000, ..Default::default() }.scene())?;
    world.set_rule("boids", CuckerSmale { radius: 50.0, coupling: 0.02 })?;
    let start = std::time::Instant::now();
    world.advance(100);
    println!("mean speed {:.2}, after {:.0?}", world.mean_speed(), start.elapsed());
    Ok(())
}
