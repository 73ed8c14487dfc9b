use super::{Body, BodyKind, CombineRule, Inertia, Layers, Material, Outline, PartProperties};
use crate::error::{MAX_INPUT, PhysicsError, number};
use alloc::{boxed::Box, collections::BTreeMap};
use sdf4::{Bivector, Moments, Plane, Pose, Rotor, Sdf, Shape, Vec4};

/// The masses that the solver's arithmetic has room for, in kilograms.
pub(super) const MASSES: [f32; 2] = [1e-15, MAX_INPUT];

/// A body to be. [`World::insert`](crate::World::insert) checks it.
///
/// ```
/// use physics4::{BodyBuilder, World};
/// use sdf4::Hypercube;
///
/// let mut world = World::new();
/// let die = BodyBuilder::dynamic(Hypercube::new([0.5; 4])?).position([0.0, 3.0, 0.0, 0.0]).density(16.0);
/// let die = world.insert(die)?;
/// assert_eq!(world[die].mass(), 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias = "RigidBodyBuilder", alias = "ColliderBuilder")]
pub struct BodyBuilder<S = Shape> {
    pub(crate) shape: S,
    pub(crate) plan: Plan,
}

#[derive(Clone, Copy, Debug)]
enum Weight {
    Density(f32),
    Mass(f32),
}

/// Everything about a body but its shape, unchecked.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    body: Body,
    weight: Weight,
    moments: Option<Moments>,
    parts: BTreeMap<u32, PartProperties>,
}

impl<S> BodyBuilder<S> {
    /// A body of the given kind, unturned and still at the origin.
    pub fn new(kind: BodyKind, shape: impl Into<S>) -> Self {
        let body = Body {
            kind,
            pose: Pose::IDENTITY,
            center: Vec4::ZERO,
            local_center: Vec4::ZERO,
            velocity: Vec4::ZERO,
            spin: Bivector::ZERO,
            force: Vec4::ZERO,
            torque: Bivector::ZERO,
            mass: 0.0,
            inertia: Inertia::IMMOVABLE,
            free_axes: Vec4::ONE,
            free_planes: [1.0; 6],
            gyroscopic: false,
            gravity_scale: 1.0,
            damping: [0.0; 2],
            outline: Outline::ENDLESS,
            material: Material::USUAL,
            part_materials: Box::default(),
            layers: Layers::ALL,
            sensor: false,
            spring: None,
            user_data: 0,
            asleep: false,
            rest_time: 0.0,
            displaced: true,
        };
        Self {
            shape: shape.into(),
            plan: Plan {
                body,
                weight: Weight::Density(1.0),
                moments: None,
                parts: BTreeMap::new(),
            },
        }
    }

    /// A body that gravity, forces and contacts move. Its shape must be bounded or 3D.
    pub fn dynamic(shape: impl Into<S>) -> Self {
        Self::new(BodyKind::Dynamic, shape)
    }

    /// A body that stays where it is put.
    pub fn fixed(shape: impl Into<S>) -> Self {
        Self::new(BodyKind::Fixed, shape)
    }

    /// A body that keeps to its velocity and spin, and pushes dynamic bodies out of its way.
    pub fn kinematic(shape: impl Into<S>) -> Self {
        Self::new(BodyKind::Kinematic, shape)
    }

    fn with(mut self, change: impl FnOnce(&mut Body)) -> Self {
        change(&mut self.plan.body);
        self
    }

    /// Where the shape's origin is and how it is turned.
    pub fn pose(self, pose: Pose) -> Self {
        self.with(|body| body.pose = pose)
    }

    /// Where the shape's origin is.
    #[doc(alias = "translation")]
    pub fn position(self, position: impl Into<[f32; 4]>) -> Self {
        self.with(|body| body.pose.position = position.into().into())
    }

    /// How the shape is turned.
    pub fn rotation(self, rotation: Rotor) -> Self {
        self.with(|body| body.pose.rotation = rotation)
    }

