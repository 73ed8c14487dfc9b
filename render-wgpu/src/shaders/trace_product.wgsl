// A product of segments and up to two balls, each in axes of its own: a box, a sphere, or a cylinder of some kind.
// The first two words are the balls' axes as bits, the first two parameters their radii, and the bound is the segments.

fn ball_axes(bits: u32) -> vec4f {
    return vec4f((vec4u(bits) >> vec4u(0u, 1u, 2u, 3u)) & vec4u(1u));
}

// Where a line enters and leaves a ball. With no axes, that is all of it.
fn ball_span(axes: vec4f, radius: f32, origin: vec4f, direction: vec4f) -> vec2f {
    let heading = direction * axes;
    let inverse = 1.0 / max(dot(heading, heading), 1e-20);
    // From the nearest point of the line, since the textbook discriminant cancels for a distant ball.
    let nearest = -dot(origin, heading) * inverse;
    let offset = origin * axes + heading * nearest;
    let room = radius * radius - dot(offset, offset);
    let half = select(select(-FAR, sqrt(max(room, 0.0) * inverse), room > 0.0), FAR, all(axes == vec4f(0.0)));
    return vec2f(nearest - half, nearest + half);
}

// How far it is within the slice from a point inside a ball to the ball's surface.
fn ball_gap(object: Object, radius: f32, offset: vec4f) -> f32 {
    let size = length(offset);
    return select(FAR, (radius - size) * size / max(length(eye_vector(object, offset)), 1e-6 * size), size > 0.0);
}

fn trace(object: Object, ray: Ray, wants_normal: bool) -> Hit {
    let origin = local_point(object, ray.origin);
    let direction = local_vector(object, ray.direction);
    let first_axes = ball_axes(object.words.x);
    let second_axes = ball_axes(object.words.y);
    // A cell that lies exactly in the slice is in it.
    let half_size = object.half_size * 1.000002 + (first_axes + second_axes) * FAR;
    let flat = slabs(half_size, origin, direction);
    let first = ball_span(first_axes, object.parameters.x, origin, direction);
    let second = ball_span(second_axes, object.parameters.y, origin, direction);
    let enter = max(largest(flat.enter), max(first.x, second.x));
    let exit = min(-largest(-flat.exit), min(first.y, second.y));

    let point = origin + direction * enter;
    let entered = step(vec4f(enter), flat.enter);
    let normal = point * (entered + first_axes * step(enter, first.x) + second_axes * step(enter, second.x));

    // Within the slice, each other cell is its 4D distance away over the share of its normal that lies there.
    let share = sqrt(object.x * object.x + object.y * object.y + object.z * object.z);
    let gaps = select((half_size - abs(point)) / max(share, vec4f(1e-6)), vec4f(FAR), (entered > vec4f(0.0)) | (share < vec4f(1e-6)));
    let first_gap = select(FAR, ball_gap(object, object.parameters.x, point * first_axes), first.x < enter);
    let second_gap = select(FAR, ball_gap(object, object.parameters.y, point * second_axes), second.x < enter);
    let edge = edge_strength(min(-largest(-gaps), min(first_gap, second_gap)), enter);
    return Hit(select(0.0, enter, enter < exit), eye_vector(object, normal), nearest_axis(normal), edge, 1u);
}
