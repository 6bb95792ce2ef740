//! `compare PATH...`: holds the scanner against the first device's compiler, on every `.cl` file at
//! or under each `PATH`. Exits with 1 if they disagree.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clhpp::info::{arg, kernel};
use clhpp::{
    AccessQualifier, AddressQualifier, Context, Device, DeviceType, Kernel, Program, Result,
    TypeQualifier,
};
use clhpp_front::{Data, Module, Parameter, Passing};
use clhpp_front::{Request, Source};
use clhpp_front::{Space, is_keyword};

const DISAGREEMENTS: &str = "disagreements";

#[derive(Default)]
struct Counts(BTreeMap<&'static str, usize>);

impl Counts {
    fn add(&mut self, what: &'static str, count: usize) {
        *self.0.entry(what).or_default() += count;
    }

    fn disagree(&mut self, path: &Path, detail: &str) {
        println!("DISAGREES {}: {detail}", path.display());
        self.add(DISAGREEMENTS, 1);
    }
}

fn build(context: &Context, source: &str, options: &str) -> Result<Program> {
    let program = Program::from_source(context, source)?;
    program.build(&format!("-cl-kernel-arg-info -w {options}")).map(|()| program)
}

fn compare_file(context: &Context, path: &Path, counts: &mut Counts) -> Result<()> {
    counts.add("files", 1);
    let directory = path.parent().expect("a file's directory");
    let request = Request::new(
        directory.into(),
        Source::File(path.file_name().expect("a file's name").into()),
    );
    let scanned = clhpp_front::scan(&request);
    let built = scanned.as_ref().ok().map(|module| (module, build(context, &module.source, "")));
    if let Some((module, Ok(program))) = &built {
        counts.add("files compared", 1);
        return compare_program(module, program, path, counts);
    }
    let original =
        String::from_utf8_lossy(&std::fs::read(path).expect("a readable file")).into_owned();
    if build(context, &original, &format!("-I {}", directory.display())).is_err() {
        counts.add("files that the driver cannot build as they are", 1);
    } else if let Some((_, Err(error))) = built {
        counts
            .disagree(path, &format!("the file builds but the generated source does not: {error}"));
    } else if let Err(refusals) = scanned {
        counts.add("files refused", 1);
        refusals.iter().for_each(|refusal| println!("refused {}", refusal));
    }
    Ok(())
}

fn compare_program(
    module: &Module,
    program: &Program,
    path: &Path,
    counts: &mut Counts,
) -> Result<()> {
    let mut unread = BTreeMap::new();
    for kernel in Kernel::all(program)? {
        unread.insert(kernel.get_info::<kernel::FunctionName>()?, kernel);
    }
    for read in &module.kernels {
        let Some(kernel) = unread.remove(&read.name) else {
            if read.gate.is_none() {
                counts.disagree(path, &format!("the driver has no kernel {}", read.name));
            }
            continue;
        };
        counts.add("kernels", 1);
        let takes = |wanted: fn(Data) -> bool| read.data().any(wanted).into();
        counts.add("kernels that take a struct", takes(|data| matches!(data, Data::Record(_))));
        counts.add("kernels that take an enum", takes(|data| data == Data::Enum));
        if kernel.get_info::<kernel::NumArgs>()? as usize != read.parameters.len() {
            counts.disagree(path, &format!("{} has another number of parameters", read.name));
            continue;
        }
        for (index, parameter) in (0..).zip(&read.parameters) {
            counts.add("parameters", 1);
            if let Some(aspect) = difference(&kernel, index, parameter, counts)? {
                counts
                    .disagree(path, &format!("{}: {parameter:?} has another {aspect}", read.name));
            }
        }
    }
    unread
        .keys()
        .for_each(|name| counts.disagree(path, &format!("the scanner missed the kernel {name}")));
    Ok(())
}

fn difference(
    kernel: &Kernel,
    index: u32,
    parameter: &Parameter,
    counts: &mut Counts,
) -> Result<Option<String>> {
    let words: Vec<&str> =
        parameter.before_name.split([' ', '*', '(']).filter(|word| !word.is_empty()).collect();
    let name = kernel.get_arg_info::<arg::Name>(index)?;
    // PoCL renames whatever is named like a built-in function.
    if parameter.name.as_ref().is_some_and(|read| read != name.trim_start_matches("_cl_")) {
        return Ok(Some(format!("name, {name}")));
    }
    let space = kernel.get_arg_info::<arg::AddressQualifier>(index)?;
    let qualifiers = kernel.get_arg_info::<arg::TypeQualifier>(index)?;
    let access = kernel.get_arg_info::<arg::AccessQualifier>(index)?;
    let qualifiers_agree = match parameter.passing {
        Passing::Value(_) => space == AddressQualifier::PRIVATE,
        Passing::Pointer(Space::Constant, _) => space == AddressQualifier::CONSTANT,
        Passing::Pointer(read, _) => {
            space
                == if read == Space::Local {
                    AddressQualifier::LOCAL
                } else {
                    AddressQualifier::GLOBAL
                }
                && qualifiers.contains(TypeQualifier::CONST) == words.contains(&"const")
                && qualifiers.contains(TypeQualifier::VOLATILE) == words.contains(&"volatile")
        }
        Passing::Object(_) | Passing::Pipe(_) => {
            (access == AccessQualifier::WRITE_ONLY) == words.contains(&"write_only")
                && (access == AccessQualifier::READ_WRITE) == words.contains(&"read_write")
        }
    };
    if !qualifiers_agree {
        return Ok(Some(format!("qualifier: {space:?}, {qualifiers:?}, {access:?}")));
    }
    // Drivers spell a pointer to arrays as, for instance, `const __global unsigned char[6]*`.
    let reported = kernel.get_arg_info::<arg::TypeName>(index)?;
    let plain = reported.replace("unsigned ", "u");
    let (base, rows) =
        plain.trim_end_matches('*').split_at(plain.find(['[', '*']).unwrap_or(plain.len()));
    let base = base.split_whitespace().last().unwrap_or_default();
    if Some(&base) != words.last() && !is_keyword(base) {
        // The build has succeeded with the kernel declared again, so the compiler agrees on this type.
        counts
            .add("parameters reported by a typedef's name, and confirmed by the redeclaration", 1);
        return Ok(None);
    }
    let agrees = Some(&base) == words.last()
        && rows == parameter.after_name.trim_start_matches(')')
        && reported.ends_with('*') == matches!(parameter.passing, Passing::Pointer(..));
    Ok((!agrees).then(|| format!("type, {reported}")))
}

fn main() -> Result<ExitCode> {
    let context = Context::new(&Device::all(DeviceType::ALL)?[..1])?;
    let mut counts = Counts::default();
    counts.add(DISAGREEMENTS, 0);
    for path in scanner::kernel_files(std::env::args_os().skip(1).map(PathBuf::from)) {
        compare_file(&context, &path, &mut counts)?;
    }
    counts.0.iter().for_each(|(what, count)| println!("{count:6} {what}"));
    Ok(ExitCode::from(u8::from(counts.0[DISAGREEMENTS] > 0)))
}