    /// The velocity of the center of mass, in m/s.
    #[doc(alias = "linvel")]
    pub fn velocity(self, velocity: impl Into<[f32; 4]>) -> Self {
        self.with(|body| body.velocity = velocity.into().into())
    }

    /// The spin in the world's planes, in rad/s.
    #[doc(alias = "angvel")]
    pub fn spin(self, spin: Bivector) -> Self {
        self.with(|body| body.spin = spin)
    }

    /// Mass per unit of hypervolume, or of volume for a 3D body. 1 by default.
    pub fn density(mut self, density: f32) -> Self {
        self.plan.weight = Weight::Density(density);
        self
    }

    /// The whole mass, spread evenly through the shape, in place of a density.
    pub fn mass(mut self, mass: f32) -> Self {
        self.plan.weight = Weight::Mass(mass);
        self
    }

    /// How the mass is spread, in place of what [`moments`](crate::moments) gives and of any part's density: to load a die.
    pub fn moments(mut self, moments: Moments) -> Self {
        self.plan.moments = Some(moments);
        self
    }

    /// Gives one [part](sdf4::Structure::part_count) of the shape its own density or material. The operands of its sharp
    /// unions are numbered from 0 as they are written. Where parts overlap, the lowest number has the overlap.
    ///
    /// ```
    /// use physics4::{BodyBuilder, PartProperties, World};
    /// use sdf4::{Csg, Cube, IntoShape};
    ///
    /// let (handle, head) = (Cube::new([0.1, 1.0, 0.1])?, Cube::new([0.5, 0.2, 0.2])?.translated([0.0, 0.6, 0.0, 0.0])?);
    /// let hammer = BodyBuilder::dynamic(handle.union(head).build()?).density(700.0);
    /// let mut world = World::new();
    /// let hammer = world.insert(hammer.part(1, PartProperties::new().density(7800.0).friction(0.2)))?;
    /// assert!((world[hammer].mass() - (7.0 + 156.0)).abs() < 0.01);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn part(mut self, number: u32, properties: PartProperties) -> Self {
        self.plan.parts.insert(number, properties);
        self
    }

    /// The most friction for each newton that presses the surfaces together. 0.5 by default.
    pub fn friction(self, friction: f32) -> Self {
        self.with(|body| body.material.friction.value = friction)
    }

    /// The share of the speed of approach that a bounce returns, from 0, the default, to 1.
    pub fn restitution(self, restitution: f32) -> Self {
        self.with(|body| body.material.restitution.value = restitution)
    }

    /// The most torque against rolling and twisting, over the pressing force times the distance from the
    /// center to the contact. A ball stays put on a slope of this gradient. 0 by default.
    pub fn rolling_resistance(self, resistance: f32) -> Self {
        self.with(|body| body.material.rolling_resistance.value = resistance)
    }

    /// How its friction is combined with another body's.
    pub fn friction_combine(self, rule: CombineRule) -> Self {
        self.with(|body| body.material.friction.rule = Some(rule))
    }

    /// How its restitution is combined with another body's.
    pub fn restitution_combine(self, rule: CombineRule) -> Self {
        self.with(|body| body.material.restitution.rule = Some(rule))
    }

    /// How its rolling resistance is combined with another body's.
    pub fn rolling_resistance_combine(self, rule: CombineRule) -> Self {
        self.with(|body| body.material.rolling_resistance.rule = Some(rule))
    }

    /// Makes its velocity fade as e^(−damping · time). 0 by default.
    pub fn linear_damping(self, damping: f32) -> Self {
        self.with(|body| body.damping[0] = damping)
    }

    /// Makes its spin fade as e^(−damping · time). 0 by default.
    pub fn angular_damping(self, damping: f32) -> Self {
        self.with(|body| body.damping[1] = damping)
    }

    /// How much of the world's gravity it feels. 1 by default.
    pub fn gravity_scale(self, scale: f32) -> Self {
        self.with(|body| body.gravity_scale = scale)
    }

    /// Keeps it from traveling along those of the world's x, y, z and w that are `true`.
    pub fn lock_axes(self, locked: [bool; 4]) -> Self {
        self.with(|body| body.free_axes = locked.map(|locked| f32::from(!locked)).into())
    }

    /// Keeps it from turning in these planes of the world.
    #[doc(alias = "lock_rotations")]
    pub fn lock_planes(self, locked: &[Plane]) -> Self {
        self.with(|body| {
            body.free_planes = Plane::ALL.map(|plane| f32::from(!locked.contains(&plane)))
        })
    }

    /// Which bodies it meets. All by default.
    pub fn layers(self, layers: Layers) -> Self {
        self.with(|body| body.layers = layers)
    }

    /// Makes it report what enters and leaves it, and block nothing.
    pub fn sensor(self) -> Self {
        self.with(|body| body.sensor = true)
    }

    /// A number of the caller's own, such as an entity's.
    pub fn user_data(self, data: u64) -> Self {
        self.with(|body| body.user_data = data)
    }
}

