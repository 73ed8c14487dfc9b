//! A rigid body, and what can be done to one between steps.

mod builder;
mod inertia;
mod layers;
mod material;
mod outline;
mod part;
mod settings;
mod shaping;
mod spring;
#[cfg(feature = "serde")]
mod stored;

pub use builder::BodyBuilder;
pub(crate) use inertia::{Inertia, Tensor, apply, scale};
pub use layers::Layers;
pub use material::CombineRule;
pub(crate) use material::Material;
pub(crate) use outline::Outline;
pub use part::PartProperties;
pub(crate) use shaping::{Recipe, Weight};
pub use spring::Spring;
#[cfg(feature = "serde")]
pub(crate) use stored::StoredBody;

use crate::duplicate::Duplicate;
use crate::error::{PhysicsError, bivector, checked_pose, duration, vector};
use alloc::boxed::Box;
use sdf4::{Bivector, Pose, Rotor, Vec4};

/// The cap on each component of a velocity, in m/s, and of a spin, in rad/s.
pub(crate) const MAX_RATE: f32 = 1e4;

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum BodyKind {
    /// Gravity, forces and contacts.
    Dynamic,
    /// Nothing.
    Fixed,
    /// Only its own velocity and spin.
    Kinematic,
}

/// A rigid body in a [`World`](crate::World), made from a [`BodyBuilder`].
///
/// Vectors and bivectors are in the world frame. Anything that sets a body moving wakes it. Forces, impulses
/// and springs act on dynamic bodies alone, and not along locked axes or in locked planes.
///
/// It is not `Clone`, so that one cannot be assigned over another. Nor may two be swapped with `mem::swap`, which leaves
/// each with the other's shape. What needs its shape, such as its kind, is set through the world.
#[derive(Debug)]
#[doc(alias = "RigidBody")]
pub struct Body {
    pub(crate) kind: BodyKind,
    pub(crate) pose: Pose,
    pub(crate) center: Vec4,
    pub(crate) local_center: Vec4,
    pub(crate) velocity: Vec4,
    pub(crate) spin: Bivector,
    pub(crate) force: Vec4,
    pub(crate) torque: Bivector,
    pub(crate) mass: f32,
    pub(crate) inertia: Inertia,
    /// 1 where it may move and 0 where it is locked.
    pub(crate) free_axes: Vec4,
    pub(crate) free_planes: [f32; 6],
    /// Whether its spin changes as it turns freely.
    pub(crate) gyroscopic: bool,
    gravity_scale: f32,
    /// Linear, then angular.
    pub(crate) damping: [f32; 2],
    pub(crate) outline: Outline,
    material: Material,
    /// Of the parts that differ from the whole, by rising number.
    part_materials: Box<[(u32, Material)]>,
    pub(crate) recipe: Box<Recipe>,
    pub(crate) layers: Layers,
    pub(crate) sensor: bool,
    pub(crate) spring: Option<Spring>,
    user_data: u64,
    pub(crate) asleep: bool,
    /// Seconds for which it has been nearly still.
    pub(crate) rest_time: f32,
    /// Whether the caller has put its contacts out of date.
    pub(crate) displaced: bool,
}

impl Duplicate for Body {
    fn duplicate(&self) -> Self {
        Self { part_materials: self.part_materials.clone(), recipe: self.recipe.clone(), ..*self }
    }
}

impl Body {
    /// What moves it.
    pub fn kind(&self) -> BodyKind {
        self.kind
    }

    /// Where its shape's origin is, and how the shape is turned.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Where its shape's origin is.
    #[doc(alias = "translation")]
    pub fn position(&self) -> Vec4 {
        self.pose.position
    }

    /// How it is turned.
    pub fn rotation(&self) -> Rotor {
        self.pose.rotation
    }

    /// The point that it turns about. Unless it is dynamic, this is its position.
    pub fn center_of_mass(&self) -> Vec4 {
        self.center
    }

    /// The velocity of its center of mass.
    #[doc(alias = "linvel")]
    pub fn velocity(&self) -> Vec4 {
        self.velocity
    }

