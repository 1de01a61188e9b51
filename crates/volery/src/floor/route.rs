//! Shortest routes for round bodies.
//!
//! The search for a place that many make for is made once, and kept. A walker's own goal gets one each time.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock, OnceLock};

use super::roadmap::{Node, Roadmap};
use super::search::{Field, Scratch, Search};
use super::shadows::Shadows;
use super::target::{Destination, Finish, Target};
use super::{Floor, Spot};
use crate::snapshot::tape::{self, Tape};

/// Bodies share the roadmap of the next radius up in a series that rises by 3% a step.
static RADII: LazyLock<[f32; 256]> = LazyLock::new(|| {
    let mut radius = 0.01 / 1.03;
    [0; 256].map(|_| {
        radius *= 1.03;
        radius
    })
});

/// Which roadmap a body uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Size(u8);

impl Size {
    /// A size that leaves a body some room, and the tightest that it can use.
    pub fn for_radius(radius: f32) -> [Self; 2] {
        let tight = RADII.partition_point(|&size| size < radius) as u8;
        [Self((tight + 1).next_multiple_of(3)), Self(tight)]
    }
}

/// Where to go.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Toward {
    /// One of the atlas's places.
    Place(u32),
    Disc {
        center: Spot,
        radius: f32,
    },
}

/// The next few corners of a route, and its end. When they run out, the walker asks again.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Route {
    corners: [u16; 6],
    count: u8,
    /// Whether more corners follow these.
    is_partial: bool,
    pub finish: Finish,
}

impl Route {
    pub fn straight(finish: Finish) -> Self {
        Self { finish, ..Self::default() }
    }

    pub fn is_straight(&self) -> bool {
        self.count == 0
    }

    /// Adds a corner, or notes that there is no room for it.
    pub(super) fn push(&mut self, node: u16) {
        match self.corners.get_mut(usize::from(self.count)) {
            Some(corner) => (*corner, self.count) = (node, self.count + 1),
            None => self.is_partial = true,
        }
    }
}

impl tape::Field for Size {
    fn run(&mut self, tape: &mut Tape) {
        tape.field(&mut self.0);
    }
}

impl tape::Field for Route {
    fn run(&mut self, tape: &mut Tape) {
        let Self { corners, count, is_partial, finish: Finish { spot, short, target } } = self;
        tape.field(corners).field(count).field(is_partial).field(spot).field(short).field(target);
    }
}

/// A route with what is known of its whole length.
pub(crate) struct Found {
    pub route: Route,
    pub length: f32,
    /// Where it enters its target.
    pub entry: Spot,
}

thread_local! {
    /// The field of a walker's own goal, and working memory.
    static SCRATCH: RefCell<(Field, Scratch)> = RefCell::default();
}

/// A floor, the places that many make for, and what has been found out about the ways there.
#[derive(Debug)]
pub(crate) struct Atlas {
    pub floor: Arc<Floor>,
    /// For each place, the targets of which any will do.
    pub places: Vec<Vec<Target>>,
    /// For each size, a roadmap and each place's field.
    maps: Vec<OnceLock<(Roadmap, Vec<OnceLock<Field>>)>>,
}

impl Atlas {
    pub fn new(floor: Arc<Floor>, places: Vec<Vec<Target>>) -> Self {
        Self { floor, places, maps: RADII.iter().map(|_| OnceLock::new()).collect() }
    }

    fn map(&self, Size(size): Size) -> &(Roadmap, Vec<OnceLock<Field>>) {
        self.maps[usize::from(size)].get_or_init(|| {
            let fields = self.places.iter().map(|_| OnceLock::new()).collect();
            (Roadmap::new(&self.floor, RADII[usize::from(size)]), fields)
        })
    }

    /// The limit of corners, if the floor has so many that only straight routes are found.
    pub fn exceeded_limit(&self, size: Size) -> Option<usize> {
        (self.map(size).0.nodes.len() > Roadmap::MAX_NODES).then_some(Roadmap::MAX_NODES)
    }

