//! The `vector_add` example.

use super::run::{example, printed, under_oclgrind};

#[test]
fn it_checks_its_sums() {
    let text = printed(example("vector_add").output().unwrap());
    assert!(text.starts_with("1048576 sums are right on "), "{text}");
}

#[test]
#[cfg(unix)] // Windows lists its drivers in the registry.
fn without_a_driver_it_says_so() {
    let mut command = example("vector_add");
    let output = command
        .env("OCL_ICD_VENDORS", "/nonexistent")
        .env_remove("OCL_ICD_FILENAMES")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("no OpenCL device"), "{output:?}");
}

#[test]
fn it_is_clean_under_oclgrind() {
    assert!(
        under_oclgrind("vector_add", &[]).is_none_or(|text| text.contains("right on Oclgrind"))
    );
}
