use super::oracle::{Oracle, Ratio};
use super::{for_all, in_each_dimension, noise};
use crate::strategies::{Case, coordinates, hitboxes, layouts};
use crate::{Bounds, Hitbox, InputError, Layout, Within};
use core::array::from_fn;
use proptest::{array::uniform, collection::vec};

/// Whether the box shares volume with a cell of `case`, in exact rationals.
fn overlaps<const N: usize>(
    case: &Case<N>,
    position: [impl Into<f64> + Copy; N],
    size: [f32; N],
) -> bool {
    let oracle = Oracle::new(case);
    case.cells.iter().any(|cell| {
        (0..N).all(|i| {
            let (middle, half, k) = (
                Ratio::of(position[i].into()),
                Ratio::of(f64::from(size[i]) / 2.0),
                f64::from(cell[i]),
            );
            oracle.plane(i, k) < middle.plus(&half)
                && middle.minus(&half) < oracle.plane(i, k + 1.0)
        })
    })
}

#[test]
fn overlaps_and_sweeps_are_what_exact_arithmetic_gives() {
    fn property<const N: usize>() {
        let cells = vec(uniform::<_, N>(-3..3), 0..3 << N);
        for_all(
            1000,
            (layouts::<N>(), cells, hitboxes::<N>(), uniform::<_, N>(coordinates())),
            |(layout, cells, hitbox, motion)| {
                let scale = |x: f32| (x * layout.size()).clamp(-1e38, 1e38);
                let (size, motion) = (hitbox.size().map(scale), motion.map(scale));
                let origin = from_fn(|i| layout.offset()[i] + scale(hitbox.position()[i]));
                let case = Case {
                    size: layout.size(),
                    offset: layout.offset(),
                    cells,
                    origin,
                    direction: motion,
                };
                let hitbox = Hitbox::new(origin, size).unwrap();
                let sweep = layout.sweep(hitbox, motion, &case).unwrap();
                assert_eq!(sweep.started_overlapping, overlaps(&case, origin, size));
                if sweep.started_overlapping {
                    return;
                }
                assert!(!overlaps(&case, sweep.position, size));
                assert!(!overlaps(
                    &case,
                    layout.move_and_slide(hitbox, motion, &case).unwrap().position,
                    size
                ));

                // With a finer position the contact is the same, and a second move starts from all 53 bits.
                let precise = Hitbox::precise(origin.map(f64::from), size).unwrap();
                let first = layout.sweep(precise, motion, &case).unwrap();
                assert_eq!(first.contact, sweep.contact);
                let onward = Hitbox::precise(first.position, size).unwrap();
                let second = layout
                    .move_and_slide(onward, from_fn::<_, N, _>(|i| motion[(i + 1) % N]), &case)
                    .unwrap();
                assert!(!overlaps(&case, first.position, size) && !second.started_overlapping);
                assert!(!overlaps(&case, second.position, size));

                // The box meets a cell when its center enters that cell grown by half the box.
                let (oracle, half) =
                    (Oracle::new(&case), size.map(|side| Ratio::of(f64::from(side) / 2.0)));
                let meets = |&cell: &[i32; N]| {
                    let (entry, exit) = oracle.passage(cell, &half)?;
                    let t = entry.map_or(Ratio::of(0), |entry| entry.0);
                    let flush = |i: usize| {
                        oracle.plane(i, cell[i].into()).minus(&half[i]) == oracle.origin[i]
                    };
                    (t < exit.0
                        && t < Ratio::of(1)
                        && !(0..N).any(|i| motion[i] == 0.0 && flush(i)))
                    .then_some(t)
                };
                let first = case.cells.iter().filter_map(meets).min();
                assert_eq!(sweep.contact.is_some(), first.is_some());
                if let (Some(contact), Some(t)) = (sweep.contact, first) {
                    assert!(t.brackets(&t, contact.t) && meets(&contact.cell) == Some(t));
                    assert!(oracle.opposes(contact.face, contact.face.axis()));
                }
                let t = sweep.contact.map_or(1.0, |contact| contact.t);
                let path: [f64; N] = from_fn(|i| f64::from(origin[i]) + t * f64::from(motion[i]));
                let slack = |i: usize| 1e-3 * f64::from(layout.size()) + 1e-6 * path[i].abs();
                assert!(
                    (0..N).all(|i| (f64::from(sweep.position[i]) - path[i]).abs() <= slack(i)),
                    "{sweep:?}"
                );
            },
        );
    }
    in_each_dimension!(property);
}

