// Darkens the places where surfaces meet, from their depths on screen. It runs at half the resolution.

const OCCLUSION_SAMPLES = 8;

// The farthest that a sample goes, as a share of the picture's height.
const OCCLUSION_RADIUS = 0.055;

const GOLDEN_ANGLE = 2.39996;

@fragment
fn occlusion(screen: Screen) -> @location(0) vec4f {
    let pixel = floor(screen.uv * view.size - 0.25) + 0.5;
    let own = fragment_at(pixel);
    let point = point_at(pixel, own.depth);
    let radius = OCCLUSION_RADIUS * view.size.y;
    let reach = 1.5 * radius * pixel_width(own.depth);

    // Each pixel of a 4 by 4 tile has a spiral of its own, and `blur` averages exactly one tile.
    let tile = vec2u(screen.pixel.xy) & vec2u(3u);
    let turn = f32(tile.x * 4u + tile.y);
    let shift = (f32(tile.y * 4u + tile.x) + 0.5) / 16.0;
    var heading = vec2f(cos(turn * 0.3927), sin(turn * 0.3927));
    let rotation = mat2x2f(cos(GOLDEN_ANGLE), sin(GOLDEN_ANGLE), -sin(GOLDEN_ANGLE), cos(GOLDEN_ANGLE));
    var shut = 0.0;
    for (var i = 0; i < OCCLUSION_SAMPLES; i++) {
        let away = 1.5 + radius * (f32(i) + shift) / f32(OCCLUSION_SAMPLES);
        let other = floor(clamp(pixel + heading * away, vec2f(0.0), view.size - 1.0)) + 0.5;
        let depth = fragment_at(other).depth;
        let offset = point_at(other, depth) - point;
        let gap = max(length(offset), 1e-20);
        let nearness = saturate(1.0 - gap * gap / max(reach * reach, 1e-30));
        shut += select(0.0, max(dot(offset, own.normal) / gap - 0.1, 0.0) * nearness, depth > 0.0);
        heading = rotation * heading;
    }
    return vec4f(select(1.0, saturate(1.0 - 2.2 * shut / f32(OCCLUSION_SAMPLES)), own.depth > 0.0));
}

@fragment
fn blur(screen: Screen) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(source));
    let low = screen.uv - 0.5 * texel;
    let high = screen.uv + 1.5 * texel;
    return 0.25 * (source_at(low) + source_at(high) + source_at(vec2f(low.x, high.y)) + source_at(vec2f(high.x, low.y)));
}
