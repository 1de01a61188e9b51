//! A search that spreads from a destination over a [`Roadmap`]. It either covers the whole map, or heads for one
//! walker (A*) and stops there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::roadmap::{Node, Roadmap};
use super::route::{Found, Route};
use super::shadows::Shadows;
use super::target::{Destination, Finish, Target};
use super::{Floor, Spot};

/// No node: the way on leads straight to the destination.
const NONE: u16 = u16::MAX;
/// No way on is known yet.
const UNSETTLED: u16 = NONE - 1;

/// For each node, how far the destination is and the way there.
#[derive(Debug, Default)]
pub(super) struct Field {
    distance: Vec<f32>,
    next: Vec<u16>,
    pub landings: Vec<Finish>,
}

/// A thread's working memory.
#[derive(Default)]
pub(super) struct Scratch {
    /// Nodes by the length of a route through them. The bits of a length sort as it does.
    heap: BinaryHeap<Reverse<u64>>,
    /// Nodes, each with a length.
    found: Vec<(u16, f32)>,
}

/// A heap entry: the length, the node, and the next one toward the destination.
fn entry(length: f32, node: usize, next: u16) -> Reverse<u64> {
    Reverse(u64::from(length.to_bits()) << 32 | (node as u64) << 16 | u64::from(next))
}

fn unpack(Reverse(bits): Reverse<u64>) -> (usize, u16) {
    (usize::from((bits >> 16) as u16), bits as u16)
}

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub floor: &'a Floor,
    pub map: &'a Roadmap,
    pub to: Destination<'a>,
    /// Whether many more searches are likely to follow.
    pub keeps_links: bool,
}

impl Search<'_> {
    /// Fills `field` from the destination outward: all of it, or up to the node that is returned, which is
    /// the first corner for the `walker` at a spot with a radius.
    pub fn spread(
        &self,
        field: &mut Field,
        Scratch { heap, found }: &mut Scratch,
        walker: Option<(Spot, f32)>,
    ) -> Option<usize> {
        let Self { floor, map, to, .. } = *self;
        let (mut at_end, mut at_start) = (Shadows::new(floor), Shadows::new(floor));
        let rest = |node: usize| walker.map_or(0.0, |(from, _)| (map.nodes[node].at - from).length());
        field.distance.clear();
        field.distance.resize(map.nodes.len(), f32::MAX);
        field.next.clear();
        field.next.resize(map.nodes.len(), UNSETTLED);
        heap.clear();
        // Whether a node sees the destination is only found out when its turn comes.
        match to.targets {
            &[Target::Disc { center, radius }] if to.landings.is_empty() => {
                map.grazed(center, None, found);
                heap.extend(found.iter().map(|&(node, length)| {
                    entry((length - radius).max(0.0) + rest(node.into()), node.into(), UNSETTLED)
                }));
            }
            _ => heap.extend(
                map.nodes
                    .iter()
                    .enumerate()
                    .map(|(number, node)| entry(to.distance(node.at) + rest(number), number, UNSETTLED)),
            ),
        }

        while let Some((number, next)) = heap.pop().map(unpack) {
            let node = &map.nodes[number];
            if field.next[number] != UNSETTLED {
                continue;
            }
            if next == UNSETTLED {
                let length =
                    to.approach(&mut at_end, node.at, map.radius).map_or(f32::MAX, |(_, length)| length);
                if length < field.distance[number] {
                    field.distance[number] = length;
                    heap.push(entry(length + rest(number), number, NONE));
                }
                continue;
            }
            field.next[number] = next;
            if walker.is_some_and(|(from, radius)| {
                node.may_lead_to(from) && at_start.is_clear(from, node.at, radius)
            }) {
                return Some(number);
            }
            let links = if self.keeps_links {
                map.links(floor, number)
            } else {
                let (here, Field { distance, .. }) = (field.distance[number], &*field);
                map.find_links(floor, number, |other, length| here + length < distance[other], found);
                &*found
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
    pub fn join(
        &self,
        field: &Field,
        Scratch { found, .. }: &mut Scratch,
        from: Spot,
        radius: f32,
        bound: f32,
    ) -> Option<usize> {
        if field.distance.is_empty() {
            return None;
        }
        self.map.grazed(from, None, found);
        let mut tried = bound;
        for (node, length) in &mut *found {
            *length += field.distance[usize::from(*node)];
            tried = if *length < tried { *length } else { tried };
        }
        // In the open, one of the shortest is clear. So they are tried in ever wider bands, which is quicker than a sort.
        let (mut shadows, mut width, mut first) = (Shadows::new(self.floor), 0.5, None);
        while first.is_none() && tried < bound {
            let mut least = (tried + width).min(bound);
            for &(node, length) in &*found {
                if length < least
                    && tried <= length
                    && shadows.is_clear(from, self.map.nodes[usize::from(node)].at, radius)
                {
                    (first, least) = (Some(node.into()), length);
                }
            }
            (tried, width) = (least, if width < 1000.0 { 8.0 * width } else { f32::MAX });
        }
        first
    }

    /// The route through the corner `first`, or else the `direct` one.
    pub fn trace(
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
            route.push(node);
            visit(&self.map.nodes[usize::from(node)]);
            (last, node) = (self.map.nodes[usize::from(node)].at, field.next[usize::from(node)]);
        }
        route.finish = self.to.approach(&mut Shadows::new(self.floor), last, self.map.radius)?.0;
        let length = (self.map.nodes[first].at - from).length() + field.distance[first];
        Some(Found { route, length, entry: route.finish.entry(last).0 })
    }
}
