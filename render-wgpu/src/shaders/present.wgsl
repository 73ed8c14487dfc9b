// Brings the picture to the target, whatever its size and format. The module is given these constants:
// SMOOTHS_EDGES, and IS_LINEAR for a target that takes light rather than sRGB values.

fn brightness(color: vec4f) -> f32 {
    return dot(color, vec4f(0.35, 0.5, 0.15, 0.5));
}

// Finds the direction of the edge that a pixel lies on, if any, and averages along it.
fn smooth_edges(uv: vec2f) -> vec4f {
    let texel = 1.0 / view.size;
    let own = source_at(uv);
    let corners = vec4f(
        brightness(source_at(uv + vec2f(-0.5, -0.5) * texel)),
        brightness(source_at(uv + vec2f(0.5, -0.5) * texel)),
        brightness(source_at(uv + vec2f(-0.5, 0.5) * texel)),
        brightness(source_at(uv + vec2f(0.5, 0.5) * texel)),
    );
    let rise = vec2f(dot(corners, vec4f(-1.0, 1.0, -1.0, 1.0)), dot(corners, vec4f(-1.0, -1.0, 1.0, 1.0)));
    let steepness = length(rise);
    if steepness < 0.04 {
        return own;
    }
    let along = vec2f(-rise.y, rise.x) / steepness;
    let near = 0.5 * (source_at(uv + 0.5 * along * texel) + source_at(uv - 0.5 * along * texel));
    // The steps of an edge that runs close to an axis are long, so it is averaged over more pixels.
    let stride = along * texel * min(0.5 / max(min(abs(along.x), abs(along.y)), 0.01), 2.0);
    let wide = 0.5 * near + 0.25 * (source_at(uv + stride) + source_at(uv - stride));
    // A result unlike anything nearby has run off the edge.
    let low = min(-largest(-corners), brightness(own));
    let high = max(largest(corners), brightness(own));
    return select(near, wide, brightness(wide) >= low && brightness(wide) <= high);
}

fn final_color(uv: vec2f) -> vec4f {
    var color: vec4f;
    if SMOOTHS_EDGES {
        color = smooth_edges(uv);
    } else {
        color = source_at(uv);
    }
    if IS_LINEAR {
        color = vec4f(to_linear(color.rgb / max(color.a, 1e-4)) * color.a, color.a);
    }
    return color;
}

@fragment
fn present(screen: Screen) -> @location(0) vec4f {
    return final_color(screen.uv);
}

@fragment
fn present_with_depth(screen: Screen) -> Overlay {
    let depth = fragment_at(screen.uv * view.size).depth;
    let mapped = saturate(dot(scene.depth_terms.xyz, vec3f(1.0, depth, 1.0 / max(depth, 1e-20))));
    return Overlay(final_color(screen.uv), select(scene.depth_terms.w, mapped, depth > 0.0));
}
