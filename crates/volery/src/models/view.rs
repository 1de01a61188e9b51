//! What a walker can sense: a cone ahead, and all round within arm's reach.

use crate::floor::Spot;
use crate::lanes::{Lane, Vector};
use crate::scene::Manner;

/// The gap within which a walker senses others all round, in metres.
pub(crate) const ARM: f32 = 1.0;

/// How many others a walker attends to, about.
const ATTENTION: f32 = 21.0;
/// However crowded it is, it sees this many metres, if its sight allows.
const LEAST_RANGE: f32 = 2.5;
/// Its first look goes this far, and tells it how crowded it is.
const FIRST_RANGE: f32 = 3.0;
/// The most that its range grows from one look to the next.
const RANGE_GROWTH: f32 = 0.66;

#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    /// How far it sees when nobody is in the way.
    pub sight: f32,
    /// The cosine and sine of half the field of view.
    half: [f32; 2],
}

impl View {
    pub fn new(manner: &Manner) -> Self {
        let (sin, cos) = libm::sincos(manner.field_of_view.to_radians() / 2.0);
        Self { sight: manner.sight as f32, half: [cos as f32, sin as f32] }
    }

    /// Where `offset` is in the view of one who is `facing` some way, and sees as far as `range`.
    #[inline(always)]
    pub fn holds<V: Lane>(self, offset: Vector<V, 2>, facing: Vector<V, 2>, range: f32) -> V::Mask {
        let (ahead, distance2, cos) = (offset.dot(facing), offset.squared(), self.half[0]);
        !(ahead * ahead.magnitude()).below(distance2 * (cos * cos.abs()))
            & distance2.smaller(ahead.constant(range * range))
    }

    /// The corners of the box round the view and a circle of radius `felt`, as offsets.
    #[inline(always)]
    pub fn bounds(self, facing: Spot, range: f32, felt: f32) -> [Spot; 2] {
        let ([cos, sin], [x, y]) = (self.half, facing.0);
        let reach = |along: f32, across: f32| {
            (f32::select(along < cos, along * cos + across.abs() * sin, 1.0) * range).greater(felt)
        };
        [Vector([-reach(-x, y), -reach(-y, x)]), Vector([reach(x, y), reach(y, x)])]
    }

    /// How far a walker looks whose last look set its `range`. Before its first, that is 0.
    #[inline(always)]
    pub fn range(self, range: f32) -> f32 {
        f32::select(range > 0.0, range, FIRST_RANGE).lesser(self.sight)
    }

    /// The range after a look that has found so many others. Nobody sees far in a crowd, which also keeps
    /// the work for each walker about the same at any density.
    #[inline(always)]
    pub fn next_range(self, range: f32, company: usize) -> f32 {
        let fullness = company as f32 * (1.0 / ATTENTION);
        let factor = if range > 0.0 {
            (1.0 + RANGE_GROWTH * (1.0 - fullness)).greater(0.7)
        } else {
            1.0 / fullness.greater(0.1)
        };
        (self.range(range) * factor).greater(LEAST_RANGE).lesser(self.sight)
    }
}

/// What can be seen of the walkers round one, as arrays that run on past the last of them.
#[derive(Default)]
pub(crate) struct Company {
    pub len: usize,
    pub offset: [Vec<f32>; 2],
    pub velocity: [Vec<f32>; 2],
    /// Their radii, negated for those who stand for good.
    pub size: Vec<f32>,
    /// Where each is stored.
    pub places: Vec<u32>,
}

impl Company {
    /// Keeps those that `keep` picks by place and offset.
    pub fn retain(&mut self, keep: impl Fn(usize, Spot) -> bool) {
        let Self { len, offset: [x, y], velocity: [vx, vy], size, places } = self;
        for at in 0..std::mem::take(len) {
            if keep(places[at] as usize, Vector([x[at], y[at]])) {
                for column in [&mut *x, y, vx, vy, size] {
                    column[*len] = column[at];
                }
                places[*len] = places[at];
                *len += 1;
            }
        }
    }

    /// Each one's place and offset.
    pub fn others(&self) -> impl Iterator<Item = (usize, Spot)> {
        (0..self.len).map(|at| (self.places[at] as usize, Vector([self.offset[0][at], self.offset[1][at]])))
    }
}
