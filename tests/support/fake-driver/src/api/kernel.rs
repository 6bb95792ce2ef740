//! Kernels. They check their arguments and ranges, but only native kernels run.

use super::device::MAX_WORK_GROUP_SIZE;
use super::program::{is_executable_on, kernels};
use super::svm;
use crate::answer::Answer;
use crate::entry::prelude::*;
use crate::scan::{LOCAL, PRIVATE, Parameter, Signature};
use std::sync::Arc;

const SUB_GROUP_SIZE: usize = 32;

fn create(d: &mut State, program: usize, signature: Signature) -> usize {
    let facts = facts![
        CL_KERNEL_FUNCTION_NAME: &*signature.name,
        CL_KERNEL_NUM_ARGS: signature.parameters.len(),
        CL_KERNEL_CONTEXT: d[program].context,
        CL_KERNEL_PROGRAM: program,
        CL_KERNEL_ATTRIBUTES: "",
        CL_KERNEL_WORK_GROUP_SIZE: MAX_WORK_GROUP_SIZE,
        CL_KERNEL_COMPILE_WORK_GROUP_SIZE: [0; 3],
        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: SUB_GROUP_SIZE,
        CL_KERNEL_MAX_NUM_SUB_GROUPS: MAX_WORK_GROUP_SIZE / SUB_GROUP_SIZE,
        CL_KERNEL_COMPILE_NUM_SUB_GROUPS: 0,
    ];
    let kernel = d.create(Kind::Kernel, &[program], facts);
    d[kernel].contents.arguments = vec![None; signature.parameters.len()];
    d[kernel].contents.signature = signature;
    kernel
}

fn parameter(d: &State, kernel: usize, index: u32) -> Outcome<&Parameter> {
    d[kernel].contents.signature.parameters.get(index as usize).ok_or(INVALID_ARG_INDEX)
}

/// The kind of object that a parameter takes, if it takes one.
fn object_kind(parameter: &Parameter) -> Option<Kind> {
    match (&*parameter.type_name, parameter.address_space) {
        ("sampler_t", _) => Some(Kind::Sampler),
        ("queue_t", _) => Some(Kind::Queue),
        (_, LOCAL | PRIVATE) => None,
        _ => Some(Kind::Mem),
    }
}

/// Sets a pointer parameter to an SVM, USM or device address.
pub fn set_pointer(d: &mut State, kernel: usize, index: u32, address: usize) -> Outcome {
    require(object_kind(parameter(d, kernel, index)?) == Some(Kind::Mem), INVALID_ARG_VALUE)?;
    d[kernel].contents.arguments[index as usize] = Some(svm::containing(d, address).unwrap_or(0));
    Ok(())
}

/// Checks a launch. Kernels do not keep their arguments alive, so one that has died since it was set is a violation.
pub fn launch(
    d: &mut State,
    queue: usize,
    kernel: usize,
    dimensions: u32,
    global: &[usize],
    local: &[usize],
) -> Outcome<Work> {
    let (program, device) =
        (d[kernel].number("CL_KERNEL_PROGRAM"), d[queue].number("CL_QUEUE_DEVICE"));
    require(is_executable_on(d, program, device), INVALID_PROGRAM_EXECUTABLE)?;
    require((1..=3).contains(&dimensions), INVALID_WORK_DIMENSION)?;
    let is_empty = global.is_empty() || global.contains(&0);
    require(!is_empty || d.platform().version >= (2, 1), INVALID_GLOBAL_WORK_SIZE)?;
    let group = local.iter().fold(1, |items, &side| side.saturating_mul(items));
    let uniform = global.iter().zip(local).all(|(&all, &side)| all.is_multiple_of(side));
    require((1..=MAX_WORK_GROUP_SIZE).contains(&group), INVALID_WORK_GROUP_SIZE)?;
    require(uniform || d.platform().version >= (2, 0), INVALID_WORK_GROUP_SIZE)?;
    for argument in d[kernel].contents.arguments.clone() {
        if let object @ 1.. = argument.ok_or(INVALID_KERNEL_ARGS)? {
            d.check(
                d.ledger.objects.get(&object).map_or(Kind::Allocation, |it| it.entry.kind),
                object,
            )?;
        }
    }
    Ok(Work::Nothing)
}

