//! Opening, editing and saving whole `.vox` files.

use proptest::prelude::*;
use voxel::vox::{self, Document, VoxError};
use voxel::{Bounds, Grid};

use crate::vox_bytes::*;

fn open(chunks: &[Bytes]) -> Document {
    Document::from_bytes(&file(chunks)).unwrap()
}

fn reopen(document: &Document) -> Document {
    Document::from_bytes(&document.to_bytes().unwrap()).unwrap()
}

fn material(index: u32, entries: &[(&str, &str)]) -> Bytes {
    chunk("MATL", &[words(&[index]), dict(entries)])
}

fn bar() -> Bytes {
    model([3, 2, 1], &[[0, 0, 0, 1], [1, 0, 0, 2], [2, 0, 0, 3]])
}

/// A bar shown twice through one group, once more through its own shape and once hidden, and an animation.
fn scene() -> Vec<Bytes> {
    let animation = [words(&[9, 0, 2, 1]), dict(&[]), words(&[0]), dict(&[("_f", "4")])];
    vec![
        chunk("ABCD", &[words(&[7])]),
        bar(),
        dot(),
        transform(0, 1, &[]),
        group(1, &[2, 3, 6, 8, 10]),
        transform_with(2, &[("_name", "left")], 4, 0, &[&[("_t", "-6 0 0"), ("_r", "17")]]),
        transform_with(3, &[("_name", "right")], 4, 0, &[&[("_t", "6 0 0")]]),
        group(4, &[5]),
        transform(5, 7, &[("_r", "104")]),
        transform(6, 7, &[("_t", "6 0 1")]),
        shape(7, 0),
        transform_with(8, &[], 9, 0, &[&[("_t", "0 0 0")], &[("_f", "4"), ("_t", "0 0 9")]]),
        chunk("nSHP", &animation),
        transform_with(10, &[("_hidden", "1")], 7, 0, &[&[]]),
        material(2, &[("_type", "_glass"), ("_alpha", "0.6")]),
        chunk("NOTE", &[words(&[0])]),
    ]
}

#[test]
fn an_unedited_file_comes_back_byte_for_byte() {
    let mut document = open(&scene());
    for frame in 0..6 {
        document.update(frame, &document.flatten(frame).unwrap()).unwrap();
    }
    assert_eq!(document.to_bytes(), Ok(file(&scene())));
    let names = document.instances(0).unwrap().into_iter().map(|instance| instance.named);
    assert!(names.eq([Some(2), Some(3), None, None]));
}

#[test]
fn the_default_palette_is_magicavoxels() {
    let document = open(&[dot()]);
    for (index, color) in (1..=255).zip(dot_vox::DEFAULT_PALETTE.iter()) {
        assert_eq!(document.paint(index).unwrap().color, [color.r, color.g, color.b, 255]);
    }
}

#[test]
fn a_shift_goes_evenly_between_keys_and_loops_if_asked() {
    let heights = |own: &[(&str, &str)]| {
        let keys = [&[("_f", "6"), ("_t", "0 0 9")][..], &[("_f", "2"), ("_t", "0 0 1")]];
        let document = open(&[dot(), transform_with(0, own, 1, 0, &keys), shape(1, 0)]);
        assert_eq!(document.frame_count(), 7);
        [0, 2, 3, 6, 8].map(|frame| document.flatten(frame).unwrap().bounds().unwrap().min[1])
    };
    assert_eq!(heights(&[]), [1, 1, 3, 9, 9]);
    assert_eq!(heights(&[("_loop", "1")]), [1, 1, 3, 9, 3]);
}

#[test]
fn the_models_of_an_old_file_are_its_frames_even_once_it_has_a_graph() {
    let mut document = open(&[chunk("PACK", &[words(&[2])]), bar(), dot()]);
    let lengths =
        |document: &Document| [0, 1, 2].map(|frame| document.flatten(frame).unwrap().len());
    assert_eq!((document.frame_count(), lengths(&document)), (2, [3, 1, 1]));
    document.edit(1, [([500, 0, 0], document.paint(4))]).unwrap();
    assert_eq!(lengths(&reopen(&document)), [4, 2, 2]);
    assert_eq!(document.to_bytes().unwrap()[32], 3, "PACK counts the new model");
}

