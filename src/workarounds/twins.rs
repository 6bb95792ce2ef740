//! Reading binaries from a second copy of a program, under `Fault::BinariesSpoilVariables`.
//!
//! Source can be built again when its binaries are asked for. What any other program was made from may
//! have changed or gone by then, so it gets its copy at once.

use super::Fault;
use crate::error::Result;
use crate::handle::{Device, Program};
use crate::info::{Query, build, program};
use crate::loader::{api, call};
use crate::state::table;
use crate::values::BinaryType;

/// Kept by a program.
type Twin = Option<Program>;

/// Kept by a program: the ids and values of its specialization constants.
#[derive(Clone, Default)]
struct Constants(Vec<(u32, Vec<u8>)>);

/// Kept by a program: the binaries that it was made from, unless its build shows that it has no variables.
type Binaries = Vec<(Device, Vec<u8>)>;

fn with_kept<T: Default + Send + 'static, R: Default>(
    program: &Program,
    work: impl FnOnce(&mut T) -> R,
) -> R {
    table::find(program.as_raw()).map(|record| record.with_kept(work)).unwrap_or_default()
}

/// The program to ask in place of `program`, if `query` would spoil that.
pub(crate) fn to_ask(program: &Program, query: &Query) -> Result<Option<Program>> {
    use opencl_sys::{CL_PROGRAM_BINARIES, CL_PROGRAM_BINARY_SIZES};
    if !matches!(query.id(), CL_PROGRAM_BINARIES | CL_PROGRAM_BINARY_SIZES) {
        return Ok(None);
    }
    let Some(devices) = built_with_variables(program)? else { return Ok(None) };
    let source = program.get_info::<program::Source>()?;
    if source.is_empty() {
        return with_kept(program, |twin: &mut Twin| twin.as_ref().map(Program::try_clone))
            .transpose();
    }
    let twin = Program::from_source(&program.get_info::<program::Context>()?, &source)?;
    twin.build_as_given(&devices, &program.get_build_info::<build::Options>(&devices[0])?)?;
    Ok(Some(twin))
}

/// Called for a new program from `link`, which can make another.
#[inline]
pub(crate) fn linked(program: &Program, link: impl FnOnce() -> Result<Program>) -> Result<()> {
    if built_with_variables(program)?.is_some() {
        keep(program, link()?);
    }
    Ok(())
}

#[inline]
pub(crate) fn constant_set(program: &Program, id: u32, value: &[u8]) {
    if Fault::BinariesSpoilVariables.is_in_use() {
        with_kept(program, |Constants(all)| {
            all.retain(|(other, _)| *other != id);
            all.push((id, value.to_vec()));
        });
    }
}

#[inline]
pub(crate) fn loaded(program: &Program, binaries: &[(&Device, &[u8])]) -> Result<()> {
    if Fault::BinariesSpoilVariables.affects(program)? {
        let copies =
            binaries.iter().map(|(device, bytes)| Ok((device.try_clone()?, bytes.to_vec())));
        let copies: Binaries = copies.collect::<Result<_>>()?;
        with_kept(program, |kept| *kept = copies);
    }
    Ok(())
}

/// Called after each build.
pub(crate) fn built(program: &Program, options: &str) -> Result<()> {
    if !Fault::BinariesSpoilVariables.is_in_use() {
        return Ok(());
    }
    let binaries: Binaries = with_kept(program, std::mem::take);
    let Some(devices) = built_with_variables(program)? else { return Ok(()) };
    let (context, il) =
        (program.get_info::<program::Context>()?, program.get_info::<program::Il>());
    let given = Vec::from_iter(binaries.iter().map(|(device, bytes)| (device, &bytes[..])));
    // SAFETY: the driver has just built the same binaries or module.
    let twin = unsafe {
        match il.unwrap_or_default() {
            _ if !given.is_empty() => Program::from_binaries(&context, &given)?,
            il if !il.is_empty() => Program::from_il(&context, &il)?,
            _ => return Ok(()),
        }
    };
    with_kept(program, |kept| *kept = binaries);
    for (id, value) in with_kept(program, |all: &mut Constants| all.clone()).0 {
        let set = api::clSetProgramSpecializationConstant().on(&twin)?;
        // SAFETY: the same module took this value.
        unsafe { call!(set, twin.as_raw(), id, value.len(), value.as_ptr().cast()) }?;
    }
    twin.build_as_given(&devices, options)?;
    keep(program, twin);
    Ok(())
}

fn keep(program: &Program, twin: Program) {
    drop(with_kept(program, |kept: &mut Twin| kept.replace(twin)));
}

/// The devices that it has an executable for, if it has variables that the driver would spoil.
fn built_with_variables(program: &Program) -> Result<Option<Vec<Device>>> {
    if !Fault::BinariesSpoilVariables.affects(program)? {
        return Ok(None);
    }
    let mut devices = program.get_info::<program::Devices>()?;
    devices.retain(|it| {
        program.get_build_info::<build::BinaryType>(it).ok() == Some(BinaryType::EXECUTABLE)
    });
    let size = |it| program.get_build_info::<build::GlobalVariableTotalSize>(it).unwrap_or(0);
    Ok(devices.iter().any(|it| size(it) > 0).then_some(devices))
}
