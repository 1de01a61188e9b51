//! Telling quickly which of many straight ways from one spot are clear.

use super::wall::Wall;
use super::{Floor, Spot};

/// Directions are told apart in so many sectors for each quarter of a turn.
const SECTORS: usize = 16;

/// For each direction, the wall that last stood in the way. Indoors, one wall hides nearly all that lies beyond it,
/// and trying that first saves a search. It changes no answer, so the ways need only start near each other.
pub(super) struct Shadows<'a> {
    floor: &'a Floor,
    suspects: [Option<&'a Wall>; 4 * SECTORS],
}

impl<'a> Shadows<'a> {
    pub fn new(floor: &'a Floor) -> Self {
        Self { floor, suspects: [None; 4 * SECTORS] }
    }

    /// As [`Floor::is_clear`].
    #[inline]
    pub fn is_clear(&mut self, from: Spot, to: Spot, radius: f32) -> bool {
        let [x, y] = (to - from).0;
        let quarter = usize::from(x < 0.0) + 2 * usize::from(y < 0.0);
        let sector = (y.abs() / (x.abs() + y.abs()) * SECTORS as f32) as usize;
        let suspect = &mut self.suspects[quarter * SECTORS + sector.min(SECTORS - 1)];
        if suspect.is_some_and(|wall| wall.crosses(from, to)) {
            return false;
        }
        let blocker = self.floor.blocker(from, to, radius, *suspect);
        *suspect = blocker.or(*suspect);
        blocker.is_none()
    }
}
