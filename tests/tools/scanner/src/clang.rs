//! Asks Clang what it makes of OpenCL C.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::process::{Command, Stdio};

/// A kernel's parameter, as Clang reports it.
#[derive(Debug)]
pub struct Parameter {
    /// Its name in the source.
    pub name: String,
    /// 0 for private, 1 for global, 2 for constant and 3 for local.
    pub space: u8,
    base_type: String,
}

impl Parameter {
    /// The type that it is or points to, such as `uint4`.
    pub fn element(&self) -> String {
        let plain = self.base_type.replace("unsigned ", "u");
        let (scalar, lanes) =
            plain.split_once(" __attribute__((ext_vector_type(").unwrap_or((&plain, ""));
        let scalar =
            scalar.split(['[', '*']).next().and_then(|words| words.split_whitespace().last());
        [scalar.unwrap_or(""), lanes.split(')').next().unwrap_or("")].concat()
    }
}

/// The parameters of one kernel.
pub type Signature = Vec<Parameter>;

/// Clang's output and its first error, which is empty if there is none.
fn run(text: &str, options: &[&str]) -> (String, String) {
    let mut child = Command::new(std::env::var_os("CLANG").unwrap_or("clang".into()))
        .args([
            "-x",
            "cl",
            "-cl-std=CL2.0",
            "-target",
            "spir64",
            "-D__OPENCL_VERSION__=200",
            "-w",
            "-ferror-limit=0",
            "-o",
            "-",
            "-",
        ])
        .args(options)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("Clang, which the variable CLANG may name");
    child
        .stdin
        .take()
        .expect("a pipe")
        .write_all(text.as_bytes())
        .expect("Clang to read its input");
    let output = child.wait_with_output().expect("Clang's output");
    let errors = String::from_utf8_lossy(&output.stderr);
    let first = errors.lines().find(|line| line.contains("error")).unwrap_or("Clang failed");
    (
        String::from_utf8_lossy(&output.stdout).into_owned(),
        if output.status.success() { "" } else { first }.into(),
    )
}

fn compiled(text: &str, options: &[&str]) -> Result<String, String> {
    let (output, error) = run(text, options);
    if error.is_empty() { Ok(output) } else { Err(error) }
}

/// Fails unless `text` compiles with these options.
pub fn check(text: &str, options: &[String]) -> Result<(), String> {
    compiled(text, &Vec::from_iter(options.iter().map(String::as_str).chain(["-fsyntax-only"])))
        .map(drop)
}

/// The kernels of `text`, from the metadata of its LLVM IR.
pub fn signatures(text: &str, options: &[String]) -> Result<BTreeMap<String, Signature>, String> {
    let fixed =
        ["-S", "-emit-llvm", "-O0", "-cl-kernel-arg-info", "-Xclang", "-disable-llvm-passes"];
    let code = compiled(text, &Vec::from_iter(options.iter().map(String::as_str).chain(fixed)))?;
    let nodes: HashMap<&str, &str> =
        code.lines().filter_map(|line| line.strip_suffix('}')?.split_once(" = !{")).collect();
    let kernels =
        code.lines().filter(|line| line.starts_with("define") && line.contains(" spir_kernel "));
    let read = |line: &str| {
        let list = |key: &str| {
            let node = nodes[line.split_once(key)?.1.split_whitespace().next()?];
            let items = node.split(", ").filter(|item| !item.is_empty());
            Some(Vec::from_iter(
                items.map(|item| item.trim_start_matches("i32 ").trim_matches(['!', '"'])),
            ))
        };
        let (names, spaces, types) = (
            list("!kernel_arg_name")?,
            list("!kernel_arg_addr_space")?,
            list("!kernel_arg_base_type")?,
        );
        let parameters = (0..names.len()).map(|at| {
            Some(Parameter {
                name: names[at].into(),
                space: spaces[at].parse().ok()?,
                base_type: types[at].into(),
            })
        });
        Some((
            line.split_once('@')?.1.split_once('(')?.0.to_owned(),
            parameters.collect::<Option<_>>()?,
        ))
    };
    Ok(kernels.map(|line| read(line).expect("a kernel's metadata")).collect())
}

/// `text` without spaces and pragmas.
pub fn compact(text: &str) -> String {
    let code = text.lines().filter(|line| !line.trim_start().starts_with("#pragma"));
    code.flat_map(str::split_whitespace).collect()
}

/// What Clang's preprocessor makes of `text`, [`compact`]; and its first error.
pub fn preprocessed(text: &str) -> (String, String) {
    let (output, error) = run(text, &["-E", "-P", "-cl-no-stdinc"]);
    (compact(&output), error)
}
