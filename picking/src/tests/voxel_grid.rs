use super::{for_all, hard_cases, noise};
use crate::strategies::Case;
use crate::{Bounds, Face, Layout, Ray, Solids, Within};
use core::array::from_fn;
use core::cell::Cell;
use proptest::array::uniform;
use voxel::Grid;

#[test]
fn a_voxel_grid_answers_as_the_plain_walk_does_within_its_view() {
    for_all(
        1000,
        (hard_cases::<3>(), proptest::option::of(uniform::<_, 3>(0..4))),
        |(case, cut)| {
            let mut grid = Grid::from_voxels(case.cells.iter().map(|&cell| (cell, ()))).unwrap();
            let Bounds { min, max } = Bounds::from_cells(case.cells.iter().copied());
            let view = cut.map(|cut| Bounds::new(from_fn(|i| min[i] + cut[i]), max));
            grid.set_view(view.map(voxel::Bounds::from));
            let cells = case
                .cells
                .iter()
                .copied()
                .filter(|&cell| view.is_none_or(|view| view.contains(cell)))
                .collect();
            let (layout, ray, shown) = (case.layout(), case.ray(), Case { cells, ..case });
            assert_eq!(layout.cast(ray, &grid), layout.cast(ray, &shown));
            // From afar the last digit of a graze's t depends on the bounds, so those are the same here.
            let get = |cell| shown.get(cell);
            let plain = Within::new(Solids::bounds(&grid).unwrap(), &get);
            assert_eq!(layout.pick(ray, &grid), layout.pick(ray, &plain));
        },
    );
}

#[test]
fn skipping_at_every_scale_equals_the_plain_walk() {
    // Clumps of all sizes, so that there are empty regions of all sizes.
    let solid = |k: i32| {
        from_fn(|i| {
            ((noise([k / 40, i as i32]) - 0.5) * 600.0
                + noise([k, i as i32, 0]) * (k / 40 % 12 * 4) as f32) as i32
        })
    };
    let grid = Grid::from_voxels((0..4000).map(|k| (solid(k), k as u8))).unwrap();
    let get = |cell| grid.get(cell);
    let plain = Within::new(grid.bounds().unwrap().into(), &get);
    for_all(
        2000,
        (0..4000, uniform::<_, 3>(-7..=7), 1..60, 0..3_usize),
        |(k, step, back, rough)| {
            let target: [i32; 3] = solid(k);
            let origin = from_fn(|i| {
                (target[i] - back * step[i]) as f32 + if i < rough { noise([k, back]) } else { 0.0 }
            });
            let Ok(ray) = Ray::new(origin, step.map(|x| x as f32)) else { return };
            assert_eq!(Layout::UNIT.cast(ray, &grid), Layout::UNIT.cast(ray, &plain));
            assert_eq!(Layout::UNIT.pick(ray, &grid), Layout::UNIT.pick(ray, &plain));
        },
    );
}

/// The cell that `ray` picks, and the number of steps that took.
fn pick_counting(ray: Ray<3>, grid: &Grid<u8>) -> (Option<[i32; 3]>, u32) {
    struct Counted<'a>(&'a Grid<u8>, Cell<u32>);
    impl Solids<3> for Counted<'_> {
        type Value = u8;
        fn get(&self, cell: [i32; 3]) -> Option<u8> {
            self.0.get(cell)
        }
        fn bounds(&self) -> Option<Bounds<3>> {
            Solids::bounds(self.0)
        }
        fn empty_along(
            &self,
            cell: [i32; 3],
            misses: &dyn Fn(Bounds<3>) -> bool,
        ) -> Option<Bounds<3>> {
            self.1.update(|steps| steps + 1);
            self.0.empty_along(cell, misses)
        }
    }
    let grid = Counted(grid, Cell::new(0));
    (Layout::UNIT.pick(ray, &Within::new(Bounds::ALL, &grid)).map(|hit| hit.cell), grid.1.get())
}

#[test]
fn two_voxels_a_million_apart_are_picked_in_few_steps() {
    let far = [1_000_000, 700_001, -300_002];
    let grid = Grid::from_voxels([([0; 3], 1), (far, 2)]).unwrap();
    let ray = Ray::segment([1.5, 0.7, 0.2], far.map(|x| x as f32 + 0.5)).unwrap();
    let (cell, steps) = pick_counting(ray, &grid);
    assert!(cell == Some(far) && steps < 300, "{cell:?} in {steps} steps");
}

#[test]
fn a_chunk_is_crossed_in_the_fewest_steps_that_its_summaries_allow() {
    let along_x = |cells: &[[i32; 3]]| {
        let ends = [[-1, 0, 0], [64, 9, 9]];
        let grid = Grid::from_voxels(cells.iter().chain(&ends).map(|&cell| (cell, 1))).unwrap();
        let (cell, steps) =
            pick_counting(Ray::new([0.5, 9.5, 9.5], [1.0, 0.0, 0.0]).unwrap(), &grid);
        assert_eq!(cell, Some([64, 9, 9]));
        steps - 1
    };
    assert_eq!(along_x(&[]), 1);
    // The ray misses the box around the chunk's solids.
    assert_eq!(along_x(&[[30, 20, 20]]), 1);
    // It crosses that box: two cubes of 32, or one and then a cube of 16 and two of 8.
    assert_eq!(along_x(&[[0, 63, 0], [63, 0, 63]]), 2);
    assert_eq!(along_x(&[[0, 63, 0], [63, 0, 63], [63, 0, 0]]), 4);
}

#[test]
fn faces_convert_both_ways() {
    for face in voxel::Face::ALL {
        assert_eq!((Face::from(face).normal(), Face::from(face).into()), (face.normal(), face));
    }
}
