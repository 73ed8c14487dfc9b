// What every pass shares. "Eye space" is the slice in the camera's frame: x right, y up, looking along -z.

// One way of looking at eye space: from the camera, or from the sun.
struct View {
    to_clip: mat4x4f,
    // Both take (x, y, 1), where x and y run from -1 to 1. A direction is one unit of depth long.
    origin: mat3x3f,
    direction: mat3x3f,
    // Of what is drawn, in pixels.
    size: vec2f,
    // A pixel at depth t is footprint.x + footprint.y * t wide.
    footprint: vec2f,
    // The size of the whole picture, and where in it what is drawn begins. They differ from that only for a tile.
    picture: vec2f,
    corner: vec2f,
    range: f32,
    // No triangle is nearer than this.
    nearest: f32,
}

struct Scene {
    to_world: mat4x4f,
    // From eye space to the shadow map's texture coordinates and depth.
    to_shadow: mat4x4f,
    eye: vec4f,
    up: vec4f,
    sun: vec4f,
    // These two are light, and the colors after them sRGB.
    sun_color: vec4f,
    ambient: vec4f,
    zenith: vec4f,
    horizon: vec4f,
    ghost_colors: array<vec4f, 2>,
    // The caller's depth is the dot product of this with (1, t, 1/t).
    depth_terms: vec4f,
    // The shadow map's width and depth in meters, its texel as a share of that width, and the depth from the eye at
    // which shadows end.
    shadow_width: f32,
    shadow_depth: f32,
    shadow_texel: f32,
    shadow_reach: f32,
    // Pixels drawn across one pixel of the target.
    resolution: f32,
    has_sky: u32,
    shows_steps: u32,
    // Half the width of the light line along an edge, in pixels.
    edge_width: f32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> scene: Scene;

struct Ray {
    origin: vec3f,
    direction: vec3f,
}

fn pixel_to_screen(pixel: vec2f) -> vec2f {
    return (pixel / view.size - 0.5) * vec2f(2.0, -2.0);
}

fn pixel_ray(pixel: vec2f) -> Ray {
    let screen = vec3f(pixel_to_screen(pixel), 1.0);
    return Ray(view.origin * screen, view.direction * screen);
}

fn pixel_width(depth: f32) -> f32 {
    return view.footprint.x + view.footprint.y * depth;
}

fn quad_corner(vertex: u32) -> vec2f {
    return vec2f(vec2u(vertex & 1u, (vertex >> 1u) & 1u));
}

fn largest(v: vec4f) -> f32 {
    return max(max(v.x, v.y), max(v.z, v.w));
}

fn to_linear(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
}

fn to_srgb(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
}

fn unpack_bytes(bits: u32) -> vec4f {
    return vec4f((vec4u(bits) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) / 255.0;
}

// What a pixel shows, before it is lit.
struct Fragment {
    // Zero where there is only sky.
    depth: f32,
    normal: vec3f,
    // In sRGB.
    color: vec3f,
    // The share of the sky's light that arrives.
    openness: f32,
    flags: u32,
    steps: u32,
}

const FLOOR = 1u;
const CELLS = 2u;
const SELECTED = 4u;
const MATTE = 8u;
const GLOWS = 16u;
// One of the parts that are drawn as one solid. Its edges may be seams, and its bound may pass through the solid.
const IS_PART = 32u;
const HAS_CUTTER = 64u;

fn pack_tens(v: vec3f) -> u32 {
    let parts = vec3u(saturate(v) * 1020.0 + 0.5);
    return parts.x | (parts.y << 10u) | (parts.z << 20u);
}

// Out of 1020, so that every byte and a half are exact.
fn unpack_tens(bits: u32) -> vec3f {
    return vec3f((vec3u(bits) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) / 1020.0;
}

fn pack_fragment(f: Fragment) -> vec4u {
    let rest = f.flags | (u32(f.openness * 255.0 + 0.5) << 8u) | (f.steps << 16u);
    return vec4u(bitcast<u32>(f.depth), pack_tens(f.normal * 0.5 + 0.5), pack_tens(f.color), rest);
}

// What the eye's depth buffer holds for a triangle at `depth`, from 1 at the eye to 0 at the range. Triangles leave
// this to the rasterizer, which can then skip hidden pixels. What is traced may be nearer than any triangle, and has
// the upper half of the values to itself.
fn buffer_depth(depth: f32) -> f32 {
    let left = 1.0 - depth / view.range;
    let closeness = select(1.0 - 0.5 * depth / view.nearest, 0.5 * view.nearest / depth, depth > view.nearest);
    return saturate(left * select(1.0, closeness, view.footprint.y > 0.0));
}

fn unpack_fragment(bits: vec4u) -> Fragment {
    let openness = f32((bits.w >> 8u) & 255u) / 255.0;
    return Fragment(bitcast<f32>(bits.x), unpack_tens(bits.y) * 2.0 - 1.0, unpack_tens(bits.z), openness, bits.w & 255u, bits.w >> 16u);
}

// What is laid over the lit picture: sRGB, with premultiplied alpha.
struct Overlay {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

fn overlay(color: vec3f, opacity: f32, depth: f32) -> Overlay {
    return Overlay(vec4f(color, 1.0) * opacity, buffer_depth(depth));
}
