//! Whatever reads as a `.vox` file can be written again, opens in `dot_vox`, and reads back the same.
#![no_main]

use libfuzzer_sys::fuzz_target;
use voxel::vox::{self, VoxError};

fuzz_target!(|data: &[u8]| {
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
