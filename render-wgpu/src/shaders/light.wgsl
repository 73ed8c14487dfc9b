// Turns fragments into colors. `lighting.rs` does the same on the CPU.

// In sRGB.
fn sky(direction: vec3f) -> vec3f {
    let height = dot(direction, scene.up.xyz);
    let above = 1.0 - max(height, 0.0);
    let squared = above * above;
    let below = mix(scene.horizon.rgb, GROUND_ZENITH * scene.zenith.rgb + GROUND_HORIZON * scene.horizon.rgb, smoothstep(0.0, GROUND_DEPTH, -height));
    return mix(scene.zenith.rgb, below, squared * squared);
}

// A wave that is 1 from 0 to 1 and -1 from 1 to 2, averaged over `width`.
fn square_wave(x: vec4f, width: vec4f) -> vec4f {
    return 2.0 * (abs(fract(0.5 * (x - 0.5 * width)) - 0.5) - abs(fract(0.5 * (x + 0.5 * width)) - 0.5)) / width;
}

// A floor is three-dimensional, and this is a cut through its pattern: cubes a meter wide, light and dark in turn,
// with a ball wherever one gives way to the next along w, and a tint that grows with w.
fn floor_pattern(color: vec3f, ray: Ray, f: Fragment) -> vec3f {
    let point = scene.eye + scene.to_world * vec4f(ray.origin + ray.direction * f.depth, 0.0);
    let normal = scene.to_world * vec4f(f.normal, 0.0);
    // How far the point slides over the surface from one pixel to the next.
    let slide = ray.direction / min(dot(ray.direction, f.normal), -1e-4);
    let dx = scene.to_world * vec4f(vec3f(1.0, 0.0, 0.0) - slide * f.normal.x, 0.0);
    let dy = scene.to_world * vec4f(vec3f(0.0, 1.0, 0.0) - slide * f.normal.y, 0.0);
    let width = max((abs(dx) + abs(dy)) * pixel_width(f.depth), vec4f(1e-3));

    let is_across = vec4f(abs(normal.xyz), 0.0) > vec4f(0.7);
    // Nudged, or a slice turned to x = 0 would run between two layers of cubes, and show neither.
    let place = point + vec4f(1e-3, 1e-3, 1e-3, 0.5);
    let waves = select(square_wave(place, width), vec4f(1.0), is_across);
    let checker = waves.x * waves.y * waves.z * waves.w;

    let from_ball = select(fract(point) - 0.5, vec4f(0.0), is_across);
    let gap = max(length(from_ball), 1e-4);
    let blur = max(dot(abs(from_ball), width) / gap, 1e-3);
    let ball = saturate(0.5 + (FLOOR_BALL_RADIUS - gap) / blur) * saturate(1.5 - 4.0 * largest(width));

    let side = select(scene.ghost_colors[0].rgb, scene.ghost_colors[1].rgb, point.w > 0.0);
    let tinted = color * mix(vec3f(1.0), side + FLOOR_TINT_PALER, FLOOR_TINT * abs(point.w) / (abs(point.w) + FLOOR_TINT_HALF));
    let contrast = FLOOR_CONTRAST / (1.0 + FLOOR_FADE * largest(width) * view.picture.y);
    return tinted * (1.0 + contrast * checker * (1.0 - 2.0 * ball));
}

// Leaves colors alone up to white, and lets brighter ones pale toward it instead of changing hue.
fn limit_brightness(light: vec3f) -> vec3f {
    let peak = max(largest(vec4f(light, 0.0)), 1.0);
    return mix(vec3f(1.0), light / peak, inverseSqrt(peak));
}