impl Plan {
    /// The shape's moments, with each part's volume weighted by its density over the body's.
    fn weigh(&self, shape: &dyn Sdf) -> Option<Moments> {
        if self.parts.values().all(|part| part.density.is_none()) {
            return sdf4::moments(shape);
        }
        let (usual, mut sum) = (
            if let Weight::Density(density) = self.weight { density } else { 1.0 },
            None::<Moments>,
        );
        shape.part_moments(&mut |part, moments| {
            let density = self.parts.get(&part).and_then(|own| own.density).unwrap_or(usual);
            let weighted = Moments { volume: moments.volume * (density / usual), ..moments };
            if weighted.volume > 0.0 {
                sum = Some(sum.map_or(weighted, |sum| sum.combined(weighted)));
            }
        });
        sum
    }

    pub(crate) fn build(self, shape: &dyn Sdf) -> Result<Body, PhysicsError> {
        let mut body = self.body.clone();
        body.material.checked()?;
        number("linear damping", body.damping[0], [0.0, MAX_INPUT])?;
        number("angular damping", body.damping[1], [0.0, MAX_INPUT])?;
        number("gravity scale", body.gravity_scale, [-1e6, 1e6])?;
        match self.weight {
            Weight::Density(density) => number("density", density, MASSES)?,
            Weight::Mass(mass) => number("mass", mass, MASSES)?,
        };
        let check = |(&part, own): (&u32, &PartProperties)| {
            let count = shape.structure().part_count();
            number("density", own.density.unwrap_or(0.0), [0.0, MAX_INPUT])?;
            if part < count {
                Ok((part, own.material(body.material).checked()?))
            } else {
                Err(PhysicsError::NoSuchPart { part, count })
            }
        };
        body.part_materials = self.parts.iter().map(check).collect::<Result<_, _>>()?;
        body.outline = Outline::new(shape, Vec4::ZERO);
        let prism = body.outline.is_prism();

        if body.kind == BodyKind::Dynamic {
            body.outline.extent.aabb().ok_or(PhysicsError::Endless)?;
            let moments = self.moments.or_else(|| self.weigh(shape)).ok_or(PhysicsError::Empty)?;
            let mass = match self.weight {
                Weight::Density(density) => density * moments.volume,
                Weight::Mass(mass) => mass,
            };
            body.set_mass(shape, mass, moments)?;
        }

        if prism {
            body.free_axes.w = 0.0;
            for plane in [Plane::XW, Plane::YW, Plane::ZW] {
                body.free_planes[plane as usize] = 0.0;
            }
        }
        body.gyroscopic = body.tumbles();
        let (velocity, spin) = (body.velocity, core::mem::take(&mut body.spin));
        body.set_pose(body.pose)?;
        body.set_velocity(velocity)?;
        body.set_spin(spin)?;
        Ok(body)
    }
}
