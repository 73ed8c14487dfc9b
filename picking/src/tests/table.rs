use super::{for_all, noise};
use crate::strategies::layouts;
use crate::{Bounds, InputError, IsometricView, Layout, PickTable, Ray, Within};
use core::array::from_fn;
use core::cell::Cell;
use proptest::prelude::*;
use proptest::{array::uniform, collection::vec};

fn views() -> impl Strategy<Value = IsometricView> {
    prop_oneof![Just(IsometricView::True), Just(IsometricView::Lattice)]
}

fn boxes() -> impl Strategy<Value = Bounds<3>> {
    (uniform(-70..70), uniform(0..6)).prop_map(|(min, extra): ([i32; 3], [i32; 3])| Bounds {
        min,
        max: from_fn(|i| min[i] + extra[i]),
    })
}

#[test]
fn a_lookup_equals_a_cast_inside_every_tile() {
    for_all(100, (layouts(), views(), boxes(), 0.0..0.6_f32), |(layout, view, bounds, density)| {
        let world = |cell| (noise(cell) < density).then_some(());
        let table = PickTable::new(layout, view, bounds, &world).unwrap();
        let [a, b, _] = view.direction().map(|x| -x);
        let ([left, bottom, back], [right, top, front]) =
            (bounds.min.map(|x| x as f32), bounds.max.map(|x| x as f32));
        // Two points in each half of each square of the screen, seen from above the box and a little past its outline.
        let y = top + 2.0;
        for row in (a * bottom - b * front - b) as i32 - 2..(a * top - b * back + a) as i32 + 2 {
            for column in
                (b * left - a * top - a) as i32 - 2..(b * right - a * bottom + b) as i32 + 2
            {
                for (u, v) in [(0.1, 0.1), (0.1, 0.8), (0.2, 0.9), (0.9, 0.6)] {
                    let cells = [(column as f32 + v + a * y) / b, y, (a * y - row as f32 - u) / b];
                    let point: [f32; 3] =
                        from_fn(|i| layout.offset()[i] + cells[i] * layout.size());
                    let hit = layout.cast(
                        Ray::new(point, view.direction()).unwrap(),
                        &Within::new(bounds, &world),
                    );
                    assert_eq!(
                        table.get(point),
                        hit.map(|hit| (hit.cell, hit.face().unwrap())),
                        "at {point:?}"
                    );
                }
            }
        }
    });
}

#[test]
fn a_mended_table_equals_a_new_one() {
    for_all(100, (views(), boxes(), vec(uniform::<_, 3>(-1..6), 1..6)), |(view, bounds, edits)| {
        let edits: std::vec::Vec<[i32; 3]> =
            edits.iter().map(|edit| from_fn(|i| bounds.min[i] + edit[i])).collect();
        let after = |count: usize| {
            let edits = &edits[..count];
            move |cell| ((noise(cell) < 0.3) != edits.contains(&cell)).then_some(())
        };
        let mut table = PickTable::new(Layout::UNIT, view, bounds, &after(0)).unwrap();
        for (count, &cell) in (1..).zip(&edits) {
            table.update(cell, &after(count));
            assert_eq!(table, PickTable::new(Layout::UNIT, view, bounds, &after(count)).unwrap());
        }
    });
}

#[test]
fn mending_reads_no_more_in_a_larger_world() {
    let reads_in = |side: i32| {
        let reads = Cell::new(0);
        let floor = |[_, y, _]: [i32; 3]| {
            reads.update(|reads| reads + 1);
            (y == 0).then_some(())
        };
        let bounds = Bounds::new([0; 3], [side, 3, side]);
        let mut table =
            PickTable::new(Layout::UNIT, IsometricView::Lattice, bounds, &floor).unwrap();
        reads.set(0);
        table.update([8, 0, 8], &floor);
        reads.get()
    };
    assert_eq!(reads_in(16), reads_in(64));
}

#[test]
fn a_point_on_a_border_gets_the_answer_of_a_tile_there() {
    let (bounds, world) = (Bounds::new([0; 3], [4; 3]), |cell| (noise(cell) < 0.3).then_some(()));
    let table = PickTable::new(Layout::UNIT, IsometricView::Lattice, bounds, &world).unwrap();
    for point in Bounds::new([-1; 3], [6; 3]).cells().map(|corner| corner.map(|x| x as f32)) {
        assert_eq!(table.get(point), table.get([point[0] + 0.01, point[1], point[2] - 0.01]));
    }
    assert_eq!([f32::NAN, f32::INFINITY, 1e30].map(|x| table.get([x, 0.0, 0.0])), [None; 3]);
}

#[test]
fn an_empty_box_shows_nothing_and_a_huge_one_is_refused() {
    let new = |bounds| PickTable::new(Layout::UNIT, IsometricView::Lattice, bounds, &|_| Some(()));
    assert_eq!(new(Bounds::EMPTY).unwrap().get([0.0; 3]), None);
    let far = 1 << 24;
    let refused = [([1; 3], [16_001, 1, 1]), ([1; 3], [4000; 3]), ([far + 1; 3], [far + 1; 3])];
    for bounds in refused.map(|(min, max)| Bounds { min, max }).into_iter().chain([Bounds::ALL]) {
        assert_eq!(new(bounds), Err(InputError::TableBounds(bounds)));
    }
    let table = new(Bounds::new([far, 0, 0], [far + 3, 0, 0])).unwrap();
    assert_eq!(
        table.get([far as f32 + 2.0, 0.5, 0.4]).map(|(cell, _)| cell),
        Some([far + 2, 0, 0])
    );
}
