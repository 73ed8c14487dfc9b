use crate::{Extent, Pose, Vec4};

/// A solid, given by its signed distance field.
pub trait Sdf {
    /// The distance from `point` to the surface, negative inside, or a lower bound on it.
    fn distance(&self, point: Vec4) -> f32;

    /// The unit direction in which the field grows.
    fn normal(&self, point: Vec4) -> Vec4 {
        let step = 1e-3;
        let slope =
            |axis: Vec4| self.distance(point + axis * step) - self.distance(point - axis * step);
        Vec4::from(Vec4::AXES.map(slope)).normalize_or(Vec4::Y)
    }

    /// A bound on the solid.
    fn extent(&self) -> Extent {
        Extent::Endless
    }

    /// A bound on the solid when it is put at `pose`.
    fn posed_extent(&self, pose: Pose) -> Extent {
        let inverse = pose.rotation.to_matrix().transpose();
        self.extent().measure(|axis| self.reach(inverse * axis, 0.0) + axis.dot(pose.position))
    }

    /// An upper bound on `direction.dot(point)` over the points where the field is at most `margin`.
    fn reach(&self, direction: Vec4, margin: f32) -> f32 {
        self.extent().grow(margin).reach(direction)
    }

    /// Whether the field is the true distance.
    fn is_exact(&self) -> bool {
        false
    }

    /// The nearest point of the surface.
    fn closest_point(&self, point: Vec4) -> Vec4 {
        point - self.normal(point) * self.distance(point)
    }
}

impl<F: Fn(Vec4) -> f32> Sdf for F {
    fn distance(&self, point: Vec4) -> f32 {
        self(point)
    }
}
