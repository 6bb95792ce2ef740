//! Each `tests/snapshots/NAME.cl` must give `NAME.txt`. With `CLHPP_BLESS=1`, the test writes that file.

use std::path::Path;

use clhpp_front::{Request, Source, scan};

fn snapshot(folder: &Path, name: &Path) -> String {
    let module = scan(&Request::new(folder.into(), Source::File(name.into()))).unwrap();
    let safe = scanner::compile_all(&module).unwrap();
    let plain: String = clhpp_front::print(&module, &scanner::all_kernels(&module)).unwrap();
    let (_, own) = safe.compiled.text.split_once("// The source follows.\n").unwrap();
    let all = format!(
        "== Checks\n{}\n== Plain text\n{plain}\n== Safe text\n{own}\n== Faults\n{}",
        scanner::summary(&safe),
        safe.compiled.sites.replace(|c: char| c.is_control() && c != '\n', "_"),
    );
    all.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

#[test]
fn the_printed_texts_are_those_that_were_reviewed() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/snapshots");
    let sources = scanner::kernel_files([folder.clone()]);
    assert!(!sources.is_empty());
    for source in sources {
        let text = snapshot(&folder, source.strip_prefix(&folder).unwrap());
        let stored = source.with_extension("txt");
        if std::env::var_os("CLHPP_BLESS").is_some() {
            std::fs::write(&stored, &text).unwrap();
        }
        let expected = std::fs::read_to_string(&stored).unwrap();
        assert!(expected.lines().eq(text.lines()), "{} would now be:\n{text}", stored.display());
    }
}

#[test]
fn the_plain_text_is_printed_as_itself() {
    let print = |request: &Request| {
        let module = scan(request).ok()?;
        let text = clhpp_front::print(&module, &scanner::all_kernels(&module)).ok()?;
        Some((clhpp_front::expand(&scan(&scanner::inline(&text)).unwrap()).unwrap(), text))
    };
    let folders = [scanner::samples(), Path::new(env!("CARGO_MANIFEST_DIR")).into()];
    let mut printed = 0;
    for path in scanner::kernel_files(folders) {
        let Some((tokens, text)) = print(&scanner::with_options(path.clone(), [])) else {
            continue;
        };
        assert!(print(&scanner::inline(&text)).unwrap().0 == tokens, "{}", path.display());
        printed += 1;
    }
    assert!(printed >= 10, "only {printed} files were printed");
}

#[test]
fn each_pragma_that_forbids_contraction_is_printed() {
    let is_off = |pragma: &str| {
        let source =
            format!("kernel void k(global float *x) {{\n{pragma}\nx[0] += x[1] * x[2]; }}");
        let safe = scanner::compile_all(&scan(&scanner::inline(&source)).unwrap()).unwrap();
        safe.compiled.text.contains("_Pragma(\"OPENCL FP_CONTRACT OFF\")")
    };
    assert!(is_off("#pragma OPENCL FP_CONTRACT OFF") && is_off("#pragma clang fp contract(off)"));
    assert!(is_off("_Pragma(\"clang fp contract(off)\")"));
    assert!(!is_off("#pragma clang fp contract(on)") && !is_off(""));
}
