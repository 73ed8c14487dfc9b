// The polygons in which the slice cuts the faces of a 4D grid, a page of the table to an instance.
//
// A quad is four texels. Each has a corner, along the three axes of its face, and one word: the color; the occluders;
// the face, its depth and the number of corners; the first and the last cell along each axis.

struct Face {
    @builtin(position) pixel: vec4f,
    // Voxels from the chunk's origin along the face's axes, and depth.
    @location(0) place: vec4f,
    @location(1) @interpolate(flat, either) normal: vec3f,
    @location(2) @interpolate(flat, either) color: vec4f,
    // Its occluders, and its cells.
    @location(3) @interpolate(flat, either) words: vec2u,
    // How far one voxel within the polygon can lead along each axis.
    @location(4) @interpolate(flat, either) reach: vec3f,
    @location(5) @interpolate(flat, either) highlight: vec3f,
    // How far up the tint the chunk's origin is, and how much further for each voxel along the face's axes.
    @location(6) @interpolate(flat, either) level: vec4f,
}

fn corner_at(quad: u32, corner: u32) -> vec3f {
    return table_floats(quad + corner).xyz;
}

// Of any length, zero too.
fn heading_of(v: vec3f) -> vec3f {
    return v / max(length(v), 1e-20);
}

@vertex
fn polygon(@builtin(vertex_index) vertex: u32, page: Page) -> Face {
    let quad = page.start + (vertex & ~3u);
    let shape = (vec3u(table_bits(quad + 2u).w) >> vec3u(0u, 8u, 16u)) & vec3u(255u);
    let axis = shape.x / 2u;
    let is_positive = (shape.x & 1u) == 1u;
    let across = vec4f(vec4u(axis) == vec4u(0u, 1u, 2u, 3u));
    let tangents = mat3x4f(
        select(vec4f(1.0, 0.0, 0.0, 0.0), vec4f(0.0, 1.0, 0.0, 0.0), axis < 1u),
        select(vec4f(0.0, 1.0, 0.0, 0.0), vec4f(0.0, 0.0, 1.0, 0.0), axis < 2u),
        select(vec4f(0.0, 0.0, 1.0, 0.0), vec4f(0.0, 0.0, 0.0, 1.0), axis < 3u),
    );
    let steps = grid.axes * tangents;
    let axes = mat3x3f(steps[0].xyz, steps[1].xyz, steps[2].xyz);
    let outward = (grid.axes * across).xyz;
    let normal = heading_of(outward) * select(-1.0, 1.0, is_positive);
    let start = page.position.xyz + outward * f32(shape.y);

    // The indices go to and fro across a quad, and its corners round it.
    let count = max(shape.z, 1u);
    let corner = min((vertex & 3u) ^ ((vertex & 3u) >> 1u), count - 1u);
    let place = corner_at(quad, corner);
    let point = start + axes * place;
    let is_perspective = view.footprint.y > 0.0;
    let heading = normalize(select(view.direction[2], point, is_perspective));
    let color = unpack_bytes(table_bits(quad).w);

    // Moving back along one side moves the other out. Glass would show its overlap twice.
    let first = heading_of(corner_at(quad, (corner + 1u) % count) - place);
    let second = heading_of(corner_at(quad, (corner + count - 1u) % count) - place);
    let sides = vec2f(length(cross(axes * second, heading)), length(cross(axes * first, heading)));
    let overlap = select(0.0, OVERLAP, color.a == 1.0) * pixel_width(abs(point.z)) / max(abs(dot(normal, heading)), 0.02);
    // A sharp corner would grow into a long spike.
    let longest = min(MAX_GROWTH, 10.0 * overlap / max(length(axes * first), 1e-20));
    let growth = min(overlap * sides / max(length(cross(axes * first, axes * second)), 1e-30), vec2f(longest));
    let grown = place - first * growth.x - second * growth.y;
    let eye = start + axes * grown;

    let is_seen = shape.z > 0u && dot(normal, select(heading, start + axes * corner_at(quad, 0u), is_perspective)) < 0.0;
    let hidden = heading_of(vec3f(steps[0].w, steps[1].w, steps[2].w));
    let depth = f32(shape.y) - f32(is_positive);
    let highlight = vec4f(grid.highlight - page.origin);
    let has_highlight = grid.highlight_face == i32(shape.x) && dot(highlight, across) == depth;
    let height = f32(page.origin.y - grid.tint_levels.x) + across.y * depth;
    return Face(
        select(vec4f(2.0, 2.0, 2.0, 1.0), view.to_clip * vec4f(eye, 1.0), is_seen),
        vec4f(grown, -eye.z),
        normal,
        color,
        vec2u(table_bits(quad + 1u).w, table_bits(quad + 3u).w),
        sqrt(max(1.0 - hidden * hidden, vec3f(1e-8))),
        select(vec3f(-1.0), highlight * tangents, has_highlight),
        vec4f(height, tangents[0].y, tangents[1].y, tangents[2].y) / f32(grid.tint_levels.y),
    );
}

fn three_bits(bits: u32) -> vec3f {
    return vec3f((vec3u(bits) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
}

// The share of a box around a point that is solid, among three by three cells whose `bits` say so.
fn solid_share(bits: u32, shares: mat3x3f) -> f32 {
    return dot(shares[0], mat3x3f(three_bits(bits), three_bits(bits >> 3u), three_bits(bits >> 6u)) * shares[1]);
}

// `Lighting::voxel_openness` does the same on the CPU.
fn shade_face(face: Face) -> Fragment {
    let shifts = vec3u(0u, 4u, 8u);
    let first = vec3f((vec3u(face.words.y) >> shifts) & vec3u(15u));
    let last = vec3f((vec3u(face.words.y >> 12u) >> shifts) & vec3u(15u));
    let cell = clamp(floor(face.place.xyz), first, last);
    let point = saturate(face.place.xyz - cell);

    // Along an axis that the slice hides there is neither shade nor edge.
    let shows = saturate(face.reach * 100.0 - 0.1);
    let before = max(0.5 - 0.5 * point / face.reach, vec3f(0.0)) * shows;
    let after = max(0.5 - 0.5 * (1.0 - point) / face.reach, vec3f(0.0)) * shows;
    let shares = transpose(mat3x3f(before, 1.0 - before - after, after));
    let bits = face.words.x;
    let layers = vec3f(solid_share(bits, shares), solid_share(bits >> 9u, shares), solid_share(bits >> 18u, shares));
    let openness = 1.0 - 4.0 * VOXEL_OCCLUSION * dot(layers, shares[2]);

    let pixel = max(fwidth(face.place.xyz), vec3f(1e-9)) * scene.resolution;
    let gaps = select(vec3f(1e9), (0.5 - abs(point - 0.5)) / pixel, shows > vec3f(0.0));
    let edge = vec2f(-largest(-gaps.xyzz), 1.0 / largest(pixel.xyzz));
    let plain = Fragment(face.place.w, face.normal, face.color.rgb, openness, 0u, 0u);
    return finish_face(plain, dot(face.level, vec4f(1.0, cell)), edge, all(cell == face.highlight));
}
