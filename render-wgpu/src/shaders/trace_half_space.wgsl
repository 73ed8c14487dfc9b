// `parameters` is the outward normal.
fn trace(object: Object, ray: Ray, wants_normal: bool) -> Hit {
    let normal = eye_vector(object, object.parameters);
    let height = dot(object.origin, object.parameters) + dot(ray.origin, normal);
    let descent = -dot(ray.direction, normal);
    return Hit(select(0.0, height / descent, descent > 0.0), normal, object.parameters, 0.0, 1u);
}
