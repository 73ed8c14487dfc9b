//! A voxel grid as one shape.

mod cover;
mod solid;

use crate::error::{PhysicsError, number};
use alloc::{boxed::Box, collections::BTreeMap, sync::Arc, vec::Vec};
use core::fmt::{self, Debug, Formatter};
use cover::{Cover, Lattice};
use once_cell::race::OnceBox;
use sdf4::{Aabb, Bvh, Shape};
use voxel::{BoundsN, ChangeTrackerN, ChunkN, GridN, Voxel};

/// The sides that a voxel may have, in meters. A whole chunk is then still a length that a shape can have.
const SIDES: [f32; 2] = [1e-9, 1e7];

/// The solids of a [`Grid`](voxel::Grid) as one 3D shape.
pub type Voxels<T> = VoxelsN<T, 3>;
/// The solids of a [`Grid4`](voxel::Grid4) as one 4D shape.
pub type Voxels4<T> = VoxelsN<T, 4>;

/// [`Voxels`] or [`Voxels4`]: a grid as one shape, for a fixed or a moving body, with exact mass.
///
/// It shares the grid's chunks, and covers each with boxes when something first comes near, so a large grid costs little.
/// The view box makes no difference. After editing the grid, call [`World::update_voxels`](crate::World::update_voxels).
///
/// Its [parts](sdf4::Parts) are those boxes. Their numbers change with edits and repeat every 1,024 cells, or 128 in 4D, so
/// to learn what was hit, ask for the [`nearest_cell`](Self::nearest_cell).
///
/// ```
/// use physics4::{BodyBuilder, Voxels, World};
/// use voxel::{Bounds, Grid};
///
/// let mut ground = Grid::from_fn(Bounds::new([-20, -2, -20], [20, -1, 20]), |_| Some('g'))?;
/// let plank = Grid::from_fn(Bounds::new([0, 0, 0], [3, 0, 1]), |_| Some('w'))?;
/// let mut world = World::new();
/// let level = world.insert(BodyBuilder::fixed(Voxels::new(&ground, 0.5)?))?;
/// let plank = world.insert(BodyBuilder::dynamic(Voxels::new(&plank, 0.5)?).density(700.0))?;
/// assert_eq!(world[plank].mass(), 700.0);
///
/// ground.fill(Bounds::new([-2, -1, -2], [5, -1, 3]), None)?;
/// world.update_voxels(level, &ground)?;
/// while !world.is_asleep() {
///     world.step(1.0 / 60.0)?;
/// }
/// assert!((world[plank].position().y + 0.5).abs() < 0.002);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct VoxelsN<T, const N: usize> {
    /// The voxels that collide.
    grid: GridN<T, N>,
    collides: Option<fn(T) -> bool>,
    tracker: ChangeTrackerN<N>,
    lattice: Lattice<N>,
    /// Of the chunks, by their places in `slots`.
    tree: Bvh,
    slots: Vec<Slot<N>>,
    places: BTreeMap<[i32; N], u32>,
    free: Vec<u32>,
}

/// A chunk's key, and its boxes once they were asked for. Clones of the shape share them.
#[derive(Clone)]
struct Slot<const N: usize> {
    key: [i32; N],
    cover: Arc<OnceBox<Cover<N>>>,
}

impl<const N: usize> Default for Slot<N> {
    fn default() -> Self {
        Self { key: [0; N], cover: Arc::default() }
    }
}

/// What an update replaced.
pub(crate) struct Replaced<T, const N: usize> {
    keys: Vec<[i32; N]>,
    before: GridN<T, N>,
}

impl<T, const N: usize> Replaced<T, N> {
    pub(crate) fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }
}

impl<T: Voxel, const N: usize> VoxelsN<T, N> {
    /// Every voxel of `grid` as a cube or a hypercube. Cell k of an axis spans k to k + 1 times `side`, which is from 1e-9 to 1e7.
    pub fn new(grid: &GridN<T, N>, side: f32) -> Result<Self, PhysicsError> {
        Self::of(grid, side, None)
    }

    /// Likewise for only the voxels that `collides` accepts, now and after edits: to leave out water or grass.
    pub fn filtered(
        grid: &GridN<T, N>,
        side: f32,
        collides: fn(T) -> bool,
    ) -> Result<Self, PhysicsError> {
        Self::of(grid, side, Some(collides))
    }

    fn of(
        grid: &GridN<T, N>,
        side: f32,
        collides: Option<fn(T) -> bool>,
    ) -> Result<Self, PhysicsError> {
        let mut voxels = Self {
            grid: GridN::new(),
            collides,
            tracker: ChangeTrackerN::new(),
            lattice: Lattice { side: number("a voxel's side", side, SIDES)?, origin: [0.0; N] },
            tree: Bvh::default(),
            slots: Vec::new(),
            places: BTreeMap::new(),
            free: Vec::new(),
        };
        voxels.follow(grid);
        Ok(voxels)
    }

