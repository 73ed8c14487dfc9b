//! From bytes to models and nodes.
//!
//! `dot_vox` is not used here: it drops a damaged chunk, or a node whose name is not UTF-8, without a word, which
//! renumbers all that follow. It also ignores the nodes' IDs, and recurses as deep as a file's chunks nest.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;

use super::graph::Placement;
use super::{MAX_BYTES, MAX_NODES, VoxError};
use crate::Bounds;

pub(super) struct File<'a> {
    pub(super) models: Vec<Model<'a>>,
    pub(super) nodes: BTreeMap<u32, Node<'a>>,
    pub(super) hidden_layers: BTreeSet<u32>,
    /// The color of index 1 comes first.
    pub(super) palette: [[u8; 3]; 255],
}

pub(super) struct Model<'a> {
    pub(super) size: [u32; 3],
    /// x, y, z and the color's index.
    pub(super) voxels: &'a [[u8; 4]],
    /// The lowest and highest corner of `voxels`.
    pub(super) corners: Option<[[u8; 3]; 2]>,
}

/// A transform, a group or a shape, as it is in the first frame.
#[derive(Default)]
pub(super) struct Node<'a> {
    pub(super) hidden: bool,
    pub(super) layer: Option<u32>,
    pub(super) placement: Placement,
    /// Their IDs, little-endian.
    pub(super) children: &'a [[u8; 4]],
    pub(super) model: Option<u32>,
    /// Whether the walk through the graph is below this node.
    pub(super) on_path: Cell<bool>,
}

/// The kinds of chunk that MagicaVoxel writes.
const KNOWN: [&[u8; 4]; 20] = [
    b"SIZE", b"XYZI", b"RGBA", b"nTRN", b"nGRP", b"nSHP", b"LAYR", b"PACK", b"MATT", b"MATL",
    b"IMAP", b"NOTE", b"META", b"rOBJ", b"rCAM", b"rLIT", b"rAIR", b"rLEN", b"rDIS", b"POST",
];

pub(super) fn parse(bytes: &[u8]) -> Result<File<'_>, VoxError> {
    if bytes.len() > MAX_BYTES {
        return Err(VoxError::TooLarge(bytes.len() as u64));
    }
    let agrees = |at: usize, mark: &[u8; 4]| bytes.iter().skip(at).zip(mark).all(|(a, b)| a == b);
    if !agrees(0, b"VOX ") || !agrees(8, b"MAIN") {
        return Err(VoxError::Foreign);
    }
    let cut_off = VoxError::CutOff { length: bytes.len() };
    let mut rest = Reader(bytes);
    let Ok((_, _, children)) = rest.take(8).and_then(|_| rest.chunk()) else { return Err(cut_off) };
    let main_end = bytes.len() - rest.0.len();
    let mut rest = Reader(&bytes[main_end - children.len()..]);

    let palette = core::array::from_fn(|i| dot_vox::DEFAULT_PALETTE[i])
        .map(|color| [color.r, color.g, color.b]);
    let mut file = File {
        models: Vec::new(),
        nodes: BTreeMap::new(),
        hidden_layers: BTreeSet::new(),
        palette,
    };
    // The SIZE that awaits its XYZI, and the first unknown chunk since it.
    let (mut size, mut unknown) = (None, None);
    let mut any_unknown = None;
    loop {
        let offset = bytes.len() - rest.0.len();
        // If MAIN understates its length, stopping there would lose the palette or models without a word.
        if offset >= main_end && !KNOWN.iter().any(|kind| rest.0.starts_with(*kind)) {
            break;
        }
        let Ok((chunk, content, _)) = rest.chunk() else { return Err(cut_off) };
        if let (b"SIZE", Some(_), Some(unknown)) = (&chunk, size, unknown) {
            return Err(VoxError::UnknownChunk(unknown));
        }
        file.add(chunk, Reader(content), &mut size).map_err(|cause| VoxError::Damaged {
            chunk,
            offset,
            cause,
        })?;
        if !KNOWN.contains(&&chunk) {
            any_unknown.get_or_insert(chunk);
            unknown.get_or_insert(chunk);
        } else if &chunk == b"SIZE" {
            unknown = None;
        }
        if file.models.len().max(file.nodes.len()).max(file.hidden_layers.len()) > MAX_NODES {
            return Err(VoxError::TooManyNodes);
        }
    }
    let is_empty = file.models.iter().all(|model| model.voxels.is_empty());
    match (size, unknown.or(any_unknown)) {
        (Some(_), Some(chunk)) => Err(VoxError::UnknownChunk(chunk)),
        (None, Some(chunk)) if is_empty => Err(VoxError::UnknownChunk(chunk)),
        (Some(_), None) => Err(cut_off),
        _ if file.models.is_empty() => Err(VoxError::NoModel),
        _ => Ok(file),
    }
}

