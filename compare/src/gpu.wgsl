// The plain loop: every object at every step. The host adds the constants in capitals.

struct Ball {
    center: vec4f,
    radius: vec4f,
}

struct Box {
    center: vec4f,
    half_size: vec4f,
    to_local: mat4x4f,
}

struct Scene {
    eye: vec4f,
    // Takes (x, y, 1, 0), where x and y run from -1 to 1, to a ray's direction.
    to_ray: mat4x4f,
    balls: array<Ball, BALLS>,
    boxes: array<Box, BOXES>,
}

@group(0) @binding(0) var<uniform> scene: Scene;

fn field(p: vec4f) -> f32 {
    var d = p.y;
    for (var i = 0; i < BALLS; i++) {
        d = min(d, distance(p, scene.balls[i].center) - scene.balls[i].radius.x);
    }
    for (var i = 0; i < BOXES; i++) {
        let q = abs(scene.boxes[i].to_local * (p - scene.boxes[i].center)) - scene.boxes[i].half_size;
        d = min(d, length(max(q, vec4f(0.0))) + min(max(max(q.x, q.y), max(q.z, q.w)), 0.0));
    }
    return d;
}

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) place: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Screen {
    let place = vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0;
    return Screen(vec4f(place, 0.0, 1.0), place);
}

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    let direction = normalize(scene.to_ray * vec4f(screen.place, 1.0, 0.0));
    var gone = 0.0;
    var d = 0.0;
    for (var i = 0; i < STEPS && gone <= RANGE; i++) {
        d = field(scene.eye + direction * gone);
        if d < EPSILON {
            break;
        }
        gone += d;
    }
    if d >= EPSILON {
        return vec4f(0.0, 0.0, 0.0, 1.0);
    }
    let p = scene.eye + direction * gone;
    let h = vec2f(EPSILON, 0.0);
    let normal = normalize(vec3f(field(p + h.xyyy), field(p + h.yxyy), field(p + h.yyxy)) - d);
    return vec4f(normal * 0.5 + 0.5, 1.0);
}
