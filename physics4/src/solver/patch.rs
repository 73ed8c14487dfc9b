use crate::Manifold;
use crate::body::Material;
use alloc::vec::Vec;
use sdf4::{Bivector, Vec4};

/// The end of a free list.
const NONE: u32 = u32::MAX;

/// A contact as it lasts from step to step. All of it is in the world frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Point {
    /// From the first body to the second.
    pub(crate) normal: Vec4,
    /// From each body's center of mass to its side of the contact.
    pub(crate) arms: [Vec4; 2],
    /// The force of friction on the second body as the last step ended.
    pub(crate) friction: Vec4,
    /// The force along the normal as the last step ended.
    pub(crate) force: f32,
    /// Negative when overlapping.
    pub(crate) gap: f32,
    /// The features that touch. In a free run of points, where the next free run starts.
    pub(crate) id: u32,
}

/// Where a patch's points lie in a [`Points`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Run {
    start: u32,
    pub(crate) len: u32,
}

/// What the solver keeps for two pieces that touch.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Patch {
    pub(crate) run: Run,
    pub(crate) material: Material<f32>,
    /// The torque of rolling resistance on the second body as the last step ended.
    pub(crate) rolling: Bivector,
    /// The impulse along the normals over the whole of the last step.
    pub(crate) impulse: f32,
}

/// Every patch's points in one array, so that contacts come and go without allocating.
#[derive(Clone, Debug)]
pub(crate) struct Points {
    points: Vec<Point>,
    /// For each length, the start of a free run.
    free: [u32; Manifold::CAPACITY + 1],
}

impl Default for Points {
    fn default() -> Self {
        Self { points: Vec::new(), free: [NONE; Manifold::CAPACITY + 1] }
    }
}

impl Points {
    #[inline]
    pub(crate) fn get(&self, run: Run) -> &[Point] {
        &self.points[run.start as usize..][..run.len as usize]
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, run: Run) -> &mut [Point] {
        &mut self.points[run.start as usize..][..run.len as usize]
    }

    pub(crate) fn clear(&mut self) {
        self.points.clear();
        self.free.fill(NONE);
    }

    /// Moves the points that bear a load to the front, and counts them. A row of points with none costs little.
    #[inline]
    pub(crate) fn put_loaded_first(&mut self, run: Run) -> u32 {
        let (points, mut loaded) = (self.get_mut(run), 0);
        for index in 0..points.len() {
            if points[index].force > 0.0 {
                if loaded < index {
                    points.swap(loaded, index);
                }
                loaded += 1;
            }
        }
        loaded as u32
    }

    /// Makes `run` hold `points`.
    pub(crate) fn replace(&mut self, run: &mut Run, points: &[Point]) {
        if run.len as usize != points.len() {
            if run.len > 0 {
                let free = &mut self.free[run.len as usize];
                self.points[run.start as usize].id = core::mem::replace(free, run.start);
            }
            *run = Run { start: self.take(points.len()), len: points.len() as u32 };
        }
        self.get_mut(*run).copy_from_slice(points);
    }

    fn take(&mut self, len: usize) -> u32 {
        let start = self.free[len];
        if start != NONE {
            self.free[len] = self.points[start as usize].id;
            return start;
        }
        let start = self.points.len();
        self.points.resize(start + len, Point::default());
        start as u32
    }
}
