use core::array::from_fn;
use sdf4::{Bivector, Mat4, Plane, Rotor, Vec4};

/// Moments that differ by less than this share are taken as equal.
const EVEN: f32 = 1e-4;

/// The most that an uneven body's spin may swing in one piece of a free turn, in radians.
const MAX_SWING: f32 = 0.25;

/// The most pieces that one free turn is cut into.
const MAX_PIECES: f32 = 32.0;

/// A body was struck if its turn over a step is this many radians from what its last spin would have made.
const MAX_LAG: f32 = 0.005;

/// A symmetric map from bivectors to bivectors, by its columns.
pub(crate) type Tensor = [Bivector; 6];

pub(crate) fn apply(tensor: &Tensor, bivector: Bivector) -> Bivector {
    Bivector::from(tensor.map(|column| column.dot(bivector)))
}

/// The product plane by plane.
pub(crate) fn scale(bivector: Bivector, factors: [f32; 6]) -> Bivector {
    let amounts = bivector.to_array();
    Bivector::from(from_fn(|plane| amounts[plane] * factors[plane]))
}

/// A body's inertia over the six planes. It is diagonal in the planes of the covariance's own axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Inertia {
    /// From the principal axes to the shape's.
    frame: Rotor,
    /// The moment in each principal plane. Zero where a 3D body cannot turn.
    moments: [f32; 6],
    inverses: [f32; 6],
    /// The largest moment over the smallest: exactly 1 if the body turns alike in all planes.
    spread: f32,
}

impl Inertia {
    /// That of a body which nothing can turn.
    pub(crate) const IMMOVABLE: Self =
        Self { frame: Rotor::IDENTITY, moments: [0.0; 6], inverses: [0.0; 6], spread: 1.0 };

    /// `None` if `covariance` is not that of a solid.
    pub(crate) fn new(mass: f32, covariance: Mat4, prism: bool) -> Option<Self> {
        let (axes, variances) = diagonalize(covariance);
        let turns = |plane: Plane| !prism || plane.axes()[1] != 3;
        let moment =
            |plane: Plane| mass * (variances[plane.axes()[0]] + variances[plane.axes()[1]]);
        let all = || Plane::ALL.into_iter().filter(|&plane| turns(plane)).map(moment);
        if !all().all(|moment| moment.is_normal() && moment > 0.0) {
            return None;
        }
        let (least, most) = (all().fold(f32::MAX, f32::min), all().fold(0.0, f32::max));
        let even = most <= least * (1.0 + EVEN);
        let moments = Plane::ALL.map(|plane| match (turns(plane), even) {
            (false, _) => 0.0,
            (true, true) => least.midpoint(most),
            (true, false) => moment(plane),
        });
        Some(Self {
            frame: if even { Rotor::IDENTITY } else { Rotor::from_matrix(axes)? },
            moments,
            inverses: moments.map(|moment| if moment > 0.0 { 1.0 / moment } else { 0.0 }),
            spread: if even { 1.0 } else { most / least },
        })
    }

    /// The inverse moment in each plane of the world, if that does not depend on how the body is turned.
    pub(crate) fn even_inverses(&self) -> Option<[f32; 6]> {
        (self.spread == 1.0).then_some(self.inverses)
    }

    /// The angular momentum of `spin`, both in the world frame.
    #[inline]
    pub(crate) fn momentum(&self, rotation: Rotor, spin: Bivector) -> Bivector {
        if self.spread == 1.0 {
            return scale(spin, self.moments);
        }
        let frame = rotation * self.frame;
        frame * scale(frame.inverse() * spin, self.moments)
    }

    /// The map from angular impulse to spin, in the world frame, with the planes that are not `free` held still.
    pub(crate) fn inverse(&self, rotation: Rotor, free: [f32; 6]) -> Tensor {
        let axes = (rotation * self.frame).to_matrix();
        let planes =
            Plane::ALL.map(|plane| axes.col(plane.axes()[0]).wedge(axes.col(plane.axes()[1])));
        let mut tensor: Tensor = from_fn(|column| {
            (0..6).map(|k| planes[k] * (self.inverses[k] * planes[k].to_array()[column])).sum()
        });
        // A lock answers with whatever torque keeps its plane still, which is one step of Gaussian elimination.
        for locked in (0..6).filter(|&plane| free[plane] == 0.0) {
            let pivot = tensor[locked];
            let own = pivot.to_array()[locked];
            if own > 0.0 {
                tensor = tensor.map(|column| column - pivot * (column.to_array()[locked] / own));
            }
        }
        from_fn(|column| scale(tensor[column], free) * free[column])
    }

    /// Turns a body for `time` with the angular momentum of `mean_spin`, and gives its new rotation and the
    /// spin that has there the momentum that `spin` had here. This is the gyroscopic term.
    pub(crate) fn tumble(
        &self,
        rotation: Rotor,
        mean_spin: Bivector,
        spin: Bivector,
        time: f32,
    ) -> (Rotor, Bivector) {
        let frame = rotation * self.frame;
        let swing = mean_spin.length() * libm::sqrtf(self.spread) * time;
        let pieces = libm::ceilf(swing / MAX_SWING).clamp(1.0, MAX_PIECES);
        let rates = self.inverses.map(|inverse| inverse * (0.5 * time / pieces));
        let mut momentum = scale(frame.inverse() * mean_spin, self.moments);
        let mut turn = Rotor::IDENTITY;
        for _ in 0..pieces as u32 {
            // Turning by the mean ω of the spins before and after leaves ω·L alone, and ω·ΔL is the change of energy.
            let (mut piece, mut after) = (Rotor::IDENTITY, momentum);
            for _ in 0..4 {
                piece = Rotor::exp(scale(momentum + after, rates));
                after = piece.inverse() * momentum;
            }
            (turn, momentum) = (turn * piece, after);
        }

        let before = frame.inverse() * spin;
        let momentum = turn.inverse() * scale(before, self.moments);
        let mut after = scale(momentum, self.inverses);
        let (had, has) = (before.dot(scale(before, self.moments)), after.dot(momentum));
        let struck = (spin - mean_spin).length() * time > MAX_LAG;
        if (struck || pieces == MAX_PIECES) && has > had {
            // The turn was not that of this spin, or too fast to follow. It may lose momentum, but gains no energy.
            after *= libm::sqrtf(had / has);
        }
        // Adding only the change keeps the rounding of the frames from building up.
        (
            rotation * (self.frame * turn * self.frame.inverse()),
            spin + frame * (turn * after - before),
        )
    }
}

/// The eigenvectors, as the columns of a rotation, and the eigenvalues of a symmetric matrix, by Jacobi's method.
fn diagonalize(mut matrix: Mat4) -> (Mat4, Vec4) {
    let mut axes = Mat4::IDENTITY;
    for plane in Plane::ALL.into_iter().cycle().take(6 * 8) {
        let [i, j] = plane.axes();
        let (first, second, mixed) = (matrix.col(i)[i], matrix.col(j)[j], matrix.col(i)[j]);
        if mixed.abs() > f32::EPSILON * (first + second) {
            let (sin, cos) = libm::sincosf(0.5 * libm::atanf(2.0 * mixed / (first - second)));
            let mut turn = Mat4::IDENTITY;
            turn.columns[i] = Vec4::AXES[i] * cos + Vec4::AXES[j] * sin;
            turn.columns[j] = Vec4::AXES[j] * cos - Vec4::AXES[i] * sin;
            (matrix, axes) = (turn.transpose() * matrix * turn, axes * turn);
        }
    }
    (axes, matrix.diagonal())
}
