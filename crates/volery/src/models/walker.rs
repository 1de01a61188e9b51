//! The walker's rule: it fans sixteen headings round its own, and takes the best.

use fearless_simd::prelude::*;

use super::gait::Gait;
use crate::crowd::look::Company;
use crate::crowd::person::Person;
use crate::floor::Spot;
use crate::floor::wall::Wall;
use crate::lanes::{Dice, FAN, Fan, Lane, Purpose, Vector, inlined};
use crate::parallel::make_room;
use crate::scene::{Manner, Side};

macro_rules! knobs { ($($n:ident=$v:expr),*) => { pub struct Knobs{$(pub $n:f32),*} pub const fn knobs() -> Knobs { Knobs{$($n:$v),*} } } }
include!("knobs.rs");
macro_rules! knob {
    ($n:ident) => {
        $crate::models::walker::knobs().$n
    };
}
pub(crate) use knob;

/// The gap within which a walker senses others all round, in metres.
pub(crate) const ARM: f32 = 1.0;
/// How far ahead a walker heeds walls, in metres.
pub(crate) const WALL_SIGHT: f32 = 3.0;
/// The lane of the heading straight along the route.
const STRAIGHT: usize = FAN - 1;

/// Where a walker would go if it were alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Intent {
    /// At length 1.
    pub wish: Spot,
    pub pace: f32,
    /// How far it is to go that way, and whether it has then arrived.
    pub distance: f32,
    pub is_last: bool,
}

/// What a walker has weighed, and chosen.
pub(crate) struct Weighing {
    pub wish: Spot,
    pub headings: [[f32; FAN]; 2],
    pub costs: [f32; FAN],
    pub chosen: usize,
    /// The angle to the chosen heading, and the speed to take it at.
    pub turn: f32,
    pub speed: f32,
}

/// Working memory: for each of a company, what all headings need to know of it.
#[derive(Default)]
pub(crate) struct Workings(Vec<[[f32; FAN]; 8]>);

#[derive(Clone, Debug)]
pub(crate) struct WalkerRule {
    pub gait: Gait<f32>,
    /// The steps from one look ahead to the next.
    pub interval: u16,
    pub sight: f32,
    /// The cosine and sine of half the field of view.
    view: Spot,
    /// 1 to keep left, and -1 to keep right.
    side: f32,
    /// The fan's angles, with their cosines and sines.
    fan: [[f32; FAN]; 3],
}

impl WalkerRule {
    pub fn new(manner: &Manner, dt: f64) -> Self {
        let side = if manner.keep == Side::Left { 1.0 } else { -1.0 };
        let growth = libm::powf(knob!(wide) / knob!(fine), 1.0 / 6.0);
        let angles: [f32; FAN] = std::array::from_fn(|lane| match lane {
            0 | STRAIGHT => 0.0,
            _ => {
                knob!(fine)
                    * libm::powf(growth, ((lane - 1) / 2) as f32)
                    * if lane % 2 == 1 { side } else { -side }
            }
        });
        let (sin, cos) = libm::sincos(manner.field_of_view.to_radians() / 2.0);
        Self {
            gait: Gait::new(manner, dt),
            interval: (f64::from(knob!(k)) / dt).round().clamp(1.0, 1000.0) as u16,
            sight: manner.sight as f32,
            view: Vector([cos as f32, sin as f32]),
            side,
            fan: [angles, angles.map(libm::cosf), angles.map(libm::sinf)],
        }
    }

    /// Where `offset` is in the view of one who is `facing` some way.
    #[inline(always)]
    pub fn sees<V: Lane>(&self, offset: Vector<V, 2>, facing: Vector<V, 2>) -> V::Mask {
        let (ahead, distance2, cos) = (offset.dot(facing), offset.squared(), self.view[0]);
        !(ahead * ahead.magnitude()).below(distance2 * (cos * cos.abs()))
            & distance2.smaller(ahead.constant(self.sight * self.sight))
    }

    /// The corners of the box round the view and a circle of radius `felt`, as offsets.
    #[inline(always)]
    pub fn view_box(&self, facing: Spot, felt: f32) -> [Spot; 2] {
        let [cos, sin] = self.view.0;
        let reach = |along: f32, across: f32| {
            (f32::select(along < cos, along * cos + across.abs() * sin, 1.0) * self.sight).greater(felt)
        };
        let [x, y] = facing.0;
        [Vector([-reach(-x, y), -reach(-y, x)]), Vector([reach(x, y), reach(y, x)])]
    }
}
include!("weigh.rs");
