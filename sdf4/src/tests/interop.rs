use super::v;
use crate::*;
use approx::{
    assert_abs_diff_ne, assert_relative_eq, assert_relative_ne, assert_ulps_eq, assert_ulps_ne,
};

#[test]
fn approx_compares_every_component_and_rotors_as_rotations() {
    assert_relative_eq!(v(1e3, 0.0, 0.0, 1.0), v(1001.0, 0.0, 0.0, 1.0), max_relative = 2e-3);
    assert_relative_ne!(v(1e3, 0.0, 0.0, 1.0), v(1e3, 0.0, 0.0, 2.0), max_relative = 2e-3);
    assert_ulps_eq!(Rotor::from_quaternions(-Vec4::W, -Vec4::W).unwrap(), Rotor::IDENTITY);
    assert_ulps_ne!(Rotor::from_quaternions(-Vec4::W, Vec4::W).unwrap(), Rotor::IDENTITY);
    assert_abs_diff_ne!(Pose::from_position(Vec4::W), Pose::IDENTITY);
    assert_abs_diff_ne!(Pose::from_rotation(Rotor::exp(Plane::ZW.into())), Pose::IDENTITY);
}

#[cfg(feature = "mint")]
#[test]
fn mint_keeps_components_and_columns() {
    let matrix = Mat4::from_cols(v(1.0, 2.0, 3.0, 4.0), Vec4::Y, Vec4::Z, Vec4::W);
    let theirs = mint::ColumnMatrix4::from(matrix);
    assert_eq!(theirs.x, mint::Vector4 { x: 1.0, y: 2.0, z: 3.0, w: 4.0 });
    assert_eq!((Mat4::from(theirs), Vec4::from(theirs.x)), (matrix, matrix.col(0)));
}

#[cfg(feature = "serde")]
mod stored {
    use crate::strategies::{poses, primitives, rays};
    use crate::tests::seeded;
    use crate::*;
    use proptest::prelude::*;
    use serde::{Serialize, de::DeserializeOwned};
    use std::string::{String, ToString};

    fn again<T: Serialize + DeserializeOwned>(value: &T) -> T {
        serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
    }

    fn refusal<T: DeserializeOwned>(text: &str) -> String {
        serde_json::from_str::<T>(text).err().expect(text).to_string()
    }

    #[test]
    fn what_a_constructor_refuses_is_not_read() {
        let slab: Primitive = serde_json::from_str(r#"{"hypercube":{"size":[1,2,3,4]}}"#).unwrap();
        assert_eq!(slab, Hypercube::new([1.0, 2.0, 3.0, 4.0]).unwrap().into());
        for (error, message) in [
            (refusal::<Primitive>(r#"{"sphere":{"radius":-1}}"#), "not -1.0"),
            (refusal::<Primitive>(r#"{"sphere":{"radius":1,"size":2}}"#), "unknown field `size`"),
            (refusal::<Torus>(r#"{"radius":1,"tube_radius":2}"#), "would cross itself"),
            (refusal::<Rotor>(r#"{"left":[0,0,0,0],"right":[0,0,0,1]}"#), "not zero"),
            (refusal::<Ray>(r#"{"origin":[0,0,0,0],"direction":[0,0,0,0]}"#), "not zero"),
            (refusal::<Camera>(r#"{"pose":{},"projection":{"perspective":{"fov":60}}}"#), "180°"),
        ] {
            assert!(error.contains(message), "{error}");
        }
    }

    #[cfg(feature = "alloc")]
    #[test]
    fn a_shape_is_read_through_its_operators() {
        let ball = r#"{"primitive":{"hypersphere":{"radius":1}}}"#;
        let union = r#"{"combine":{"operation":"union","blend":0}}"#;
        let read = |calls: &[&str]| refusal::<Shape>(&std::format!("[{}]", calls.join(",")));
        let deep = [[ball; 40].as_slice(), &[union; 39]].concat();
        for (error, message) in [
            (read(&[]), "one shape, not 0"),
            (read(&[ball, ball]), "one shape, not 2"),
            (read(&[ball, union]), "needs a shape before it"),
            (read(&[ball, r#"{"extruded":1}"#]), "only a 3D object"),
            (read(&deep), "at most 32 deep"),
        ] {
            assert!(error.contains(message), "{error}");
        }
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn values_come_back_to_the_bit(solid in primitives(), pose in poses(), ray in rays()) {
            let camera = Camera::new(pose, Projection::Orthographic { height: 2.0 })?;
            let all = (solid, camera, ray, March::default(), solid.cast(ray, March::default()));
            prop_assert_eq!(again(&all), all);
        }

        #[cfg(feature = "alloc")]
        #[test]
        fn shapes_come_back_to_the_bit(shape in crate::strategies::shapes()) {
            prop_assert_eq!(again(&shape), shape);
        }
    }
}
