//! The `[camera]` table.

use sdf4::{Aabb, Orbit, Sdf, Vec4};

use super::value::{Result, Table, Value};
use crate::{Isometric, Scene, View};

const KEYS: [&str; 7] = ["position", "target", "fov", "slice", "view", "orthographic", "sway"];

/// What the table leaves out is chosen so that the scene's contents are in sight.
pub(super) fn read(table: Table, scene: &Scene) -> Result<View> {
    let table = table.only(&KEYS)?;
    let contents = contents(scene);
    let mut view = View::default();
    if let Some(value) = table.get("fov") {
        view.fov = match value.number()? {
            degrees @ 0.01..=179.0 => degrees.to_radians(),
            _ => return Err(value.expected("degrees from 0.01 to 179")),
        };
    }
    let target = table.optional("target", Value::vector)?;
    view.orbit.target =
        target.or(contents.map(|aabb| aabb.center().with_w(0.0))).unwrap_or(Vec4::ZERO);

    if let Some(terrain) = &scene.terrain4
        && let Some(cells) = terrain.grid.bounds()
        && table.get("position").is_none()
        && table
            .get("target")
            .is_none_or(|target| target.list("").is_ok_and(|list| list.len() == 3))
    {
        // Through the middle of the middle voxel.
        view.orbit.target.w =
            (cells.min[3].midpoint(cells.max[3]) as f32 + 0.5) * terrain.layout.size();
    }

    match table.one_of(&["position", "view"])? {
        Some(("position", value)) => {
            let position = value.vector()?;
            if let Some(value) =
                table.get("target").filter(|_| ![0.0, position.w].contains(&view.orbit.target.w))
            {
                return Err(
                    value.fault("it lies in the camera's slice, so give its x, y and z only")
                );
            }
            view.orbit.target.w = position.w;
            if target.is_none() && position == view.orbit.target {
                view.orbit.target.z -= 1.0;
            }
            view.orbit = Orbit::looking_from(position, view.orbit.target);
            if view.orbit.distance < 1e-9 {
                return Err(value.fault("the camera stands on its target"));
            }
        }
        named => {
            if let Some((_, value)) = named {
                view = view.isometric(value.choice(&Isometric::ALL)?);
            } else if scene.terrain.is_some() || scene.terrain4.is_some() {
                view = view.isometric(Isometric::Classic);
            }
            view = contents.map_or(view, |aabb| view.fit(aabb));
            if let Some(player) = scene.player() {
                view.orbit.target.w = scene.body(player).position().w;
            }
        }
    }

    view.orthographic = table.optional("orthographic", Value::flag)?.unwrap_or(view.orthographic);
    view.sway = table.optional("sway", Value::flag)?.unwrap_or(false);
    if let Some(value) = table.get("slice") {
        view.orbit.slice = value.rotation()?;
    }
    Ok(view)
}

/// The box around the voxels and the objects that are shown, endless ones aside.
pub(super) fn contents(scene: &Scene) -> Option<Aabb> {
    let shown = scene.objects().iter().filter(|object| object.visible);
    let objects =
        shown.filter_map(|object| object.shape.posed_extent(scene.body(object).pose()).aabb());
    let voxels =
        scene.terrain.as_ref().and_then(|terrain| Some(terrain.aabb(terrain.grid.shown_bounds()?)));
    let voxels4 = scene.terrain4().and_then(|terrain| Some(terrain.aabb(terrain.grid.bounds()?)));
    objects.chain(voxels).chain(voxels4).reduce(Aabb::union)
}
