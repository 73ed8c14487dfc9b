// Brings the picture to the target, whatever its size and format. The module is given these constants:
// SMOOTHS_EDGES, and IS_LINEAR for a target that takes light rather than sRGB values.

// The least difference in a channel that counts as an edge, and how many pixels an edge is followed each way.
const MIN_CONTRAST = 0.07;
const EDGE_REACH = 20.0;

// An edge on screen is a staircase. This finds the stair that a pixel lies on, draws a line from one end of it to the
// other, and gives the pixel as much of its neighbor's color as that line cuts off.
fn smooth_edges(pixel: vec2f) -> vec4f {
    let own = source_texel(pixel);
    let left = source_texel(pixel + vec2f(-1.0, 0.0));
    let right = source_texel(pixel + vec2f(1.0, 0.0));
    let above = source_texel(pixel + vec2f(0.0, -1.0));
    let below = source_texel(pixel + vec2f(0.0, 1.0));
    let rising = source_texel(pixel + vec2f(1.0, -1.0)) - source_texel(pixel + vec2f(-1.0, 1.0));
    let falling = source_texel(pixel + vec2f(1.0, 1.0)) - source_texel(pixel + vec2f(-1.0, -1.0));
    let change_x = 2.0 * (abs(left - own) + abs(right - own)) + abs(falling + rising);
    let change_y = 2.0 * (abs(above - own) + abs(below - own)) + abs(falling - rising);
    let is_level = largest(change_y) >= largest(change_x);

    let before = select(left, above, is_level) - own;
    let after = select(right, below, is_level) - own;
    let is_after = largest(abs(after)) > largest(abs(before));
    let jump = select(before, after, is_after);
    let along = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), is_level);
    let border = pixel + along.yx * select(-0.5, 0.5, is_after);

    // On the border the color is half of the way to the neighbor's. `turn` is how much more it is at each end.
    let gauge = jump / max(dot(jump, jump), 1e-6);
    let is_edge = largest(abs(jump)) > MIN_CONTRAST;
    var ends = vec2f(0.0);
    var turn = vec2f(0.0);
    var away = 0.0;
    loop {
        away += select(1.0, 2.0, away >= 4.0);
        let back = source_at((border - along * away) / view.size) - own;
        let ahead = source_at((border + along * away) / view.size) - own;
        let goes_on = abs(turn) < vec2f(0.22);
        ends = select(ends, vec2f(away - 0.5), goes_on);
        turn = select(turn, vec2f(dot(back, gauge), dot(ahead, gauge)) - 0.5, goes_on);
        continuing {
            break if !is_edge || all(abs(turn) >= vec2f(0.22)) || away >= EDGE_REACH;
        }
    }
    // The line leans into this pixel from an end at which the neighbor's color steps in.
    let span = ends.x + ends.y;
    let cuts = select(vec2f(0.0), 0.5 - ends / span + 0.125 / (span * span), turn >= vec2f(0.22));
    return own + jump * select(0.0, clamp(max(cuts.x, cuts.y), 0.0, 0.5), is_edge);
}

fn final_color(uv: vec2f) -> vec4f {
    var color: vec4f;
    if SMOOTHS_EDGES {
        color = smooth_edges(floor(uv * view.size) + 0.5);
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
