// Draws each object as the rectangle of pixels that its bound covers. Another file supplies `trace`.

// A half-size that stands for no bound.
const FAR = 1e15;

struct Instance {
    @location(0) rect: vec4f,
    @location(1) x: vec4f,
    @location(2) y: vec4f,
    @location(3) z: vec4f,
    @location(4) origin: vec4f,
    @location(5) center: vec4f,
    @location(6) half_size: vec4f,
    @location(7) parameters: vec4f,
    @location(8) words: vec4u,
}

struct Object {
    @builtin(position) pixel: vec4f,
    // Eye space's axes and origin in the object's frame.
    @location(0) @interpolate(flat, either) x: vec4f,
    @location(1) @interpolate(flat, either) y: vec4f,
    @location(2) @interpolate(flat, either) z: vec4f,
    @location(3) @interpolate(flat, either) origin: vec4f,
    // Its bound, in its own frame.
    @location(4) @interpolate(flat, either) center: vec4f,
    @location(5) @interpolate(flat, either) half_size: vec4f,
    @location(6) @interpolate(flat, either) parameters: vec4f,
    // Two words for the tracer, then its look, which has the most steps to march above the flags.
    @location(7) @interpolate(flat, either) words: vec4u,
}

@vertex
fn cover(@builtin(vertex_index) vertex: u32, i: Instance) -> Object {
    let position = vec4f(mix(i.rect.xy, i.rect.zw, quad_corner(vertex)), 0.0, 1.0);
    return Object(position, i.x, i.y, i.z, i.origin, i.center, i.half_size, i.parameters, i.words);
}

fn local_vector(object: Object, v: vec3f) -> vec4f {
    return object.x * v.x + object.y * v.y + object.z * v.z;
}

fn local_point(object: Object, p: vec3f) -> vec4f {
    return local_vector(object, p) + object.origin;
}

// The part of a vector in the object's frame that lies within the slice.
fn eye_vector(object: Object, v: vec4f) -> vec3f {
    return vec3f(dot(object.x, v), dot(object.y, v), dot(object.z, v));
}

struct Slabs {
    enter: vec4f,
    exit: vec4f,
}

// Where a line enters and leaves each of the four slabs of a box about the origin.
fn slabs(half_size: vec4f, origin: vec4f, direction: vec4f) -> Slabs {
    let side = select(vec4f(1.0), vec4f(-1.0), direction < vec4f(0.0));
    let inverse = 1.0 / max(abs(direction), vec4f(1e-20));
    return Slabs((-half_size - origin * side) * inverse, (half_size - origin * side) * inverse);
}

// The one of the eight directions along the axes that `v` is nearest to.
fn nearest_axis(v: vec4f) -> vec4f {
    return sign(v) * step(vec4f(largest(abs(v))), abs(v));
}

struct Stored {
    @location(0) fragment: vec4u,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn solid(object: Object) -> Stored {
    let ray = pixel_ray(object.pixel.xy);
    let hit = trace(object, ray, true);
    if !is_seen(ray, hit) {
        discard;
    }
    return Stored(solid_surface(ray, hit, object.words.zw), buffer_depth(hit.depth));
}

@fragment
fn shadow(object: Object) -> @builtin(frag_depth) f32 {
    let depth = trace(object, pixel_ray(object.pixel.xy), false).depth;
    return select(1.0, depth / view.range, depth > 0.0);
}

@fragment
fn ghost(object: Object) -> Overlay {
    let ray = pixel_ray(object.pixel.xy);
    let hit = trace(object, ray, true);
    if !is_seen(ray, hit) {
        discard;
    }
    return Overlay(ghost_surface(ray, hit, object.words.zw), buffer_depth(hit.depth + pixel_width(hit.depth)));
}
