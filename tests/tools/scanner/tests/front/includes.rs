use clhpp_front::{Help, Request, Source, scan};
use tempfile::TempDir;

use super::{prototypes, request_is_refused};

/// A request for the first of `files`, which are written to a fresh directory.
pub fn project<N: AsRef<str>, T: AsRef<[u8]>>(files: &[(N, T)]) -> (Request, TempDir) {
    let directory = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = directory.path().join(name.as_ref());
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    (Request::new(directory.path().into(), Source::File(files[0].0.as_ref().into())), directory)
}

#[test]
fn includes_are_found_beside_their_file_and_in_the_given_directories() {
    let (mut request, _directory) = project(&[
        (
            "cl/main.cl",
            "#include \"sub\\a.h\"\n# include <c.h> // note\nkernel void k(a x, c y) {}",
        ),
        ("cl/sub/a.h", "#include \"../b.h\"\ntypedef b a;"),
        ("cl/b.h", "typedef short b; // ends in a backslash \\"),
        ("other/c.h", "typedef long c;"),
    ]);
    let help = request_is_refused(&request, &["cl/main.cl:2: cannot read <c.h>"]);
    assert_eq!(help, Some(Help::Include));
    request.include_directories.push("other".into());
    assert_eq!(prototypes(&request), ["k(short x, long y)"]);
    let module = scan(&request).unwrap();
    assert_eq!(module.files.len(), 4);
    assert!(!module.source.contains("include"));
    assert_eq!(prototypes(&scanner::inline(&module.source)), ["k(short x, long y)"]);
}

#[test]
fn guarded_files_go_in_once_and_may_include_each_other() {
    let (request, _directory) = project(&[
        ("main.cl", "#include \"a.h\"\n#include \"b.h\"\n#include \"./a.h\""),
        ("a.h", "#pragma once\n#include \"b.h\"\nkernel void a() { marker; }"),
        ("b.h", "#ifndef B_H\n#define B_H\n#include \"a.h\"\nkernel void b() { marker; }\n#endif"),
    ]);
    assert_eq!(prototypes(&request), ["b(void)", "a(void)"]);
    assert_eq!(scan(&request).unwrap().source.matches("marker").count(), 2);
}

#[test]
fn a_file_in_a_skipped_branch_is_embedded_for_the_driver() {
    let (request, _directory) = project(&[
        (
            "main.cl",
            "#ifdef FAST\n#include \"a.h\"\n#endif\n#include \"a.h\"\nkernel void k(a x) {}",
        ),
        ("a.h", "#pragma once\ntypedef int a;"),
    ]);
    assert_eq!(prototypes(&request), ["k(int x)"]);
    assert_eq!(scan(&request).unwrap().source.matches("typedef int a;").count(), 2);
}

#[test]
fn a_file_without_a_guard_goes_in_each_time() {
    let (request, _directory) = project(&[
        (
            "main.cl",
            "#define T int\n#define K a\n#include \"t.h\"\n#undef T\n#undef K\n#define T char\n#define K b\n#include \"t.h\"",
        ),
        ("t.h", "kernel void K(T x) {}"),
    ]);
    assert_eq!(prototypes(&request), ["a(int x)", "b(char x)"]);
}

#[test]
fn a_cycle_is_named() {
    let (request, _directory) =
        project(&[("a.cl", "\n#include \"b.h\""), ("b.h", "#include \"a.cl\"")]);
    request_is_refused(&request, &["b.h:1", "cycle: a.cl -> b.h -> a.cl"]);
}

#[test]
fn files_as_editors_save_them_read_alike() {
    let clean = "// Größe\n#define T \\\n  float\n#include \"a.h\"\nkernel void k(T größe) {}\n";
    let source = |bytes: &[u8]| {
        let (request, _directory) =
            project(&[("k.cl", bytes), ("a.h", b"\xef\xbb\xbf#pragma once\r\n// \xe9\r\n")]);
        assert_eq!(prototypes(&request), ["k(float größe)"]);
        scan(&request).unwrap().source
    };
    for saved in
        [clean.replace('\n', "\r\n"), clean.replace('\n', "\r"), format!("\u{feff}{clean}")]
    {
        assert_eq!(source(saved.as_bytes()), source(clean.as_bytes()));
    }
    source(clean.replace("void ", "void\u{a0}").as_bytes());
    let utf16: Vec<u8> = clean.encode_utf16().flat_map(u16::to_le_bytes).collect();
    request_is_refused(&project(&[("k.cl", utf16)]).0, &["k.cl:1", "save it as UTF-8"]);
}

#[test]
fn a_files_name_stays_inside_its_quotes() {
    let source = Source::Inline { text: String::new(), name: "a\"b\\c\n??/".into(), line: 7 };
    assert!(
        scan(&Request::new(".".into(), source))
            .unwrap()
            .source
            .starts_with("#line 7 \"a\\\"b\\\\c \\?\\?/\"\n")
    );
}

#[test]
fn a_macro_may_name_an_include() {
    let (mut request, _directory) = project(&[
        (
            "main.cl",
            "#define S(x) #x\n#define Q(x) S(x)\n#include Q(FOLDER/a.h)\n#include OTHER\nkernel void k(a x, b y) {}",
        ),
        ("sub/a.h", "typedef short a;"),
        ("b.h", "typedef long b;"),
    ]);
    request.defines = vec![("FOLDER".into(), "sub".into())];
    request_is_refused(&request, &["main.cl:4", "`#include OTHER` names no file", "define"]);
    request.defines.push(("OTHER".into(), "<b.h>".into()));
    assert_eq!(prototypes(&request), ["k(short x, long y)"]);
}

#[test]
fn a_wrapper_for_cpp_is_removed_and_lines_keep_their_numbers() {
    for (before, between, after) in [
        ("// R\"(\nR\"(", ")\" // a second part\nR\"(", ")\""),
        ("static const char *text =\nR\"CL(", "\n", ")CL\";"),
        ("/* ( */\nTEXT (", "\\n#define UNUSED\\n\n)TEXT(", "); // )"),
    ] {
        let text = format!(
            "{before}\ntypedef char c; // :-(\n{between}\nkernel void k(c x, LAST y) {{ ')'; }}\n{after}\n"
        );
        let (mut request, _directory) = project(&[("k.cl", text.replace('\n', "\r\n"))]);
        request_is_refused(&request, &["k.cl:6:", "`LAST` is not declared"]);
        request.defines.push(("LAST".into(), "int".into()));
        assert_eq!(prototypes(&request), ["k(char x, int y)"]);
    }
    super::refuses(
        "int n;\nR\"(\nkernel void k() {}\n)\"",
        &["test.cl:2", "the raw string `R\"(`"],
    );
    super::refuses("int n;\nTEXT(\nkernel void k() {}\n)", &["test.cl:2", "inside `TEXT(...)`"]);
    let (request, _directory) = project(&[
        ("k.cl", "#define BODY(x) kernel void k() { x }\n#include \"b.h\""),
        ("b.h", "BODY(return;)"),
    ]);
    assert_eq!(prototypes(&request), ["k(void)"]);
}