    /// How fast it turns in each plane, in rad/s.
    #[doc(alias = "angvel")]
    pub fn spin(&self) -> Bivector {
        self.spin
    }

    /// The velocity of the part of it that is at `point`.
    pub fn velocity_at_point(&self, point: impl Into<[f32; 4]>) -> Vec4 {
        self.velocity + self.spin.velocity_at(Vec4::from(point.into()) - self.center)
    }

    /// Its mass, or zero unless it is dynamic.
    pub fn mass(&self) -> f32 {
        self.mass
    }

    /// Its inertia, as it is now turned: the angular momentum of a unit spin in each of the six planes.
    pub fn inertia(&self) -> [Bivector; 6] {
        sdf4::Plane::ALL.map(|plane| self.inertia.momentum(self.pose.rotation, plane.into()))
    }

    /// Its angular momentum about its center of mass.
    pub fn angular_momentum(&self) -> Bivector {
        self.inertia.momentum(self.pose.rotation, self.spin)
    }

    /// The energy of its travel and its spin.
    pub fn kinetic_energy(&self) -> f32 {
        self.energy_at(self.pose.rotation, self.velocity, self.spin)
    }

    /// Whether steps pass it over until something wakes it. A fixed body always sleeps.
    #[doc(alias = "is_sleeping")]
    pub fn is_asleep(&self) -> bool {
        self.asleep || self.kind == BodyKind::Fixed
    }

    /// Whether it only reports what enters it.
    pub fn is_sensor(&self) -> bool {
        self.sensor
    }

    /// Which bodies it meets.
    pub fn layers(&self) -> Layers {
        self.layers
    }

    /// The spring that holds it.
    pub fn spring(&self) -> Option<Spring> {
        self.spring
    }

    /// The caller's own number.
    pub fn user_data(&self) -> u64 {
        self.user_data
    }

    /// Sets the caller's own number.
    pub fn set_user_data(&mut self, data: u64) {
        self.user_data = data;
    }

    /// Sets which bodies it meets.
    pub fn set_layers(&mut self, layers: Layers) {
        (self.layers, self.displaced) = (layers, true);
        self.wake_up();
    }

    /// Wakes it, and at the next step all that it touches.
    pub fn wake_up(&mut self) {
        (self.asleep, self.rest_time) = (false, 0.0);
    }

    /// Puts it at `pose` at once, passing through anything between. A 3D body refuses a turn that involves w.
    pub fn set_pose(&mut self, pose: Pose) -> Result<(), PhysicsError> {
        let pose = self.checked(pose)?;
        (self.pose, self.center, self.displaced) =
            (pose, pose.transform_point(self.local_center), true);
        self.wake_up();
        Ok(())
    }

    /// Sets the velocity and spin that take it to `pose` in `seconds`, unless something stops it.
    ///
    /// Called before each step with that step's length, it animates a kinematic body, which pushes and carries
    /// others as one that is put in place cannot.
    #[doc(alias = "set_next_kinematic_position")]
    pub fn steer_to(&mut self, pose: Pose, seconds: f32) -> Result<(), PhysicsError> {
        let (pose, seconds) = (self.checked(pose)?, duration(seconds)?);
        let shift = pose.transform_point(self.local_center) - self.center;
        let turn = if pose.rotation == self.pose.rotation {
            Bivector::ZERO
        } else {
            (pose.rotation * self.pose.rotation.inverse()).log()
        };
        self.set_motion(shift / seconds, turn / seconds)
    }

    fn checked(&self, pose: Pose) -> Result<Pose, PhysicsError> {
        let mut pose = checked_pose(pose)?;
        if self.outline.is_prism() {
            pose.rotation =
                pose.rotation.to_3d().ok_or_else(|| PhysicsError::TurnInW(pose.rotation.log()))?;
        }
        Ok(pose)
    }

    /// Puts its shape's origin at `position`, as [`set_pose`](Self::set_pose) does.
    pub fn set_position(&mut self, position: impl Into<[f32; 4]>) -> Result<(), PhysicsError> {
        self.set_pose(Pose::new(position, self.pose.rotation))
    }

