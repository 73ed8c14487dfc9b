use crate::{Bounds, Face, HitKind, Hitbox, Layout, Ray, Sign, Tolerance};
use core::fmt::Debug;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{from_str, to_string};
use std::string::ToString;

#[track_caller]
fn assert_stored_as<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T, text: &str) {
    assert_eq!(to_string(&value).unwrap(), text);
    assert_eq!(from_str::<T>(text).unwrap(), value);
}

#[test]
fn the_stored_forms_stay_the_same() {
    let ray = Ray::new([0.0, 1.0], [2.0, 3.0]).unwrap();
    assert_stored_as(ray, r#"{"Ray":{"origin":[0.0,1.0],"direction":[2.0,3.0],"max_t":null}}"#);
    assert_stored_as(
        ray.with_max_t(4.0).unwrap(),
        r#"{"Ray":{"origin":[0.0,1.0],"direction":[2.0,3.0],"max_t":4.0}}"#,
    );
    let segment = Ray::segment([0.0, 1.0], [2.0, 3.0]).unwrap();
    assert_stored_as(segment, r#"{"Segment":{"from":[0.0,1.0],"to":[2.0,3.0],"max_t":1.0}}"#);
    assert_stored_as(
        Layout::new(0.5).unwrap().with_offset([1.0, 2.0]).unwrap(),
        r#"{"size":0.5,"offset":[1.0,2.0]}"#,
    );
    assert_stored_as(Bounds::new([0, 1], [2, 3]), r#"{"min":[0,1],"max":[2,3]}"#);
    assert_stored_as(
        Hitbox::new([0.0, 1.0], [2.0, 3.0]).unwrap(),
        r#"{"position":[0.0,1.0],"size":[2.0,3.0]}"#,
    );
    assert_stored_as(
        HitKind::Grazed(Face::<2>::new(1, Sign::Plus).unwrap()),
        r#"{"Grazed":{"axis":1,"sign":"Plus"}}"#,
    );
    assert_stored_as(Tolerance::new(0.25).unwrap(), "0.25");
}

#[test]
fn loading_refuses_what_constructors_refuse() {
    let errors = [
        from_str::<Ray<2>>(r#"{"Ray":{"origin":[0,0],"direction":[0,0]}}"#).unwrap_err(),
        from_str::<Layout<2>>(r#"{"size":-2,"offset":[0,0]}"#).unwrap_err(),
        from_str::<Hitbox<2>>(r#"{"position":[0,0],"size":[1,0]}"#).unwrap_err(),
        from_str::<Face<2>>(r#"{"axis":2,"sign":"Plus"}"#).unwrap_err(),
        from_str::<Tolerance>("0.75").unwrap_err(),
    ];
    for (error, cause) in
        errors.iter().zip(["must not be zero", "not -2", "not 0", "grid's, not 2", "not 0.75"])
    {
        assert!(error.to_string().contains(cause), "{error}");
    }
}
