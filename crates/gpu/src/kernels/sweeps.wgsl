// Jacobi sweeps: every contact takes a projected step at once, and then every grain gathers its impulses.

/// The first of the seven slots of each wall: its impulse, its moment, and its loaded contacts.
const WALL_SLOTS = 12u;
/// The most weights of its grains that a contact counts as carrying, so that a few blows do not decide the mean.
const MAX_CARRIED = 500.0;
/// Resistance to turning shares the spin with friction, and so takes a shorter step.
const RESISTANCE_WEIGHT = 3.0;

/// The inverse effective masses along the normal and, at most, across it.
fn weights_of(first: Motion, second: Motion, both: mat2x3<f32>, normal: vec3<f32>) -> vec2<f32> {
    let linear = first.weight + second.weight;
    if !CLUMPS { return vec2(linear, linear + first.turning + second.turning); }
    let squares = vec2(dot(both[0], both[0]), dot(both[1], both[1]));
    let along = normal * both;
    let turning = vec2(first.turning, second.turning);
    return linear + vec2(dot(turning, squares - along * along), dot(turning, squares));
}

/// `Π(γ − u / w)`, for a cone whose apex is drawn back by `pull`.
fn projected(impulse: vec3<f32>, rate: vec3<f32>, row: Row, weights: vec2<f32>, friction: f32, pull: f32) -> vec3<f32> {
    var load = dot(impulse, row.normal) + pull - (dot(rate, row.normal) + row.bias) / weights.x;
    let shear = across(impulse - rate / weights.y, row.normal);
    if params.is_relaxed != 0u && length(shear) > friction * load {
        // The nearest point of the cone, in the metric of the weights.
        let slope = friction * weights.y / weights.x;
        load = (load + slope * length(shear)) / (1.0 + slope * friction);
    }
    load = max(load, 0.0);
    return row.normal * (load - pull) + shortened(shear, friction * load);
}

/// One sweep, with the momentum `value`.
@compute @workgroup_size(GROUP)
fn sweep(@builtin(global_invocation_id) id: vec3<u32>) {
    let contact = dispatch.first + id.x;
    if contact >= dispatch.end { return; }
    let pair = ends[contact];
    let row = rows[contact];
    let first = motions[pair.x];
    let second = motions[pair.y];
    let both = arms_of(contact, row.normal);
    let weights = weights_of(first, second, both, row.normal);
    let before = impulses[contact];
    let trial = trials[contact];
    let rate = relative(first, second, both);
    var impulse: vec3<f32>;
    if CORRECTING {
        impulse = row.normal * max(dot(trial.value, row.normal) - (dot(rate, row.normal) + row.bias) / weights.x, 0.0);
    } else {
        let aim = projected(trial.value, rate, row, weights / params.omega, trial.friction, before.pull);
        impulse = params.lambda * aim + (1.0 - params.lambda) * before.value;
    }
    impulses[contact].value = impulse;
    trials[contact].value = impulse + dispatch.value * (impulse - before.value);

    if ROLLING && !CORRECTING {
        let held = resistances[contact];
        let limits = unpack2x16float(held.limits) * max(dot(impulse, row.normal) + before.pull, 0.0);
        let weight = RESISTANCE_WEIGHT * (first.turning + second.turning * held.ratio * held.ratio);
        let loose = held.trial - (second.spin * held.ratio - first.spin) * (params.omega / weight);
        let aim = shortened(across(loose, row.normal), limits.x)
            + row.normal * clamp(dot(loose, row.normal), -limits.y, limits.y);
        let torque = params.lambda * aim + (1.0 - params.lambda) * held.value;
        resistances[contact].value = torque;
        resistances[contact].trial = torque + dispatch.value * (torque - held.value);
    }
}

/// The number of parts into which a grain's mass is split, so that its contacts do not overshoot
/// together. Those of a sphere point different ways, and so need fewer than one each.
fn parts_of(loaded: u32, count: u32) -> f32 {
    if params.splits_masses == 0u && !CORRECTING { return 1.0; }
    let likely = f32(clamp(count, 1u, loaded + 1u));
    if CLUMPS { return likely + 0.5; }
    return select(min(likely, 1.0 + 0.55 * likely), likely, ROLLING && !CORRECTING);
}

@compute @workgroup_size(GROUP)
fn gather(@builtin(global_invocation_id) id: vec3<u32>) {
    let grain = dispatch.first + id.x;
    if grain >= dispatch.end { return; }
    let first_own = offsets[grain];
    let own = offsets[grain + 1u] - first_own;
    let first_other = offsets[1u + 2u * params.grains + grain];
    let count = own + offsets[2u + 2u * params.grains + grain] - first_other;
    var linear = vec3(0.0);
    var angular = vec3(0.0);
    var loaded = 0u;
    for (var index = 0u; index < count; index++) {
        let is_own = index < own;
        var contact = first_own + index;
        if !is_own {
            contact = items[first_other - params.contacts - params.touches + index - own];
        }
        let impulse = trials[contact].value;
        if all(impulse == vec3(0.0)) { continue; }
        let side = select(1.0, -1.0, is_own);
        loaded++;
        linear += side * impulse;
        if CLUMPS {
            angular += side * cross(arms[contact][u32(!is_own)], impulse);
        } else if !CORRECTING {
            angular += cross(impulse, rows[contact].normal);
        }
        if ROLLING && !CORRECTING {
            angular += resistances[contact].trial * select(resistances[contact].ratio, -1.0, is_own);
        }
    }
    var motion = free[grain];
    if CORRECTING {
        motion = Motion(vec3(0.0), motion.weight, vec3(0.0), motion.turning);
    }
    if CLUMPS {
        let kind = grains[grain].kind;
        let reach = kinds[kind].reach;
        motion.spin += in_axes(grains[grain].rotation, kinds[kind].inverse_inertia * reach * reach, angular);
    } else {
        motion.spin += angular * motion.turning;
    }
    let parts = parts_of(loaded, count);
    motions[grain] = Motion(motion.linear + linear * motion.weight, motion.weight * parts, motion.spin, motion.turning * parts);
}

