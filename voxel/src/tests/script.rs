//! Reads bytes as a series of operations, does each to a grid and to the model, and compares the two.
//! The property tests and the `grid` fuzz target both run it.

use std::array::from_fn;
use std::collections::{BTreeMap, BTreeSet};
use std::vec;
use std::vec::Vec;

use super::model::{Cache, Cell, Model};
use crate::strategies::Edit;
use crate::{
    Ball, Bounds, ChangeTracker, Chunk, Face, Grid, Orientation, Region, Unloaded, Voxel, chunk_key,
};

/// A voxel of every kind that the mesher tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Block {
    Stone(u8),
    Glass(u8),
    /// Hides water of any level.
    Water(u8),
    /// Hides nothing, not even its equals.
    Leaves,
    /// No cube, but it hides the face under it.
    Slab,
}

impl Block {
    pub(crate) fn new(byte: u8) -> Option<Self> {
        let variant = byte / 16;
        Some(match byte % 16 {
            0..=3 => return None,
            4..=7 => Self::Stone(0),
            8..=10 => Self::Stone(variant),
            11 => Self::Glass(variant % 2),
            12 | 13 => Self::Water(variant % 3),
            14 => Self::Leaves,
            _ => Self::Slab,
        })
    }
}

impl Voxel for Block {
    fn is_opaque(self) -> bool {
        matches!(self, Self::Stone(_) | Self::Slab)
    }

    fn is_cube(self) -> bool {
        self != Self::Slab
    }

    fn hides(self, other: Self, face: Face) -> bool {
        match self {
            Self::Water(_) => matches!(other, Self::Water(_)),
            Self::Leaves => false,
            Self::Slab => face == Face::Top,
            _ => self == other,
        }
    }
}

/// Missing bytes read as zeros.
struct Input<'a> {
    bytes: &'a [u8],
    corner: Cell,
    /// Whether boxes may cover whole layers. Such a script is cut short, to keep the model quick.
    is_large: bool,
}

impl Input<'_> {
    fn byte(&mut self) -> u8 {
        self.bytes.split_off_first().copied().unwrap_or(0)
    }

    fn offset(&mut self) -> Cell {
        from_fn(|_| i32::from(self.byte().cast_signed()) % 5)
    }

    fn place(&self, offset: Cell) -> Cell {
        from_fn(|i| (self.corner[i] + offset[i]).clamp(Bounds::LIMIT.min[i], Bounds::LIMIT.max[i]))
    }

    /// Most are small, or long on one side.
    fn bounds(&mut self) -> Bounds {
        let (mut first, mut last) = (self.offset(), self.offset());
        match usize::from(self.byte()) {
            192.. if self.is_large => (first, last) = ([-1, first[1], -1], [64, first[1], 64]),
            axis if axis % 12 < 3 => last[axis % 12] = i32::from(self.byte().cast_signed()) % 71,
            _ => {}
        }
        let [first, last] = [first, last].map(|offset| self.place(offset));
        Bounds::new(first, first).union(Bounds::new(last, last))
    }

    fn region(&mut self) -> Region {
        let (offset, bounds) = (self.offset(), self.bounds());
        let ball = Ball::new(self.place(offset), f32::from(self.byte()) / 64.0);
        let fits = Bounds::LIMIT.union(ball.bounds()) == Bounds::LIMIT;
        if fits && self.byte().is_multiple_of(2) { ball.into() } else { bounds.into() }
    }
}

fn cells_of(region: Region) -> impl Iterator<Item = Cell> {
    region.bounds().cells().filter(move |&cell| region.contains(cell))
}

fn solids(grid: &Grid<Block>) -> BTreeMap<Cell, Block> {
    let mut model = Model::new();
    model.solids.extend(grid.iter());
    model.check_cells(grid);
    model.solids
}