@fragment
fn lit(screen: Screen) -> @location(0) vec4f {
    let f = fragment_at(screen.pixel.xy);
    let ray = pixel_ray(screen.pixel.xy);
    let heading = normalize(ray.direction);
    let pixel = view.corner + screen.pixel.xy;
    let spread = vec3f((pixel / view.picture - 0.5) * vec2f(BACKDROP_WIDTH, -BACKDROP_WIDTH), -1.0);
    let backdrop = sky(select(normalize(spread), heading, view.footprint.y > 0.0));
    if f.depth <= 0.0 {
        return select(vec4f(0.0), vec4f(backdrop, 1.0), scene.has_sky != 0u);
    }

    let normal = normalize(f.normal);
    let is_floor = (f.flags & FLOOR) != 0u;
    let color = to_linear(select(f.color, floor_pattern(f.color, ray, f), is_floor));
    let around = source_at(screen.uv - 0.5 / vec2f(textureDimensions(source)));
    let openness = f.openness * around.r;
    let facing = dot(normal, scene.sun.xyz);
    let point = ray.origin + ray.direction * f.depth;
    let sun = scene.sun_color.rgb * max(facing, 0.0) * sunlight(pixel, point, normal, around.gb);
    let height = dot(normal, scene.up.xyz);
    let dome = DOME_LEVEL + DOME_ABOVE * height + DOME_TOWARD_EYE * normal.z * (1.0 - abs(height));
    let bounce = scene.sun_color.rgb * SUN_BOUNCE * (1.0 - height);
    var light = color * (sun * mix(1.0, openness, SUN_OCCLUSION) + (scene.ambient.rgb * dome + bounce) * openness);

    let gloss = select(1.0, 0.0, (f.flags & (MATTE | FLOOR)) != 0u);
    let miss = 1.0 - dot(normal, normalize(scene.sun.xyz - heading));
    let lobes = 1.0 / (1.0 + miss * miss * vec2f(GLINT_SHARPNESS, SHEEN_SHARPNESS));
    let slant = 1.0 - clamp(-dot(normal, heading), MIRROR_COSINE, 1.0);
    let mirror = sky(reflect(heading, normal));
    let mirrored = mirror * mirror * (MIRROR_FACING + MIRROR_SLANTED * slant * slant * slant * slant) * openness;
    light += gloss * (sun * dot(lobes, vec2f(GLINT_STRENGTH, SHEEN_STRENGTH)) + mirrored);
    light = select(light, mix(light, color, 0.8), (f.flags & GLOWS) != 0u);

    let haze = smoothstep(HAZE_START, 1.0, f.depth * length(ray.direction) / view.range);
    return vec4f(mix(to_srgb(limit_brightness(light)), backdrop, haze * (2.0 - haze)), 1.0);
}

@fragment
fn debug(screen: Screen) -> @location(0) vec4f {
    let f = fragment_at(screen.pixel.xy);
    let normal = (scene.to_world * vec4f(f.normal, 0.0)).xyz * 0.5 + 0.5;
    // From violet through red to yellow, as the steps double from 1 to 128.
    let heat = log2(f32(f.steps) + 1.0) / 7.0;
    let steps = saturate(vec3f(0.1 + 1.3 * heat, 2.0 * heat - 0.9, 0.45 - abs(heat - 0.25))) * (0.55 + 0.45 * f.normal.z) + 0.12 * f.normal.z;
    let color = vec4f(select(normal, steps, scene.shows_steps != 0u), 1.0);
    return select(vec4f(0.0, 0.0, 0.0, f32(scene.has_sky)), color, f.depth > 0.0);
}

// Rings what can be seen of the selected objects.
@fragment
fn outline(screen: Screen) -> Overlay {
    let radius = max(2.5 * scene.resolution, 1.0);
    var heading = vec2f(radius, 0.0);
    var near = 0.0;
    for (var i = 0; i < 8; i++) {
        near += f32((fragment_at(screen.pixel.xy + heading).flags & SELECTED) != 0u);
        heading = turned(heading, 0.7853982);
    }
    let is_inside = (fragment_at(screen.pixel.xy).flags & SELECTED) != 0u;
    let color = select(vec3f(1.0, 0.8, 0.15), vec3f(1.0), is_inside);
    return overlay(color, select(saturate(0.6 * near), 0.06, is_inside), 0.0);
}

@vertex
fn outline_rect(@builtin(vertex_index) vertex: u32, @location(0) rect: vec4f) -> Screen {
    let corner = quad_corner(vertex);
    let margin = (2.0 * corner - 1.0) * (2.0 + 6.0 * scene.resolution) / view.size;
    return Screen(vec4f(mix(rect.xy, rect.zw, corner) + margin, 0.0, 1.0), vec2f(0.0));
}
