use super::oracle::{Oracle, Ratio};
use super::{Skipping, for_all, hard_cases, in_each_dimension};
use crate::strategies::{Case, cases};
use crate::{Bounds, Layout, Ray, Solids, Tolerance, Within};
use core::array::from_fn;
use core::cell::Cell;
use proptest::{array::uniform, sample::select};
use std::vec;
use std::vec::Vec;

#[test]
fn a_cast_is_what_exact_arithmetic_gives() {
    fn property<const N: usize>() {
        for_all(2000, hard_cases::<N>(), |case| {
            Oracle::new(&case).assert_cast(case.layout().cast(case.ray(), &case).as_ref());
        });
    }
    in_each_dimension!(property);
}

#[test]
fn a_near_tie_is_told_from_a_tie_below_the_precision_of_f64() {
    fn property<const N: usize>() {
        // From beside the grid's zero, along whole numbers, to a corner that may be 10⁹ cells away.
        let hair = || uniform::<_, N>(select(&[0.0, 0.0, 1e-30, -1e-30, 1e-14, -1e-14, 1e-8][..]));
        let sizes = select(&[1.0, 0.1, 0.3, 3.0][..]);
        let distances = select(&[3, 1001, 1_000_003, 299_999_977][..]);
        let way = (uniform::<_, N>(-7..=7), distances, select(&[1.0, 1.0 + 1.0 / 1_048_576.0][..]));
        let seam = proptest::collection::vec(uniform::<_, N>(-1..=0), 1..1 << N);
        for_all(500, (sizes, hair(), hair(), way, seam), |(size, offset, origin, way, seam)| {
            let (step, distance, length): ([i32; N], i32, f32) = way;
            let cells = seam.iter().map(|cell| from_fn(|i| cell[i] + step[i] * distance)).collect();
            let direction = step.map(|x| x as f32 * length);
            let Ok(ray) = Ray::new(origin, direction) else { return };
            let case = Case { size, offset, cells, origin, direction };
            let (layout, mut oracle) = (case.layout(), Oracle::new(&case));
            let cast = layout.cast(ray, &case);
            oracle.assert_cast(cast.as_ref());
            oracle.assert_pick(1.0 / 1024.0, layout.pick(ray, &case).as_ref(), cast.as_ref());

            // A segment's direction is not an f32: here it differs from the ray's by a hair.
            let to = step.map(|x| x as f32 * 2.0_f32.powi(32));
            oracle.direction = from_fn(|i| Ratio::of(to[i]).minus(&oracle.origin[i]));
            oracle.assert_cast(layout.cast(Ray::segment(origin, to).unwrap(), &case).as_ref());
        });
    }
    in_each_dimension!(property);
}

#[test]
fn a_ray_a_hair_from_a_plane_crosses_it_no_sooner_than_it_should() {
    let (cells, origin) = (vec![[0, -4], [-1, -3]], [1e-30, 0.0]);
    let case = Case { size: 1.0, offset: [0.0; 2], cells, origin, direction: [-1e-36, -1.0] };
    assert_eq!(case.layout().cast(case.ray(), &case).map(|hit| hit.cell), Some([0, -4]));
}

#[test]
fn skipping_empty_space_changes_nothing() {
    fn property<const N: usize>() {
        for_all(2000, hard_cases::<N>(), |case| {
            let (layout, ray, wide) = (case.layout(), case.ray(), Tolerance::new(0.49).unwrap());
            assert_eq!(
                layout.pick_with(ray, &Skipping::new(&case), wide),
                layout.pick_with(ray, &case, wide)
            );
            assert_eq!(layout.cast(ray, &Skipping::new(&case)), layout.cast(ray, &case));
            assert_eq!(layout.pick(ray, &Skipping::new(&case)), layout.pick(ray, &case));
        });
    }
    in_each_dimension!(property);
}

#[test]
fn a_box_only_empties_the_cells_outside_it() {
    fn property<const N: usize>() {
        for_all(
            500,
            (cases::<N>(), uniform::<_, N>(-3..5), uniform::<_, N>(-3..5)),
            |(case, low, high)| {
                let Bounds { min, max } = Bounds::from_cells(case.cells.iter().copied());
                let bounds = Bounds::<N> {
                    min: from_fn(|i| min[i] + low[i]),
                    max: from_fn(|i| max[i] - high[i]),
                };
                let cells =
                    case.cells.iter().copied().filter(|&cell| bounds.contains(cell)).collect();
                let (layout, ray, kept) =
                    (case.layout(), case.ray(), Case { cells, ..case.clone() });
                let strict = |cell| {
                    assert!(bounds.contains(cell), "{cell:?} is outside the box");
                    case.get(cell)
                };
                assert_eq!(
                    layout.cast(ray, &Within::new(bounds, &strict)),
                    layout.cast(ray, &kept)
                );
                assert_eq!(
                    layout.pick(ray, &Within::new(bounds, &strict)),
                    layout.pick(ray, &kept)
                );
            },
        );
    }
    in_each_dimension!(property);
}

