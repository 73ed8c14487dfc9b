//! This counts allocations, and so has a program of its own.
#![cfg(feature = "alloc")]

use sdf4::{
    Bivector, Capsule, Duocylinder, Hypercone, Hypercube, Hypersphere, Polytope, Pose, Regular,
    Rotor, Shape, Slice, SliceMesh, Tiger,
};

#[test]
fn a_lone_primitive_or_polytope_is_cut_again_with_no_allocation()
-> Result<(), Box<dyn std::error::Error>> {
    let shapes: [Shape; 7] = [
        Hypercube::new([1.0; 4])?.into(),
        Polytope::regular(Regular::Cell120, 0.3)?.into(),
        Hypersphere::new(1.0)?.into(),
        Capsule::new(0.5, 1.0)?.into(),
        Duocylinder::new([1.0, 0.7])?.into(),
        Hypercone::new(1.0, 1.5)?.into(),
        Tiger::new([1.0, 0.7], 0.3)?.into(),
    ];
    for shape in shapes {
        let mut mesh = SliceMesh::new();
        let mut turn = || {
            for frame in 0..20 {
                let rotation = Rotor::exp(
                    Bivector::from([0.3, 1.1, -0.7, 0.2, 0.9, -1.3]) * (0.1 * frame as f32),
                );
                mesh.cut(&shape, Pose::from_rotation(rotation), Slice::at_w(0.1, 0.01)).unwrap();
            }
        };
        turn();
        assert_eq!(allocation_counter::measure(turn).count_total, 0, "{shape:?}");
    }
    Ok(())
}
