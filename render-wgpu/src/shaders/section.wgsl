// The triangles of a slice. Those of a convex polytope go from the middle of each polygon to its sides.

struct Facet {
    @builtin(position) pixel: vec4f,
    // The depth, and the distance to the polygon's side.
    @location(0) place: vec2f,
    @location(1) normal: vec3f,
    @location(2) @interpolate(flat, either) cell: vec4f,
    @location(3) @interpolate(flat, either) look: vec2u,
}

struct Triangle {
    @location(0) middle: vec3f,
    @location(1) start: vec3f,
    @location(2) end: vec3f,
    @location(3) middle_normal: vec3f,
    @location(4) start_normal: vec3f,
    @location(5) end_normal: vec3f,
    @location(6) cell: vec4f,
    @location(7) look: vec2u,
}

// The quad's fourth corner falls on its third.
fn facet_corner(vertex: u32, t: Triangle) -> Facet {
    let point = select(select(t.end, t.start, vertex == 1u), t.middle, vertex == 0u);
    let normal = select(select(t.end_normal, t.start_normal, vertex == 1u), t.middle_normal, vertex == 0u);
    let gap = select(0.0, length(cross(t.middle - t.start, normalize(t.end - t.start))), vertex == 0u);
    return Facet(view.to_clip * vec4f(point, 1.0), vec2f(-point.z, gap), normal, t.cell, t.look);
}

@vertex
fn facet(@builtin(vertex_index) vertex: u32, triangle: Triangle) -> Facet {
    return facet_corner(vertex, triangle);
}

// A pixel's width farther away, as `ghost_surface` asks.
@vertex
fn ghost_facet(@builtin(vertex_index) vertex: u32, triangle: Triangle) -> Facet {
    var out = facet_corner(vertex, triangle);
    out.pixel.z = (out.pixel.z - view.footprint.x / view.range) / (1.0 + view.footprint.y);
    return out;
}

fn facet_hit(facet: Facet) -> Hit {
    return Hit(facet.place.x, facet.normal, facet.cell, edge_strength(facet.place.y, facet.place.x), 1u);
}

@fragment
fn solid(facet: Facet) -> @location(0) vec4u {
    return solid_surface(pixel_ray(facet.pixel.xy), facet_hit(facet), facet.look);
}

@fragment
fn ghost(facet: Facet) -> @location(0) vec4f {
    return ghost_surface(pixel_ray(facet.pixel.xy), facet_hit(facet), facet.look);
}
