// What the faces of 3D and 4D voxels share. Each has its own `Face` and `shade_face`.

struct Grid {
    // One voxel along each of the grid's axes in eye space, and in w how far off the slice that leads.
    // For a 3D grid the last is zero, unless the slice holds the w axis: then it is how far prisms reach along that.
    axes: mat4x4f,
    highlight: vec4i,
    // The lowest y and how many levels lie above it, and the tint at the two ends.
    tint_levels: vec2i,
    tint: vec2f,
    outline: f32,
    // Or -1.
    highlight_face: i32,
    is_selected: u32,
}

@group(2) @binding(0) var<uniform> grid: Grid;

struct Page {
    // Its chunk's origin in eye space, and in the grid.
    @location(0) position: vec4f,
    @location(1) origin: vec4i,
    @location(2) start: u32,
}

// How far a quad grows on every side, in pixels. A corner of one merged quad may lie in the middle of another's edge,
// and the rasterizer rounds the two differently, by up to a sixteenth of a pixel, which would leave pinholes.
const OVERLAP = 0.05;
// The most that it grows, in voxels. A face seen edge-on would otherwise stick out along its own line.
const MAX_GROWTH = 0.05;

// `level` is how far up the tint the voxel is. `edge` has the pixels to its nearest edge, and how many pixels wide it is.
fn finish_face(plain: Fragment, level: f32, edge: vec2f, is_highlighted: bool) -> Fragment {
    let tint = mix(grid.tint.x, grid.tint.y, saturate(level));
    let outline = grid.outline * saturate(1.0 - edge.x) * smoothstep(3.0, 9.0, edge.y);
    var out = plain;
    // The tint scales light, and the color is in sRGB.
    out.color = saturate(plain.color * pow(tint, 1.0 / 2.2)) * (1.0 - outline);
    out.flags = MATTE | (grid.is_selected * SELECTED);
    if is_highlighted {
        out.color = mix(out.color, vec3f(1.0, 0.97, 0.8), mix(0.55, 1.0, saturate(2.5 - edge.x)));
        out.flags |= GLOWS;
    }
    return out;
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
