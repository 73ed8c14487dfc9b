//! Rays with answers worked out beforehand. In `cases.jsonl` a line with `world` gives a grid, and each line after
//! it a ray with the answers of `cast` and `pick`.

use crate::strategies::Case;
use crate::{Hit, HitKind, Solids};
use serde_json::{Value, from_value, json};
use std::vec::Vec;

fn agrees<T>(hit: Option<Hit<T, 3>>, expected: &Value, case: &Case<3>) -> bool {
    let Some(hit) = hit else { return expected["hit"] == "miss" };
    let is_exact = |kind: &str| {
        let t = expected["t"].as_f64().unwrap_or(f64::NAN);
        expected["hit"] == kind
            && expected["voxel"] == json!(hit.cell)
            && approx::ulps_eq!(hit.t, t, max_ulps = 2)
    };
    match hit.kind {
        HitKind::Inside => is_exact("inside"),
        HitKind::Entered(face) => is_exact("face") && expected["normal"] == json!(face.normal()),
        HitKind::Grazed(_) => {
            let between = |[early, late]: [f64; 2]| early <= hit.t && hit.t <= late;
            expected["any_of"].as_array().is_some_and(|cells| cells.contains(&json!(hit.cell)))
                && from_value(expected["t_between"].clone()).is_ok_and(between)
                && hit.adjacent().is_some_and(|cell| case.get(cell).is_none())
        }
    }
}

#[test]
fn every_recorded_case_passes() {
    let mut case = Case {
        size: 1.0,
        offset: [0.0; 3],
        cells: Vec::new(),
        origin: [0.0; 3],
        direction: [0.0; 3],
    };
    let mut rays = 0;
    for line in include_str!("cases.jsonl").lines() {
        let record: Value = serde_json::from_str(line).unwrap();
        let field = |name: &str| record[name].clone();
        if record.get("world").is_some() {
            (case.size, case.cells) =
                (from_value(field("size")).unwrap(), from_value(field("cells")).unwrap());
            continue;
        }
        (case.origin, case.direction) =
            (from_value(field("origin")).unwrap(), from_value(field("direction")).unwrap());
        let (layout, ray) = (case.layout(), case.ray());
        assert!(agrees(layout.cast(ray, &case), &record["cast"], &case), "{line}");
        assert!(agrees(layout.pick(ray, &case), &record["pick"], &case), "{line}");
        #[cfg(feature = "voxel")]
        {
            let grid = voxel::Grid::from_voxels(case.cells.iter().map(|&cell| (cell, ()))).unwrap();
            assert!(agrees(layout.cast(ray, &grid), &record["cast"], &case), "{line}");
            assert!(agrees(layout.pick(ray, &grid), &record["pick"], &case), "{line}");
        }
        rays += 1;
    }
    assert_eq!(rays, 454);
}
