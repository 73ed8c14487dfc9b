// A line is a strip of pixels with round ends, whose border fades over one pixel.

struct Strip {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat, either) ends: vec4f,
    // The depth of each end, and the radius in pixels.
    @location(1) @interpolate(flat, either) depths_and_radius: vec3f,
    @location(2) @interpolate(flat, either) color: vec4f,
}

// The ends are in pixels, and already cut to what is in view.
@vertex
fn strip(
    @builtin(vertex_index) vertex: u32,
    @location(0) ends: vec4f,
    @location(1) depths_and_radius: vec3f,
    @location(2) color: u32,
) -> Strip {
    let corner = quad_corner(vertex);
    let run = ends.zw - ends.xy;
    let along = select(vec2f(1.0, 0.0), normalize(run), dot(run, run) > 1e-12);
    let margin = (2.0 * corner - 1.0) * (depths_and_radius.z + 1.0);
    let pixel = mix(ends.xy, ends.zw, corner.x) + along * margin.x + vec2f(-along.y, along.x) * margin.y;
    return Strip(vec4f(pixel_to_screen(pixel), 0.0, 1.0), ends, depths_and_radius, unpack_bytes(color));
}

@fragment
fn stroke(line: Strip) -> Overlay {
    let run = line.ends.zw - line.ends.xy;
    let offset = line.pixel.xy - line.ends.xy;
    let share = saturate(dot(offset, run) / max(dot(run, run), 1e-12));
    let radius = line.depths_and_radius.z;
    let coverage = saturate(max(radius, 0.5) + 0.5 - length(offset - run * share)) * min(2.0 * radius, 1.0);

    let ends = line.depths_and_radius.xy;
    let depth = select(mix(ends.x, ends.y, share), 1.0 / mix(1.0 / ends.x, 1.0 / ends.y, share), view.footprint.y > 0.0);
    // A line that lies in a surface shows: it is drawn as if it stood out of it.
    let lifted = max(depth - 3.0 * (radius + 0.5) * pixel_width(depth), 0.0);
    return overlay(line.color.rgb, line.color.a * coverage, lifted);
}
