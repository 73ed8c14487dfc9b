// Shadows that are sharp where things touch and soften with distance. `surroundings` finds how far the casters are,
// at half the resolution, and `sunlight` filters the shadow map that widely.

// The radius of a shadow's soft border for each meter between it and its caster, and at most as a share of the map.
const SUN_SPREAD = 0.045;
const MAX_SOFTNESS = 0.009;

// A surface's plane in the shadow map.
struct Receiver {
    place: vec3f,
    // How its depth changes with the texture coordinates.
    slope: vec2f,
}

fn receiver(point: vec3f, normal: vec3f) -> Receiver {
    let lifted = point + normal * 1.2 * scene.shadow_texel * scene.shadow_width;
    let across = (scene.to_shadow * vec4f(normal, 0.0)).xy * scene.shadow_width;
    let slope = across * scene.shadow_width / (scene.shadow_depth * max(dot(normal, scene.sun.xyz), 0.2));
    return Receiver((scene.to_shadow * vec4f(lifted, 1.0)).xyz, slope);
}

// A place in the map near the receiver. It rises with the offset, so that a hollow surface does not shade itself.
fn near_receiver(surface: Receiver, heading: vec2f, away: f32) -> vec3f {
    let rise = 0.5 * scene.shadow_width / scene.shadow_depth;
    let place = surface.place + away * vec3f(heading, dot(heading, surface.slope) - rise);
    return vec3f(place.xy, min(place.z, 0.9999));
}

// Whether a caster covers one place near the receiver, and if so how soft its shadow is, from 0 to 1.
fn find_caster(surface: Receiver, heading: vec2f, share: f32) -> vec2f {
    let place = near_receiver(surface, heading, MAX_SOFTNESS * sqrt(share));
    let gap = (place.z - textureSampleLevel(shadow_depths, nearest, place.xy, 0.0).r) * scene.shadow_depth;
    return select(vec2f(0.0), vec2f(1.0, saturate(gap * SUN_SPREAD / (MAX_SOFTNESS * scene.shadow_width))), gap > 0.0);
}

// The share of the sun that reaches a point. `casters` is the mean of `find_caster` around it.
fn sunlight(pixel: vec2f, point: vec3f, normal: vec3f, casters: vec2f) -> f32 {
    let surface = receiver(point, normal);
    let radius = max(MAX_SOFTNESS * casters.y / max(casters.x, 1e-3), 1.3 * scene.shadow_texel);
    // Most pixels are far from any border, and one sample settles them.
    let is_border = casters.x > 0.0 && casters.x < 1.0 && dot(normal, scene.sun.xyz) > 0.0;
    let most = select(12.0, 24.0, scene.resolution >= 1.0);
    let taps = select(1.0, min(floor(3.0 + 3.0 * radius / scene.shadow_texel), most), is_border);

    // A spiral, turned differently for each pixel, leaves fine grain where a fixed one would leave bands.
    let grain = fract(dot(pixel, vec2f(0.7548777, 0.5698403)));
    var heading = select(vec2f(0.0), polar(6.2831853 * grain), is_border);
    var sum = 0.0;
    var tap = 0.5;
    loop {
        let place = near_receiver(surface, heading, select(0.0, radius * sqrt(tap / taps), is_border));
        sum += textureSampleCompareLevel(shadow_map, shadow_test, place.xy, place.z);
        continuing {
            heading = turned(heading, GOLDEN_ANGLE);
            tap += 1.0;
            break if tap > taps;
        }
    }
    let is_mapped = all(abs(surface.place.xy - 0.5) < vec2f(0.5)) && scene.shadow_reach > 0.0;
    return mix(1.0, sum / taps, select(0.0, saturate(5.0 + 5.0 * point.z / scene.shadow_reach), is_mapped));
}