    /// Sets the velocity of its center of mass, less any part along a locked axis, which for a 3D body w is.
    #[doc(alias = "set_linvel")]
    pub fn set_velocity(&mut self, velocity: impl Into<[f32; 4]>) -> Result<(), PhysicsError> {
        self.set_motion(vector("velocity", velocity)?, self.spin)
    }

    /// Sets its spin, less any part in a locked plane. A 3D body refuses a spin that involves w.
    #[doc(alias = "set_angvel")]
    pub fn set_spin(&mut self, spin: Bivector) -> Result<(), PhysicsError> {
        bivector("spin", spin)?;
        if self.outline.is_prism() && [spin.xw, spin.yw, spin.zw] != [0.0; 3] {
            return Err(PhysicsError::TurnInW(spin));
        }
        self.set_motion(self.velocity, spin)
    }

    fn set_motion(&mut self, velocity: Vec4, spin: Bivector) -> Result<(), PhysicsError> {
        if self.kind == BodyKind::Fixed && (velocity, spin) != (Vec4::ZERO, Bivector::ZERO) {
            return Err(PhysicsError::Fixed);
        }
        self.velocity = capped((velocity * self.free_axes).to_array()).into();
        self.spin = capped(scale(spin, self.free_planes).to_array()).into();
        self.wake_up();
        Ok(())
    }

    /// Adds a force at its center of mass, which acts until [`reset_forces`](Self::reset_forces).
    pub fn add_force(&mut self, force: impl Into<[f32; 4]>) -> Result<(), PhysicsError> {
        self.add_load(vector("force", force)?, Bivector::ZERO)
    }

    /// Adds a torque, which acts until [`reset_forces`](Self::reset_forces).
    pub fn add_torque(&mut self, torque: Bivector) -> Result<(), PhysicsError> {
        self.add_load(Vec4::ZERO, torque)
    }

    /// Adds a force, and the torque that it has now at `point`. Both act until [`reset_forces`](Self::reset_forces).
    pub fn add_force_at_point(
        &mut self,
        force: impl Into<[f32; 4]>,
        point: impl Into<[f32; 4]>,
    ) -> Result<(), PhysicsError> {
        let force = vector("force", force)?;
        self.add_load(force, (vector("point", point)? - self.center).wedge(force))
    }

    fn add_load(&mut self, force: Vec4, torque: Bivector) -> Result<(), PhysicsError> {
        (self.force, self.torque) =
            (vector("force", self.force + force)?, bivector("torque", self.torque + torque)?);
        self.wake_up();
        Ok(())
    }

    /// Takes away every force and torque that was added.
    pub fn reset_forces(&mut self) {
        if (self.force, self.torque) != (Vec4::ZERO, Bivector::ZERO) {
            (self.force, self.torque) = (Vec4::ZERO, Bivector::ZERO);
            self.wake_up();
        }
    }

    /// Changes its momentum by `impulse`.
    pub fn apply_impulse(&mut self, impulse: impl Into<[f32; 4]>) -> Result<(), PhysicsError> {
        self.strike(vector("impulse", impulse)?, Bivector::ZERO)
    }

    /// Changes its angular momentum by `impulse`.
    pub fn apply_torque_impulse(&mut self, impulse: Bivector) -> Result<(), PhysicsError> {
        self.strike(Vec4::ZERO, impulse)
    }

    /// Strikes it at `point`.
    pub fn apply_impulse_at_point(
        &mut self,
        impulse: impl Into<[f32; 4]>,
        point: impl Into<[f32; 4]>,
    ) -> Result<(), PhysicsError> {
        let impulse = vector("impulse", impulse)?;
        self.strike(impulse, (vector("point", point)? - self.center).wedge(impulse))
    }

    /// The speed along the unit `direction` that a unit impulse along it gives `point`, if nothing holds the body.
    pub(crate) fn mobility(&self, point: Vec4, direction: Vec4) -> f32 {
        let arm = point - self.center;
        let spin = apply(&self.inverse_inertia(), arm.wedge(direction));
        (direction * self.free_axes * self.inverse_mass() + spin.velocity_at(arm)).dot(direction)
    }

