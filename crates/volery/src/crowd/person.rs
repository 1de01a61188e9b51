//! What is stored of a walker: a body that others can see, and a mind that they cannot.

use std::ops::Deref;

use crate::floor::Spot;
use crate::floor::route::{Route, Size};
use crate::lanes::{MAX_LANES, Vector};
use crate::space::column::Column;
use crate::space::columns::State;

/// The numbers of a walker that steps work on in lanes, besides its position and velocity. `T` is one
/// walker's number, a vector of several walkers', or an array of all.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Body<T> {
    /// At length 1.
    pub facing: [T; 2],
    /// Its radius, negated if it stands for good.
    pub size: T,
    /// How fast it is turning left, in radians a second.
    pub spin: T,
    /// How far it still means to turn left, and the speed that it means to have.
    pub turn: T,
    pub speed: T,
    /// Steps until it next looks ahead.
    pub wait: T,
    /// 1 if it may reach a wall, a target or a gauge before then, and else 0.
    pub is_near: T,
}

/// How many numbers a [`Body`] has.
pub(crate) const NUMBERS: usize = 8;

impl<T> From<[T; NUMBERS]> for Body<T> {
    #[inline(always)]
    fn from([x, y, size, spin, turn, speed, wait, is_near]: [T; NUMBERS]) -> Self {
        Self { facing: [x, y], size, spin, turn, speed, wait, is_near }
    }
}

impl<T> Body<T> {
    #[inline(always)]
    pub fn numbers(self) -> [T; NUMBERS] {
        let Self { facing: [x, y], size, spin, turn, speed, wait, is_near } = self;
        [x, y, size, spin, turn, speed, wait, is_near]
    }
}

impl<T: Deref<Target = [f32]>> Body<T> {
    #[inline(always)]
    pub fn get(&self, at: usize) -> Body<f32> {
        let Self { facing: [x, y], size, spin, turn, speed, wait, is_near } = self;
        [x[at], y[at], size[at], spin[at], turn[at], speed[at], wait[at], is_near[at]].into()
    }
}

impl Body<&mut [f32]> {
    /// The arrays from `at` on.
    #[inline(always)]
    pub fn part(&mut self, at: usize) -> Body<&mut [f32]> {
        let Self { facing: [x, y], size, spin, turn, speed, wait, is_near } = self;
        [x, y, size, spin, turn, speed, wait, is_near].map(|column| &mut column[at..]).into()
    }

    pub fn split_at(self, at: usize) -> (Self, Self) {
        let mut first = self.numbers();
        let second = first.each_mut().map(|column| column.split_off_mut(at..).unwrap_or_default());
        (first.into(), second.into())
    }
}

/// What a walker is about, after any waypoints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Errand {
    #[default]
    Goal,
    Exit,
    Direction,
    Mother,
}

/// No place of the atlas, or no family.
pub(crate) const NONE: u32 = u32::MAX;

/// What only a walker itself knows.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mind {
    pub group: u16,

    /// Its preferred speed.
    pub pace: f32,

    /// How far it sees now.
    pub range: f32,
    pub errand: Errand,
    pub has_arrived: bool,
    /// How many of its group's waypoints it has passed.
    pub leg: u16,
    pub goal: Spot,
    /// Its exits or its goal in the atlas, if many share them.
    pub place: u32,
    pub size: Size,
    /// Whether `route` leads to where it now has to go.
    pub has_route: bool,
    pub route: Route,
    /// The family whose mother or young it is.
    pub family: u32,
    /// When it set out, and how long its whole route would take it alone.
    pub start: f32,
    pub free_time: f32,
    /// How far it has got on since it last counted that as progress, and the seconds since.
    pub gain: f32,
    pub stalled: f32,
    /// For how many more seconds it backs off, and how far to the left of straight back, as a slope.
    pub giving_way: f32,
    pub veer: f32,
}

/// The bodies and minds of a crowd. Each array of numbers runs on past the last walker.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bodies {
    pub numbers: [Column<f32>; NUMBERS],
    pub minds: Vec<Mind>,
}

impl Bodies {
    pub fn resize(&mut self, len: usize) {
        for column in &mut self.numbers {
            column.resize(len + MAX_LANES);
        }
        self.minds.resize(len, Mind::default());
    }

    pub fn set(&mut self, at: usize, body: Body<f32>, mind: Mind) {
        for (column, number) in self.numbers.iter_mut().zip(body.numbers()) {
            column[at] = number + 0.0;
        }
        self.minds[at] = mind;
    }

    pub fn parts_mut(&mut self) -> (Body<&mut [f32]>, &mut [Mind]) {
        (self.numbers.each_mut().map(|column| &mut column[..]).into(), &mut self.minds)
    }

    #[inline(always)]
    pub fn slices(&self) -> Body<&[f32]> {
        self.numbers.each_ref().map(|column| &column[..]).into()
    }
}

/// One walker, out of the arrays.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Person {
    pub id: u32,
    pub position: Spot,
    pub velocity: Spot,
    pub body: Body<f32>,
    pub mind: Mind,
}

impl Person {
    pub fn state(&self) -> State {
        let [position, velocity] = [self.position, self.velocity].map(|Vector([x, y])| [x, y, 0.0]);
        State { id: self.id, position, velocity, ..State::default() }
    }

    pub fn facing(&self) -> Spot {
        Vector(self.body.facing)
    }

    pub fn is_resting(&self) -> bool {
        self.body.size < 0.0
    }

    pub fn radius(&self) -> f32 {
        self.body.size.abs()
    }

    pub fn set_radius(&mut self, radius: f32) {
        self.body.size = radius.copysign(self.body.size);
    }
}
