// Voxel faces: the quads of a grid, a page of the table to an instance, and loose cubes.

// How far the line of a prism's face grows at each end, in voxels.
const PRISM_OVERLAP = 1e-3;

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

fn face_at(point: vec3f, is_seen: bool, place: vec2f, size: vec2f, normal: vec3f) -> Face {
    var out: Face;
    out.pixel = select(vec4f(2.0, 2.0, 2.0, 1.0), view.to_clip * vec4f(point, 1.0), is_seen);
    out.place = vec3f(place, -point.z);
    out.normal = normal;
    out.openness = vec4f(1.0);
    out.size_and_highlight = vec4f(size, -1.0, -1.0);
    return out;
}

// Where the slice holds the w axis, it cuts a face in a line, and shows that line drawn out along w.
fn place_prism(vertex: u32, face: u32, size: vec2f, origin: vec4f, to_eye: mat3x4f) -> Face {
    let axes = to_eye * face_axes(face);
    let is_positive = (face & 1u) == 1u;
    let start = origin + axes[0] * f32(is_positive);
    let first = normalize(axes[1]);
    let second = normalize(axes[2] - first * dot(axes[2], first));
    let across = axes[0] - first * dot(axes[0], first) - second * dot(axes[0], second);
    let normal = normalize(across.xyz) * select(-1.0, 1.0, is_positive);

    // From the face's lowest corner, the line's ends are on the two ways round to its highest.
    let rises = vec2f(axes[1].w, axes[2].w) * size;
    let climb = -start.w - min(rises.x, 0.0) - min(rises.y, 0.0);
    let steps = max(abs(rises), vec2f(1e-30));
    let direct = saturate(climb / steps);
    let round_about = saturate((climb - steps.yx) / steps);
    let ends = mat2x2f(direct.x, round_about.y, round_about.x, direct.y);
    let corner = quad_corner(vertex);
    let share = mix(ends[0], ends[1], corner.x);
    let outward = (ends[1] - ends[0]) * (2.0 * corner.x - 1.0);
    let grown = share + outward * PRISM_OVERLAP / max(length(outward * size), 1e-6);
    let place = select(grown, 1.0 - grown, rises < vec2f(0.0)) * size;
    let point = (start + axes[1] * place.x + axes[2] * place.y).xyz;

    let is_cut = climb >= 0.0 && climb < abs(rises.x) + abs(rises.y);
    let is_seen = is_cut && dot(normal, select(view.direction[2], point, view.footprint.y > 0.0)) < 0.0;
    return face_at(point + grid.axes[3].xyz * (2.0 * corner.y - 1.0), is_seen, place, size, normal);
}

// `origin` is where the quad's first voxel has its lowest corner. In it and in `to_eye`, w is the height over the slice.
fn place_face(vertex: u32, face: u32, size: vec2f, origin: vec4f, to_eye: mat3x4f, overlap: f32) -> Face {
    if any(grid.axes[3] != vec4f(0.0)) {
        return place_prism(vertex, face, size, origin, to_eye);
    }
    let axes = mat3x3f(to_eye[0].xyz, to_eye[1].xyz, to_eye[2].xyz) * face_axes(face);
    let is_positive = (face & 1u) == 1u;
    let start = origin.xyz + axes[0] * f32(is_positive);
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
    return face_at(grown, is_seen, place, size, normal);
}

@vertex
fn quad(@builtin(vertex_index) vertex: u32, page: Page) -> Face {
    let bits = table_bits(page.start + vertex / 4u);
    let local = (vec4u(bits.x) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u);
    let size = vec2f(vec2u(bits.y & 255u, bits.y >> 8u));
    let color = unpack_bytes(bits.z);
    // Glass would show its overlap twice.
    let overlap = select(0.0, OVERLAP, color.a == 1.0);
    let to_eye = mat3x4f(grid.axes[0], grid.axes[1], grid.axes[2]);
    var out = place_face(vertex, local.w, size, page.position + to_eye * vec3f(local.xyz), to_eye, overlap);
    out.color = color;
    out.openness = 1.0 - unpack_bytes(bits.w) * (255.0 * VOXEL_OCCLUSION);

    let axes = face_axes(local.w);
    let cell = page.origin.xyz + vec3i(local.xyz);
    let highlight = vec3f(grid.highlight.xyz - cell) * axes;
    if grid.highlight_face == i32(local.w) && highlight.x == 0.0 {
        out.size_and_highlight = vec4f(size, highlight.yz);
    }
    out.level = vec3f(f32(cell.y - grid.tint_levels.x), axes[1].y, axes[2].y) / f32(grid.tint_levels.y);
    return out;
}

struct Loose {
    @location(0) x: vec4f,
    @location(1) y: vec4f,
    @location(2) z: vec4f,
    @location(3) center: vec4f,
    @location(4) first_colors: vec3u,
    @location(5) last_colors: vec3u,
}

@vertex
fn loose(@builtin(vertex_index) vertex: u32, voxel: Loose) -> Face {
    let face = vertex / 4u;
    let axes = mat3x4f(voxel.x, voxel.y, voxel.z);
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
    let edge = vec2f(min(gaps.x, gaps.y), 1.0 / max(pixel.x, pixel.y));
    let plain = Fragment(face.place.z, face.normal, face.color.rgb, mix(ends.x, ends.y, share.x), 0u, 0u);
    return finish_face(plain, dot(face.level, vec3f(1.0, cell)), edge, all(cell == face.size_and_highlight.zw));
}
