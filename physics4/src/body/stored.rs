//! A body as a saved world holds it. Its fields are part of that stored form.

use super::{
    Body, BodyBuilder, BodyKind, Layers, Material, PartProperties, Recipe, Spring, Weight,
};
use crate::PhysicsError;
use alloc::boxed::Box;
use alloc::vec::Vec;
use sdf4::{Bivector, Moments, Pose, Sdf, Vec4};

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredBody {
    /// Its place in the world's list of shapes.
    pub(crate) shape: u32,
    kind: BodyKind,
    pose: Pose,
    velocity: Vec4,
    spin: Bivector,
    force: Vec4,
    torque: Bivector,
    weight: Weight,
    given_moments: Option<Moments>,
    /// Of a dynamic body, so that it is not weighed again.
    mass: Option<(f32, Moments)>,
    material: Material,
    parts: Vec<(u32, PartProperties)>,
    locked_axes: [bool; 4],
    locked_planes: [bool; 6],
    gravity_scale: f32,
    damping: [f32; 2],
    layers: Layers,
    sensor: bool,
    spring: Option<Spring>,
    user_data: u64,
    asleep: bool,
}

impl StoredBody {
    pub(crate) fn new(body: &Body, shape: u32) -> Self {
        let Body {
            kind,
            pose,
            velocity,
            spin,
            force,
            torque,
            material,
            gravity_scale,
            damping,
            layers,
            sensor,
            spring,
            user_data,
            asleep,
            ..
        } = *body;
        let Recipe { weight, moments: given_moments, locked_axes, locked_planes, found, .. } =
            *body.recipe;
        let (mass, parts) = (
            found.map(|moments| (body.mass, moments)),
            body.recipe.parts.clone().into_iter().collect(),
        );
        Self {
            shape,
            kind,
            pose,
            velocity,
            spin,
            force,
            torque,
            weight,
            given_moments,
            mass,
            material,
            parts,
            locked_axes,
            locked_planes,
            gravity_scale,
            damping,
            layers,
            sensor,
            spring,
            user_data,
            asleep,
        }
    }

    /// What fills a place that no body has.
    pub(crate) fn blank() -> Body {
        BodyBuilder::<()>::fixed(()).body
    }

    /// It is checked as a new body is.
    pub(crate) fn load(self, shape: &dyn Sdf) -> Result<Body, PhysicsError> {
        let Self {
            kind,
            pose,
            velocity,
            spin,
            weight,
            material,
            locked_axes,
            locked_planes,
            gravity_scale,
            damping,
            layers,
            sensor,
            user_data,
            ..
        } = self;
        let parts = self.parts.into_iter().collect();
        let recipe = Box::new(Recipe {
            weight,
            moments: self.given_moments,
            parts,
            locked_axes,
            locked_planes,
            found: None,
        });
        let body = Body {
            kind,
            pose,
            velocity,
            spin,
            material,
            recipe,
            gravity_scale,
            damping,
            layers,
            sensor,
            user_data,
            ..Self::blank()
        };
        let mut body = body.shaped(shape, self.mass)?;
        body.add_load(self.force, self.torque)?;
        body.spring = self.spring.map(Spring::checked).transpose()?;
        body.asleep = self.asleep && (body.velocity, body.spin) == (Vec4::ZERO, Bivector::ZERO);
        // The checks have changed nothing that a world had checked, but for the signs of zeros.
        if (body.velocity, body.spin, body.pose) == (velocity, spin, pose) {
            (body.velocity, body.spin, body.pose, body.force, body.torque) =
                (velocity, spin, pose, self.force, self.torque);
        }
        Ok(body)
    }
}
