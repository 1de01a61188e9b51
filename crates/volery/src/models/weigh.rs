impl WalkerRule {
    #[inline(always)]
    pub fn weigh<S: Simd>(
        &self,
        simd: S,
        (me, intent, dice): (&Person, Intent, Dice<f32>),
        (company, walls): (&Company, &[Wall]),
        Workings(notes): &mut Workings,
    ) -> Weighing {
        let p = knobs();
        let zero = Fan::splat(simd, 0.0);
        let spread = inlined!(|spot: Spot| Vector([zero.constant(spot[0]), zero.constant(spot[1])]));
        let (facing, goal, pace) = (me.facing(), intent.wish, intent.pace.max(0.05));
        let blocks = company.len.div_ceil(FAN);
        make_room(notes, blocks);
        let (mut push, mut flow, mut mates, mut nearest) = (Vector::<_, 2>::zero(zero), Vector::<_, 2>::zero(zero), zero, zero + 1.0);
        for (block, note) in notes[..blocks].iter_mut().enumerate() {
            let at = block * FAN;
            let load = inlined!(|axes: &[Vec<f32>; 2]| Vector([Fan::load(simd, &axes[0], at), Fan::load(simd, &axes[1], at)]));
            let real = Fan::first(simd, company.len - at);
            let offset = Vector::select(real, load(&company.offset), spread(facing * -100.0));
            let (velocity, heading) = (load(&company.velocity), load(&company.facing));
            let signed = Fan::select(real, Fan::load(simd, &company.radius, at), zero);
            let contact = signed.magnitude() + me.body.radius;
            let distance = offset.length();
            nearest = nearest.lesser(distance);
            let gap = (distance - contact).greater(zero + 0.002);
            let seen = real & self.sees(offset, spread(facing));
            let along = Fan::select(zero.below(signed), heading.dot(spread(goal)), zero);
            let close = (gap * (-1.0 / p.arm.min(1.0)) + 1.0).greater(zero);
            push = push - offset * (close * (close * close * p.near + p.push) / distance.greater(zero + 1e-6));
            let weight = Fan::select(seen, (distance * (-1.0 / self.sight) + 1.0) * along.greater(zero), zero);
            flow.add_where(seen, (velocity.times(1.0 / pace) - spread(goal)) * weight);
            mates = mates + weight;
            let contact = contact + (gap * 0.5).lesser(zero + p.margin);
            let room = (offset.squared() - contact * contact).greater(zero + 1e-3);
            let speed = velocity.dot(heading).greater(along * (gap * 4.0).lesser(zero + 1.0) * (p.opt * pace));
            let counts = seen | gap.below(zero + p.feel);
            let offset = Vector::select(counts, offset, Vector::zero(zero));
            let velocity = (heading * speed).only(real);
            let values = [offset[0], offset[1], velocity[0], velocity[1], room, (zero + 1.0) / (room + distance * p.t0), (-along).greater(zero) / (contact * (speed + pace)), (zero + 1.0) / room];
            for (list, value) in note.iter_mut().zip(values) {
                value.0.store_array(list);
            }
        }
        let sum = inlined!(|vector: Vector<Fan<S>, 2>| Vector([vector[0].0.reduce_sum(), vector[1].0.reduce_sum()]));
        let (mut push, flow, mates) = (sum(push), sum(flow), mates.0.reduce_sum());
        if Fan::any(nearest.below(zero + 1e-3)) {
            push = push + dice.direction(Purpose::PART);
        }

        let [cos, sin] = [1, 2].map(inlined!(|row: usize| Fan::load(simd, &self.fan[row], 0)));
        let headings = Vector::select(Fan::first(simd, STRAIGHT), spread(facing) * cos + spread(facing.across()) * sin, spread(goal));
        let mine = headings.times(pace);
        let late = if intent.is_last { 0.9 * pace / (intent.distance + 0.5) } else { 0.0 };
        let (mut worst, mut total, mut depth, mut soonest) = (zero, zero, zero, zero);
        for (block, note) in notes[..blocks].iter().enumerate() {
            for lane in 0..FAN.min(company.len - block * FAN) {
                let t = inlined!(|row: usize| note[row][lane]);
                let closing = Vector([mine[0] - t(2), mine[1] - t(3)]);
                let b = closing[0] * t(0) + closing[1] * t(1);
                let disc = b * b.magnitude() - closing.squared() * t(4);
                let q = disc.greater(zero).sqrt();
                let rate = (b + q) * t(7);
                let hit = zero.below(disc) & (zero + late).below(rate);
                let u = Fan::select(hit, (b * p.soft + q) * t(5), zero);
                worst = worst.greater(u);
                total = total + u.lesser(zero + p.ucap);
                depth = depth.greater(Fan::select(hit, q * t(6), zero));
                soonest = soonest.greater(Fan::select(hit, rate, zero));
            }
        }
        let mut free = zero + 1e3;
        for wall in walls {
            free = free.lesser(distance_to_wall(wall, me.position, me.body.radius, headings));
        }
        let horizon = (intent.distance + 0.05).min(WALL_SIGHT);
        let barred = Fan::select(free.below(zero + horizon), ((zero + pace) / (free + 0.01) - pace / WALL_SIGHT).greater(zero), zero);

        let off = (-headings.dot(spread(goal)) + 1.0) * (1.0 / p.lcone);
        let wall = (depth + off * off).0.reduce_min().min(1.0);
        let left = (p.lu * soonest.0[0]).min(p.lmax) + p.lw * (wall * wall) * (wall * wall) + p.lb * soonest.0[STRAIGHT] / (soonest.0[STRAIGHT] + 1.5) + p.left * depth.0[STRAIGHT];
        let fade = if intent.is_last { (intent.distance / p.fade).min(1.0) } else { 1.0 };
        let push = push - goal * (push.dot(goal) * (1.0 - p.back));
        let wish = goal + (push + flow * (p.align / (mates + 1.0)) + goal.across() * (left * self.side)) * fade;
        let (strength, wish) = (1.0 + p.wn * (wish.length() - 1.0).max(0.0), wish.unit());
        let inertia = p.inertia * (0.3 + 0.7 * fade);
        let worst = worst.greater(barred);
        let costs = (headings.dot(spread(wish)) * 0.5 + 0.5).greater(zero).sqrt() * (-4.0 * strength) - headings.dot(spread(facing)) * inertia
            + worst * p.caution / (worst * p.cap + 1.0) + (total + barred.lesser(zero + p.ucap)) * p.sumw + depth * p.wf + { let h = soonest.greater(barred); let h = h / (h + 10.0); h * h * p.hard };
        let chosen = (costs.0.simd_eq(costs.0.reduce_min()).to_bitmask().trailing_zeros() as usize).min(STRAIGHT);
        let turn = if chosen == STRAIGHT { libm::atan2f(facing.cross(goal), facing.dot(goal)) } else { self.fan[0][chosen] };

        let course = (Vector([headings[0].0[chosen], headings[1].0[chosen]]) + facing * p.cur).unit();
        let mut speeds = zero + intent.pace * (1.0 / (worst.0[chosen] * p.tstop + 1e-6)).max(p.floor).min(1.0);
        for note in &notes[..blocks] {
            let t = inlined!(|row: usize| Fan::load(simd, &note[row], 0));
            let b = t(0) * course[0] + t(1) * course[1];
            let disc = b * b.magnitude() - t(4);
            let limit = (b - disc.greater(zero).sqrt()) * (1.0 / p.headway) + (t(2) * course[0] + t(3) * course[1]).greater(zero) * p.trust;
            speeds = Fan::select(zero.below(disc), speeds.lesser(limit), speeds);
        }
        let mut speed = speeds.0.reduce_min();
        if free.0[0] < horizon {
            speed = speed.min(free.0[0] / 0.3);
        }
        let aside = facing.cross(goal).abs();
        if intent.is_last && aside * (intent.distance + 0.5) > 0.5 {
            speed = speed.min(self.gait.max_turn() * 0.35 * (intent.distance + 0.5) / aside);
        }
        Weighing { wish, headings: [headings[0].0.to_array(), headings[1].0.to_array()], costs: costs.0.to_array(), chosen, turn, speed }
    }
}

