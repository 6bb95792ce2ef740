//! Small shared libraries that stand in for a loader or for a preloaded tool.

use harness::spec::{self, Since};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// What a function that a stand-in answers itself returns.
pub const OWN_STATUS: i32 = -7777;

/// The path of the system's loader.
pub fn system_loader() -> String {
    let output = Command::new("cc").arg("-print-file-name=libOpenCL.so.1").output().expect("cc");
    String::from_utf8(output.stdout).unwrap().trim().into()
}

/// A library that forwards the functions of OpenCL `version` to the system's loader, and answers
/// those in `own` itself. Version 0.0 has none.
pub fn library(version: (u32, u32), own: &[&str]) -> String {
    // No function has more parameters than this, and each is a word or less.
    let list = |prefix| Vec::from_iter((0..14).map(|n| format!("{prefix}a{n}"))).join(",");
    let (parameters, arguments, loader) = (list("void *"), list(""), system_loader());
    let mut source = format!("#include <dlfcn.h>\ntypedef void *Any({parameters});\n");
    for row in spec::functions() {
        let name = row.name;
        if own.contains(&name) {
            source += &format!("int {name}(void) {{ return {OWN_STATUS}; }}\n");
        } else if matches!(row.since, Since::Core(major, minor) if (major, minor) <= version) {
            let real = format!("(Any *)dlsym(dlopen({loader:?}, RTLD_LAZY), {name:?})");
            source += &format!("void *{name}({parameters}) {{ return ({real})({arguments}); }}\n");
        }
    }
    compile(&source)
}

/// An `LD_PRELOAD` that adds the one function of OpenCL 3.1, which the system's loader may lack.
pub fn loader_for_3_1() -> String {
    let library = compile(
        "typedef int Suggest(void *, void *, unsigned, void *, void *, void *);
        int clGetKernelSuggestedLocalWorkSize(
            Suggest ***queue, void *kernel, unsigned count, void *offset, void *global, void *local
        ) {
            enum { PLACE_IN_DISPATCH_TABLE = 149 };
            return (*queue)[PLACE_IN_DISPATCH_TABLE](queue, kernel, count, offset, global, local);
        }",
    );
    std::env::var("LD_PRELOAD").map_or(library.clone(), |earlier| format!("{earlier} {library}"))
}

/// Children run their test from its start, so a library that exists is not built again.
fn compile(source: &str) -> String {
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(source);
    let path = format!("{}/stand-in-{hash:x}.so", env!("CARGO_TARGET_TMPDIR"));
    if !Path::new(&path).exists() {
        let draft = format!("{path}.{}.{:?}", std::process::id(), std::thread::current().id());
        let mut cc = Command::new("cc");
        cc.args(["-shared", "-fPIC", "-xc", "-", "-ldl", "-o", &draft]).stdin(Stdio::piped());
        let mut cc = cc.spawn().expect("cc");
        cc.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
        assert!(cc.wait().unwrap().success());
        std::fs::rename(draft, &path).unwrap();
    }
    path
}

/// A folder for `LD_LIBRARY_PATH`, in which each name is a link to its file.
pub fn search_path(folder: &str, links: &[(&str, &str)]) -> String {
    let folder = format!("{}/{folder}", env!("CARGO_TARGET_TMPDIR"));
    std::fs::create_dir_all(&folder).unwrap();
    for (name, file) in links {
        let link = Path::new(&folder).join(name);
        let _ = std::fs::remove_file(&link);
        std::os::unix::fs::symlink(file, link).unwrap();
    }
    folder
}