pub fn sub_group_info(
    d: &mut State,
    kernel: usize,
    id: u32,
    input: &[usize],
    room: usize,
) -> Answer {
    d.answer(kernel, id, |_, name| {
        let items = input.iter().copied().reduce(usize::saturating_mul).ok_or(INVALID_VALUE);
        Ok(match name.trim_end_matches("_KHR") {
            "CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE" => Some(items?.min(SUB_GROUP_SIZE).into()),
            "CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE" => Some(items?.div_ceil(SUB_GROUP_SIZE).into()),
            "CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT" => {
                let width = items?.saturating_mul(SUB_GROUP_SIZE);
                let sides = if width <= MAX_WORK_GROUP_SIZE { [width, 1, 1] } else { [0; 3] };
                Some(
                    sides[..if room == 0 { 3 } else { (room / size_of::<usize>()).clamp(1, 3) }]
                        .into(),
                )
            }
            _ => None,
        })
    })
}

/// Suggests, for each dimension, the largest of 4, 2 and 1 that divides it.
pub fn suggest_local_size(global: &[usize], out: Out<usize>) -> Outcome {
    require((1..=3).contains(&global.len()), INVALID_WORK_DIMENSION)?;
    require(!global.contains(&0), INVALID_GLOBAL_WORK_SIZE)?;
    out.set_all(&global.iter().map(|size| 1 << size.trailing_zeros().min(2)).collect::<Vec<_>>());
    Ok(())
}

counted!(clRetainKernel, clReleaseKernel, kernel: Kernel);

creators! { d;
    fn clCreateKernel(program: Program, kernel_name: Text) {
        let signature = kernels(d, program)?.into_iter().find(|it| it.name == kernel_name).ok_or(INVALID_KERNEL_NAME)?;
        Ok(create(d, program, signature))
    }

    fn clCloneKernel(source_kernel: Kernel) {
        let (program, signature) = (d[source_kernel].contents.parents[0], d[source_kernel].contents.signature.clone());
        let clone = create(d, program, signature);
        d[clone].contents.arguments = d[source_kernel].contents.arguments.clone();
        Ok(clone)
    }
}

getters! { d;
    fn clGetKernelInfo(kernel: Kernel, param_name: u32) { d.recall(kernel, param_name) }

    fn clGetKernelWorkGroupInfo(kernel: Kernel, device: Device<OR_NULL>, param_name: u32) { d.recall(kernel, param_name) }

    fn clGetKernelArgInfo(kernel: Kernel, arg_index: u32, param_name: u32) {
        let found = parameter(d, kernel, arg_index)?.clone();
        let from_binary = d[d[kernel].contents.parents[0]].entry.made_by == "clCreateProgramWithBinary";
        d.answer(kernel, param_name, |_, name| Ok(Some(match name {
            _ if from_binary => return Err(KERNEL_ARG_INFO_NOT_AVAILABLE),
            "CL_KERNEL_ARG_ADDRESS_QUALIFIER" => found.address_space.into(),
            "CL_KERNEL_ARG_ACCESS_QUALIFIER" => found.access.into(),
            "CL_KERNEL_ARG_TYPE_QUALIFIER" => found.qualifiers.into(),
            "CL_KERNEL_ARG_TYPE_NAME" => found.type_name.as_str().into(),
            _ => found.name.as_str().into(),
        })))
    }
}

