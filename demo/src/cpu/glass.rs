//! Rays that go on through the glass of the scene's voxels and of its models.

use physics4::Voxels;
use picking::Layout;
use render_wgpu::{Finish, SurfacePoint};
use sdf4::{Hit, Ray, Vec4};
use voxel::Voxel;
use voxel::vox::Paint;

use super::color::from_color;
use super::surface::{normal_of, voxel_face};
use crate::Object;
use crate::any_terrain::{VoxelHit, through_glass};
use crate::picture::Picture;
use crate::terrain::rgb;
use crate::trace::{Sight, Tracer};

pub(super) struct Glass<'a> {
    /// The models that have glass, and all the other objects.
    models: Vec<(&'a Object, &'a Voxels<Paint>)>,
    others: Tracer<'a>,
}

fn glassy(object: &Object) -> Option<&Voxels<Paint>> {
    let has_glass = |voxels: &&Voxels<Paint>| {
        voxels.grid().chunks().any(|chunk| !chunk.values().all(Voxel::is_opaque))
    };
    object.voxels().filter(has_glass)
}

impl<'a> Glass<'a> {
    pub(super) fn new(picture: &Picture<'a>) -> Self {
        Self {
            models: picture.shown().filter_map(|object| Some((object, glassy(object)?))).collect(),
            others: Tracer::of(picture, picture.shown().filter(|object| glassy(object).is_none())),
        }
    }

    /// The first thing that is not glass, and the panes before it, each with its opacity and the nearest first.
    pub(super) fn cast(
        &self,
        picture: &Picture,
        ray: Ray,
    ) -> (Option<Sight<'a>>, Vec<(SurfacePoint, f32)>) {
        let (mut sight, mut panes) = (self.others.cast_objects(ray), Vec::new());
        let opacity = |pane: &VoxelHit| f32::from(pane.paint.color[3]) / 255.0;
        if let Some(terrain) = picture.scene.any_terrain() {
            let (solid, glass) = terrain.cast_through_glass(ray, self.others.range_to(sight));
            panes.extend(
                glass.iter().filter_map(|pane| Some((voxel_face(picture, pane)?, opacity(pane)))),
            );
            sight = solid.map(Sight::Voxel).or(sight);
        }
        for &(object, voxels) in &self.models {
            let pose = picture.scene.pose(object, picture.blend);
            let [from, way] = [
                pose.inverse_transform_point(ray.origin()),
                pose.inverse_transform_vector(ray.direction()),
            ]
            .map(|vector| (vector / voxels.side()).truncate());
            let from: [f32; 3] = std::array::from_fn(|i| from[i] + voxels.origin()[i] as f32);
            let range = self.others.range_to(sight).into();
            let Ok(local) = picking::Ray::new(from, way).and_then(|ray| ray.with_max_t(range))
            else {
                continue;
            };
            let (solid, glass) = through_glass(Layout::UNIT, voxels.grid(), local);
            let normal = |hit: &VoxelHit| {
                hit.face.map_or(Vec4::Y, |face| pose.transform_vector(normal_of(face)))
            };
            panes.extend(glass.iter().map(|pane| {
                let (normal, color) =
                    (picture.camera.slice_normal(normal(pane)), from_color(rgb(pane.paint)).into());
                (
                    SurfacePoint {
                        distance: pane.t as f32,
                        normal,
                        color,
                        openness: 1.0,
                        finish: Finish::Matte,
                    },
                    opacity(pane),
                )
            }));
            if let Some(hit) = solid {
                // Within the voxel, so that it is not taken for the glass in front of it.
                let point = ray.at(hit.t as f32) - normal(&hit) * (voxels.side() / 16.0);
                sight = Some(Sight::Object(Hit {
                    distance: hit.t as f32,
                    point,
                    normal: normal(&hit),
                    object,
                }));
            }
        }
        panes.retain(|(pane, _)| pane.distance <= self.others.range_to(sight));
        panes.sort_by(|a, b| a.0.distance.total_cmp(&b.0.distance));
        (sight, panes)
    }
}
