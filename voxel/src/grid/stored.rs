//! The stored forms of chunks and grids.
//!
//! A chunk is its key, its different values in order, its cells as bytes, a checksum, and the values again in reverse.
//! A checksum of the values would have to be one of how their type serializes today, and would refuse every saved world
//! once a game adds a variant or a field. Two copies are compared after both were read, so they notice only damage.
//!
//! For each layer from the bottom up the bytes hold some planes: the solids, and then each bit of their index among the
//! values, which is zero in an empty cell. A plane is 64 rows by z, with x as the bit. In 4D there are 16 layers, the row
//! is z / 4 + 4w, and the bit is x + 16 (z mod 4).
//!
//! A row is stored as its exclusive or with the row before it in that plane, which for a layer's first is the last of
//! the layer below. A plane begins with a word that says which of those are not zero, and only they follow. A word
//! likewise begins with a byte that says which of its bytes, lowest first, are not zero, and only they follow.

use alloc::vec::Vec;
use alloc::{format, vec};

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::chunk::room;
use super::{ChunkN, GridN, Unloaded};
use crate::bits::{Page, ones, project};
use crate::cells::{Cells, Changes, Patch, classify};
use crate::fold::side;
use crate::{BoundsN, Voxel};

const VERSION: u32 = 1;

/// Reads only as [`VERSION`], so that a later form is refused by name before anything else is read.
struct Version;

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        VERSION.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            VERSION => Ok(Self),
            other => Err(D::Error::custom(format!(
                "the voxels are stored in version {other}, and only {VERSION} is known"
            ))),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Chunk", deny_unknown_fields)]
struct StoredChunk<T, K> {
    version: Version,
    key: K,
    values: Vec<T>,
    cells: Vec<u8>,
    checksum: u32,
    echo: Vec<T>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Grid", deny_unknown_fields)]
struct StoredGrid<C, B> {
    version: Version,
    view: Option<B>,
    unloaded_solid: bool,
    /// The loaded chunks, in the order of their keys.
    chunks: Vec<C>,
    checksum: u32,
}

impl<T: Voxel, const N: usize> StoredGrid<ChunkN<T, N>, BoundsN<N>> {
    /// The checksum of all but the chunks' contents, which have their own.
    fn digest(&self) -> u32 {
        let flags = [self.view.is_some(), self.unloaded_solid].map(i32::from);
        let corners = self.view.into_iter().flat_map(|view| [view.min, view.max]);
        let points = corners.chain(self.chunks.iter().map(ChunkN::key));
        checksum(flags.into_iter().chain(points.flatten()), &[])
    }
}

/// Equal chunks are stored alike.
impl<T: Voxel + Serialize, const N: usize> Serialize for ChunkN<T, N>
where
    [i32; N]: Serialize + DeserializeOwned,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let values = self.cells.distinct();
        let cells = encode(&self.cells, &values);
        let checksum = checksum(self.key().into_iter().chain([values.len() as i32]), &cells);
        let echo = values.iter().rev().copied().collect();
        StoredChunk { version: Version, key: self.key(), values, cells, checksum, echo }
            .serialize(serializer)
    }
}

/// Damaged data is refused, and so is a solid past [`BoundsN::LIMIT`].
impl<'de, T: Voxel + Deserialize<'de>, const N: usize> Deserialize<'de> for ChunkN<T, N>
where
    [i32; N]: Serialize + DeserializeOwned,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredChunk::<T, [i32; N]> { key, values, cells, checksum: expected, echo, .. } =
            Deserialize::deserialize(deserializer)?;
        let damaged = |cause| D::Error::custom(format!("the chunk {key:?} is damaged: {cause}"));
        if checksum(key.into_iter().chain([values.len() as i32]), &cells) != expected {
            return Err(damaged("its checksum is wrong"));
        } else if !values.iter().eq(echo.iter().rev()) {
            return Err(damaged("the two copies of its values differ"));
        }
        let room = room(key).map_err(D::Error::custom)?;
        let chunk = Self::new(key, decode(&cells, &values).map_err(damaged)?);
        if room.union(chunk.bounds()) != room {
            return Err(damaged("it has a solid past the limit"));
        }
        Ok(chunk)
    }
}

/// The voxels, the view box, which chunks are loaded and what the others count as.
impl<T: Voxel + Serialize, const N: usize> Serialize for GridN<T, N>
where
    [i32; N]: Serialize + DeserializeOwned,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let chunk =
            |key| self.chunk(key).cloned().unwrap_or_else(|| ChunkN::new(key, Cells::new()));
        let mut chunks: Vec<_> = self.loaded().map(chunk).collect();
        chunks.sort_unstable_by_key(ChunkN::key);
        let unloaded_solid = self.unloaded == Unloaded::Solid;
        let stored =
            StoredGrid { version: Version, view: self.view, unloaded_solid, chunks, checksum: 0 };
        StoredGrid { checksum: stored.digest(), ..stored }.serialize(serializer)
    }
}

