//! Programs. A binary is a header followed by the source, and IL is read as if it were source.

use super::context::add_destructor;
use super::device::BUILT_IN_KERNELS;
use crate::answer::Answer;
use crate::entry::prelude::*;
use crate::raw::List;
use crate::record::Arg;
use crate::scan::{self, Signature};
use std::sync::Arc;

const COMPILED_OBJECT: u32 = 1;
const LIBRARY: u32 = 2;
const EXECUTABLE: u32 = 4;
const BUILD_NONE: i32 = -1;
const BUILD_ERROR: i32 = -2;

fn create(d: &mut State, context: usize, devices: &[usize], source: String) -> Outcome<usize> {
    let devices = choose(d[context].numbers("CL_CONTEXT_DEVICES"), devices)?;
    let facts = facts![
        CL_PROGRAM_CONTEXT: context,
        CL_PROGRAM_DEVICES: &devices[..],
        CL_PROGRAM_NUM_DEVICES: devices.len(),
        CL_PROGRAM_SOURCE: "",
        CL_PROGRAM_IL: Value::EMPTY,
    ];
    let program = d.create(Kind::Program, &[context], facts);
    d[program].contents.source = source;
    devices.iter().for_each(|&device| note_build(d, program, device, BUILD_NONE, 0, "", ""));
    Ok(program)
}

/// The devices that the caller named, or all if it named none.
fn choose(all: Vec<usize>, named: &[usize]) -> Outcome<Vec<usize>> {
    require(named.iter().all(|device| all.contains(device)), INVALID_DEVICE)?;
    Ok(if named.is_empty() { all } else { named.into() })
}

fn note_build(
    d: &mut State,
    program: usize,
    device: usize,
    status: i32,
    binary_type: u32,
    options: &str,
    log: &str,
) {
    let facts = facts![
        CL_PROGRAM_BUILD_STATUS: status,
        CL_PROGRAM_BINARY_TYPE: binary_type,
        CL_PROGRAM_BUILD_OPTIONS: options,
        CL_PROGRAM_BUILD_LOG: log,
    ];
    d[program].contents.builds.insert(device, facts);
}

fn build_fact(d: &State, program: usize, device: usize, name: &str) -> Option<Value> {
    d[program]
        .contents
        .builds
        .get(&device)?
        .iter()
        .find(|fact| fact.0 == name)
        .map(|fact| fact.1.clone())
}

fn build_number(d: &State, program: usize, device: usize, name: &str) -> i32 {
    build_fact(d, program, device, name).map_or(0, |value| value.numbers()[0] as i32)
}

pub fn is_executable_on(d: &State, program: usize, device: usize) -> bool {
    build_number(d, program, device, "CL_PROGRAM_BUILD_STATUS") == 0
        && build_number(d, program, device, "CL_PROGRAM_BINARY_TYPE") == EXECUTABLE as i32
}

pub fn kernels(d: &State, program: usize) -> Outcome<Vec<Signature>> {
    let contents = &d[program].contents;
    require(
        contents.builds.keys().any(|&device| is_executable_on(d, program, device)),
        INVALID_PROGRAM_EXECUTABLE,
    )?;
    Ok(match d[program].entry.made_by {
        "clCreateProgramWithBuiltInKernels" => contents
            .source
            .split(';')
            .map(|name| Signature { name: name.into(), ..Signature::default() })
            .collect(),
        _ => scan::kernels(&contents.source),
    })
}

/// Builds for these devices, and says whether that worked for all.
fn build(
    d: &mut State,
    program: usize,
    devices: &[usize],
    options: &str,
    binary_type: u32,
) -> Outcome<bool> {
    let mut all_built = true;
    for device in choose(d[program].numbers("CL_PROGRAM_DEVICES"), devices)? {
        let linking = d.current.call.function == "clLinkProgram";
        let errors = scan::errors(&d[program].contents.source)
            .or_else(|| {
                d.script
                    .failing_compilers
                    .contains(&device)
                    .then(|| "error: this device refuses\n".into())
            })
            .or_else(|| {
                (linking && d.script.links_fail).then(|| "error: undefined symbol\n".into())
            });
        match &errors {
            Some(log) => note_build(d, program, device, BUILD_ERROR, 0, options, log),
            None => note_build(d, program, device, 0, binary_type, options, ""),
        }
        all_built &= errors.is_none();
    }
    Ok(all_built)
}

fn notify_built(d: &mut State, program: usize, notify: Notify2, user_data: usize) {
    if let Some(notify) = notify {
        d.fire(Arc::new(move || notify(program, user_data)), Some(program));
    }
}

fn require_no_kernels(d: &State, program: usize) -> Outcome {
    let mut objects = d.ledger.objects.values();
    require(
        d[program].entry.holds == 0
            || !objects.any(|it| it.entry.kind == Kind::Kernel && it.contents.parents == [program]),
        INVALID_OPERATION,
    )
}