/// Sums the impulses on the walls: on all if `a` is set, or else on those that give way.
@compute @workgroup_size(GROUP)
fn sum_walls(@builtin(global_invocation_id) id: vec3<u32>) {
    let index = dispatch.first + id.x;
    if index >= dispatch.end { return; }
    let touch = touches[index];
    let wall = shapes[touch.shape].wall;
    let impulse = trials[touch.contact].value;
    if all(impulse == vec3(0.0)) || (dispatch.a == 0u && walls[wall].is_movable == 0u) { return; }
    var moment = cross(touch.arm, impulse);
    if ROLLING {
        moment += resistances[touch.contact].trial * kinds[grains[ends[touch.contact].x].kind].reach;
    }
    let slot = WALL_SLOTS + 7u * wall;
    add_vector(slot, index, impulse * params.per_impulse);
    add_vector(slot + 3u, index, moment * (params.per_impulse * dispatch.value));
    add(slot + 6u, index, 1.0);
}

fn result_vector(slot: u32) -> vec3<f32> {
    return vec3(result(slot), result(slot + 1u), result(slot + 2u));
}

/// Lets the walls give way to the change of their load. `value` is the inverse of the length by
/// which moments are summed, as in `sum_walls`.
@compute @workgroup_size(GROUP)
fn move_walls(@builtin(global_invocation_id) id: vec3<u32>) {
    let index = dispatch.first + id.x;
    if index >= dispatch.end { return; }
    let touch = touches[index];
    let slot = WALL_SLOTS + 7u * shapes[touch.shape].wall;
    let wall = walls[shapes[touch.shape].wall];
    if wall.is_movable == 0u { return; }
    let impulse = result_vector(slot) / params.per_impulse - wall.known_linear;
    let moment = result_vector(slot + 3u) / (params.per_impulse * dispatch.value) - wall.known_angular;
    let spin = impulse * wall.mixed + wall.angular * moment;
    let change = wall_motion(touch.contact, wall.linear * impulse + wall.mixed * moment + cross(spin, touch.arm), spin);
    let start = free[params.grains + index];
    let parts = result(slot + 6u) + 1.0;
    motions[params.grains + index] =
        Motion(start.linear + change.linear, start.weight * parts, start.spin + change.spin, start.turning * parts);
}

/// How far the trial impulses are from a solution. `State::measure` names the slots. With `a` set it also
/// takes those that only a convergence curve needs.
@compute @workgroup_size(GROUP)
fn measure(@builtin(global_invocation_id) id: vec3<u32>) {
    let contact = dispatch.first + id.x;
    if contact >= dispatch.end { return; }
    let pair = ends[contact];
    let row = rows[contact];
    let trial = trials[contact];
    let pull = impulses[contact].pull;
    let both = arms_of(contact, row.normal);
    let weights = weights_of(free[pair.x], free[pair.y], both, row.normal);
    let rate = relative(motions[pair.x], motions[pair.y], both);
    let error = trial.value - projected(trial.value, rate, row, weights, trial.friction, pull);
    let sizes = vec2(abs(dot(error, row.normal)), length(across(error, row.normal)));
    let free_rate = relative(free[pair.x], free[pair.y], both);
    let cold = projected(vec3(0.0), free_rate, row, weights, trial.friction, pull);
    let cold_sizes = vec2(abs(dot(cold, row.normal)), length(across(cold, row.normal))) * sqrt(weights);
    raise(0u, contact, max(sizes.x * sqrt(weights.x), sizes.y * sqrt(weights.y)));
    // A projection may lose a NaN, which this product keeps.
    raise(1u, contact, sizes.x * weights.x + 0.0 * length(rate));
    raise(1u, contact, sizes.y * weights.y);
    raise(2u, contact, max(cold_sizes.x, cold_sizes.y));
    if sizes.x > 0.0 || any(trial.value != vec3(0.0)) {
        let slot = select(4u, 7u, is_movable_wall(pair.y));
        add(slot, contact, min(sizes.x * weights.x * params.step / notes[contact].size, 1.0) * WORD);
        add(slot + 1u, contact, 1.0);
        let fall = length(params.gravity) * params.step;
        if slot == 4u && fall > 0.0 {
            let carried = 0.5 * weights.x * dot(trial.value, row.normal) / fall;
            add(9u, contact, clamp(carried, 0.0, MAX_CARRIED) * WORD);
        }
    }
    if dispatch.a != 0u {
        let split = weights_of(motions[pair.x], motions[pair.y], both, row.normal) / params.omega;
        raise(3u, contact, params.lambda * length(trial.value - projected(trial.value, rate, row, split, trial.friction, pull)));
        add(6u, contact, dot(trial.value, 0.5 * (rate + free_rate) + row.normal * row.bias) * params.per_energy);
    }
}