/// It refuses what a chunk does, two chunks with one key, and damage to the view box or the list of chunks.
impl<'de, T: Voxel + Deserialize<'de>, const N: usize> Deserialize<'de> for GridN<T, N>
where
    [i32; N]: Serialize + DeserializeOwned,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredGrid::<ChunkN<T, N>, BoundsN<N>>::deserialize(deserializer)?;
        let is_sound = stored.digest() == stored.checksum;
        let StoredGrid { view, unloaded_solid, chunks, .. } = stored;
        let unloaded = if unloaded_solid { Unloaded::Solid } else { Unloaded::Empty };
        let mut grid = Self { view, unloaded, ..Self::new() };
        for chunk in chunks {
            if let Some(twin) = grid.insert_chunk(chunk) {
                return Err(D::Error::custom(format!(
                    "the chunk {:?} is stored twice",
                    twin.key()
                )));
            }
        }
        is_sound
            .then_some(grid)
            .ok_or_else(|| D::Error::custom("the grid is damaged: its checksum is wrong"))
    }
}

/// 32-bit FNV-1a, which notices every change of a single byte.
fn checksum(head: impl Iterator<Item = i32>, cells: &[u8]) -> u32 {
    let bytes = head.flat_map(i32::to_le_bytes).chain(cells.iter().copied());
    bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// With no value there are none.
fn plane_count(values: usize) -> usize {
    if values == 0 { 0 } else { 1 + values.next_power_of_two().ilog2() as usize }
}

fn encode<T: Voxel, const N: usize>(cells: &Cells<T, N>, values: &[T]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut put = |word: u64| {
        let word = word.to_le_bytes();
        bytes.push(word.iter().rfold(0, |used, &byte| used << 1 | u8::from(byte != 0)));
        bytes.extend(word.into_iter().filter(|&byte| byte != 0));
    };
    let mut planes: Vec<(Page, u64)> = vec![([0; 64], 0); plane_count(values.len())];
    for y in 0..side::<N>() {
        cells.classes(y, (0, &[u64::MAX; 64]), |value, first, rows| {
            for bit in ones((values.partition_point(|&other| other < value) as u64) << 1 | 1) {
                planes[bit].0[first..].iter_mut().zip(rows).for_each(|(all, row)| *all |= row);
            }
        });
        for (plane, last) in &mut planes {
            let steps =
                core::mem::replace(plane, [0; 64]).map(|row| row ^ core::mem::replace(last, row));
            let [_, used] = project(0, steps.into_iter());
            put(used);
            ones(used).for_each(|z| put(steps[z]));
        }
    }
    bytes
}

fn decode<T: Voxel, const N: usize>(
    mut bytes: &[u8],
    values: &[T],
) -> Result<Cells<T, N>, &'static str> {
    if values.len() > Cells::<T, N>::VOLUME {
        return Err("it has more values than cells");
    }
    let mut take = || -> Result<u64, &'static str> {
        let mut next =
            || bytes.split_off_first().copied().map(u64::from).ok_or("its cells are cut off");
        ones(next()?).try_fold(0, |word, place| Ok(word | next()? << (8 * place)))
    };
    let (mut cells, mut patch, mut changes) = (Cells::new(), Patch::new(), Changes::default());
    let mut planes: Vec<Page> = vec![[0; 64]; plane_count(values.len())];
    let mut is_used = vec![false; values.len()];
    for y in (0..side::<N>()).filter(|_| !values.is_empty()) {
        for plane in &mut planes {
            let (used, mut last) = (take()?, plane[63]);
            for (z, row) in plane.iter_mut().enumerate() {
                last ^= if used >> z & 1 == 1 { take()? } else { 0 };
                *row = last;
            }
        }
        patch.begin(y, 0..64);
        let (bits, mut is_known) = ((1 << (planes.len() - 1)) - 1, true);
        classify(
            &|bit, run| &planes[1 + bit][run.clone()],
            (bits, 0),
            (0, &planes[0]),
            &mut |index, first, rows| {
                let Some(&value) = values.get(index as usize) else { return is_known = false };
                is_used[index as usize] = true;
                cells.stage(&mut patch, value, (first, rows));
            },
        );
        if !is_known {
            return Err("a cell has a value that is not listed");
        }
        cells.write(&mut patch, &[], &mut changes);
    }
    if !bytes.is_empty() || is_used.contains(&false) {
        return Err("it holds more than its cells need");
    }
    cells.settle(changes);
    Ok(cells)
}
