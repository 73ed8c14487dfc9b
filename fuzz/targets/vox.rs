//! Whatever reads as a `.vox` file can be written again, opens in `dot_vox`, and reads back the same.
//! A document comes back byte for byte, and once edited shows the edits.
#![no_main]

use libfuzzer_sys::fuzz_target;
use voxel::vox::{self, Document, VoxError};

fuzz_target!(|data: &[u8]| {
    if let Ok(document) = Document::from_bytes(data) {
        assert!(document.to_bytes().is_ok_and(|bytes| bytes == data));
        edit(document, data.len() as u32 % 8);
    }
    let grid = match vox::read(data) {
        Ok(grid) => grid,
        Err(error) => {
            assert!(
                !error.to_string().contains(char::is_control),
                "a message is one line of text: {error:?}"
            );
            return;
        }
    };
    // Writing a heavily instanced scene would take all the fuzzer's time.
    if grid.len() > 100_000 {
        return;
    }
    let bytes = vox::write(&grid, |color| color).expect("a file has at most 255 colors");
    assert_eq!(vox::read(&bytes).as_ref(), Ok(&grid));
    let opened = dot_vox::load_bytes(&bytes).expect("dot_vox opens it");
    assert_eq!(
        opened.models.iter().map(|model| model.voxels.len() as u64).sum::<u64>(),
        grid.len()
    );

    let length = data.len() % bytes.len();
    assert_eq!(vox::read(&bytes[..length]), Err(VoxError::CutOff { length }));
});

fn edit(mut document: Document, frame: u32) {
    let Ok(instances) = document.instances(frame) else { return };
    let voxels =
        instances.iter().map(|instance| document.models()[instance.model as usize].voxels().len());
    if instances.len() > 1000 || voxels.sum::<usize>() > 20_000 {
        return;
    }
    let Ok(mut shown) = document.flatten(frame) else { return };
    let paint = document.paint_for([1, 2, 3]).ok().or(document.paint(1));
    for ([x, y, z], _) in shown.clone().iter().step_by(7).take(20) {
        shown.remove([x, y, z]);
        // Past the grid's range the cell is refused, and stays empty.
        let _ = shown.set([x, y + 1, z], paint);
    }
    shown.set([400, 0, 0], paint).unwrap();
    match document.update(frame, &shown) {
        Err(VoxError::TooManyNodes) => return,
        result => result.unwrap(),
    }
    let saved = Document::from_bytes(&document.to_bytes().unwrap()).unwrap();
    assert_eq!(saved.flatten(frame), Ok(shown));
}