#[test]
fn glass_is_translucent_in_old_and_new_materials() {
    let old = chunk("MATT", &[words(&[3, 2, 0.2_f32.to_bits(), 0])]);
    let metal = material(1, &[("_type", "_metal"), ("_alpha", "0.9")]);
    let document = open(&[scene().concat(), old, metal]);
    assert_eq!([1, 2, 3].map(|index| document.paint(index).unwrap().color[3]), [255, 102, 204]);

    let grid = Grid::from_voxels([([0; 3], [1, 2, 3, 77]), ([1; 3], [1, 2, 3, 255])]).unwrap();
    let document = reopen(&Document::from_grid(&grid, [0; 3], |color| color).unwrap());
    assert_eq!(document.flatten_with(0, |paint| paint.color), Ok(grid));
}

#[test]
fn an_edit_of_a_shared_model_changes_one_instance() {
    let mut document = open(&scene());
    let before = document.instances(0).unwrap();
    let cell = before[0].placement.cell([0; 3]).map(|c| c as i32);
    document.edit(0, [(cell, None)]).unwrap();
    let document = reopen(&document);
    let after = document.instances(0).unwrap();
    assert_eq!((after[0].named, after[0].model, &after[1..]), (Some(2), 2, &before[1..]));
    assert_eq!(document.models()[..2], open(&scene()).models()[..]);
    assert_eq!(document.models()[2].voxels(), [[1, 0, 0, 2], [2, 0, 0, 3]]);
}

#[test]
fn a_tower_moves_with_the_model_that_it_stands_on() {
    let mut document = open(&scene());
    document.edit(0, (1..=5).map(|y| ([0, y, -1], document.paint(9))).collect::<Vec<_>>()).unwrap();
    assert_eq!((document.models().len(), document.models()[1].size()), (2, [1, 1, 11]));
    assert_eq!(document.flatten(2).unwrap().get([0, 9, -1]), document.paint(9));
    assert_eq!(document.flatten(4), open(&scene()).flatten(4));
}

#[test]
fn a_new_color_takes_a_free_index_or_is_refused() {
    let voxels: Vec<_> = (1..=253).map(|index| [index, 0, 0, index]).collect();
    let mut document = open(&[model([256, 1, 1], &voxels), material(255, &[("_type", "_emit")])]);
    assert_eq!(document.paint_for([255; 3]).map(|paint| paint.index), Ok(1));
    let new = document.paint_for([1, 2, 3]).unwrap();
    assert_eq!((new.index, reopen(&document).paint(254)), (254, Some(new)));
    assert_eq!(document.paint_for([1, 2, 3]), Ok(new));
    assert_eq!(document.paint_for([1, 2, 4]), Err(VoxError::PaletteFull));
}

#[test]
fn a_fitted_grid_lies_in_magicavoxels_world() {
    let grid = Grid::from_voxels([([0, 0, -5000], ()), ([1999, 0, -3001], ())]).unwrap();
    let offset = vox::fit_world(grid.bounds().unwrap()).unwrap();
    let document = Document::from_grid(&grid, offset, |()| [255; 4]).unwrap();
    let bounds = reopen(&document).flatten(0).unwrap().bounds();
    assert_eq!(bounds, Some(Bounds::new([-1000, 0, -1000], [999, 0, 999])));
}

proptest! {
    #[test]
    fn a_saved_file_shows_what_was_edited(
        which in 0..4_usize,
        rounds in prop::collection::vec(
            (0..6_u32, prop::collection::vec(([-8..8, -2..3, -3..2], 0..4_u8, 0..20), 0..40)),
            1..4,
        ),
    ) {
        let turned = vec![bar(), transform(0, 1, &[("_t", "1 1 0"), ("_r", "17")]), shape(1, 0)];
        let hidden = vec![bar(), transform_with(0, &[("_hidden", "1")], 1, 0, &[&[]]), shape(1, 0)];
        let chunks = &[scene(), vec![bar(), dot()], turned, hidden][which];
        let mut document = open(chunks);
        for (frame, edits) in rounds {
            let mut shown = document.flatten(frame).unwrap();
            for ([x, y, z], index, far) in edits {
                shown.set([x + if far == 0 { 300 } else { 0 }, y, z], document.paint(index)).unwrap();
            }
            document.update(frame, &shown).unwrap();
            document = reopen(&document);
            prop_assert_eq!(document.flatten(frame), Ok(shown));
            prop_assert!(document.kept_chunks().eq(open(chunks).kept_chunks()));
        }
    }
}