    /// The shortest route for a body of `radius`. `visit` is shown all its corners.
    pub fn find(
        &self,
        size: Size,
        from: Spot,
        radius: f32,
        toward: Toward,
        visit: impl FnMut(&Node),
    ) -> Option<Found> {
        let (floor, (map, fields)) = (&*self.floor, self.map(size));
        let is_usable = map.nodes.len() <= Roadmap::MAX_NODES;
        SCRATCH.with_borrow_mut(|(own, scratch)| match toward {
            Toward::Place(place) => {
                let (targets, keeps_links) = (&self.places[place as usize][..], self.places.len() > 8);
                let field = fields[place as usize].get_or_init(|| {
                    let (mut field, mut landings) = (Field::default(), Vec::new());
                    for (target, number) in targets.iter().zip(0..) {
                        target.add_landings(floor, map.radius, number, &mut landings);
                    }
                    if is_usable {
                        Search { floor, map, to: Destination { targets, landings: &landings }, keeps_links }
                            .spread(&mut field, scratch, None);
                    }
                    field.landings = landings;
                    field
                });
                let search = Search {
                    floor,
                    map,
                    to: Destination { targets, landings: &field.landings },
                    keeps_links,
                };
                let direct = search.to.approach(&mut Shadows::new(floor), from, radius);
                let bound = direct.map_or(f32::MAX, |(_, length)| length);
                let first = (bound > search.to.distance(from) + 0.01)
                    .then(|| search.join(field, scratch, from, radius, bound));
                search.trace(field, from, first.flatten(), direct, visit)
            }
            Toward::Disc { center, radius: within } => {
                let (targets, mut landings) =
                    ([Target::Disc { center, radius: within }], std::mem::take(&mut own.landings));
                landings.clear();
                targets[0].add_landings(floor, map.radius, 0, &mut landings);
                let search = Search {
                    floor,
                    map,
                    to: Destination { targets: &targets, landings: &landings },
                    keeps_links: true,
                };
                let direct = search.to.approach(&mut Shadows::new(floor), from, radius);
                let first = (direct.is_none() && is_usable)
                    .then(|| search.spread(own, scratch, Some((from, radius))));
                let found = search.trace(own, from, first.flatten(), direct, visit);
                own.landings = landings;
                found
            }
        })
    }

    /// The route that would lead there if there were no walls.
    pub fn beeline(&self, from: Spot, toward: Toward) -> Route {
        Route::straight(match toward {
            Toward::Disc { center, radius } => Finish { spot: center, short: radius, target: 0 },
            Toward::Place(place) => {
                Destination { targets: &self.places[place as usize], landings: &[] }.nearest(from)
            }
        })
    }

    /// Drops the corners that a walker at `spot` has passed. Returns false if the route is used up.
    pub fn follow(&self, size: Size, route: &mut Route, spot: Spot) -> bool {
        while route.count > u8::from(route.is_partial) {
            let node = |at: usize| &self.map(size).0.nodes[usize::from(route.corners[at])];
            if !node(0).is_passed(spot, if route.count > 1 { node(1).at } else { route.finish.spot }) {
                return true;
            }
            route.corners.rotate_left(1);
            route.count -= 1;
        }
        !route.is_partial
    }

    /// Whether a route's corners are all on the roadmap.
    pub fn has(&self, size: Size, route: &Route) -> bool {
        let is_node = |&node: &u16| usize::from(node) < self.map(size).0.nodes.len();
        route.corners.get(..route.count.into()).is_some_and(|corners| corners.iter().all(is_node))
    }

    /// The corners of a route that are still to come.
    pub fn corners<'a>(&'a self, size: Size, route: &'a Route) -> impl Iterator<Item = &'a Node> {
        route.corners[..route.count.into()]
            .iter()
            .map(move |&node| &self.map(size).0.nodes[usize::from(node)])
    }
}
