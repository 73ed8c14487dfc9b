// The fields of sdf4's primitives. `a` holds the numbers that `program.rs` lists for each.

// The distance to the product of solids that lie in separate axes, from the distance to each.
fn product2(d: vec2f) -> f32 {
    return length(max(d, vec2f(0.0))) + min(max(d.x, d.y), 0.0);
}

fn product4(d: vec4f) -> f32 {
    return length(max(d, vec4f(0.0))) + min(largest(d), 0.0);
}

fn cube(p: vec4f, a: vec4f) -> f32 {
    return product4(vec4f(abs(p.xyz) - a.xyz, -1e30));
}

fn sphere(p: vec4f, a: vec4f) -> f32 {
    return length(p.xyz) - a.x;
}

fn cylinder(p: vec4f, a: vec4f) -> f32 {
    return product2(vec2f(length(p.xz), abs(p.y)) - a.xy);
}

fn torus(p: vec4f, a: vec4f) -> f32 {
    return length(vec2f(length(p.xz) - a.x, p.y)) - a.y;
}

fn hypercube(p: vec4f, a: vec4f) -> f32 {
    return product4(abs(p) - a);
}

fn hypersphere(p: vec4f, a: vec4f) -> f32 {
    return length(p) - a.x;
}

fn half_space(p: vec4f, a: vec4f) -> f32 {
    return dot(p, a);
}

fn capsule(p: vec4f, a: vec4f) -> f32 {
    return length(vec4f(p.x, max(abs(p.y) - a.y, 0.0), p.zw)) - a.x;
}

fn spherinder(p: vec4f, a: vec4f) -> f32 {
    return product2(vec2f(length(p.xyz), abs(p.w)) - a.xy);
}

fn cubinder(p: vec4f, a: vec4f) -> f32 {
    return product4(vec4f(vec3f(length(p.xy), abs(p.zw)) - a.xyz, -1e30));
}

fn duocylinder(p: vec4f, a: vec4f) -> f32 {
    return product2(vec2f(length(p.xy), length(p.zw)) - a.xy);
}

// A triangle in the half-plane through the w axis.
fn hypercone(p: vec4f, a: vec4f) -> f32 {
    let slant = a.z;
    let outward = a.yx / slant;
    let from_rim = vec2f(length(p.xyz) - a.x, p.w + 0.5 * a.y);
    let side = dot(from_rim, outward);
    let toward_apex = dot(from_rim, vec2f(-outward.y, outward.x));
    let to_base = vec2f(max(from_rim.x, 0.0), from_rim.y);
    let to_side = vec2f(side, toward_apex - clamp(toward_apex, 0.0, slant));
    let inside = max(-from_rim.y, side);
    return select(inside, sqrt(min(dot(to_base, to_base), dot(to_side, to_side))), inside > 0.0);
}

fn spheritorus(p: vec4f, a: vec4f) -> f32 {
    return length(vec3f(length(p.xy) - a.x, p.zw)) - a.y;
}

fn torisphere(p: vec4f, a: vec4f) -> f32 {
    return length(vec2f(length(p.xyz) - a.x, p.w)) - a.y;
}

fn tiger(p: vec4f, a: vec4f) -> f32 {
    return length(vec2f(length(p.xy), length(p.zw)) - a.xy) - a.z;
}

fn ditorus(p: vec4f, a: vec4f) -> f32 {
    return length(vec2f(length(vec2f(length(p.xy) - a.x, p.z)) - a.y, p.w)) - a.z;
}

fn primitive(code: u32, p: vec4f, a: vec4f) -> f32 {
    var d = 0.0;
    switch code {
        case 1u: { d = cube(p, a); }
        case 2u: { d = sphere(p, a); }
        case 3u: { d = cylinder(p, a); }
        case 4u: { d = torus(p, a); }
        case 5u: { d = hypercube(p, a); }
        case 6u: { d = hypersphere(p, a); }
        case 7u: { d = half_space(p, a); }
        case 8u: { d = capsule(p, a); }
        case 9u: { d = spherinder(p, a); }
        case 10u: { d = cubinder(p, a); }
        case 11u: { d = duocylinder(p, a); }
        case 12u: { d = hypercone(p, a); }
        case 13u: { d = spheritorus(p, a); }
        case 14u: { d = torisphere(p, a); }
        case 15u: { d = tiger(p, a); }
        case 16u: { d = ditorus(p, a); }
        default: {}
    }
    return d;
}