/// How far a body at `spot` can go along each heading before it comes within a small margin of a wall.
#[inline(always)]
fn distance_to_wall<V: Lane>(wall: &Wall, spot: Spot, radius: f32, headings: Vector<V, 2>) -> V {
    let (zero, never) = (headings[0].zero(), headings[0].constant(1e3));
    let along = inlined!(|way: Spot| headings[0] * way[0] + headings[1] * way[1]);
    let gap = wall.away(spot).length() - wall.radius - radius;
    let contact = wall.radius + radius + (gap * 0.5).min(0.01);
    // The next wall of a ring covers this one's other end.
    let corner = wall.from - spot;
    let ahead = along(corner);
    let reach = ahead * ahead.magnitude() - (corner.squared() - contact * contact).max(1e-6);
    let to_corner = V::select(zero.below(reach), ahead - reach.greater(zero).sqrt(), never);
    let height = wall.along.cross(-corner);
    if wall.length == 0.0 || height.abs() < contact - 1e-4 {
        return to_corner;
    }
    let closing = along(wall.along.across() * -height.signum());
    let to_side = zero.constant((height.abs() - contact).max(0.0)) / closing.greater(zero + 1e-6);
    let meets = along(wall.along) * to_side - corner.dot(wall.along);
    V::select(zero.below(closing) & zero.below(meets) & meets.below(zero + wall.length), to_side.lesser(to_corner), to_corner)
}
