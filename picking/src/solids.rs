//! The caller's grid.

use core::array::from_fn;

/// A box of cells, from `min` to `max` with both included. It is empty if `min` exceeds `max` on any axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields, bound = "[i32; N]: serde::Serialize + serde::de::DeserializeOwned")
)]
pub struct Bounds<const N: usize> {
    /// The lowest cell.
    pub min: [i32; N],
    /// The highest cell.
    pub max: [i32; N],
}

impl<const N: usize> Bounds<N> {
    /// No cells.
    pub const EMPTY: Self = Self { min: [0; N], max: [-1; N] };

    /// Every cell that a query can reach. The outermost `i32`s are left out, so that each has all its neighbors.
    pub const ALL: Self = Self { min: [i32::MIN + 1; N], max: [i32::MAX - 1; N] };

    /// The cells from `min` to `max`, both included.
    #[inline]
    pub fn new(min: impl Into<[i32; N]>, max: impl Into<[i32; N]>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    /// The cube of `2^level` cells a side, aligned to multiples of that, which holds `cell`: its chunk or octree node.
    #[inline]
    pub fn aligned(cell: impl Into<[i32; N]>, level: u32) -> Self {
        let (cell, low_bits) = (cell.into(), !(-1 << level.min(31)));
        Self { min: from_fn(|i| cell[i] & !low_bits), max: from_fn(|i| cell[i] | low_bits) }
    }

    /// The least box that holds all of `cells`.
    pub fn from_cells(cells: impl IntoIterator<Item = impl Into<[i32; N]>>) -> Self {
        let boxes = cells.into_iter().map(|cell| Self::aligned(cell, 0));
        let union = |a: Self, b: Self| Self {
            min: from_fn(|i| a.min[i].min(b.min[i])),
            max: from_fn(|i| a.max[i].max(b.max[i])),
        };
        boxes.reduce(union).unwrap_or(Self::EMPTY)
    }

    /// Whether the box has no cells.
    #[inline]
    pub fn is_empty(self) -> bool {
        (0..N).any(|i| self.min[i] > self.max[i])
    }

    /// Whether `cell` is in the box.
    #[inline]
    pub fn contains(self, cell: impl Into<[i32; N]>) -> bool {
        let cell = cell.into();
        (0..N).all(|i| self.min[i] <= cell[i] && cell[i] <= self.max[i])
    }

    /// The cells that are in both, if there are any.
    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        Some(self.clip(other)).filter(|both| !both.is_empty())
    }

    /// The cells that are in both, as a box that may be empty.
    #[inline]
    pub(crate) fn clip(self, other: Self) -> Self {
        Self {
            min: from_fn(|i| self.min[i].max(other.min[i])),
            max: from_fn(|i| self.max[i].min(other.max[i])),
        }
    }

    /// The cells, x fastest.
    pub fn cells(self) -> impl Iterator<Item = [i32; N]> {
        core::iter::successors((!self.is_empty()).then_some(self.min), move |&cell| {
            let axis = (0..N).find(|&i| cell[i] < self.max[i])?;
            Some(from_fn(|i| if i < axis { self.min[i] } else { cell[i] + i32::from(i == axis) }))
        })
    }
}

/// A grid that queries can read: which cells are solid, and with what.
///
/// A closure from `[i32; N]` to `Option<T>` is one, and with the `voxel` feature so is a `voxel::Grid`.
/// For a type of your own only [`get`](Self::get) is required; the others make queries cheaper, or hide cells from rays.
///
/// ```
/// use picking::{Bounds, Layout, Ray, Solids};
///
/// /// Ground below y = 0, out to a million cells.
/// struct Plain;
///
/// impl Solids<3> for Plain {
///     type Value = ();
///
///     fn get(&self, [_, y, _]: [i32; 3]) -> Option<()> {
///         (y < 0).then_some(())
///     }
///
///     fn bounds(&self) -> Option<Bounds<3>> {
///         Some(Bounds::new([-1_000_000; 3], [1_000_000; 3]))
///     }
///
///     fn empty_region(&self, [_, y, _]: [i32; 3]) -> Option<Bounds<3>> {
///         (y >= 0).then(|| Bounds::new([i32::MIN, 0, i32::MIN], [i32::MAX; 3]))
///     }
/// }
///
/// // One step, not half a million.
/// let hit = Layout::UNIT.cast(Ray::new([0.5, 1.0, 0.5], [500_000.0, -1.0, 0.0])?, &Plain).unwrap();
/// assert_eq!(hit.cell, [500_000, -1, 0]);
/// # Ok::<(), picking::InputError>(())
/// ```
pub trait Solids<const N: usize> {
    /// What a solid cell holds. It comes back in the hit.
    type Value;

    /// The content of `cell`, or `None` if it is empty. Queries ask only for cells within [`bounds`](Self::bounds).
    fn get(&self, cell: [i32; N]) -> Option<Self::Value>;

    /// The box outside which every cell counts as empty, or `None` for an endless grid. It is asked once a query.
    #[inline]
    fn bounds(&self) -> Option<Bounds<N>> {
        None
    }

    /// What stops a moving box at `cell`. A grid that hides some of its cells from rays answers for those too, so that
    /// nobody falls through a floor that is out of view.
    #[inline]
    fn obstacle(&self, cell: [i32; N]) -> Option<Self::Value> {
        self.get(cell)
    }

    /// Like [`bounds`](Self::bounds), for the [obstacles](Self::obstacle).
    #[inline]
    fn obstacle_bounds(&self) -> Option<Bounds<N>> {
        self.bounds()
    }

    /// A box around `cell` with neither solid nor obstacle, for queries to cross in one step.
    ///
    /// `None` is always right: it means "solid, or not known", and [`get`](Self::get) is asked next.
    /// The box may reach past [`bounds`](Self::bounds). Skipping it never changes an answer.
    #[inline]
    fn empty_region(&self, cell: [i32; N]) -> Option<Bounds<N>> {
        let _ = cell;
        None
    }

    /// [`empty_region`](Self::empty_region), for a grid that keeps a tight box around each chunk's solids.
    ///
    /// If `misses` accepts a box, the ray never comes near it, and the solids in it may count as empty.
    #[inline]
    fn empty_along(&self, cell: [i32; N], misses: &dyn Fn(Bounds<N>) -> bool) -> Option<Bounds<N>> {
        let _ = misses;
        self.empty_region(cell)
    }
}

impl<const N: usize, T, F: Fn([i32; N]) -> Option<T>> Solids<N> for F {
    type Value = T;

    #[inline]
    fn get(&self, cell: [i32; N]) -> Option<T> {
        self(cell)
    }
}

/// The cells of `solids` that a query may ask for.
#[inline]
pub(crate) fn extent<const N: usize>(solids: &(impl Solids<N> + ?Sized)) -> Bounds<N> {
    solids.bounds().map_or(Bounds::ALL, |bounds| bounds.clip(Bounds::ALL))
}
