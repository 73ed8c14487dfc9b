use super::{for_all, noise};
use crate::{Bounds, Filter, Hitbox, Layout, Ray, Solids, Whole, Within};
use core::array::from_fn;
use core::cell::Cell;
use proptest::array::uniform;
use voxel::Grid;

#[test]
fn a_floor_that_is_cut_from_view_still_bears_a_box() {
    let mut grid =
        Grid::from_fn(voxel::Bounds::new([-9, -1, -9], [9, -1, 9]), |_| Some(())).unwrap();
    grid.set_view(Some(voxel::Bounds::new([0; 3], [9; 3])));
    let player = Hitbox::new([0.0, 3.0, 0.0], [1.0, 2.0, 1.0]).unwrap();
    let wrapped = Within::new(Bounds::ALL, &grid);
    let wrapped = Filter::new(&wrapped, |()| true);
    assert_eq!(
        Layout::UNIT.move_and_slide(player, [0.0, -9.0, 0.0], &grid).unwrap().position[1],
        1.0
    );
    assert_eq!(Layout::UNIT.sweep(player, [0.0, -9.0, 0.0], &wrapped).unwrap().position[1], 1.0);

    let down = Ray::new([0.5; 3], [0.0, -1.0, 0.0]).unwrap();
    assert_eq!(Layout::UNIT.cast(down, &grid), None);
    assert_eq!(Layout::UNIT.cast(down, &Whole(&grid)).unwrap().cell, [0, -1, 0]);
}

#[test]
fn skipping_and_filtering_change_no_answer() {
    let solid = |k: i32| {
        from_fn(|i| {
            ((noise([k / 40, i as i32]) - 0.5) * 200.0
                + noise([k, i as i32, 0]) * (k / 40 % 9 * 2) as f32) as i32
        })
    };
    let grid = Grid::from_voxels((0..2000).map(|k| (solid(k), k as u8 % 3))).unwrap();
    let filtered = Filter::new(&grid, |&value| value != 0);
    let get = |cell| grid.get(cell).filter(|&value| value != 0);
    let plain = Within::new(grid.bounds().unwrap().into(), &get);
    let (steps, sizes) = (uniform::<_, 3>(-4..=4), uniform::<_, 3>(1..24));
    for_all(1000, (0..2000, steps, 0..40, sizes, 0..3_usize), |(k, step, back, size, rough)| {
        let target: [i32; 3] = solid(k);
        let origin = from_fn(|i| {
            (target[i] - back * step[i]) as f32 + if i < rough { noise([k, back]) } else { 0.0 }
        });
        let (hitbox, motion) = (
            Hitbox::new(origin, size.map(|n| n as f32 / 2.0)).unwrap(),
            step.map(|x| x as f32 * 50.0),
        );
        let sweep = Layout::UNIT.sweep(hitbox, motion, &filtered).unwrap();
        assert_eq!(Ok(sweep), Layout::UNIT.sweep(hitbox, motion, &plain));
        // Of the cells that are met at once, the first in order.
        if let Some(contact) = sweep.contact.filter(|_| !sweep.started_overlapping) {
            let earlier = |cell: [i32; 3]| {
                get(cell).filter(|_| cell.iter().rev().lt(contact.cell.iter().rev()))
            };
            let other = Layout::UNIT.sweep(
                hitbox,
                motion,
                &Within::new(grid.bounds().unwrap().into(), &earlier),
            );
            assert!(
                other
                    .unwrap()
                    .contact
                    .is_none_or(|other| (other.t, other.face) != (contact.t, contact.face))
            );
        }
        if let Ok(ray) = Ray::new(origin, motion) {
            assert_eq!(Layout::UNIT.cast(ray, &filtered), Layout::UNIT.cast(ray, &plain));
        }
    });
}

#[test]
fn boxes_cross_empty_space_in_few_steps() {
    struct Counted(Grid<u8>, Cell<u32>);
    impl Solids<3> for Counted {
        type Value = u8;
        fn get(&self, cell: [i32; 3]) -> Option<u8> {
            self.1.update(|reads| reads + 1);
            self.0.get(cell)
        }
        fn empty_region(&self, cell: [i32; 3]) -> Option<Bounds<3>> {
            self.1.update(|reads| reads + 1);
            self.0.empty_region(cell)
        }
    }
    let far = [1_000_000, 700_000, -300_000];
    let grid =
        Counted(Grid::from_voxels([([-1; 3], 1), ([256; 3], 1), (far, 2)]).unwrap(), Cell::new(0));
    let wet = Filter::new(&grid, |&value| value == 2);
    assert!(!Layout::UNIT.overlaps(Hitbox::new([128.0; 3], [256.0; 3]).unwrap(), &wet));
    assert!(grid.1.take() < 200, "of 16 million cells");
    let slab = Hitbox::new([128.0, 0.5, 128.0], [256.0, 1.0, 256.0]).unwrap();
    assert_eq!(Layout::UNIT.sweep(slab, [0.0, 255.0, 0.0], &wet).unwrap().contact, None);
    assert!(grid.1.take() < 1000, "of 16 million cells");
    let sweep =
        Layout::UNIT.sweep(Hitbox::new([0.5; 3], [1.0; 3]).unwrap(), far.map(|x| x as f32), &wet);
    assert_eq!(sweep.unwrap().contact.unwrap().cell, far);
    assert!(grid.1.get() < 5000, "{} reads for two million layers", grid.1.get());
}
