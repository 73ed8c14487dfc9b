// Marches the `field` that another file supplies, within the object's bound.
//
// Only a negative distance counts as a hit. Stopping at a small one would draw objects that come close to the slice
// without reaching it. So that the surface is reached, a step may exceed the distance by about a pixel.
//
// Where a cutter ends flush, the field is zero with no solid behind it. So `field` grows each cutter by an overcut, which
// is more than rounding and far less than a pixel.

// One loop marches and then takes the seven samples of the normal, since each mention of `field` is compiled anew.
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
    let is_part = (object.words.w & IS_PART) != 0u;
    // A slice that lies in a cell of the bound may lie in a cutter's too, and the field is then flat on both sides of the
    // cut. So it is moved a little way in.
    let is_level = abs(object.x) + abs(object.y) + abs(object.z) == vec4f(0.0);
    let moves_in = is_level & vec4((object.words.w & HAS_CUTTER) != 0u);

    var depth = max(max(largest(span.enter), 0.0), select(0.0, crossing, descent > 0.0));
    var hit = 0.0;
    var last = 0.0;
    var stride = 0.0;
    var longest = FAR;
    var steps = 0u;
    var samples = -1;
    var toward = vec3f(0.0);
    var spacing = 0.0;
    var middle = 0.0;
    var ahead = vec3f(0.0);
    var behind = vec3f(0.0);
    var is_done = depth >= end;
    while !is_done {
        let pixel = pixel_width(depth);
        let room = max(object.half_size - 0.1 * pixel, 0.5 * object.half_size);
        let start = select(origin, clamp(origin, object.center - room, object.center + room), moves_in);
        let point = start + direction * depth + local_vector(object, toward * spacing);
        let size = largest(select(abs(point), vec4f(abs(point.xyz), 0.0), object.half_size.w >= FAR));
        // A cell that lies exactly in the slice is in it, whichever way the field rounds there.
        let d = field(object, point, max(1e-3 * pixel, 1e-6 * size)) - 1e-4 * pixel;
        let is_inside = d < 0.0 && (d < -0.002 * pixel || last < 0.0);
        // How far back the line through the last two distances meets zero.
        let overshoot = stride * saturate(d / min(d - last, -1e-30));
        if samples >= 0 {
            middle = select(middle, d, samples == 0);
            ahead += max(toward, vec3f(0.0)) * d;
            behind += max(-toward, vec3f(0.0)) * d;
            toward = select(select(toward.zxy, -toward, samples == 3), vec3f(1.0, 0.0, 0.0), samples == 0);
            samples++;
            is_done = samples == 7;
        } else if is_part && steps == 0u && d < -0.1 * pixel {
            // The ray came into the solid within another part.
            is_done = true;
        } else if is_inside && overshoot > 0.05 * pixel && steps + 16u < max_steps {
            // The last distance may have been to a floor that the ray runs along. Going back by the line would then
            // stop short of the wall, where the slope is the floor's. So the step is halved.
            stride *= 0.5;
            longest = stride;
            depth -= stride / speed;
            steps++;
        } else if is_inside {
            depth -= overshoot / speed;
            // Past its bound a part may lack its cutters.
            hit = select(depth, 0.0, is_part && depth > end + 0.05 * pixel / speed);
            // An endless part lies a little farther, so that the cells which patch its hole hide the rim.
            hit += select(0.0, 0.1 * pixel / speed, is_part && hit > 0.0 && object.half_size.x >= FAR);
            spacing = max(0.02 * pixel, 1e-4 * size);
            depth -= 0.03 * pixel / speed;
            samples = 0;
            is_done = !wants_normal || hit <= 0.0;
        } else {
            // Aim just past where the distance is heading for zero, so that thin walls are not jumped. Late steps
            // grow longer, which gets a grazing ray through in time.
            let lateness = 8.0 * f32(steps) / f32(max_steps);
            let aim = select(1e30, 1.02 * d * stride / (last - d), last > d);
            stride = max(d, min(select(aim, d, steps == 0u) + 0.01 * pixel, (1.0 + lateness * lateness) * pixel));
            stride = min(stride, max(d, longest));
            // Where an intersection has no thickness, the field touches zero and rises again. The next sample tells.
            stride = select(stride, 0.01 * pixel, d < 0.0);
            is_done = depth >= end || steps >= max_steps;
            depth += stride / speed;
            last = d;
            steps++;
        }
    }
    // The slope is taken just outside the surface, and away from it. Inside, the nearest cell may be one that lies
    // along the slice, and the field is then flat.
    let normal = select(middle - behind, ahead - middle, ahead > behind);
    return Hit(hit, normal, nearest_axis((origin + direction * depth - object.center) / object.half_size), 0.0, steps + 1u);
}

@fragment
fn probe(object: Object) -> @location(0) vec4u {
    return vec4u(bitcast<u32>(field(object, object.origin, 0.0)));
}