calls! { d;
    fn clCreateKernelsInProgram(program: Program, num_kernels: u32, kernels: Out<usize>, num_kernels_ret: Out<u32>) {
        let signatures = self::kernels(d, program)?;
        require(kernels.is_null() || num_kernels as usize >= signatures.len(), INVALID_VALUE)?;
        num_kernels_ret.set(signatures.len() as u32);
        let wanted = signatures.into_iter().filter(|_| !kernels.is_null());
        kernels.set_all(&wanted.map(|signature| create(d, program, signature)).collect::<Vec<_>>());
        Ok(())
    }

    fn clSetKernelArg(kernel: Kernel, arg_index: u32, arg_size: usize, arg_value: In<u8>[arg_size]) {
        let declared = parameter(d, kernel, arg_index)?;
        let mut object = 0;
        if let Some(kind) = object_kind(declared) {
            require(arg_size == size_of::<usize>(), INVALID_ARG_SIZE)?;
            object = arg_value[..].try_into().map_or(0, usize::from_ne_bytes);
            if object != 0 {
                d.check(kind, object)?;
                require(d[object].context == d[kernel].context, kind.invalid())?;
            }
        } else {
            require((declared.address_space == LOCAL) == arg_value.0.is_none(), INVALID_ARG_VALUE)?;
            require(arg_size > 0 && declared.size().is_none_or(|size| size == arg_size), INVALID_ARG_SIZE)?;
        }
        d[kernel].contents.arguments[arg_index as usize] = Some(object);
        Ok(())
    }

    fn clSetKernelArgSVMPointer(kernel: Kernel, arg_index: u32, arg_value: Address) {
        set_pointer(d, kernel, arg_index, arg_value)
    }

    fn clSetKernelExecInfo(kernel: Kernel, param_name: u32, param_value_size: usize, param_value: In<u8>[param_value_size]) {
        require(param_value_size == param_value.len(), INVALID_VALUE)
    }

    fn clGetKernelSubGroupInfo(
        kernel: Kernel, device: Device<OR_NULL>, param_name: u32,
        input_value_size: usize, input_value: In<usize>[input_value_size / size_of::<usize>()],
        param_value_size: usize, param_value: Out<u8>, param_value_size_ret: Out<usize>
    ) {
        let answer = sub_group_info(d, kernel, param_name, &input_value, param_value_size);
        d.deliver(answer, param_value_size, param_value, param_value_size_ret)
    }

    fn clGetKernelSuggestedLocalWorkSize(
        command_queue: Queue, kernel: Kernel, work_dim: u32, global_work_offset: In<usize>[work_dim],
        global_work_size: In<usize>[work_dim], suggested_local_work_size: Out<usize>
    ) {
        suggest_local_size(&global_work_size, suggested_local_work_size)
    }
}

commands! { d;
    fn clEnqueueNDRangeKernel(
        kernel: Kernel, work_dim: u32, global_work_offset: In<usize>[work_dim], global_work_size: In<usize>[work_dim],
        local_work_size: In<usize>[work_dim]
    ) as 0x11F0 {
        launch(d, d.current.handles[0], kernel, work_dim, &global_work_size, &local_work_size)?
    }

    fn clEnqueueTask(kernel: Kernel) as 0x11F1 { launch(d, d.current.handles[0], kernel, 1, &[1], &[1])? }

    fn clEnqueueNativeKernel(
        user_func: Notify1, args: Address, cb_args: usize, num_mem_objects: u32, mem_list: In<Mem>[num_mem_objects],
        args_mem_loc: In<Address>[num_mem_objects]
    ) as 0x11F2 {
        d.demand(d[d.current.handles[0]].number("CL_QUEUE_DEVICE"), "CL_DEVICE_EXECUTION_CAPABILITIES", 2)?;
        let function = user_func.ok_or(INVALID_VALUE)?;
        require((args == 0) == (cb_args == 0) && mem_list.len() == args_mem_loc.len(), INVALID_VALUE)?;
        let copy = crate::raw::Block::new(cb_args.max(1), 16).ok_or(OUT_OF_RESOURCES)?;
        crate::raw::copy(args.max(1), copy.address, cb_args);
        for (&mem, &location) in mem_list.iter().zip(&*args_mem_loc) {
            let offset = location.checked_sub(args).filter(|offset| offset + size_of::<usize>() <= cb_args);
            Out((copy.address + offset.ok_or(INVALID_VALUE)?) as *mut usize).set(d[mem].contents.memory.address);
        }
        Work::Call(Arc::new(move || {
            let whole = &copy;
            function(if args == 0 { 0 } else { whole.address });
        }))
    }
}