/// The cells that a box covers. With these sizes and no offset, every product and sum is exact in an `f64`.
fn covered(position: [f32; 3], size: [f32; 3], cell: f32) -> Bounds<3> {
    let face = |i: usize, side: f64| {
        (f64::from(position[i]) + side * f64::from(size[i])) / f64::from(cell)
    };
    Bounds {
        min: from_fn(|i| face(i, -0.5).floor() as i32),
        max: from_fn(|i| face(i, 0.5).ceil() as i32 - 1),
    }
}

/// Cell sizes, box sizes in cells, and how far from the origin to play.
fn settings() -> impl Iterator<Item = (f32, [f32; 3], i32)> {
    let shapes = [
        (1.0, [0.6, 1.8, 0.6]),
        (1.0, [1.0, 2.0, 1.0]),
        (0.1875, [0.8; 3]),
        (0.1, [1.0, 2.0, 1.0]),
        (0.3, [2.5, 0.5, 1.0]),
    ];
    shapes
        .into_iter()
        .flat_map(|(cell, size)| [0, 10_000].map(|home| (cell, size.map(|side| side * cell), home)))
}

#[test]
fn random_moves_never_enter_a_solid_and_stop_only_against_one() {
    for (cell, size, home) in settings() {
        let world = |at: [i32; 3]| {
            let from_home = at.iter().map(|x| (x - home).abs()).max()?;
            (from_home > 12 || (from_home > 3 && noise(at) < 0.1)).then_some(())
        };
        let is_free =
            |position| covered(position, size, cell).cells().all(|cell| world(cell).is_none());
        let (layout, mut position, mut blocks) =
            (Layout::new(cell).unwrap(), [home as f32 * cell; 3], 0);
        for step in 0..20_000 {
            let (pace, whole) = ([0.01, 1.0, 6.0][step as usize % 3], step % 4 == 0);
            let motion = from_fn(|i| (noise([step, i as i32]) - 0.5) * pace)
                .map(|x| if whole { x.round() } else { x } * cell);
            let slide = layout
                .move_and_slide(Hitbox::new(position, size).unwrap(), motion, &world)
                .unwrap();
            assert!(
                is_free(slide.position) && !slide.started_overlapping,
                "{position:?} by {motion:?}"
            );
            for i in (0..3).filter(|&i| slide.blocked[i].is_none()) {
                let error = (slide.position[i] - (position[i] + motion[i])).abs();
                assert!(
                    error <= 4e-7 * (position[i].abs() + 6.0 * cell),
                    "{position:?} by {motion:?}: {slide:?}"
                );
            }
            blocks += slide.blocked.iter().flatten().count();
            position = slide.position;
        }
        assert!(blocks > 1000, "only {blocks} contacts");
    }
}

#[test]
fn sliding_along_a_floor_and_a_wall_never_catches_on_a_seam() {
    for (cell, size, home) in settings() {
        for along in 0..3 {
            let gutter = |at: [i32; 3]| (0..3).any(|i| i != along && at[i] < home).then_some(());
            let (layout, mut position) =
                (Layout::new(cell).unwrap(), [(home + 2) as f32 * cell; 3]);
            for step in 0..4000 {
                let stride = (noise([step]) - 0.5) * 4.0;
                let stride =
                    if step % 2 == 0 { stride } else { (stride * 2.0).round() / 2.0 } * cell;
                let motion = from_fn(|i| if i == along { stride } else { -2.0 * cell });
                let slide = layout
                    .move_and_slide(Hitbox::new(position, size).unwrap(), motion, &gutter)
                    .unwrap();
                let blocked = slide.blocked.map(|face| face.map(|face| face.normal()[face.axis()]));
                assert_eq!(
                    blocked,
                    from_fn(|i| (i != along).then_some(1)),
                    "{position:?} by {motion:?}"
                );
                assert!((slide.position[along] - (position[along] + stride)).abs() < 0.005 * cell);
                assert!(
                    covered(slide.position, size, cell).cells().all(|cell| gutter(cell).is_none())
                );
                position = slide.position;
            }
        }
    }
}

#[test]
fn a_box_fits_a_gap_of_its_own_size() {
    let tunnel = |[_, y]: [i32; 2]| (y != 0).then_some(());
    let hitbox = Hitbox::new([0.5; 2], [1.0; 2]).unwrap();
    assert!(!Layout::UNIT.overlaps(hitbox, &tunnel));
    assert!(
        Layout::UNIT.overlaps(Hitbox::new([0.5, 0.5_f32.next_up()], [1.0; 2]).unwrap(), &tunnel)
    );
    assert_eq!(
        Layout::UNIT.move_and_slide(hitbox, [7.0, 0.25], &tunnel).unwrap().position,
        [7.5, 0.5]
    );
}

