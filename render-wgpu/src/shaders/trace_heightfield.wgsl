// A heightfield, by the walk of `sdf4`'s `heightfield/cast.rs`. The table holds its heights, four to a texel.
// The first two words are its counts along x and z, and the parameters its spacing, its steepest slope and its count along w.

// A ray that is this near to the wall of a tetrahedron, in spacings, has passed it.
const PASSED = 2e-4;

// More than a ray can need across 256³ samples, and within what software drivers run.
const MAX_WALK = 16000u;

fn sample_height(object: Object, sample: vec3f) -> f32 {
    let at = vec3u(sample);
    let index = at.x + object.words.x * (at.y + object.words.y * at.z);
    return dot(table_floats(index / 4u), vec4f(vec4u(index % 4u) == vec4u(0u, 1u, 2u, 3u)));
}

// The rise over one spacing along x, z and w, and the height, at a place in spacings from the first sample.
fn ground(object: Object, last: vec3f, place: vec3f) -> vec4f {
    let within = clamp(place, vec3f(0.0), last);
    let cube = min(floor(within), last - 1.0);
    let s = within - cube;
    // The axes of the greatest share and of the least, which the tetrahedron steps along first and last.
    let first = vec3f(vec3(s.x >= s.y && s.x >= s.z, s.y > s.x && s.y >= s.z, s.z > s.x && s.z > s.y));
    let third = vec3f(vec3(s.x < s.y && s.x < s.z, s.y <= s.x && s.y < s.z, s.z <= s.x && s.z <= s.y));
    let a = sample_height(object, cube);
    let b = sample_height(object, cube + first);
    let c = sample_height(object, cube + 1.0 - third);
    let d = sample_height(object, cube + 1.0);
    let rise = first * (b - a) + (1.0 - first - third) * (c - b) + third * (d - c);
    return vec4f(rise, a + dot(rise, s));
}

// How long a ray takes to reach the next whole number in any of three coordinates.
fn to_wall(place: vec3f, speed: vec3f) -> f32 {
    let ahead = select(place, -place, speed < vec3f(0.0));
    return -largest(-((floor(ahead + PASSED) + 1.0 - ahead) / max(abs(speed), vec3f(1e-20))).xyzz);
}

fn trace(object: Object, ray: Ray, wants_normal: bool) -> Hit {
    let origin = local_point(object, ray.origin);
    let direction = local_vector(object, ray.direction);
    // A cell that lies exactly in the slice is in it.
    let span = slabs(object.half_size * 1.000002, origin - object.center, direction);
    let enter = max(largest(span.enter), 0.0);
    let end = min(-largest(-span.exit), view.range / length(ray.direction)) - enter;
    // From where it enters, so that small steps are not lost in a long way.
    let start = origin + direction * enter;
    let spacing = object.parameters.x;
    let last = vec3f(vec2f(object.words.xy), object.parameters.z) - 1.0;
    let first_place = start.xzw / spacing + 0.5 * last;
    let speed = direction.xzw / spacing;
    let closing = object.parameters.y * length(direction.xzw) - direction.y;

    var height = start.y - ground(object, last, first_place).w;
    var normal = -sign(direction) * step(vec4f(enter), span.enter);
    var hit = select(0.0, enter, end > 0.0 && height <= 0.0);
    var t = 0.0;
    var steps = 1u;
    while height > 0.0 && t < end && closing > 0.0 && steps < MAX_WALK {
        let place = first_place + speed * t;
        let wall = min(to_wall(place, speed), to_wall(place - place.yzx, speed - speed.yzx));
        let next = min(t + max(wall, 0.99 * height / closing), end);
        let below = start.y + direction.y * next - ground(object, last, first_place + speed * next).w;
        if below <= 0.0 {
            hit = enter + mix(t, next, height / (height - below));
            let rise = ground(object, last, first_place + speed * 0.5 * (t + next));
            normal = normalize(vec4f(-rise.x, spacing, -rise.yz));
        }
        t = next;
        height = below;
        steps++;
    }
    return Hit(hit, eye_vector(object, normal), normal, 0.0, steps);
}
