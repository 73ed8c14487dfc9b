//! The meshes of the bodies that are made of voxels.

use glam::{DVec3, Mat4, Vec3};
use render_wgpu::{RenderError, Renderer, VoxelMesh, Voxels};
use sdf4::{Frame, Shape};

use crate::picture::Picture;

/// One mesh for each shape in the last picture. Bodies of one model share both.
#[derive(Default)]
pub(crate) struct Models(Vec<(Shape, VoxelMesh)>);

impl Models {
    /// The picture's bodies of voxels, each at its pose.
    pub(crate) fn place(
        &mut self,
        picture: &Picture,
        renderer: &Renderer,
    ) -> Result<Vec<Voxels<'_>>, RenderError> {
        let bodies = picture.shown().filter_map(|object| Some((object, object.voxels()?)));
        self.0.retain(|(shape, _)| bodies.clone().any(|(object, _)| object.shape == *shape));
        let mut placed = Vec::new();
        for (object, voxels) in bodies {
            let known = self.0.iter().position(|(shape, _)| *shape == object.shape);
            let index = known.unwrap_or(self.0.len());
            if known.is_none() {
                let mut mesh = VoxelMesh::new(renderer);
                mesh.update_rgba(voxels.grid(), |paint, _| paint.color)?;
                self.0.push((object.shape.clone(), mesh));
            }
            let Frame { axes, position } = picture.scene.pose(object, picture.blend).into();
            let [x, y, z] = [0, 1, 2].map(|axis| Vec3::from(axes.col(axis).truncate()).extend(0.0));
            let model = Mat4::from_cols(x, y, z, Vec3::from(position.truncate()).extend(1.0))
                * Mat4::from_scale(Vec3::splat(voxels.side()))
                * Mat4::from_translation(-DVec3::from(voxels.origin()).as_vec3());
            placed.push((index, model.to_cols_array_2d(), picture.selected == Some(object.handle)));
        }
        let draw = |(index, model, selected): (usize, _, _)| Voxels {
            model,
            selected,
            ..Voxels::new(&self.0[index].1)
        };
        Ok(placed.into_iter().map(draw).collect())
    }
}
