// How an object looks where a ray meets it. `look` is its color and opacity, and its flags.

struct Hit {
    // Not positive for a miss, and for a ray that starts inside.
    depth: f32,
    // In eye space, of any length.
    normal: vec3f,
    // The direction of the cell that was hit, in the object's frame.
    cell: vec4f,
    // 1 on an edge, 0 away from it.
    edge: f32,
    steps: u32,
}

// Red and cyan for x, green and magenta for y, blue and yellow for z, orange and violet for w.
fn cell_color(cell: vec4f) -> vec3f {
    let squared = cell * cell;
    let weight = squared * squared;
    let x = select(CELL_MINUS_X, CELL_PLUS_X, cell.x > 0.0);
    let y = select(CELL_MINUS_Y, CELL_PLUS_Y, cell.y > 0.0);
    let z = select(CELL_MINUS_Z, CELL_PLUS_Z, cell.z > 0.0);
    let w = select(CELL_MINUS_W, CELL_PLUS_W, cell.w > 0.0);
    let total = max(dot(weight, vec4f(1.0)), 1e-20);
    let mean = (x * weight.x + y * weight.y + z * weight.z + w * weight.w) / total;
    let low = -largest(-mean.rgbb);
    let vivid = CELL_LEAST + CELL_SPAN * (mean - low) / max(largest(mean.rgbb) - low, 0.02);
    return mix(mean, vivid, min(3.0 - 3.0 * largest(weight) / total, 1.0));
}

fn unit_normal(ray: Ray, hit: Hit) -> vec3f {
    let size = largest(vec4f(abs(hit.normal), 0.0));
    return normalize(select(-ray.direction, hit.normal / size, size > 0.0));
}

// How much of a pixel the line along an edge covers, if the edge is `gap` away.
fn edge_strength(gap: f32, depth: f32) -> f32 {
    return saturate(0.5 + scene.edge_width - gap / pixel_width(depth));
}

fn shown_edge(hit: Hit, look: vec2u) -> f32 {
    return select(hit.edge, 0.0, (look.y & IS_PART) != 0u);
}

fn is_seen(ray: Ray, hit: Hit) -> bool {
    return hit.depth > 0.0 && hit.depth * length(ray.direction) <= view.range;
}

fn solid_surface(ray: Ray, hit: Hit, look: vec2u) -> vec4u {
    let flags = look.y & 255u;
    let color = select(unpack_bytes(look.x).rgb, cell_color(hit.cell), (flags & CELLS) != 0u);
    return pack_fragment(Fragment(hit.depth, unit_normal(ray, hit), mix(color, vec3f(1.0), 0.3 * shown_edge(hit, look)), 1.0, flags, hit.steps));
}

// Like a bubble: clear where it faces the eye, and denser toward its outline. One that is fading in may lie in its own
// solid's surface, and the solid must win everywhere, so it is drawn a pixel's width farther away.
fn ghost_surface(ray: Ray, hit: Hit, look: vec2u) -> vec4f {
    let normal = unit_normal(ray, hit);
    let slant = 1.0 - abs(dot(normal, normalize(ray.direction)));
    let rim = max(smoothstep(GHOST_RIM_START, GHOST_RIM_END, slant) * slant, shown_edge(hit, look));
    let tint = unpack_bytes(look.x);
    let lit = tint.rgb * mix(1.0, dot(normal, scene.sun.xyz), GHOST_SUN) + GHOST_SKY * max(dot(normal, scene.up.xyz), 0.0);
    let is_selected = (look.y & SELECTED) != 0u;
    let color = mix(saturate(lit), vec3f(1.0), select(0.0, rim, is_selected));
    return vec4f(color, 1.0) * tint.a * mix(select(GHOST_FACING, 0.5, is_selected), GHOST_OUTLINE, rim);
}
