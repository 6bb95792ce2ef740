//! The `tile_sizes` example.

use super::run::{example, printed};

#[test]
fn it_times_several_sizes_and_checks_the_fastest() {
    let text = printed(example("tile_sizes").output().unwrap());
    assert!(
        text.matches("tiles of").count() > 2 && text.trim_end().ends_with("is right."),
        "{text}"
    );
}