#[test]
fn a_box_with_no_f32_place_in_a_gap_stops_before_it() {
    // The box falls past a gap of its own height, and is level with it just as it reaches the wall.
    let wall = |[x, y]: [i32; 2]| (x == 1 && y != 0).then_some(());
    for lift in [1e-10, -1e-10] {
        let layout = Layout::UNIT.with_offset([lift, -lift]).unwrap();
        let sweep =
            layout.sweep(Hitbox::new([-0.5, 1.5], [1.0; 2]).unwrap(), [2.0, -2.0], &wall).unwrap();
        assert!(sweep.contact.is_some());
        assert!(!layout.overlaps(Hitbox::new(sweep.position, [1.0; 2]).unwrap(), &wall));
        assert!(sweep.position.iter().all(|x| (x - 0.5).abs() < 1e-6), "{sweep:?}");
    }
}

#[test]
fn a_box_that_meets_an_edge_exactly_crosses_x_first() {
    let lone = |cell: [i32; 2]| (cell == [2, 2]).then_some(());
    let hitbox = Hitbox::new([0.5; 2], [1.0; 2]).unwrap();
    let contact = Layout::UNIT.sweep(hitbox, [4.0; 2], &lone).unwrap().contact.unwrap();
    assert_eq!((contact.face.normal(), contact.t), ([0, -1], 0.25));
    assert_eq!(Layout::UNIT.move_and_slide(hitbox, [4.0; 2], &lone).unwrap().position, [4.5, 1.5]);
}

#[test]
fn a_slide_keeps_the_motion_along_the_floor_in_either_direction() {
    let floor = |[_, y]: [i32; 2]| (y < 0).then_some(());
    for way in [3.0, -3.0] {
        let hitbox = Hitbox::new([0.0, 1.5], [1.0; 2]).unwrap();
        assert_eq!(
            Layout::UNIT.move_and_slide(hitbox, [way, -2.0], &floor).unwrap().position,
            [way, 0.5]
        );
    }
}

#[test]
fn a_box_that_starts_overlapping_is_told_so_and_can_walk_out() {
    let slide = |position, motion, world: &dyn Fn([i32; 2]) -> bool| {
        let hitbox = Hitbox::new(position, [0.5, 1.5]).unwrap();
        let slide =
            Layout::UNIT.move_and_slide(hitbox, motion, &|cell| world(cell).then_some(())).unwrap();
        assert!(slide.started_overlapping);
        slide.position
    };
    // Buried in a hill, it walks out, as far as the next wall.
    assert_eq!(slide([0.0, 0.0], [20.0, 0.0], &|[x, _]| !(5..9).contains(&x)), [8.75, 0.0]);
    // Sunk in a floor, it walks up to a wall and jumps, but goes no cell deeper.
    let room = |[x, y]: [i32; 2]| y < 0 || x > 5;
    assert_eq!(slide([0.0, 0.5], [20.0, 0.0], &room), [5.75, 0.5]);
    assert_eq!(slide([0.0, 0.5], [0.0, 3.0], &room), [0.0, 3.5]);
    assert_eq!(slide([0.0, 0.5], [0.0, -20.0], &room), [0.0, -0.25]);
}

#[test]
fn huge_boxes_and_motions_cost_only_what_is_within_the_bounds() {
    let full = |_: [i32; 2]| Some(());
    let block = Within::new(Bounds::new([0; 2], [3; 2]), &full);
    let sweep = |position, size, motion| {
        Layout::UNIT.sweep(Hitbox::new(position, size).unwrap(), motion, &block).unwrap()
    };
    assert_eq!(sweep([-1e30, 0.0], [1.0, 1e30], [3e30, 0.0]).position, [-0.5, 0.0]);
    assert_eq!(sweep([9.0, 9.0], [1.0; 2], [1e30, -1e30]).position, [1e30, -1e30]);
    assert_eq!(sweep([3e38, 9.0], [1.0; 2], [3e38, 0.0]).position, [f32::MAX, 9.0]);
}

#[test]
fn a_box_or_motion_that_is_not_finite_is_refused() {
    assert_eq!(Hitbox::new([0.0; 2], [1.0, 0.0]), Err(InputError::Size(0.0)));
    assert_eq!(Hitbox::new([f32::INFINITY; 2], [1.0; 2]), Err(InputError::Position(f32::INFINITY)));
    let (hitbox, void) = (Hitbox::new([0.0; 2], [1.0; 2]).unwrap(), |_| None::<()>);
    assert_eq!(
        Layout::UNIT.sweep(hitbox, [0.0, f32::INFINITY], &void),
        Err(InputError::Motion(f32::INFINITY))
    );
    assert!(Layout::UNIT.move_and_slide(hitbox, [f32::NAN, 0.0], &void).is_err());
}
