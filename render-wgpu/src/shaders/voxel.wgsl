// Voxel faces: the quads of a grid, a page of the table to an instance, and loose cubes.

struct Grid {
    // One voxel along each of the grid's axes, in eye space.
    axes: mat3x3f,
    // The highlighted cell and its face, or a face of -1.
    highlight: vec4i,
    // The lowest y and how many levels lie above it, and the tint at the two ends.
    tint_levels: vec2i,
    tint: vec2f,
    outline: f32,
}

@group(2) @binding(0) var<uniform> grid: Grid;

// How far a quad grows on every side, in pixels. A corner of one merged quad may lie in the middle of another's edge,
// and the rasterizer rounds the two differently, by up to a sixteenth of a pixel, which would leave pinholes.
const OVERLAP = 0.05;
// The most that it grows, in voxels. A face seen edge-on would otherwise stick out along its own line.
const MAX_GROWTH = 0.05;

struct Face {
    @builtin(position) pixel: vec4f,
    // Voxels from the quad's first corner, and depth.
    @location(0) place: vec3f,
    @location(1) @interpolate(flat, either) normal: vec3f,
    @location(2) @interpolate(flat, either) color: vec4f,
    // At the corners (0, 0), (1, 0), (0, 1) and (1, 1).
    @location(3) @interpolate(flat, either) openness: vec4f,
    // The quad's size, then the highlighted voxel's place in it.
    @location(4) @interpolate(flat, either) size_and_highlight: vec4f,
    // How far up the tint its first voxel is, and how much further for each voxel along its width and height.
    @location(5) @interpolate(flat, either) level: vec3f,
}

// The face's normal axis and the two that its width and height run along.
fn face_axes(face: u32) -> mat3x3f {
    let axis = vec3f(vec3u(face / 2u) == vec3u(0u, 1u, 2u));
    return mat3x3f(axis, axis.zxy, axis.yzx);
}

// `origin` is where the quad's first voxel has its lowest corner.
fn place_face(vertex: u32, face: u32, size: vec2f, origin: vec3f, to_eye: mat3x3f, overlap: f32) -> Face {
    let axes = to_eye * face_axes(face);
    let is_positive = (face & 1u) == 1u;
    let start = origin + axes[0] * f32(is_positive);
    let lengths = vec2f(length(axes[1]), length(axes[2]));
    let across = normalize(cross(axes[1] / lengths.x, axes[2] / lengths.y));
    let normal = select(-across, across, (dot(across, axes[0]) > 0.0) == is_positive);

    let forward = view.direction[2];
    let corner = quad_corner(vertex);
    let point = start + axes[1] * corner.x * size.x + axes[2] * corner.y * size.y;
    let is_perspective = view.footprint.y > 0.0;
    let heading = normalize(select(forward, point, is_perspective));
    // How far each axis must go to move the side across it by one unit on screen.
    let sides = vec2f(length(cross(axes[2], heading)), length(cross(axes[1], heading))) / lengths.yx;
    let stretch = sides / max(abs(dot(normal, heading)), 0.02);
    let growth = min(overlap * pixel_width(abs(point.z)) * stretch / lengths, vec2f(MAX_GROWTH));
    let place = corner * size + (2.0 * corner - 1.0) * growth;
    let grown = start + axes[1] * place.x + axes[2] * place.y;

    // Culling by the normal works for mirroring matrices too, which culling by winding does not.
    let is_seen = dot(normal, select(forward, start, is_perspective)) < 0.0 && size.x > 0.0;
    var out: Face;
    out.pixel = select(vec4f(2.0, 2.0, 2.0, 1.0), view.to_clip * vec4f(grown, 1.0), is_seen);
    out.place = vec3f(place, -grown.z);
    out.normal = normal;
    out.openness = vec4f(1.0);
    out.size_and_highlight = vec4f(size, -1.0, -1.0);
    return out;
}