    fn strike(&mut self, impulse: Vec4, angular: Bivector) -> Result<(), PhysicsError> {
        let spin =
            self.spin + apply(&self.inverse_inertia(), bivector("angular impulse", angular)?);
        self.set_motion(self.velocity + impulse * self.inverse_mass(), bivector("spin", spin)?)
    }

    /// Holds it by `spring`, in place of any other. Call it again to move the target.
    pub fn set_spring(&mut self, spring: Spring) -> Result<(), PhysicsError> {
        self.spring = Some(spring.checked()?);
        self.wake_up();
        Ok(())
    }

    /// Lets go of it. It keeps its velocity, so this throws it.
    pub fn remove_spring(&mut self) -> Option<Spring> {
        self.spring.take()
    }

    #[inline]
    pub(crate) fn material_of(&self, part: u32) -> Material {
        let own = self.part_materials.binary_search_by_key(&part, |&(number, _)| number);
        own.map_or(self.material, |index| self.part_materials[index].1)
    }

    pub(crate) fn is_dynamic(&self) -> bool {
        self.kind == BodyKind::Dynamic
    }

    #[inline]
    pub(crate) fn energy_at(&self, rotation: Rotor, velocity: Vec4, spin: Bivector) -> f32 {
        0.5 * (self.mass * velocity.length_squared()
            + spin.dot(self.inertia.momentum(rotation, spin)))
    }

    /// Whether it is kept from any motion that its shape could make.
    pub(crate) fn has_locks(&self) -> bool {
        let free = self.free_axes.element_sum() + self.free_planes.iter().sum::<f32>();
        free < if self.outline.is_prism() { 6.0 } else { 10.0 }
    }

    pub(crate) fn inverse_mass(&self) -> f32 {
        if self.is_dynamic() { 1.0 / self.mass } else { 0.0 }
    }

    pub(crate) fn inverse_inertia(&self) -> Tensor {
        self.inertia.inverse(self.pose.rotation, self.free_planes)
    }

    /// What gravity and forces would do to it if it touched nothing.
    pub(crate) fn acceleration(&self, gravity: Vec4) -> Vec4 {
        let gravity = if self.is_dynamic() { gravity * self.gravity_scale } else { Vec4::ZERO };
        (gravity + self.force * self.inverse_mass()) * self.free_axes
    }

    /// Its rotation and its spin after a step in which it turned by `turn` and came to `spin`. If those lack the
    /// gyroscopic term, `time` is how long that has acted.
    #[inline]
    pub(crate) fn turned(
        &self,
        turn: Bivector,
        spin: Bivector,
        time: Option<f32>,
    ) -> (Rotor, Bivector) {
        let (rotation, spin) = (self.pose.rotation, capped(spin.to_array()).into());
        if let Some(time) = time.filter(|_| self.gyroscopic) {
            self.inertia.tumble(rotation, capped((turn / time).to_array()).into(), spin, time)
        } else {
            (Rotor::exp(turn) * rotation, spin)
        }
    }

    /// Ends a step in which its center of mass moved by `shift`.
    #[inline]
    pub(crate) fn advance(&mut self, shift: Vec4, rotation: Rotor, velocity: Vec4, spin: Bivector) {
        (self.velocity, self.spin) = (capped(velocity.to_array()).into(), spin);
        self.center += shift;
        self.pose = Pose { position: self.center, rotation };
        if self.local_center != Vec4::ZERO {
            self.pose.position -= rotation * self.local_center;
        }
    }
}

/// A velocity or a spin, in the same direction but no faster than the cap.
#[inline]
pub(crate) fn capped<const N: usize>(rate: [f32; N]) -> [f32; N] {
    if rate.iter().all(|part| part.abs() <= MAX_RATE) {
        return rate;
    }
    let rate = rate.map(|part| if part.is_nan() { 0.0 } else { part.clamp(-1e30, 1e30) });
    let largest = rate.iter().fold(MAX_RATE, |largest, part| largest.max(part.abs()));
    // The quotient is at most 1 however it rounds, so what has been capped is not capped again when it is loaded.
    rate.map(|part| part / largest * MAX_RATE)
}