impl<'a> File<'a> {
    /// Takes in one chunk, or says what is wrong with it.
    fn add(
        &mut self,
        chunk: [u8; 4],
        mut content: Reader<'a>,
        size: &mut Option<[u32; 3]>,
    ) -> Result<(), String> {
        match &chunk {
            b"SIZE" if size.is_some() => return Err("the model before it has no XYZI chunk".into()),
            b"SIZE" => *size = Some([content.number()?, content.number()?, content.number()?]),
            b"XYZI" => {
                let size = size.take().ok_or("no SIZE chunk comes before it")?;
                self.models.push(Model::new(size, content.counted_words()?)?);
            }
            b"RGBA" => {
                let colors = content.words(255)?;
                self.palette = core::array::from_fn(|i| [colors[i][0], colors[i][1], colors[i][2]]);
            }
            b"LAYR" => {
                let id = content.number()?;
                if content.attributes()?.hidden {
                    self.hidden_layers.insert(id);
                }
            }
            b"nTRN" | b"nGRP" | b"nSHP" => {
                let id = content.number()?;
                if self.nodes.insert(id, Node::new(chunk, content)?).is_some() {
                    return Err(format!("there is a node {id} already"));
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl<'a> Model<'a> {
    fn new(size: [u32; 3], voxels: &'a [[u8; 4]]) -> Result<Self, String> {
        // A model is centered by half its size, so a negative one would move it far away.
        if size.iter().any(|&side| side > Bounds::LIMIT.max[0] as u32) {
            return Err(format!("its model's size is {:?}", size.map(u32::cast_signed)));
        }
        let (mut min, mut max) = ([u8::MAX; 4], [0; 4]);
        for voxel in voxels {
            (min, max) = (
                core::array::from_fn(|i| voxel[i].min(min[i])),
                core::array::from_fn(|i| voxel[i].max(max[i])),
            );
        }
        let corners = (!voxels.is_empty()).then(|| [min, max].map(|[x, y, z, _]| [x, y, z]));
        if let Some([_, max]) = corners
            && (0..3).any(|i| u32::from(max[i]) >= size[i])
        {
            return Err(format!("its voxels reach {max:?}, outside a model of size {size:?}"));
        }
        Ok(Self { size, voxels, corners })
    }
}

impl<'a> Node<'a> {
    fn new(chunk: [u8; 4], mut content: Reader<'a>) -> Result<Self, String> {
        let mut node = Self { hidden: content.attributes()?.hidden, ..Self::default() };
        match &chunk {
            b"nGRP" => node.children = content.counted_words()?,
            b"nSHP" => node.model = content.first_frame(Reader::number)?.map(|(model, _)| model),
            _ => {
                node.children = content.words(1)?;
                let _reserved = content.number()?;
                node.layer = Some(content.number()?).filter(|&layer| layer != u32::MAX);
                if let Some(((), frame)) = content.first_frame(|_| Ok(()))? {
                    node.placement = frame.placement()?;
                }
            }
        }
        Ok(node)
    }
}

/// The entries of a dictionary that matter here.
#[derive(Default)]
struct Attributes<'a> {
    hidden: bool,
    frame: i32,
    rotation: Option<&'a [u8]>,
    translation: Option<&'a [u8]>,
}

impl Attributes<'_> {
    fn placement(&self) -> Result<Placement, String> {
        let [rotation] = self.rotation.map_or(Ok([4]), |text| integers("rotation", text))?;
        let translation =
            self.translation.map_or(Ok([0; 3]), |text| integers("translation", text))?;
        Placement::new(rotation, translation)
            .ok_or_else(|| format!("{rotation} is not the code of a rotation"))
    }
}

fn integers<const N: usize>(name: &str, text: &[u8]) -> Result<[i32; N], String> {
    let parse = || {
        let numbers = str::from_utf8(text)
            .ok()?
            .split_ascii_whitespace()
            .take(N + 1)
            .map(|word| word.parse().ok());
        numbers.collect::<Option<Vec<i32>>>()?.try_into().ok()
    };
    parse().ok_or_else(|| {
        format!(
            "its {name} `{}` should be {N} whole number(s)",
            text[..text.len().min(60)].escape_ascii()
        )
    })
}

/// The bytes that are left. No count in a file reserves memory: everything is borrowed.
struct Reader<'a>(&'a [u8]);

/// Its kind, its content and its children.
type Chunk<'a> = ([u8; 4], &'a [u8], &'a [u8]);

const SHORT: &str = "it is too short for its contents";

impl<'a> Reader<'a> {
    fn take(&mut self, length: u32) -> Result<&'a [u8], &'static str> {
        self.0.split_off(..length as usize).ok_or(SHORT)
    }

    fn words(&mut self, count: u32) -> Result<&'a [[u8; 4]], &'static str> {
        Ok(self.take(count.checked_mul(4).ok_or(SHORT)?)?.as_chunks().0)
    }

    fn number(&mut self) -> Result<u32, &'static str> {
        Ok(u32::from_le_bytes(self.words(1)?[0]))
    }

    fn counted_words(&mut self) -> Result<&'a [[u8; 4]], &'static str> {
        self.number().and_then(|count| self.words(count))
    }

    fn string(&mut self) -> Result<&'a [u8], &'static str> {
        self.number().and_then(|length| self.take(length))
    }

    fn chunk(&mut self) -> Result<Chunk<'a>, &'static str> {
        let (kind, content, children) = (self.words(1)?[0], self.number()?, self.number()?);
        Ok((kind, self.take(content)?, self.take(children)?))
    }

    fn attributes(&mut self) -> Result<Attributes<'a>, String> {
        let mut attributes = Attributes::default();
        for _ in 0..self.number()? {
            match (self.string()?, self.string()?) {
                (b"_hidden", flag) => attributes.hidden = flag == b"1",
                (b"_f", frame) => [attributes.frame] = integers("frame", frame)?,
                (b"_r", rotation) => attributes.rotation = Some(rotation),
                (b"_t", translation) => attributes.translation = Some(translation),
                _ => {}
            }
        }
        Ok(attributes)
    }

    /// The earliest of a counted list of key frames, each of them a `head` and a dictionary.
    fn first_frame<H>(
        &mut self,
        head: impl Fn(&mut Self) -> Result<H, &'static str>,
    ) -> Result<Option<(H, Attributes<'a>)>, String> {
        let mut first: Option<(H, Attributes)> = None;
        for _ in 0..self.number()? {
            let next = (head(self)?, self.attributes()?);
            if first.as_ref().is_none_or(|(_, first)| next.1.frame < first.frame) {
                first = Some(next);
            }
        }
        Ok(first)
    }
}
