//! The exact arithmetic itself, where nearly all digits cancel. A sign is wrong too rarely to find by chance,
//! so these check every digit.

use super::for_all;
use super::oracle::Ratio;
use crate::track::Track;
use proptest::prelude::*;
use proptest::sample::select;

/// Zero, tiny and round numbers, and ones that use all 24 bits.
fn numbers() -> impl Strategy<Value = f32> {
    select(&[0.0, 0.0, 0.0, 1.0, 3.0, 0.1, 0.7, 1e-12, 12_345.678][..])
}

fn planes() -> impl Strategy<Value = i64> {
    (0..1_i64 << 31, select(&[0, 3, 20, 28][..])).prop_map(|(k, shift)| k >> shift)
}

#[track_caller]
fn assert_is(value: f64, exact: &Ratio) {
    if *exact == Ratio::of(0) {
        assert_eq!(value, 0.0);
    } else {
        let ratio = Ratio::of(value).over(exact);
        assert!(ratio.brackets(&ratio, 1.0), "{value} is not {exact:?}");
    }
}

fn gap(offset: f32, size: f32, k: i64, origin: f32) -> Ratio {
    Ratio::of(k as f64).times(&Ratio::of(size)).plus(&Ratio::of(offset)).minus(&Ratio::of(origin))
}

#[test]
fn the_gap_to_a_plane_beside_the_point_keeps_its_digits() {
    for_all(1000, (numbers(), numbers(), planes()), |(offset, shift, k)| {
        let (size, shift) = (0.1_f32, f64::from(shift));
        let origin = (f64::from(offset) + k as f64 * f64::from(size) - shift) as f32;
        let track = Track::new(offset, size, origin, 1.0, 0.0).placed(origin.into(), shift);
        let exact = gap(offset, size, k, origin).minus(&Ratio::of(shift));
        assert_is(track.gap_at_start(k), &exact);
        assert_eq!(track.not_before(k, origin) == origin, exact <= Ratio::of(0));
        assert_eq!(track.not_past(k, origin) == origin, exact >= Ratio::of(0));
    });
}

#[test]
fn the_lag_between_two_close_crossings_keeps_its_digits() {
    let axes = || (numbers(), select(&[1.0, 1.1, 1.7][..]), select(&[0.0, 0.0, 0.3][..]));
    for_all(1000, ([axes(), axes()], select(&[1.0, 0.1][..]), planes()), |(axes, size, k)| {
        let [a, b] = axes.map(|(origin, head, tail)| Track::new(0.0, size, origin, head, tail));
        let [a_rate, b_rate] = axes.map(|(_, head, tail)| Ratio::of(head).minus(&Ratio::of(tail)));
        let j = b.cell_when(&a, k, true);
        let (a_gap, b_gap) = (gap(0.0, size, k, axes[0].0), gap(0.0, size, j, axes[1].0));
        assert_is(a.time(k), &a_gap.over(&a_rate));
        assert_is(a.lag(k, &b, j), &a_gap.times(&b_rate).minus(&b_gap.times(&a_rate)));
    });
}