    /// The same with the shape's origin at another place in the grid, which is given in cells.
    ///
    /// A piece from far out in a grid collides as well as any if the origin is near it.
    pub fn with_origin(mut self, origin: impl Into<[f64; N]>) -> Result<Self, PhysicsError> {
        self.lattice.origin = origin.into();
        let reach = 2.0 * BoundsN::<N>::LIMIT.max[0] as f32;
        for coordinate in self.lattice.origin {
            number("a coordinate of the voxels' origin", coordinate as f32, [-reach, reach])?;
        }
        self.places.keys().copied().collect::<Vec<_>>().into_iter().for_each(|key| self.renew(key));
        Ok(self)
    }

    /// The voxels that collide, as of the last update.
    pub fn grid(&self) -> &GridN<T, N> {
        &self.grid
    }

    /// The side of a voxel.
    pub fn side(&self) -> f32 {
        self.lattice.side
    }

    /// Where the shape's origin is in the grid, in cells.
    pub fn origin(&self) -> [f64; N] {
        self.lattice.origin
    }

    /// Makes it agree with `grid`, in time that follows the chunks that changed. In a world, use
    /// [`World::update_voxels`](crate::World::update_voxels).
    pub fn update(&mut self, grid: &GridN<T, N>) {
        self.follow(grid);
    }

    pub(crate) fn is_current(&self, grid: &GridN<T, N>) -> bool {
        self.tracker.is_current(grid)
    }

    pub(crate) fn follow(&mut self, grid: &GridN<T, N>) -> Replaced<T, N> {
        let mut replaced = Replaced { keys: self.tracker.changes(grid), before: GridN::new() };
        replaced.keys.retain(|&key| {
            let new = grid.chunk(key).and_then(|chunk| self.colliding(chunk));
            if new.as_ref() == self.grid.chunk(key) {
                return false;
            }
            let old = match new {
                Some(new) => self.grid.insert_chunk(new),
                None => self.grid.take_chunk(key),
            };
            if let Some(old) = old {
                replaced.before.insert_chunk(old);
            }
            self.renew(key);
            true
        });
        replaced
    }

    /// Whether the update that gave `replaced` filled or emptied a cell that meets `aabb`.
    pub(crate) fn differs_within(&self, replaced: &Replaced<T, N>, aabb: Aabb) -> bool {
        let near = BoundsN::new(self.lattice.cell(aabb.min), self.lattice.cell(aabb.max));
        let mut parts =
            replaced.keys.iter().filter_map(|&key| BoundsN::of_chunk(key).intersection(near));
        parts.any(|part| replaced.before.boxes(part) != self.grid.boxes(part))
    }

    /// What collides of a chunk, unless nothing does.
    fn colliding(&self, chunk: &ChunkN<T, N>) -> Option<ChunkN<T, N>> {
        let Some(collides) = self.collides.filter(|&collides| !chunk.values().all(collides)) else {
            return Some(chunk.clone());
        };
        let mut alone = GridN::new();
        alone.insert_chunk(chunk.clone());
        alone
            .replace(chunk.bounds(), |voxel| voxel.filter(|&voxel| collides(voxel)))
            .expect("it adds no voxel");
        alone.take_chunk(chunk.key())
    }

    /// Forgets a chunk's boxes, and gives it its place in the tree.
    fn renew(&mut self, key: [i32; N]) {
        if let Some(place) = self.places.remove(&key) {
            self.slots[place as usize] = Slot::default();
            self.tree.remove(place);
            self.free.push(place);
        }
        let Some(chunk) = self.grid.chunk(key) else { return };
        let place = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot::default());
            self.slots.len() as u32 - 1
        });
        self.slots[place as usize].key = key;
        self.places.insert(key, place);
        self.tree.insert(place, self.lattice.extent(chunk.bounds()));
    }

    fn cover(&self, place: u32) -> &Cover<N> {
        let Slot { key, cover } = &self.slots[place as usize];
        cover.get_or_init(|| {
            Box::new(Cover::new(&self.grid.boxes(BoundsN::of_chunk(*key)), &self.lattice))
        })
    }
}

impl<T: Voxel + Send + Sync + 'static, const N: usize> From<VoxelsN<T, N>> for Shape {
    fn from(voxels: VoxelsN<T, N>) -> Self {
        Self::custom(voxels)
    }
}

impl<T: Voxel, const N: usize> Debug for VoxelsN<T, N> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Voxels")
            .field("len", &self.grid.len())
            .field("side", &self.side())
            .field("origin", &self.origin())
            .finish_non_exhaustive()
    }
}
