//! Telling quickly which of many straight ways from one spot are clear.

use super::wall::Wall;
use super::{Floor, Spot};

/// Directions are told apart in so many sectors, and more roughly in runs of so many of those.
const SECTORS: usize = 256;
const RUN: usize = 8;

/// For each direction, the wall that last stood in the way. Indoors, one wall hides nearly all that lies beyond it,
/// and trying that first saves a search. It changes no answer, so the ways need only start near each other.
pub(super) struct Shadows<'a> {
    floor: &'a Floor,
    by_sector: [Option<&'a Wall>; SECTORS],
    by_run: [Option<&'a Wall>; SECTORS / RUN],
}

impl<'a> Shadows<'a> {
    pub fn new(floor: &'a Floor) -> Self {
        Self { floor, by_sector: [None; SECTORS], by_run: [None; SECTORS / RUN] }
    }

    /// As [`Floor::is_clear`].
    #[inline]
    pub fn is_clear(&mut self, from: Spot, to: Spot, radius: f32) -> bool {
        let [x, y] = (to - from).0;
        let quarter = usize::from(x < 0.0) + 2 * usize::from(y < 0.0);
        let within = (y.abs() / (x.abs() + y.abs()) * (SECTORS / 4) as f32) as usize;
        let sector = quarter * SECTORS / 4 + within.min(SECTORS / 4 - 1);
        let (own, near) = (&mut self.by_sector[sector], &mut self.by_run[sector / RUN]);
        let suspect = own.or(*near);
        if suspect.is_some_and(|wall| wall.crosses(from, to)) {
            return false;
        }
        let blocker = self.floor.blocker(from, to, radius, suspect);
        (*own, *near) = (blocker.or(*own), blocker.or(*near));
        blocker.is_none()
    }
}
