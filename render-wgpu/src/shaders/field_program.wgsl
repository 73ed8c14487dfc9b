// Runs a shape's program. `program.rs` describes a step. Another file supplies the stacks and the rarer instructions.

const STEP_TEXELS = 5u;

const RESTORE = 1u;
const POSE = 2u;
const SCALE = 3u;
const MIRROR = 4u;
const REPEAT = 5u;
const EXTRUDE = 6u;
const ROUND = 7u;
const SHELL = 8u;
const FLIPPED_POSE = 9u;

const UNION = 1u;
const SUBTRACT = 3u;

fn quaternion_product(a: vec4f, b: vec4f) -> vec4f {
    return vec4f(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

// Which copy is nearest, along each axis. An axis with one copy has no spacing.
fn repeat_cell(p: vec4f, spacing: vec4f, last: vec4f, center: vec4f) -> vec4f {
    return round(clamp((p - center) / select(spacing, vec4f(1.0), last == vec4f(0.0)), vec4f(0.0), last));
}

fn enter(code: u32, p: vec4f, a: vec4f, b: vec4f, c: vec4f) -> vec4f {
    var inner = p;
    switch code {
        case POSE, FLIPPED_POSE: {
            inner = quaternion_product(quaternion_product(b, p - a), c);
            inner.x = select(inner.x, -inner.x, code == FLIPPED_POSE);
        }
        case SCALE: { inner = p * a.x; }
        case MIRROR: { inner = p - 2.0 * min(dot(p, a), 0.0) * a; }
        case REPEAT: { inner = p - repeat_cell(p, a, b, c) * a; }
        case EXTRUDE: { inner.w = 0.0; }
        default: {}
    }
    return inner;
}

fn leave(code: u32, p: vec4f, d: f32, amount: f32) -> f32 {
    var outer = d;
    switch code {
        case SCALE: { outer = d * amount; }
        case EXTRUDE: { outer = product2(vec2f(d, abs(p.w) - 0.5 * amount)); }
        case RESTORE, ROUND: { outer = d - amount; }
        case SHELL: { outer = max(d, -d - amount); }
        default: {}
    }
    return outer;
}

fn combine(code: u32, blend: f32, first: f32, second: f32, overcut: f32) -> f32 {
    let side = select(-1.0, 1.0, code == UNION);
    let a = first * side;
    let b = select(second * side, second - overcut, code == SUBTRACT);
    let overlap = max(blend - abs(a - b), 0.0);
    return side * (min(a, b) - overlap * overlap * 0.25 / max(blend, 1e-30));
}

fn field(object: Object, start: vec4f, outer_overcut: f32) -> f32 {
    var overcut = outer_overcut;
    var p = start;
    var d = 0.0;
    begin_stacks();
    var at = object.words.x;
    let end = at + object.words.y * STEP_TEXELS;
    loop {
        let head = table_bits(at);
        let codes = (vec4u(head.x) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u);
        let a = table_floats(at + 1u);
        let b = table_floats(at + 2u);
        let c = table_floats(at + 3u);
        let numbers = table_floats(at + 4u);
        if codes.x != 0u {
            push_point(p);
            p = enter(codes.x, p, a, b, c);
        }
        if codes.y != 0u {
            push_distance(d);
            d = leaf(codes.y, p, numbers, head.w);
        }
        if codes.z != 0u && codes.z < ROUND {
            p = pop_point();
        }
        d = leave(codes.z, p, d, bitcast<f32>(head.z));
        if codes.z == REPEAT {
            d = repeat_guard(p, d, a, b, c, numbers);
        }
        overcut *= select(1.0, a.x, codes.x == SCALE) * select(1.0, bitcast<f32>(head.z), codes.z == SCALE);
        if codes.w != 0u {
            d = combine(codes.w, bitcast<f32>(head.y), pop_distance(), d, overcut);
        }
        continuing {
            at += STEP_TEXELS;
            break if at >= end;
        }
    }
    return d;
}

fn bounding_plane(object: Object) -> vec4f {
    return object.parameters;
}
