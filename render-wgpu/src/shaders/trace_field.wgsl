// Marches the `field` that another file supplies, within the object's bound.
//
// Only a negative distance counts as a hit. Stopping at a small one would draw objects that come close to the slice
// without reaching it. So that the surface is reached, a step may exceed the distance by about a pixel.

// One loop marches and then takes the six samples of the normal, since each mention of `field` is compiled anew.
fn trace(object: Object, ray: Ray, wants_normal: bool) -> Hit {
    let origin = local_point(object, ray.origin);
    let direction = local_vector(object, ray.direction);
    let speed = length(ray.direction);
    let span = slabs(object.half_size * 1.01, origin - object.center, direction);
    // The stretch behind the bounding plane, which is all of the ray if its normal is zero.
    let plane = bounding_plane(object);
    let height = dot(origin - object.center, plane) * 0.9999 - 1e-20;
    let descent = -dot(direction, plane);
    let crossing = height / select(min(descent, -1e-30), descent, descent > 0.0);
    let end = min(min(-largest(-span.exit), view.range / speed), select(crossing, FAR, descent > 0.0));
    let max_steps = object.words.w >> 16u;

    var depth = max(max(largest(span.enter), 0.0), select(0.0, crossing, descent > 0.0));
    var last = 0.0;
    var stride = 0.0;
    var steps = 0u;
    var samples = -1;
    var toward = vec3f(0.0);
    var normal = vec3f(0.0);
    var is_done = depth >= end;
    while !is_done {
        let pixel = pixel_width(depth);
        let point = origin + direction * depth + local_vector(object, toward * 0.25 * pixel);
        // A cell that lies exactly in the slice is in it, whichever way the field rounds there.
        let d = field(object, point) - 1e-4 * pixel;
        if samples >= 0 {
            normal += toward * d;
            samples++;
            toward = select(toward.zxy, -toward, samples == 3);
            is_done = samples == 6;
        } else if d < 0.0 {
            // Back to where the line through the last two distances meets zero.
            depth += stride / speed * d / (last - d);
            samples = 0;
            toward = vec3f(1.0, 0.0, 0.0);
            is_done = !wants_normal || depth <= 0.0;
        } else {
            // Aim just past where the distance is heading for zero, so that thin walls are not jumped. Late steps
            // grow longer, which gets a grazing ray through in time.
            let lateness = 8.0 * f32(steps) / f32(max_steps);
            let aim = select(1e30, 1.1 * d * stride / (last - d), last > d);
            stride = max(d, min(select(aim, d, steps == 0u) + 0.02 * pixel, (1.0 + lateness * lateness) * pixel));
            is_done = depth >= end || steps >= max_steps;
            depth += stride / speed;
            last = d;
            steps++;
        }
    }
    return Hit(select(0.0, depth, samples >= 0), normal, nearest_axis((origin + direction * depth - object.center) / object.half_size), 0.0, steps + 1u);
}

@fragment
fn probe(object: Object) -> @location(0) vec4u {
    return vec4u(bitcast<u32>(field(object, object.origin)));
}
