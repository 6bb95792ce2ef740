//! The `pagerank` example.

use super::run::{example, printed, under_oclgrind};

#[test]
fn it_checks_its_ranks_and_shows_a_fault() {
    let text: String = printed(example("pagerank").output().unwrap());
    assert!(text.starts_with("100000 ranks from "), "{text}");
    assert!(text.contains("with the index 100000, but `degrees` has 100000 elements"), "{text}");
}

#[test]
fn it_is_clean_under_oclgrind() {
    let text: Option<String> = under_oclgrind("pagerank", &["64"]);
    assert!(text.is_none_or(|text| text.contains("match the CPU\nWith a bad link: kernel")));
}
