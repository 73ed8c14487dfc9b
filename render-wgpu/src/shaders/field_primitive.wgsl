fn field(object: Object, point: vec4f, overcut: f32) -> f32 {
    return primitive(object.words.x, point, object.parameters);
}

fn bounding_plane(object: Object) -> vec4f {
    return vec4f(0.0);
}