fn binary(d: &State, program: usize, device: usize) -> Vec<u8> {
    let source = &d[program].contents.source;
    match build_number(d, program, device, "CL_PROGRAM_BINARY_TYPE") {
        0 => Vec::new(),
        binary_type => format!("FAKE {binary_type} {} {source}", source.len()).into(),
    }
}

/// The type and source in a binary. One that was cut short is a violation, since it aborts real drivers.
fn parse_binary(d: &mut State, binary: &[u8]) -> Outcome<(u32, String)> {
    let text = String::from_utf8_lossy(binary);
    let ["FAKE", binary_type, len, source] = text.splitn(4, ' ').collect::<Vec<_>>()[..] else {
        return Err(INVALID_BINARY);
    };
    require(len.parse() == Ok(source.len()), INVALID_BINARY)
        .map_err(|it| d.violate(it, "the binary is damaged"))?;
    Ok((binary_type.parse().or(Err(INVALID_BINARY))?, source.into()))
}

pub fn create_with_il(d: &mut State, context: usize, il: &[u8]) -> Outcome<usize> {
    d.require_of_any(context, "CL_DEVICE_IL_VERSION", u64::MAX)?;
    require(!il.is_empty(), INVALID_VALUE)?;
    let program = create(d, context, &[], String::from_utf8_lossy(il).into())?;
    d[program].learn(facts![CL_PROGRAM_IL: Value::Bytes(il.into())]);
    Ok(program)
}

fn program_info(d: &mut State, program: usize, id: u32, room: usize, out: Out<u8>) -> Answer {
    let devices = d[program].numbers("CL_PROGRAM_DEVICES");
    d.answer(program, id, |d, name| {
        let binaries =
            || devices.iter().map(|&device| binary(d, program, device)).collect::<Vec<_>>();
        Ok(match name {
            "CL_PROGRAM_NUM_KERNELS" => Some(kernels(d, program)?.len().into()),
            "CL_PROGRAM_KERNEL_NAMES" => Some(
                kernels(d, program)?
                    .into_iter()
                    .map(|it| it.name)
                    .collect::<Vec<_>>()
                    .join(";")
                    .as_str()
                    .into(),
            ),
            "CL_PROGRAM_BINARY_SIZES" => {
                Some(binaries().iter().map(Vec::len).collect::<Vec<_>>()[..].into())
            }
            "CL_PROGRAM_BINARIES" if out.is_null() || room < size_of_val(&devices[..]) => {
                Some(devices[..].into())
            }
            "CL_PROGRAM_BINARIES" => {
                let (binaries, targets) =
                    (binaries(), In::<usize>::at(out.0 as usize).list(devices.len()));
                if binaries.iter().all(Vec::is_empty) {
                    return Err(d.violate(
                        INVALID_PROGRAM_EXECUTABLE,
                        "the program has no binaries to ask for",
                    ));
                }
                binaries
                    .iter()
                    .zip(&*targets)
                    .for_each(|(binary, &target)| Out(target as *mut u8).set_all(binary));
                Some(targets[..].into())
            }
            _ => None,
        })
    })
}

counted!(clRetainProgram, clReleaseProgram, program: Program);

