// What most programs need. Stacks that shift stay in registers, where ones with an index go to memory.

var<private> points: mat3x4f;
var<private> distances: vec4f;

fn begin_stacks() {}

fn push_point(p: vec4f) {
    points = mat3x4f(p, points[0], points[1]);
}

fn pop_point() -> vec4f {
    let top = points[0];
    points = mat3x4f(points[1], points[2], points[2]);
    return top;
}

fn push_distance(d: f32) {
    distances = vec4f(d, distances.xyz);
}

fn pop_distance() -> f32 {
    let top = distances.x;
    distances = distances.yzww;
    return top;
}

fn leaf(code: u32, p: vec4f, numbers: vec4f, planes: u32) -> f32 {
    return primitive(code, p, numbers);
}

fn repeat_guard(p: vec4f, d: f32, spacing: vec4f, last: vec4f, center: vec4f, half_size: vec4f) -> f32 {
    return d;
}