@vertex
fn quad(@builtin(vertex_index) vertex: u32, @location(0) chunk: vec3f, @location(1) words: vec4i) -> Face {
    let bits = table_bits(u32(words.w) + vertex / 4u);
    let local = (vec4u(bits.x) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u);
    let size = vec2f(vec2u(bits.y & 255u, bits.y >> 8u));
    let color = unpack_bytes(bits.z);
    // Glass would show its overlap twice.
    let overlap = select(0.0, OVERLAP, color.a == 1.0);
    var out = place_face(vertex, local.w, size, chunk + grid.axes * vec3f(local.xyz), grid.axes, overlap);
    out.color = color;
    out.openness = 1.0 - unpack_bytes(bits.w) * (255.0 * VOXEL_OCCLUSION);

    let axes = face_axes(local.w);
    let cell = words.xyz + vec3i(local.xyz);
    let highlight = vec3f(grid.highlight.xyz - cell) * axes;
    if grid.highlight.w == i32(local.w) && highlight.x == 0.0 {
        out.size_and_highlight = vec4f(size, highlight.yz);
    }
    out.level = vec3f(f32(cell.y - grid.tint_levels.x), axes[1].y, axes[2].y) / f32(grid.tint_levels.y);
    return out;
}

struct Loose {
    @location(0) x: vec3f,
    @location(1) y: vec3f,
    @location(2) z: vec3f,
    @location(3) center: vec3f,
    @location(4) first_colors: vec3u,
    @location(5) last_colors: vec3u,
}

@vertex
fn loose(@builtin(vertex_index) vertex: u32, voxel: Loose) -> Face {
    let face = vertex / 4u;
    let axes = mat3x3f(voxel.x, voxel.y, voxel.z);
    var out = place_face(vertex, face, vec2f(1.0), voxel.center - axes * vec3f(0.5), axes, OVERLAP);
    out.color = unpack_bytes(select(voxel.first_colors, voxel.last_colors, face >= 3u)[face % 3u]);
    return out;
}

fn shade_face(face: Face) -> Fragment {
    let size = face.size_and_highlight.xy;
    let cell = clamp(floor(face.place.xy), vec2f(0.0), size - 1.0);
    let share = saturate(face.place.xy / size);
    let ends = mix(face.openness.xy, face.openness.zw, share.y);

    // The pixels to the nearest edge of the voxel, and how many pixels wide a voxel is.
    let pixel = max(fwidth(face.place.xy), vec2f(1e-9)) * scene.resolution;
    let gaps = (0.5 - abs(face.place.xy - cell - 0.5)) / pixel;
    let gap = min(gaps.x, gaps.y);
    let width = 1.0 / max(pixel.x, pixel.y);

    let tint = mix(grid.tint.x, grid.tint.y, saturate(dot(face.level, vec3f(1.0, cell))));
    let outline = grid.outline * saturate(1.0 - gap) * smoothstep(3.0, 9.0, width);
    // The tint scales light, and the color is in sRGB.
    var color = saturate(face.color.rgb * pow(tint, 1.0 / 2.2)) * (1.0 - outline);
    var flags = MATTE;
    if all(cell == face.size_and_highlight.zw) {
        color = mix(color, vec3f(1.0, 0.97, 0.8), mix(0.55, 1.0, saturate(2.5 - gap)));
        flags |= GLOWS;
    }
    return Fragment(face.place.z, face.normal, color, mix(ends.x, ends.y, share.x), flags, 0u);
}

@fragment
fn solid(face: Face) -> @location(0) vec4u {
    return pack_fragment(shade_face(face));
}

@fragment
fn glass(face: Face) -> @location(0) vec4f {
    let f = shade_face(face);
    let light = mix(1.0, dot(f.normal, scene.sun.xyz), GLASS_SUN);
    return vec4f(f.color * light, 1.0) * select(face.color.a, 0.85, (f.flags & GLOWS) != 0u);
}