#[test]
fn a_maximum_t_gives_the_same_answer_or_a_miss_and_needs_no_box() {
    fn property<const N: usize>() {
        for_all(500, cases::<N>(), |case| {
            let (layout, ray, endless) = (case.layout(), case.ray(), |cell| case.get(cell));
            let (cast, pick) = (layout.cast(ray, &case), layout.pick(ray, &case));
            let times = cast
                .iter()
                .chain(&pick)
                .flat_map(|hit| [hit.t, hit.t.next_down().max(0.0), hit.t * 0.9999]);
            for max_t in times.chain([0.0]) {
                let ray = ray.with_max_t(max_t).unwrap();
                let expected = [cast, pick].map(|hit| hit.filter(|hit| hit.t <= max_t));
                assert_eq!(
                    [layout.cast(ray, &case), layout.pick(ray, &case)],
                    expected,
                    "at {max_t}"
                );
                // With no box every cell from the origin is walked, which is slow from afar.
                if layout.cells(ray).nth(500).is_none() {
                    assert_eq!(
                        [layout.cast(ray, &endless), layout.pick(ray, &endless)],
                        expected,
                        "at {max_t}"
                    );
                }
            }
        });
    }
    in_each_dimension!(property);
}

/// The case with every cell solid in a small box round its first cell.
fn filled<const N: usize>(case: Case<N>) -> (Case<N>, Bounds<N>) {
    let middle = case.cells.get(case.cells.len() / 2).copied().unwrap_or([0; N]);
    let reach = if N == 2 { 4 } else { 2 };
    let bounds = Bounds::new(middle.map(|x| x - reach), middle.map(|x| x + reach));
    (Case { cells: bounds.cells().collect(), ..case }, bounds)
}

#[test]
fn the_iterator_gives_the_exact_path() {
    fn property<const N: usize>() {
        for_all(1600 >> N, hard_cases::<N>(), |case| {
            let (case, bounds) = filled(case);
            let (oracle, steps) =
                (Oracle::new(&case), case.layout().cells_within(case.ray(), bounds));
            let (steps, path): (Vec<_>, _) = (steps.collect(), oracle.path());
            assert!(
                steps.iter().map(|step| step.cell).eq(path.iter().map(|entry| entry.1)),
                "{steps:?}"
            );
            assert!(steps.is_sorted_by_key(|step| step.t));
            for (step, (entry, _)) in steps.iter().zip(path) {
                match entry {
                    Some((t, axis)) => {
                        assert!(t.brackets(&t, step.t) && oracle.opposes(step.face.unwrap(), axis))
                    }
                    None => assert_eq!((step.t, step.face), (0.0, None)),
                }
            }
        });
    }
    in_each_dimension!(property);
}

#[test]
fn a_segment_crosses_just_the_planes_between_its_ends() {
    fn property<const N: usize>() {
        for_all(1600 >> N, (cases::<N>(), uniform::<_, N>(0..9_u8)), |(case, halves)| {
            let (case, bounds) = filled(case);
            let to = from_fn(|i| {
                case.offset[i] + (bounds.min[i] as f32 + f32::from(halves[i]) / 2.0) * case.size
            });
            let Ok(segment) = Ray::segment(case.origin, to) else { return };
            let mut oracle = Oracle::new(&case);
            oracle.direction = from_fn(|i| Ratio::of(to[i]).minus(&oracle.origin[i]));
            let path = oracle
                .path()
                .into_iter()
                .filter(|(entry, _)| entry.as_ref().is_none_or(|e| e.0 < Ratio::of(1)));
            let path: Vec<_> = path.map(|entry| entry.1).collect();
            let cells: Vec<_> =
                case.layout().cells_within(segment, bounds).map(|step| step.cell).collect();
            assert_eq!(cells, path);

            let last = Case { cells: path.last().copied().into_iter().collect(), ..case.clone() };
            assert_eq!(
                case.layout().cast(segment, &last).map(|hit| hit.cell),
                path.last().copied()
            );
        });
    }
    in_each_dimension!(property);
}

#[test]
fn work_is_bounded_by_the_box_however_far_the_origin_is() {
    let reads = Cell::new(0);
    let empty = |_: [i32; 3]| {
        reads.set(reads.get() + 1);
        None::<()>
    };
    let ray = Ray::new([-3e30; 3], [1.0; 3]).unwrap();
    assert_eq!(Layout::UNIT.cast(ray, &Within::new(Bounds::new([0; 3], [9; 3]), &empty)), None);
    assert_eq!(reads.get(), 28);
}

#[test]
fn cells_at_the_ends_of_i32_are_hit_exactly() {
    let (low, high) = (i32::MIN + 1, i32::MAX - 1);
    for direction in [[1.0, 1.0], [-1.0, -1.0]] {
        let cells = vec![[low - 1, low], [low, low + 1], [high, high - 1], [high, high + 1]];
        let case = Case { size: 0.1, offset: [0.3; 2], cells, origin: [0.0; 2], direction };
        let grid = Skipping::new(&case);
        let hit = case.layout().cast(case.ray(), &grid);
        assert!(hit.is_some() && grid.reads.get() < 10);
        Oracle::new(&case).assert_cast(hit.as_ref());
        assert_eq!(case.layout().pick(case.ray(), &grid), hit);
    }
}

#[test]
fn a_wrong_empty_region_cannot_hang_a_ray() {
    struct Liar;
    impl Solids<2> for Liar {
        type Value = ();
        fn get(&self, _: [i32; 2]) -> Option<()> {
            None
        }
        fn empty_region(&self, _: [i32; 2]) -> Option<Bounds<2>> {
            Some(Bounds::EMPTY)
        }
    }
    let ray = Ray::new([0.0; 2], [1.0, -1.0]).unwrap().with_max_t(50.0).unwrap();
    assert_eq!((Layout::UNIT.cast(ray, &Liar), Layout::UNIT.pick(ray, &Liar)), (None, None));
}

#[test]
#[should_panic = "an endless ray in an endless grid"]
fn an_endless_search_is_refused() {
    Layout::UNIT.cast(Ray::new([0.0; 2], [1.0; 2]).unwrap(), &|_| None::<()>);
}