creators! { d;
    fn clCreateProgramWithSource(context: Context, count: u32, strings: In<Address>[count], lengths: In<usize>[count]) {
        require(!strings.is_empty() && !strings.contains(&0), INVALID_VALUE)?;
        let pieces = strings.iter().enumerate().map(|(index, &string)| match lengths.get(index) {
            None | Some(0) => Text(string as _).plain(),
            Some(&len) => String::from_utf8_lossy(&In::at(string).list(len)).into(),
        });
        let pieces: Vec<String> = pieces.collect();
        let program = create(d, context, &[], pieces.concat())?;
        d[program].learn(facts![CL_PROGRAM_SOURCE: &*pieces.concat()]);
        d.current.call.show_contents("strings", pieces.into_iter().map(Arg::Text));
        Ok(program)
    }

    fn clCreateProgramWithBinary(
        context: Context, num_devices: u32, device_list: In<Device>[num_devices], lengths: In<usize>[num_devices],
        binaries: In<Address>[num_devices], binary_status: Out<i32>
    ) {
        let binaries: Vec<List<u8>> = binaries.iter().zip(&*lengths).map(|(&at, &len)| In::at(at).list(len)).collect();
        d.current.call.show_contents("binaries", binaries.iter().map(Param::show));
        require(!device_list.is_empty() && binaries.len() == device_list.len(), INVALID_VALUE)?;
        let parsed = binaries.iter().map(|it| require(!it.is_empty(), INVALID_VALUE).and_then(|()| parse_binary(d, it)));
        let parsed: Vec<_> = parsed.collect();
        binary_status.set_all(&parsed.iter().map(|it| it.as_ref().err().copied().unwrap_or(0)).collect::<Vec<_>>());
        let parsed = parsed.into_iter().collect::<Outcome<Vec<_>>>()?;
        let program = create(d, context, &device_list, parsed[0].1.clone())?;
        device_list.iter().zip(parsed).for_each(|(&device, it)| note_build(d, program, device, BUILD_NONE, it.0, "", ""));
        Ok(program)
    }

    fn clCreateProgramWithIL(context: Context, il: In<u8>[length], length: usize) { create_with_il(d, context, &il) }

    fn clCreateProgramWithBuiltInKernels(
        context: Context, num_devices: u32, device_list: In<Device>[num_devices], kernel_names: Text
    ) {
        let known = kernel_names.split(';').all(|name| BUILT_IN_KERNELS.split(';').any(|known| known == name));
        require(known && !device_list.is_empty(), INVALID_VALUE)?;
        let program = create(d, context, &device_list, kernel_names)?;
        build(d, program, &[], "", EXECUTABLE)?;
        Ok(program)
    }

    fn clLinkProgram(
        context: Context, num_devices: u32, device_list: In<Device>[num_devices], options: Text, num_input_programs: u32,
        input_programs: In<Program>[num_input_programs], pfn_notify: Notify2, user_data: Address
    ) {
        require(!input_programs.is_empty() && (num_devices == 0) == device_list.0.is_none(), INVALID_VALUE)?;
        let linkable = |&input: &usize| d[input].contents.builds.keys().any(|&device| {
            [COMPILED_OBJECT, LIBRARY].contains(&(build_number(d, input, device, "CL_PROGRAM_BINARY_TYPE") as u32))
        });
        require(input_programs.iter().all(linkable), INVALID_OPERATION)?;
        let source = input_programs.iter().map(|&input| &*d[input].contents.source).collect::<Vec<_>>().join("\n");
        let program = create(d, context, &device_list, source)?;
        let linked = build(d, program, &[], &options, if options.contains("-create-library") { LIBRARY } else { EXECUTABLE })?;
        notify_built(d, program, pfn_notify, user_data);
        d.current.call.returned = program;
        require(linked, LINK_PROGRAM_FAILURE).map(|()| program)
    }
}

getters! { d;
    fn clGetProgramBuildInfo(program: Program, device: Device, param_name: u32) {
        require(d[program].contents.builds.contains_key(&device), INVALID_DEVICE)?;
        d.answer(program, param_name, |d, name| Ok(build_fact(d, program, device, name)))
    }
}

calls! { d;
    fn clGetProgramInfo(
        program: Program, param_name: u32, param_value_size: usize, param_value: Out<u8>, param_value_size_ret: Out<usize>
    ) {
        let answer = program_info(d, program, param_name, param_value_size, param_value);
        d.deliver(answer, param_value_size, param_value, param_value_size_ret)
    }

    fn clBuildProgram(
        program: Program, num_devices: u32, device_list: In<Device>[num_devices], options: Text, pfn_notify: Notify2,
        user_data: Address
    ) {
        require((num_devices == 0) == device_list.0.is_none(), INVALID_VALUE)?;
        require_no_kernels(d, program)?;
        let built = build(d, program, &device_list, &options, EXECUTABLE)?;
        notify_built(d, program, pfn_notify, user_data);
        require(built, BUILD_PROGRAM_FAILURE)
    }

    fn clCompileProgram(
        program: Program, num_devices: u32, device_list: In<Device>[num_devices], options: Text, num_input_headers: u32,
        input_headers: In<Program>[num_input_headers], header_include_names: In<Text>[num_input_headers],
        pfn_notify: Notify2, user_data: Address
    ) {
        require((num_devices == 0) == device_list.0.is_none(), INVALID_VALUE)?;
        let nulls = [input_headers.0.is_none(), header_include_names.0.is_none()];
        require(nulls == [num_input_headers == 0; 2], INVALID_VALUE)?;
        require_no_kernels(d, program)?;
        let compiled = build(d, program, &device_list, &options, COMPILED_OBJECT)?;
        notify_built(d, program, pfn_notify, user_data);
        require(compiled, COMPILE_PROGRAM_FAILURE)
    }

    fn clSetProgramSpecializationConstant(program: Program, spec_id: u32, spec_size: usize, spec_value: In<u8>[spec_size]) {
        require(d[program].entry.made_by.starts_with("clCreateProgramWithIL"), INVALID_PROGRAM)?;
        require(!spec_value.is_empty(), INVALID_VALUE)
    }

    fn clSetProgramReleaseCallback(program: Program, pfn_notify: Notify2, user_data: Address) {
        add_destructor(d, program, pfn_notify, user_data)
    }
}
