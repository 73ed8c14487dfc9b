// What the passes over the whole picture share.

@group(1) @binding(0) var fragments: texture_2d<u32>;
@group(1) @binding(1) var source: texture_2d<f32>;
@group(1) @binding(2) var bilinear: sampler;
@group(1) @binding(3) var shadow_map: texture_depth_2d;
@group(1) @binding(4) var shadow_test: sampler_comparison;
// The shadow map again. GL cannot read the values of a texture that is declared to hold depths.
@group(1) @binding(5) var shadow_depths: texture_2d<f32>;
@group(1) @binding(6) var nearest: sampler;

// Turning by this between samples spreads any number of them evenly.
const GOLDEN_ANGLE = 2.399963;

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn whole_screen(@builtin(vertex_index) vertex: u32) -> Screen {
    let uv = 2.0 * quad_corner(vertex);
    return Screen(vec4f((uv - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0), uv);
}

fn fragment_at(pixel: vec2f) -> Fragment {
    return unpack_fragment(textureLoad(fragments, vec2u(clamp(pixel, vec2f(0.0), view.size - 1.0)), 0));
}

fn source_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(source, bilinear, uv, 0.0);
}

fn point_at(pixel: vec2f, depth: f32) -> vec3f {
    let ray = pixel_ray(pixel);
    return ray.origin + ray.direction * depth;
}

fn source_texel(pixel: vec2f) -> vec4f {
    return textureLoad(source, vec2u(clamp(pixel, vec2f(0.0), vec2f(textureDimensions(source)) - 1.0)), 0);
}

fn polar(angle: f32) -> vec2f {
    return vec2f(cos(angle), sin(angle));
}

fn turned(v: vec2f, angle: f32) -> vec2f {
    return polar(angle).x * v + polar(angle).y * vec2f(-v.y, v.x);
}