pub(crate) fn run(bytes: &[u8]) {
    let mut input = Input { bytes, corner: [0; 3], is_large: false };
    input.is_large = input.byte() % 32 == 9;
    input.corner =
        from_fn(|_| [0, 64, -256, 16, 0, 1 << 24, -(1 << 24)][usize::from(input.byte()) % 7]);
    let probe = input.region();
    let (mut grid, mut model, mut cache) = (Grid::new(), Model::new(), Cache::new());
    if input.byte() % 4 == 1 {
        grid.set_unloaded(Unloaded::Solid);
        model.loaded = Some(BTreeSet::new());
    }
    let mut tracker = ChangeTracker::new();
    for _ in 0..if input.is_large { 4 } else { 24 } {
        if input.bytes.is_empty() {
            break;
        }
        let (before, old) = (grid.clone(), model.solids.clone());
        let is_edit = step(&mut input, &mut grid, &mut model);
        assert_eq!(before.iter().collect::<BTreeMap<_, _>>(), old, "a clone is not changed");
        let stale = tracker.changes(&grid);
        assert!(stale.is_empty() || old != model.solids || !is_edit || model.loaded.is_some());
        if let Some(loaded) = &mut model.loaded {
            let now: BTreeSet<_> = grid.loaded().collect();
            assert!(model.solids.keys().all(|&cell| now.contains(&chunk_key(cell))));
            assert!(loaded.is_subset(&now), "only taking a chunk out unloads it");
            *loaded = now;
        }
        if input.byte().is_multiple_of(2) {
            cache.check(&grid);
        }
    }
    cache.check(&grid);
    model.check_cells(&grid);
    model.check_masks(&grid);
    model.check_meshes(&grid);
    model.check_boxes(&grid, grid.view().unwrap_or(Bounds::LIMIT));
    check_readers(probe, &grid, &model);
}

/// One operation. Returns whether it is one that makes nothing stale unless it changes a cell.
fn step(input: &mut Input, grid: &mut Grid<Block>, model: &mut Model<Block>) -> bool {
    let (choice, region) = (input.byte(), input.region());
    let (bounds, [a, b]) = (region.bounds(), [input.byte(), input.byte()].map(Block::new));
    let mut simple = |edit: Edit<Block>| {
        edit.apply(grid).unwrap();
        model.apply(edit);
        !matches!(edit, Edit::View(_))
    };
    let swap =
        |old: Option<Block>| if old == a { b } else { old.filter(|&old| old != Block::Leaves) };
    match choice % 16 {
        0..=2 => return simple(Edit::Set(bounds.min, a)),
        3 | 4 => match region {
            Region::Ball(ball) => {
                grid.fill_ball(ball, a).unwrap();
                cells_of(region).for_each(|cell| model.set(cell, a));
            }
            _ => return simple(Edit::Fill(bounds, a)),
        },
        5 => return simple(Edit::Checker(bounds, [a, b])),
        6 => return simple(Edit::View(a.map(|_| bounds.grow(1)))),
        7 => {
            grid.replace(region, swap).unwrap();
            cells_of(region)
                .for_each(|cell| model.set(cell, swap(model.solids.get(&cell).copied())));
        }
        8 | 9 => {
            let noise = |[x, y, z]: Cell| {
                Block::new((x >> 1 ^ z).wrapping_mul(y.wrapping_mul(14) | 37) as u8)
            };
            let new = |cell, old: Option<Block>| if old == a { b } else { noise(cell).or(old) };
            grid.update(region, new).unwrap();
            cells_of(region)
                .for_each(|cell| model.set(cell, new(cell, model.solids.get(&cell).copied())));
        }
        10..=12 => copy(input, region, choice % 16 == 10, grid, model),
        13 => {
            let key = chunk_key(bounds.min);
            let old: Vec<_> =
                model.solids.extract_if(.., |&cell, _| chunk_key(cell) == key).collect();
            let taken = grid.take_chunk(key);
            assert_eq!(
                taken.iter().flat_map(Chunk::iter).collect::<BTreeMap<_, _>>(),
                old.iter().copied().collect()
            );
            assert!(!grid.is_loaded(key));
            model.loaded.iter_mut().for_each(|loaded| _ = loaded.remove(&key));
            if let Some(chunk) = taken.filter(|_| a.is_some()) {
                assert_eq!(grid.insert_chunk(chunk), None);
                model.solids.extend(old);
            } else if b.is_some() {
                assert_eq!(grid.insert_chunk(Chunk::empty(key).unwrap()), None);
                assert!(grid.is_loaded(key));
            }
            return false;
        }
        _ => split(bounds, bounds.grow(i32::from(input.byte() % 8)), grid, model),
    }
    true
}

