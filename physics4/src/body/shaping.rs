//! What a body takes from its shape.

use super::builder::MASSES;
use super::{Body, Inertia, Outline};
use crate::error::{PhysicsError, number, vector};
use sdf4::{Moments, Sdf};

impl Body {
    /// Spreads `mass` as `moments` say, or else changes nothing.
    pub(super) fn set_mass(
        &mut self,
        shape: &dyn Sdf,
        mass: f32,
        moments: Moments,
    ) -> Result<(), PhysicsError> {
        let (mass, center) = (number("mass", mass, MASSES)?, vector("centroid", moments.centroid)?);
        self.inertia = Inertia::new(mass, moments.covariance, self.outline.is_prism())
            .ok_or(PhysicsError::Empty)?;
        (self.mass, self.local_center) = (mass, center);
        self.outline = Outline::new(shape, center).with_core(shape);
        Ok(())
    }

    /// Whether its spin changes as it turns freely: it is uneven, and locked in no plane that it could turn in.
    pub(super) fn tumbles(&self) -> bool {
        let free = self.free_planes.iter().sum::<f32>();
        free == if self.outline.is_prism() { 3.0 } else { 6.0 }
            && self.inertia.even_inverses().is_none()
    }

    /// Takes on another shape, with `growth` times the mass, and goes on moving as it did. Only a dynamic body can refuse.
    #[cfg(feature = "voxel")]
    pub(crate) fn reshape(&mut self, shape: &dyn Sdf, growth: f64) -> Result<(), PhysicsError> {
        if !self.is_dynamic() {
            self.outline = Outline::new(shape, self.local_center);
            return Ok(());
        }
        let moments = sdf4::moments(shape).ok_or(PhysicsError::Empty)?;
        self.set_mass(shape, (f64::from(self.mass) * growth) as f32, moments)?;
        let center = self.pose.transform_point(self.local_center);
        self.velocity = self.velocity_at_point(center) * self.free_axes;
        (self.center, self.gyroscopic) = (center, self.tumbles());
        Ok(())
    }
}
