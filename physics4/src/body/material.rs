use crate::error::{PhysicsError, number};

/// How the coefficients of two touching bodies become one.
///
/// If the two bodies ask for different rules, the later in this list is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum CombineRule {
    /// √(ab). Friction's rule unless a body asks for another.
    GeometricMean,
    /// (a + b) / 2.
    Average,
    /// The smaller.
    Min,
    /// ab.
    Multiply,
    /// The larger. The rule for restitution and rolling resistance unless a body asks for another.
    Max,
}

/// A body's share in a coefficient, and the rule that it asks for.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Coefficient {
    pub(crate) value: f32,
    pub(crate) rule: Option<CombineRule>,
}

impl Coefficient {
    fn combine(self, other: Self, usual: CombineRule) -> f32 {
        let (a, b) = (self.value, other.value);
        match self.rule.max(other.rule).unwrap_or(usual) {
            CombineRule::GeometricMean => libm::sqrtf(a * b),
            CombineRule::Average => a.midpoint(b),
            CombineRule::Min => a.min(b),
            CombineRule::Multiply => a * b,
            CombineRule::Max => a.max(b),
        }
    }
}

/// What a surface is like: one body's [`Coefficient`]s, or a pair's numbers.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Material<T = Coefficient> {
    pub(crate) friction: T,
    pub(crate) restitution: T,
    pub(crate) rolling_resistance: T,
}

impl Material {
    pub(crate) const USUAL: Self = Self {
        friction: Coefficient { value: 0.5, rule: None },
        restitution: Coefficient { value: 0.0, rule: None },
        rolling_resistance: Coefficient { value: 0.0, rule: None },
    };

    pub(crate) fn checked(self) -> Result<Self, PhysicsError> {
        number("friction", self.friction.value, [0.0, 1000.0])?;
        number("restitution", self.restitution.value, [0.0, 1.0])?;
        number("rolling resistance", self.rolling_resistance.value, [0.0, 1000.0])?;
        Ok(self)
    }

    pub(crate) fn combine(self, other: Self) -> Material<f32> {
        Material {
            friction: self.friction.combine(other.friction, CombineRule::GeometricMean),
            restitution: self.restitution.combine(other.restitution, CombineRule::Max),
            rolling_resistance: self
                .rolling_resistance
                .combine(other.rolling_resistance, CombineRule::Max),
        }
    }
}

/// Which of 32 collision layers a body is on, and which it meets.
///
/// ```
/// use physics4::Layers;
///
/// let debris = Layers::new(0b10, !0b10);
/// assert!(debris.meets(Layers::ALL) && !debris.meets(debris));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[doc(alias = "InteractionGroups")]
pub struct Layers {
    /// A bit for each layer that it is on.
    pub memberships: u32,
    /// A bit for each layer that it meets.
    pub filter: u32,
}

impl Layers {
    /// On every layer and meeting every layer: the default.
    pub const ALL: Self = Self::new(u32::MAX, u32::MAX);
    /// Meeting nothing.
    pub const NONE: Self = Self::new(0, 0);

    /// On the layers `memberships`, meeting the layers `filter`.
    pub const fn new(memberships: u32, filter: u32) -> Self {
        Self { memberships, filter }
    }

    /// Whether each is on a layer that the other meets.
    pub const fn meets(self, other: Self) -> bool {
        self.memberships & other.filter != 0 && other.memberships & self.filter != 0
    }
}

impl Default for Layers {
    fn default() -> Self {
        Self::ALL
    }
}
