// Turns fragments into colors.

fn sky(direction: vec3f) -> vec3f {
    let height = dot(direction, scene.up.xyz);
    let above = 1.0 - max(height, 0.0);
    let squared = above * above;
    let below = scene.horizon.rgb * mix(vec3f(1.0), scene.zenith.rgb * 0.5 + 0.1, smoothstep(0.0, 1.1, -height));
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
    let place = point + vec4f(0.0, 0.0, 0.0, 0.5);
    let waves = select(square_wave(place, width), vec4f(1.0), is_across);
    let checker = waves.x * waves.y * waves.z * waves.w;

    let from_ball = select(fract(point) - 0.5, vec4f(0.0), is_across);
    let gap = max(length(from_ball), 1e-4);
    let blur = max(dot(abs(from_ball), width) / gap, 1e-3);
    let ball = saturate(0.5 + (0.4 - gap) / blur) * saturate(1.5 - 4.0 * largest(width));

    let side = select(scene.ghost_colors[0].rgb, scene.ghost_colors[1].rgb, point.w > 0.0);
    let tinted = color * mix(vec3f(1.0), side, 0.55 * abs(point.w) / (abs(point.w) + 1.5));
    return tinted * (1.0 + 0.045 * checker * (1.0 - 2.0 * ball));
}

// The share of the sun that reaches a point.
fn sunlight(point: vec3f, normal: vec3f) -> f32 {
    let place = (scene.to_shadow * vec4f(point + normal * 1.5 * scene.shadow_texel, 1.0)).xyz;
    // Each sample is compared with the depth that the surface's own plane has there.
    let slope = 1.0 / max(dot(normal, scene.sun.xyz), 0.2);
    let right = normalize(vec3f(scene.to_shadow[0].x, scene.to_shadow[1].x, scene.to_shadow[2].x));
    let down = normalize(vec3f(scene.to_shadow[0].y, scene.to_shadow[1].y, scene.to_shadow[2].y));
    let along_right = scene.to_shadow * vec4f(right - scene.sun.xyz * dot(right, normal) * slope, 0.0);
    let along_down = scene.to_shadow * vec4f(down - scene.sun.xyz * dot(down, normal) * slope, 0.0);

    let taps = select(2, 3, scene.resolution >= 1.0);
    var sum = 0.0;
    for (var i = 0; i < taps * taps; i++) {
        let offset = (vec2f(vec2i(i % taps, i / taps)) - 0.5 * f32(taps - 1)) * scene.shadow_texel;
        let tap = place + along_right.xyz * offset.x + along_down.xyz * offset.y;
        sum += textureSampleCompareLevel(shadow_map, shadow_test, tap.xy, min(tap.z, 0.9999));
    }
    let is_mapped = all(abs(place.xy - 0.5) < vec2f(0.5));
    let strength = select(0.0, saturate(5.0 + 5.0 * point.z / scene.shadow_reach), is_mapped && scene.shadow_reach > 0.0);
    return mix(1.0, sum / f32(taps * taps), strength);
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
    // Parallel rays would all see one color of sky, so they borrow a perspective.
    let spread = vec3f(0.3 * pixel_to_screen(screen.pixel.xy), -1.0);
    let backdrop = sky(select(normalize(spread), heading, view.footprint.y > 0.0));
    if f.depth <= 0.0 {
        return select(vec4f(0.0), vec4f(to_srgb(backdrop), 1.0), scene.has_sky != 0u);
    }

    let normal = normalize(f.normal);
    let is_floor = (f.flags & FLOOR) != 0u;
    let color = to_linear(select(f.color, floor_pattern(f.color, ray, f), is_floor));
    let blurred = source_at(screen.uv - 0.5 / vec2f(textureDimensions(source))).r;
    let openness = f.openness * blurred;
    let facing = dot(normal, scene.sun.xyz);
    let sun = scene.sun_color.rgb * max(facing, 0.0) * sunlight(ray.origin + ray.direction * f.depth, normal);
    // Sky light is strongest from above. The part that leans toward the eye tells faces in shadow apart.
    let height = dot(normal, scene.up.xyz);
    let dome = 0.78 + 0.22 * height + 0.12 * normal.z * (1.0 - abs(height));
    var light = color * (sun * mix(1.0, openness, 0.45) + scene.ambient.rgb * dome * openness);

    let gloss = select(1.0, 0.0, (f.flags & (MATTE | FLOOR)) != 0u);
    let glint = pow(max(dot(normal, normalize(scene.sun.xyz - heading)), 1e-4), 70.0);
    let slant = 1.0 - saturate(-dot(normal, heading));
    let mirrored = sky(reflect(heading, normal)) * (0.012 + 0.3 * slant * slant * slant * slant) * openness;
    light += gloss * (0.55 * sun * glint + mirrored);
    light = select(light, mix(light, color, 0.8), (f.flags & GLOWS) != 0u);

    let haze = smoothstep(0.08, 1.0, f.depth * length(ray.direction) / view.range);
    return vec4f(to_srgb(mix(limit_brightness(light), backdrop, haze * (2.0 - haze))), 1.0);
}

@fragment
fn debug(screen: Screen) -> @location(0) vec4f {
    let f = fragment_at(screen.pixel.xy);
    let normal = (scene.to_world * vec4f(f.normal, 0.0)).xyz * 0.5 + 0.5;
    // From violet through red to yellow, as the steps double from 1 to 128.
    let heat = log2(f32(f.steps) + 1.0) / 7.0;
    let steps = saturate(vec3f(0.1 + 1.3 * heat, 2.0 * heat - 0.9, 0.45 - abs(heat - 0.25))) + 0.08 * f.normal.z;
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
        heading = vec2f(heading.x - heading.y, heading.x + heading.y) * 0.70711;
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
