//! Shortest routes for round bodies.
//!
//! A search spreads from the destination over a [`Roadmap`]. For a place that many make for, it covers the
//! whole map once, and is kept. For a walker's own goal, it heads for the walker (A*) and stops there.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Arc, LazyLock, OnceLock};

use super::roadmap::{Node, Roadmap};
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

/// No node: the way on leads straight to the destination.
const NONE: u16 = u16::MAX;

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

/// For each node, how far the destination is and the way there.
#[derive(Debug, Default)]
struct Field {
    distance: Vec<f32>,
    next: Vec<u16>,
    landings: Vec<Finish>,
}

/// A node by the length of a route through it. The bits of a length sort as it does.
type Heap = BinaryHeap<Reverse<u64>>;

/// A heap entry: the length, the node, and the next one toward the destination.
fn entry(length: f32, node: usize, next: u16) -> Reverse<u64> {
    Reverse(u64::from(length.to_bits()) << 32 | (node as u64) << 16 | u64::from(next))
}

fn unpack(Reverse(bits): Reverse<u64>) -> (f32, usize, u16) {
    (f32::from_bits((bits >> 32) as u32), usize::from((bits >> 16) as u16), bits as u16)
}

thread_local! {
    static SCRATCH: RefCell<(Field, Heap)> = RefCell::default();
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
        SCRATCH.with_borrow_mut(|(own, heap)| match toward {
            Toward::Place(place) => {
                let (targets, keeps_links) = (&self.places[place as usize][..], self.places.len() > 8);
                let field = fields[place as usize].get_or_init(|| {
                    let (mut field, mut landings) = (Field::default(), Vec::new());
                    for (target, number) in targets.iter().zip(0..) {
                        target.add_landings(floor, map.radius, number, &mut landings);
                    }
                    if is_usable {
                        Search { floor, map, to: Destination { targets, landings: &landings }, keeps_links }
                            .spread(&mut field, heap, None);
                    }
                    Field { landings, ..field }
                });
                let search = Search {
                    floor,
                    map,
                    to: Destination { targets, landings: &field.landings },
                    keeps_links,
                };
                let direct = search.to.approach(floor, from, radius);
                let bound = direct.map_or(f32::MAX, |(_, length)| length);
                let first = (bound > search.to.distance(from) + 0.01)
                    .then(|| search.join(field, heap, from, radius, bound));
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
                let direct = search.to.approach(floor, from, radius);
                let first =
                    (direct.is_none() && is_usable).then(|| search.spread(own, heap, Some((from, radius))));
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
                Destination { targets: &self.places[place as usize], landings: &[] }.nearest_of_all(from)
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

#[derive(Clone, Copy)]
struct Search<'a> {
    floor: &'a Floor,
    map: &'a Roadmap,
    to: Destination<'a>,
    /// Whether many more searches are likely to follow.
    keeps_links: bool,
}

impl Search<'_> {
    /// Fills `field` from the destination outward: all of it, or up to the node that is returned, which is
    /// the first corner for the `walker` at a spot with a radius.
    fn spread(&self, field: &mut Field, heap: &mut Heap, walker: Option<(Spot, f32)>) -> Option<usize> {
        const UNSETTLED: u16 = NONE - 1;
        let (Self { floor, map, to, .. }, mut found) = (*self, Vec::new());
        let rest = |node: usize| walker.map_or(0.0, |(from, _)| (map.nodes[node].at - from).length());
        field.distance.clear();
        field.distance.resize(map.nodes.len(), f32::MAX);
        field.next.clear();
        field.next.resize(map.nodes.len(), UNSETTLED);
        heap.clear();
        let center = match to.targets {
            &[Target::Disc { center, .. }] if to.landings.is_empty() => Some(center),
            _ => None,
        };
        // Whether a node sees the destination is only found out when its turn comes.
        let last = map
            .nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| center.is_none_or(|center| node.may_lead_to(center)));
        heap.extend(last.map(|(number, node)| entry(to.distance(node.at) + rest(number), number, UNSETTLED)));

        while let Some((_, number, next)) = heap.pop().map(unpack) {
            let node = &map.nodes[number];
            if field.next[number] != UNSETTLED {
                continue;
            }
            if next == UNSETTLED {
                let length = to.approach(floor, node.at, map.radius).map_or(f32::MAX, |(_, length)| length);
                if length < field.distance[number] {
                    field.distance[number] = length;
                    heap.push(entry(length + rest(number), number, NONE));
                }
                continue;
            }
            field.next[number] = next;
            if walker
                .is_some_and(|(from, radius)| node.may_lead_to(from) && floor.is_clear(from, node.at, radius))
            {
                return Some(number);
            }
            let links = if self.keeps_links {
                map.links(floor, number)
            } else {
                let (here, Field { distance, .. }) = (field.distance[number], &*field);
                found.clear();
                found.extend(map.find_links(floor, number, |other, length| here + length < distance[other]));
                &found
            };
            for &(other, length) in links {
                let (other, length) = (usize::from(other), field.distance[number] + length);
                if length < field.distance[other] && field.next[other] == UNSETTLED {
                    field.distance[other] = length;
                    heap.push(entry(length + rest(other), other, number as u16));
                }
            }
        }
        None
    }

    /// The first corner of the shortest route in a full `field`, if that is shorter than `bound`.
    fn join(&self, field: &Field, heap: &mut Heap, from: Spot, radius: f32, bound: f32) -> Option<usize> {
        let nodes = self.map.nodes.iter().zip(&field.distance).enumerate();
        heap.clear();
        heap.extend(nodes.filter(|(_, (node, _))| node.may_lead_to(from)).filter_map(
            |(number, (node, &rest))| {
                let length = (node.at - from).length() + rest;
                (length < bound).then(|| entry(length, number, NONE))
            },
        ));
        let mut nearest = std::iter::from_fn(|| heap.pop().map(|entry| unpack(entry).1));
        nearest.find(|&node| self.floor.is_clear(from, self.map.nodes[node].at, radius))
    }

    /// The route through the corner `first`, or else the `direct` one.
    fn trace(
        &self,
        field: &Field,
        from: Spot,
        first: Option<usize>,
        direct: Option<(Finish, f32)>,
        mut visit: impl FnMut(&Node),
    ) -> Option<Found> {
        let Some(first) = first else {
            return direct.map(|(finish, length)| Found {
                route: Route::straight(finish),
                length,
                entry: finish.entry(from).0,
            });
        };
        let (mut route, mut node, mut last) = (Route::default(), first as u16, from);
        while node != NONE {
            match route.corners.get_mut(usize::from(route.count)) {
                Some(corner) => (*corner, route.count) = (node, route.count + 1),
                None => route.is_partial = true,
            }
            visit(&self.map.nodes[usize::from(node)]);
            (last, node) = (self.map.nodes[usize::from(node)].at, field.next[usize::from(node)]);
        }
        route.finish = self.to.approach(self.floor, last, self.map.radius)?.0;
        let length = (self.map.nodes[first].at - from).length() + field.distance[first];
        Some(Found { route, length, entry: route.finish.entry(last).0 })
    }
}
