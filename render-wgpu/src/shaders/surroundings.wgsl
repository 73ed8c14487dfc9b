// What lies around each pixel, at half the resolution: how open it is to the sky, from the depths on screen, and the
// two numbers of `find_caster`. Each pixel of a 4 by 4 tile takes samples of its own, and `blur` averages one tile.
// The module is given OCCLUSION_RADIUS: the farthest that a sample goes, as a share of the picture's height.

@fragment
fn surroundings(screen: Screen) -> @location(0) vec4f {
    let pixel = floor(screen.uv * view.size - 0.25) + 0.5;
    let own = fragment_at(pixel);
    let point = point_at(pixel, own.depth);
    let radius = OCCLUSION_RADIUS * view.picture.y;
    let reach = 1.6 * radius * pixel_width(own.depth);

    let tile = vec2u(screen.pixel.xy) & vec2u(3u);
    let index = f32(tile.x * 4u + tile.y);
    let shift = (index + 0.5) / 16.0;
    var heading = polar(GOLDEN_ANGLE * index);

    let surface = receiver(point, own.normal);
    let casters = find_caster(surface, heading, 0.5 * shift) + find_caster(surface, -heading, 0.5 + 0.5 * shift);

    // The tile's samples together make one even spiral.
    let samples = select(6.0, 12.0, scene.resolution >= 1.0);
    var shut = 0.0;
    var sample = shift;
    loop {
        let share = sample / samples;
        let other = floor(clamp(pixel + heading * (1.5 + radius * share), vec2f(0.0), view.size - 1.0)) + 0.5;
        let depth = fragment_at(other).depth;
        let offset = point_at(other, depth) - point;
        let gap = max(length(offset), 1e-20);
        let nearness = saturate(1.0 - gap * gap / max(reach * reach, 1e-30)) * (1.0 - share);
        shut += select(0.0, max(dot(offset, own.normal) / gap - 0.08, 0.0) * nearness, depth > 0.0);
        continuing {
            heading = turned(heading, 16.0 * GOLDEN_ANGLE);
            sample += 1.0;
            break if sample > samples;
        }
    }
    let level = fract(log2(max(own.depth, 1e-30)));
    return vec4f(select(vec3f(0.0), vec3f(2.0 * shut / samples, 0.5 * casters), own.depth > 0.0), level);
}

// Leaves out what is at another depth, which would draw a halo round each object.
@fragment
fn blur(screen: Screen) -> @location(0) vec4f {
    let own = source_texel(screen.pixel.xy).a;
    var sum = vec4f(0.0);
    for (var i = 0; i < 16; i++) {
        let other = source_texel(screen.pixel.xy + vec2f(vec2i(i & 3, i >> 2u) - 1));
        let gap = abs(fract(other.a - own + 0.5) - 0.5);
        sum += vec4f(other.rgb, 1.0) * saturate(2.0 - 30.0 * gap);
    }
    return vec4f(1.0 / (1.0 + 5.0 * sum.r / sum.a), sum.gba / sum.a);
}
