//! What a route can lead to, and the last straight stretch there.

use super::region::Region;
use super::shadows::Shadows;
use super::{Floor, Spot};
use crate::lanes::Vector;

/// How far into an area a walker aims.
const DEPTHS: [f32; 2] = [0.2, 0.02];

/// A place that a walker has reached once its centre is inside.
#[derive(Clone, Debug)]
pub(crate) enum Target {
    Disc { center: Spot, radius: f32 },
    Area(Region),
}

/// Where a route ends.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Finish {
    /// The point to steer for, and how far short of it the target begins.
    pub spot: Spot,
    pub short: f32,
    /// Which of several targets it is.
    pub target: u16,
}

impl Finish {
    /// Where a walker that comes straight from `from` enters the target, and how far that is.
    pub fn entry(&self, from: Spot) -> (Spot, f32) {
        let distance = ((self.spot - from).length() - self.short).max(0.0);
        (from + (self.spot - from).with_length(distance), distance)
    }
}

impl Target {
    #[inline]
    pub fn contains(&self, spot: Spot) -> bool {
        match self {
            Self::Disc { center, radius } => (spot - *center).squared() <= radius * radius,
            Self::Area(region) => region.contains(spot),
        }
    }

    /// No more than the distance from `spot`.
    #[inline]
    pub fn slack(&self, spot: Spot) -> f32 {
        match self {
            Self::Disc { center, radius } => (spot - *center).length() - radius,
            Self::Area(Region { bounds: [low, high], .. }) => {
                (low[0] - spot[0]).max(spot[0] - high[0]).max(low[1] - spot[1]).max(spot[1] - high[1])
            }
        }
    }

    /// The finish that is nearest to `from` if walls are left aside.
    pub(super) fn nearest(&self, from: Spot, target: u16) -> Finish {
        match self {
            &Self::Disc { center, radius } => Finish { spot: center, short: radius, target },
            Self::Area(region) if region.contains(from) => Finish { spot: from, short: 0.0, target },
            Self::Area(region) => {
                let offsets = region.sides().map(|side| -side.away(from));
                let offset = offsets.min_by(|a, b| a.squared().total_cmp(&b.squared())).unwrap_or_default();
                Finish { spot: from + offset + offset.with_length(DEPTHS[1]), short: DEPTHS[1], target }
            }
        }
    }

    /// Adds points of the target where a body fits, for when walls bar the way to the nearest one.
    pub(super) fn add_landings(&self, floor: &Floor, body: f32, target: u16, landings: &mut Vec<Finish>) {
        let mut add = |spot: Spot, short: f32| {
            let fits = self.contains(spot) && floor.fits(spot, body);
            landings.extend(fits.then_some(Finish { spot, short, target }));
            fits
        };
        match self {
            &Self::Disc { center, radius } => {
                if !floor.fits(center, body) {
                    for piece in 0..32_u8 {
                        let (sin, cos) = libm::sincosf(f32::from(piece) * std::f32::consts::TAU / 32.0);
                        add(center + Vector([cos, sin]) * (radius * 0.95), 0.0);
                    }
                }
            }
            Self::Area(region) => {
                let spacing = (region.sides().map(|side| side.length).sum::<f32>() / 64.0).max(body / 2.0);
                let mut next = spacing / 2.0;
                for side in region.sides() {
                    while next < side.length {
                        let mut inward = DEPTHS.into_iter().flat_map(|depth| [depth, -depth]);
                        let edge = side.from + side.along * next;
                        inward.any(|depth| add(edge + side.along.across() * depth, depth.abs()));
                        next += spacing;
                    }
                    next -= side.length;
                }
            }
        }
    }
}

/// Targets of which any will do, as bodies of one size can reach them.
#[derive(Clone, Copy)]
pub(super) struct Destination<'a> {
    pub targets: &'a [Target],
    pub landings: &'a [Finish],
}

impl Destination<'_> {
    /// The nearest finish if walls are left aside.
    pub fn nearest(self, from: Spot) -> Finish {
        let mut best: Option<(Finish, f32)> = None;
        for (target, number) in self.targets.iter().zip(0..) {
            if best.is_none_or(|(_, least)| target.slack(from) < least + 0.01) {
                let finish = target.nearest(from, number);
                best = best
                    .filter(|&(_, least)| least <= finish.entry(from).1)
                    .or(Some((finish, finish.entry(from).1)));
            }
        }
        best.unwrap_or_default().0
    }

    /// How far that is.
    pub fn distance(self, from: Spot) -> f32 {
        self.nearest(from).entry(from).1
    }

    /// The nearest finish that a body can walk straight to, and how far it is.
    pub fn approach(self, shadows: &mut Shadows, from: Spot, body: f32) -> Option<(Finish, f32)> {
        // The nearest goes first, since it rules out most others if it is clear.
        let (nearest, mut best, mut least) = (self.nearest(from), None, f32::INFINITY);
        let mut offer = |finish: Finish, least: &mut f32| {
            let (entry, distance) = finish.entry(from);
            // Many come this way from afar, so the walls to remember are those near the finish.
            if distance < *least && shadows.is_clear(entry, from, body) {
                (best, *least) = (Some(finish), distance);
            }
        };
        let others = (0..self.targets.len() as u16).filter(|&number| number != nearest.target);
        for number in std::iter::once(nearest.target).chain(others) {
            let target = self.targets.get(usize::from(number))?;
            if target.slack(from) < least + 0.01 {
                let finish = if number == nearest.target { nearest } else { target.nearest(from, number) };
                // A line that only grazes a corner of an area never gets inside.
                if target.contains(finish.spot) {
                    offer(finish, &mut least);
                }
            }
        }
        for &finish in self.landings {
            if (finish.spot - from).squared() < (least + finish.short + 0.01).powi(2) {
                offer(finish, &mut least);
            }
        }
        Some((best?, least))
    }
}
