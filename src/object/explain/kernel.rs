//! Why a program could not be built, a kernel not be made, or an argument not be set.

use crate::error::{Cause, Error, because};
use crate::handle::{Device, Kernel, Program};
use crate::info::{arg, build, kernel, program};
use crate::values::{AddressQualifier, BinaryType, BuildStatus, Status};
use std::fmt;

/// For `clBuildProgram` and `clCompileProgram`, whose log is often empty for these statuses.
#[cold]
#[inline(never)]
pub(crate) fn options(error: Error, options: &str) -> Error {
    let statuses = [Status::INVALID_BUILD_OPTIONS, Status::INVALID_COMPILER_OPTIONS];
    error.explained(&statuses, &|| because!("the options were {options:?}"))
}

/// For `clCreateKernel` and `clCreateKernelsInProgram`. The program must not be locked.
#[cold]
#[inline(never)]
pub(crate) fn new_kernel(error: Error, program: &Program) -> Error {
    // Drivers disagree on which of these a program that is not built gives.
    let statuses =
        [Status::INVALID_PROGRAM_EXECUTABLE, Status::INVALID_KERNEL_NAME, Status::INVALID_PROGRAM];
    let is_misnamed = error.status() == Some(Status::INVALID_KERNEL_NAME);
    error.explained(&statuses, &|| match no_executable(
        program,
        &program.get_info::<program::Devices>()?,
    )? {
        None if is_misnamed => kernel_names(program),
        cause => Ok(cause),
    })
}

/// Why none of `devices` can run the program.
pub(super) fn no_executable(program: &Program, devices: &[Device]) -> Cause {
    let mut statuses = Vec::new();
    for device in devices {
        let status = program.get_build_info::<build::Status>(device)?;
        // The query is of OpenCL 1.2, before which every build gave an executable.
        let kind = program.get_build_info::<build::BinaryType>(device).ok();
        match (status, kind) {
            (BuildStatus::SUCCESS, Some(BinaryType::COMPILED_OBJECT | BinaryType::LIBRARY)) => {
                because!("the program is compiled but not linked; pass it to `Program::link`")
            }
            (BuildStatus::SUCCESS, _) => return Ok(None),
            _ => statuses.push(status),
        }
    }
    if statuses.contains(&BuildStatus::ERROR) {
        because!("the program's last `build` failed; its error has the log");
    } else if statuses.contains(&BuildStatus::IN_PROGRESS) {
        because!("the program's `build` has not ended yet");
    }
    because!("the program is not built; call `build` first")
}

fn kernel_names(program: &Program) -> Cause {
    let names = match program.get_info::<program::KernelNames>() {
        Ok(names) => Vec::from_iter(names.iter().map(String::from)),
        // The query is of OpenCL 1.2.
        Err(_) => Vec::from_iter(Kernel::all_unexplained(program)?.iter().map(Kernel::label)),
    };
    if names.is_empty() {
        because!("the program has no kernels");
    }
    let renamed = names.iter().any(|name| name.starts_with("_cl_"));
    let hint = if renamed {
        "; the driver renames a kernel that has a built-in function's name"
    } else {
        ""
    };
    because!("the program has only `{}`{hint}", names.join("`, `"))
}

/// What was passed as an argument.
#[derive(Clone, Copy)]
pub(crate) enum Given {
    Bytes(usize),
    Object,
    Local,
    Pointer,
}

impl fmt::Display for Given {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bytes(size) => write!(f, "a value of {size} bytes"),
            Self::Object => f.write_str("a memory object, sampler or queue"),
            Self::Local => f.write_str("`Local` memory"),
            Self::Pointer => f.write_str("a pointer"),
        }
    }
}

/// For `clSetKernelArg` and its forms for pointers.
#[cold]
#[inline(never)]
pub(crate) fn argument(error: Error, kernel: &Kernel, index: u32, given: Given) -> Error {
    let statuses = [
        Status::INVALID_ARG_INDEX,
        Status::INVALID_ARG_SIZE,
        Status::INVALID_ARG_VALUE,
        Status::INVALID_MEM_OBJECT,
        Status::INVALID_SAMPLER,
        Status::INVALID_DEVICE_QUEUE,
    ];
    error.about(format_args!("{}", kernel.arg_label(index))).explained(&statuses, &|| {
        let count = kernel.get_info::<kernel::NumArgs>()?;
        if index >= count {
            because!("the kernel takes {count} arguments, counted from 0");
        }
        let Ok(name) = kernel.get_arg_info::<arg::TypeName>(index) else {
            because!("it was given {given}; build with -cl-kernel-arg-info to see its type here");
        };
        let space = match (kernel.get_arg_info::<arg::AddressQualifier>(index)?, given) {
            _ if !name.ends_with('*') => "",
            (AddressQualifier::LOCAL, Given::Local) => because!("`Local` memory cannot be empty"),
            (AddressQualifier::LOCAL, _) => "local ",
            (AddressQualifier::CONSTANT, _) => "constant ",
            _ => "global ",
        };
        let is_struct = name.starts_with("struct ") && space.is_empty();
        let hint = if is_struct {
            "; some drivers refuse a struct that has padding at its end"
        } else {
            ""
        };
        because!("it is `{space}{name}`, but was given {given}{hint}")
    })
}