/// Pastes the grid's solids in `region`, or copies all the cells of its bounds, to nearby.
fn copy(
    input: &mut Input,
    region: Region,
    with_air: bool,
    grid: &mut Grid<Block>,
    model: &mut Model<Block>,
) {
    let orientation = Orientation::all().nth(input.byte().into()).unwrap_or_default();
    let (turned, shift) = (orientation.cell(input.corner), input.offset());
    let offset: Cell = from_fn(|i| input.corner[i] - turned[i] + shift[i]);
    let region = if with_air { region.bounds().into() } else { region };
    let moved = |cell| {
        (from_fn(|i| orientation.cell(cell)[i] + offset[i]), model.solids.get(&cell).copied())
    };
    let writes: Vec<(Cell, _)> =
        cells_of(region).map(moved).filter(|(_, value)| with_air || value.is_some()).collect();
    let result = if with_air {
        grid.copy_from(&grid.clone(), region.bounds(), orientation, offset)
    } else {
        grid.paste(&grid.extract(region), orientation, offset)
    };
    assert_eq!(
        result.is_ok(),
        writes.iter().all(|&(cell, value)| value.is_none() || Bounds::LIMIT.contains(cell))
    );
    writes.into_iter().filter(|_| result.is_ok()).for_each(|(cell, value)| model.set(cell, value));
}

fn split(dug: Bounds, reach: Bounds, grid: &mut Grid<Block>, model: &mut Model<Block>) {
    let connects = |block| !matches!(block, Block::Water(_));
    let mut left: BTreeMap<_, _> =
        model.solids.clone().into_iter().filter(|&(_, block)| connects(block)).collect();
    let mut expected = BTreeSet::new();
    while let Some(first) = left.pop_first() {
        let (mut piece, mut front, mut is_held) = (BTreeMap::new(), vec![first], false);
        while let Some((cell, block)) = front.pop() {
            piece.insert(cell, block);
            let around = Face::ALL.map(|face| face.neighbor(cell));
            is_held |= !reach.contains(cell) || around.iter().any(|&cell| model.is_wall(cell));
            front.extend(around.iter().filter_map(|cell| left.remove_entry(cell)));
        }
        if !is_held && piece.keys().any(|&cell| dug.grow(1).contains(cell)) {
            piece.keys().for_each(|&cell| model.set(cell, None));
            expected.insert(piece);
        }
    }
    let pieces = grid.split_floating(dug, reach, connects);
    assert_eq!((pieces.len(), pieces.iter().map(solids).collect()), (expected.len(), expected));
}

fn check_readers(region: Region, grid: &Grid<Block>, model: &Model<Block>) {
    let mut within = model.solids.clone();
    within.retain(|&cell, _| region.contains(cell));
    let mut listed: Vec<_> = grid.iter_within(region).collect();
    listed.sort_unstable();
    assert!(listed.into_iter().eq(within.clone()));
    assert_eq!(solids(&grid.extract(region)), within);

    let mut array = vec![Some(Block::Stone(99)); region.bounds().volume() as usize];
    grid.copy_to(region.bounds(), &mut array, |value| value).unwrap();
    assert!(
        array.into_iter().eq(region.bounds().cells().map(|cell| model.solids.get(&cell).copied()))
    );

    // The one that counts comes last.
    let mut ranked: Vec<_> = model.solids.iter().collect();
    ranked.sort_by_key(|&(&[x, y, z], _)| (y, -z, -x));
    let mut halved = BTreeMap::new();
    halved.extend(ranked.into_iter().map(|(cell, &block)| (cell.map(|c| c >> 1), block)));
    assert_eq!(solids(&grid.halved()), halved);
}
