//! Wavefront OBJ, binary STL and binary glTF 2.0.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use glam::Vec3;
use serde_json::{Value, json};

use super::Model;

#[derive(Clone, Copy)]
pub(crate) enum MeshFormat {
    Obj,
    Stl,
    Glb,
}

impl MeshFormat {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "obj" => Some(Self::Obj),
            "stl" => Some(Self::Stl),
            "glb" => Some(Self::Glb),
            _ => None,
        }
    }

    pub(crate) fn write(self, models: &[Model]) -> Result<Vec<u8>> {
        match self {
            Self::Obj => obj(models),
            Self::Stl => stl(models),
            Self::Glb => glb(models),
        }
    }
}

/// Colors follow the positions, as Blender and MeshLab read them, so that there is no second file.
fn obj(models: &[Model]) -> Result<Vec<u8>> {
    let (mut text, mut positions_before, mut normals_before) = (Vec::new(), 0, 0);
    for model in models {
        // A name is the rest of its line, unless a comment or a backslash ends that.
        writeln!(
            text,
            "o {}",
            model.name.replace(|c: char| c.is_control() || c == '#' || c == '\\', "_")
        )?;
        let (mut numbers, mut corners) = (HashMap::new(), Vec::new());
        for (&[x, y, z], color) in model.positions.iter().zip(model.colors.iter().cycle()) {
            let next = positions_before + numbers.len() + 1;
            corners.push(*numbers.entry(([x, y, z].map(f32::to_bits), color)).or_insert(next));
            if corners.last() == Some(&next) {
                let [r, g, b, _] = color.map(|channel| f32::from(channel) / 255.0);
                writeln!(text, "v {x} {y} {z} {r:.4} {g:.4} {b:.4}")?;
            }
        }
        for [x, y, z] in &model.normals {
            writeln!(text, "vn {x:.5} {y:.5} {z:.5}")?;
        }
        for triangle in &model.triangles {
            let [(a, i), (b, j), (c, k)] = triangle
                .map(|vertex| (corners[vertex as usize], normals_before + vertex as usize + 1));
            writeln!(text, "f {a}//{i} {b}//{j} {c}//{k}")?;
        }
        (positions_before, normals_before) =
            (positions_before + numbers.len(), normals_before + model.normals.len());
    }
    Ok(text)
}

fn stl(models: &[Model]) -> Result<Vec<u8>> {
    let triangles = models.iter().flat_map(|model| {
        model.triangles.iter().map(|triangle| {
            let corners = triangle.map(|vertex| model.positions[vertex as usize]);
            let [a, b, c] = corners.map(Vec3::from);
            let normal =
                (b - a).cross(c - a).normalize_or(model.normals[triangle[0] as usize].into());
            stl_io::Triangle {
                normal: stl_io::Normal::new(normal.into()),
                vertices: corners.map(stl_io::Vertex::new),
            }
        })
    });
    let mut bytes = Vec::new();
    stl_io::write_stl(&mut bytes, triangles.collect::<Vec<_>>().iter())?;
    Ok(bytes)
}

// The numbers that glTF takes from OpenGL.
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// The one buffer of a `.glb`, with a view and an accessor for each array in it.
#[derive(Default)]
struct Arrays {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Arrays {
    /// Returns the number of its accessor.
    fn add<T: bytemuck::Pod>(&mut self, values: &[T], target: u32, mut accessor: Value) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": size_of_val(values), "target": target});
        self.bytes.extend(
            bytemuck::cast_slice::<T, u32>(values).iter().flat_map(|word| word.to_le_bytes()),
        );
        (accessor["bufferView"], accessor["count"]) =
            (self.views.len().into(), values.len().into());
        self.views.push(view);
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }
}

/// glTF's colors are in proportion to light.
fn linear([r, g, b, opacity]: [u8; 4]) -> [f32; 4] {
    let [r, g, b] = [r, g, b].map(|byte| match f32::from(byte) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        share => ((share + 0.055) / 1.055).powf(2.4).min(1.0),
    });
    [r, g, b, f32::from(opacity) / 255.0]
}

fn glb(models: &[Model]) -> Result<Vec<u8>> {
    let (mut arrays, mut nodes, mut meshes, mut materials) =
        (Arrays::default(), Vec::new(), Vec::new(), Vec::new());
    for (index, Model { name, positions, normals, colors, triangles }) in models.iter().enumerate()
    {
        let points = positions.iter().copied().map(Vec3::from);
        let [min, max] =
            [points.clone().fold(Vec3::MAX, Vec3::min), points.fold(Vec3::MIN, Vec3::max)]
                .map(<[f32; 3]>::from);
        let mut attributes = json!({
            "POSITION": arrays.add(positions, ARRAY_BUFFER, json!({"componentType": FLOAT, "type": "VEC3", "min": min, "max": max})),
            "NORMAL": arrays.add(normals, ARRAY_BUFFER, json!({"componentType": FLOAT, "type": "VEC3"})),
        });
        let shades: Vec<_> = colors.iter().copied().map(linear).collect();
        let color = if let [only] = shades[..] {
            only
        } else {
            attributes["COLOR_0"] = arrays
                .add(&shades, ARRAY_BUFFER, json!({"componentType": FLOAT, "type": "VEC4"}))
                .into();
            [1.0; 4]
        };
        let indices = arrays.add(
            triangles.as_flattened(),
            ELEMENT_ARRAY_BUFFER,
            json!({"componentType": UNSIGNED_INT, "type": "SCALAR"}),
        );
        materials.push(json!({
            "name": name,
            "pbrMetallicRoughness": {"baseColorFactor": color, "metallicFactor": 0, "roughnessFactor": 0.6},
            "alphaMode": if colors.iter().all(|color| color[3] == u8::MAX) { "OPAQUE" } else { "BLEND" },
        }));
        meshes.push(json!({"name": name, "primitives": [{"attributes": attributes, "indices": indices, "material": index}]}));
        nodes.push(json!({"name": name, "mesh": index}));
    }
    let asset = json!({"version": "2.0", "generator": "Anakata"});
    // No list may be empty.
    let root = match models.len() {
        0 => json!({"asset": asset}),
        count => json!({
            "asset": asset, "scene": 0, "scenes": [{"nodes": (0..count).collect::<Vec<_>>()}], "nodes": nodes,
            "meshes": meshes, "materials": materials, "accessors": arrays.accessors, "bufferViews": arrays.views,
            "buffers": [{"byteLength": arrays.bytes.len()}],
        }),
    };
    let json = serde_json::to_vec(&root)?;
    ensure!(
        u32::try_from(json.len() + arrays.bytes.len() + 32).is_ok(),
        "the meshes are past the 4 GiB that a .glb holds"
    );
    // The writer works out the length.
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let bin = Some(arrays.bytes.into()).filter(|_| !models.is_empty());
    Ok(gltf::Glb { header, json: json.into(), bin }.to_vec()?)
}
