use crate::{Mat4, Vec4};

/// How a solid's volume is spread. For a 3D object these are the 3D solid's, with nothing in w.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Moments {
    /// The hypervolume, or a 3D object's volume.
    pub volume: f32,
    /// The mean of its points.
    pub centroid: Vec4,
    /// The mean of `r rᵀ`, with r measured from the centroid.
    ///
    /// Where it is diagonal, the moment of inertia in the plane ij is `mass * (C[i][i] + C[j][j])`.
    pub covariance: Mat4,
}
