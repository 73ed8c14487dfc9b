//! Where the slice lies in an object's frame, and what it cuts from the object's bound.

use glam::{DAffine3, DMat3, DVec3, Mat4, Vec4};
use sdf4::{Aabb, Extent, Frame, Pose};

use crate::view::{Hull, MIN_VOLUME};

/// What a turn within three axes may leave in the fourth. A cell that lies in the slice would be cut in two by it.
pub(super) const ROUNDING: f32 = 1e-6;

pub(super) fn to_glam(vector: sdf4::Vec4) -> Vec4 {
    vector.to_array().into()
}

fn matrix(axes: sdf4::Mat4) -> Mat4 {
    let clean = |x: f32| if x.abs() < ROUNDING { 0.0 } else { x };
    Mat4::from_cols_array_2d(&axes.to_cols_array_2d().map(|column| column.map(clean)))
}

/// The camera's axes and position in an object's frame.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub axes: Mat4,
    pub origin: Vec4,
}

impl Placement {
    /// In the world's frame.
    pub(super) fn of_camera(pose: Pose) -> Self {
        Self { axes: matrix(pose.rotation.to_matrix()), origin: to_glam(pose.position) }
    }

    /// In the frame of what is placed so in this one.
    pub(super) fn within(self, frame: impl Into<Frame>) -> Self {
        let Frame { axes, position } = frame.into();
        let to_local = matrix(axes).transpose();
        Self { axes: to_local * self.axes, origin: to_local * (self.origin - to_glam(position)) }
    }

    /// From the object's frame to the camera's, where w is the distance off the slice.
    pub(super) fn to_eye(self) -> impl Fn(Vec4) -> Vec4 {
        let turn = self.axes.transpose();
        move |point| turn * (point - self.origin)
    }

    /// How far a shape goes to each side of the slice, given how far it `reach`es along a direction.
    pub(super) fn range(self, reach: impl Fn(sdf4::Vec4) -> f32) -> [f32; 2] {
        let (axis, offset) =
            (sdf4::Vec4::from(self.axes.w_axis.to_array()), self.axes.w_axis.dot(self.origin));
        [-reach(-axis) - offset, reach(axis) - offset]
    }

    /// What the slice cuts from `extent`. `None` if that is endless.
    pub(super) fn cut(self, extent: Extent) -> Option<Hull> {
        match extent {
            Extent::Bounded(aabb) => Some(self.cut_box(aabb)),
            Extent::Prism(aabb) => {
                let xyz = |v: Vec4| DVec3::from(v.truncate());
                let axes = DMat3::from_cols(
                    xyz(self.axes.x_axis),
                    xyz(self.axes.y_axis),
                    xyz(self.axes.z_axis),
                );
                (axes.determinant().abs() > MIN_VOLUME).then(|| {
                    let to_eye = DAffine3::from_mat3_translation(axes, xyz(self.origin)).inverse();
                    Hull::of_box(xyz(to_glam(aabb.min)), xyz(to_glam(aabb.max)), to_eye)
                })
            }
            Extent::Endless => None,
        }
    }

    fn cut_box(self, aabb: Aabb) -> Hull {
        let half_size = to_glam(aabb.half_size()) * (1.0 + 100.0 * ROUNDING);
        let (center, to_eye) = (to_glam(aabb.center()), self.to_eye());
        let corners: [Vec4; 16] = std::array::from_fn(|bits| {
            let signs =
                Vec4::from([1, 2, 4, 8].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }));
            to_eye(center + signs * half_size)
        });
        let mut points = Vec::with_capacity(12);
        for (bits, &a) in corners.iter().enumerate() {
            let ends = [1, 2, 4, 8]
                .into_iter()
                .filter(|bit| bits & bit == 0)
                .map(|bit| corners[bits | bit]);
            points.extend(ends.filter_map(|b| crossing(a, b)));
        }
        Hull { points, radius: 0.0 }
    }

    /// What the slice cuts from a hypersphere about the object's origin.
    pub(super) fn cut_ball(self, radius: f32) -> Hull {
        let center = self.to_eye()(Vec4::ZERO);
        let squared = (radius - center.w) * (radius + center.w);
        Hull { points: vec![center.truncate()], radius: squared.max(0.0).sqrt() }
    }
}

/// Where a segment in the camera's frame passes through the slice.
fn crossing(a: Vec4, b: Vec4) -> Option<glam::Vec3> {
    let (below, above) = if a.w > 0.0 { (b, a) } else { (a, b) };
    (below.w <= 0.0 && above.w > 0.0)
        .then(|| (below + (above - below) * (below.w / (below.w - above.w))).truncate())
}
