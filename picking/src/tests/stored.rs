use crate::{Bounds, DepthRange, Face, HitKind, Hitbox, Layout, Ray, Sign, Tolerance};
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
    assert_stored_as(ray, r#"{"ray":{"origin":[0.0,1.0],"direction":[2.0,3.0],"max_t":null}}"#);
    assert_stored_as(
        ray.with_max_t(4.0).unwrap(),
        r#"{"ray":{"origin":[0.0,1.0],"direction":[2.0,3.0],"max_t":4.0}}"#,
    );
    let segment = Ray::segment([0.0, 1.0], [2.0, 3.0]).unwrap();
    assert_stored_as(segment, r#"{"segment":{"from":[0.0,1.0],"to":[2.0,3.0],"max_t":1.0}}"#);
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
        Hitbox::precise([1e7 + 0.25, 1.0], [2.0, 3.0]).unwrap(),
        r#"{"v1":{"position":[10000000.25,1.0],"size":[2.0,3.0]}}"#,
    );
    assert_stored_as(
        HitKind::Grazed(Face::<2>::new(1, Sign::Plus).unwrap()),
        r#"{"grazed":{"axis":1,"sign":"plus"}}"#,
    );
    assert_stored_as(Tolerance::new(0.25).unwrap(), "0.25");
    assert_stored_as(
        [HitKind::Entered(Face::<2>::new(0, Sign::Minus).unwrap()), HitKind::Inside],
        r#"[{"entered":{"axis":0,"sign":"minus"}},"inside"]"#,
    );
    assert_stored_as(
        [DepthRange::ZeroToOne, DepthRange::Reversed, DepthRange::MinusOneToOne],
        r#"["zero_to_one","reversed","minus_one_to_one"]"#,
    );
    #[cfg(feature = "alloc")]
    assert_stored_as(
        [crate::IsometricView::Lattice, crate::IsometricView::True],
        r#"["lattice","true"]"#,
    );
}

#[test]
fn a_misspelled_key_is_named_and_does_not_make_a_ray_endless() {
    let error = from_str::<Ray<2>>(r#"{"ray":{"origin":[0,0],"direction":[1,0],"maxt":4}}"#);
    assert!(error.unwrap_err().to_string().contains("unknown field `maxt`"));
}

#[test]
fn loading_refuses_what_constructors_refuse() {
    let errors = [
        from_str::<Ray<2>>(r#"{"ray":{"origin":[0,0],"direction":[0,0]}}"#).unwrap_err(),
        from_str::<Layout<2>>(r#"{"size":-2,"offset":[0,0]}"#).unwrap_err(),
        from_str::<Hitbox<2>>(r#"{"position":[0,0],"size":[1,0]}"#).unwrap_err(),
        from_str::<Face<2>>(r#"{"axis":2,"sign":"plus"}"#).unwrap_err(),
        from_str::<Tolerance>("0.75").unwrap_err(),
    ];
    for (error, cause) in
        errors.iter().zip(["must not be zero", "not -2", "not 0", "grid's, not 2", "not 0.75"])
    {
        assert!(error.to_string().contains(cause), "{error}");
    }
}
