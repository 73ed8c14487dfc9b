//! The pieces of a `.vox` file.

pub(crate) type Bytes = Vec<u8>;

pub(crate) fn words(words: &[u32]) -> Bytes {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub(crate) fn chunk(kind: &str, content: &[Bytes]) -> Bytes {
    let content = content.concat();
    [kind.into(), words(&[content.len() as u32, 0]), content].concat()
}

pub(crate) fn file(chunks: &[Bytes]) -> Bytes {
    let chunks = chunks.concat();
    [b"VOX ".into(), words(&[200]), b"MAIN".into(), words(&[0, chunks.len() as u32]), chunks]
        .concat()
}

pub(crate) fn dict(entries: &[(&str, &str)]) -> Bytes {
    let strings = entries.iter().flat_map(|&(key, value)| [key, value]);
    strings.fold(words(&[entries.len() as u32]), |bytes, text| {
        [bytes, words(&[text.len() as u32]), text.into()].concat()
    })
}

pub(crate) fn model(size: [u32; 3], voxels: &[[u8; 4]]) -> Bytes {
    [
        chunk("SIZE", &[words(&size)]),
        chunk("XYZI", &[words(&[voxels.len() as u32]), voxels.concat()]),
    ]
    .concat()
}

pub(crate) fn dot() -> Bytes {
    model([1; 3], &[[0, 0, 0, 1]])
}

pub(crate) fn transform(id: u32, child: u32, frame: &[(&str, &str)]) -> Bytes {
    transform_with(id, &[], child, u32::MAX, &[frame])
}

pub(crate) fn transform_with(
    id: u32,
    own: &[(&str, &str)],
    child: u32,
    layer: u32,
    frames: &[&[(&str, &str)]],
) -> Bytes {
    let list = frames.iter().flat_map(|frame| dict(frame)).collect();
    chunk(
        "nTRN",
        &[words(&[id]), dict(own), words(&[child, u32::MAX, layer, frames.len() as u32]), list],
    )
}

pub(crate) fn group(id: u32, children: &[u32]) -> Bytes {
    chunk("nGRP", &[words(&[id, 0, children.len() as u32]), words(children)])
}

pub(crate) fn shape(id: u32, model: u32) -> Bytes {
    chunk("nSHP", &[words(&[id, 0, 1, model, 0])])
}
