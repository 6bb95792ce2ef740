//! Command buffers, with the signatures of version 0.9.5 and later, and mutable dispatch.

use crate::api::{buffer, image, kernel, svm};
use crate::entry::prelude::*;
use crate::raw::List;
use crate::record::Arg;

const STATE: &str = "CL_COMMAND_BUFFER_STATE_KHR";
const RECORDING: usize = 0;
const EXECUTABLE: usize = 1;

fn first_queue(d: &State, commands: usize) -> usize {
    d[commands].number("CL_COMMAND_BUFFER_QUEUES_KHR")
}

fn require_recordable(d: &mut State, commands: usize, count: u32, waits: &List<u32>) -> Outcome {
    if d.platform().extension_version("cl_khr_command_buffer") < Some([0, 9, 5]) {
        return Err(
            d.violate(INVALID_OPERATION, "this version of the extension has another signature")
        );
    }
    require(d[commands].number(STATE) == RECORDING, INVALID_OPERATION)?;
    let known = waits
        .iter()
        .all(|&point| (1..=d[commands].contents.recorded.len()).contains(&(point as usize)));
    require(known && (count == 0) == waits.0.is_none(), INVALID_SYNC_POINT_WAIT_LIST_KHR)
}

/// Appends a command. The command buffer keeps alive the objects that the current call was given.
fn append(d: &mut State, commands: usize, work: Work, sync_point: Out<u32>) {
    for used in d.current.handles.clone().into_iter().filter(|&used| used != commands) {
        d.hold(used);
        d[commands].contents.parents.push(used);
    }
    d[commands].contents.recorded.push(work);
    sync_point.set(d[commands].contents.recorded.len() as u32);
}

/// Recording functions, less the parameters that they share. A body gives the `Work`.
macro_rules! recorders {
    ($d:ident; $(fn $name:ident($($param:ident: $type:ty $([$len:expr])?),*) $body:block)*) => {
        calls! { $d; $(
            fn $name(
                command_buffer: CommandBuffer, command_queue: Queue<OR_NULL>, properties: Props,
                $($param: $type $([$len])?,)*
                num_sync_points_in_wait_list: u32, sync_point_wait_list: In<u32>[num_sync_points_in_wait_list],
                sync_point: Out<u32>, mutable_handle: Out<usize>
            ) {
                require_recordable($d, command_buffer, num_sync_points_in_wait_list, &sync_point_wait_list)?;
                require(mutable_handle.is_null(), INVALID_VALUE)?;
                let work = $body;
                append($d, command_buffer, work, sync_point);
                Ok(())
            }
        )*}
    };
}

/// `cl_mutable_dispatch_arg_khr` and `cl_mutable_dispatch_exec_info_khr`
#[repr(C)]
#[derive(Clone, Copy)]
struct Setting {
    key: u32,
    size: usize,
    value: usize,
}

/// `cl_mutable_dispatch_config_khr`
#[repr(C)]
#[derive(Clone, Copy)]
struct Config {
    command: MutableCommand,
    /// Arguments, SVM arguments and execution infos.
    counts: [u32; 3],
    work_dim: u32,
    settings: [In<Setting>; 3],
    /// Offset, global size and local size.
    ranges: [In<usize>; 3],
}

const RANGES: [&str; 3] = [
    "CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR",
    "CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR",
    "CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR",
];

/// Applies one update, and gives its fields for the record.
fn update(d: &mut State, commands: usize, config: Config) -> Outcome<Arg> {
    let command = config.command.0;
    d.check(Kind::MutableCommand, command)?;
    require(
        d[command].number("CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR") == commands,
        INVALID_MUTABLE_COMMAND_KHR,
    )?;
    let dimensions = d[command].number("CL_MUTABLE_DISPATCH_DIMENSIONS_KHR");
    require([0, dimensions].contains(&(config.work_dim as usize)), INVALID_VALUE)?;
    let mut fields = vec![config.command.show()];
    fields.extend(config.counts.iter().chain([&config.work_dim]).map(Param::show));
    for (position, settings) in config.settings.into_iter().enumerate() {
        let show = |it: Setting| {
            let is_svm = position == 1;
            let value = if is_svm {
                Arg::pointer(it.value)
            } else {
                In::<u8>::at(it.value).list(it.size).show()
            };
            Arg::List(vec![it.key.show(), it.size.show(), value])
        };
        let settings = settings.list(config.counts[position] as usize).0;
        fields
            .push(settings.map_or(Arg::Null, |all| Arg::List(all.into_iter().map(show).collect())));
    }
    for (name, range) in RANGES.into_iter().zip(config.ranges.map(|range| range.list(dimensions))) {
        d[command].learn(range.0.iter().map(|sides| (name, sides[..].into())).collect());
        fields.push(range.show());
    }
    Ok(Arg::List(fields))
}

counted!(clRetainCommandBufferKHR, clReleaseCommandBufferKHR, command_buffer: CommandBuffer);

creators! { d;
    fn clCreateCommandBufferKHR(num_queues: u32, queues: In<Queue>[num_queues], properties: Props) {
        let facts = facts![
            CL_COMMAND_BUFFER_CONTEXT_KHR: d[*queues.first().ok_or(INVALID_VALUE)?].context,
            CL_COMMAND_BUFFER_QUEUES_KHR: &queues[..],
            CL_COMMAND_BUFFER_NUM_QUEUES_KHR: num_queues,
            CL_COMMAND_BUFFER_STATE_KHR: RECORDING,
            CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR: &properties.words[..],
            is_mutable: properties.get(0x1293).unwrap_or(0) & 2,
        ];
        Ok(d.create(Kind::CommandBuffer, &queues, facts))
    }
}

getters! { d;
    fn clGetCommandBufferInfoKHR(command_buffer: CommandBuffer, param_name: u32) { d.recall(command_buffer, param_name) }

    fn clGetMutableCommandInfoKHR(command: MutableCommand, param_name: u32) { d.recall(command, param_name) }
}

calls! { d;
    fn clFinalizeCommandBufferKHR(command_buffer: CommandBuffer) {
        require(d[command_buffer].number(STATE) == RECORDING, INVALID_OPERATION)?;
        d[command_buffer].learn(facts![CL_COMMAND_BUFFER_STATE_KHR: EXECUTABLE]);
        Ok(())
    }

    fn clEnqueueCommandBufferKHR(
        num_queues: u32, queues: In<Queue>[num_queues], command_buffer: CommandBuffer,
        num_events_in_wait_list: u32, event_wait_list: In<Event>[num_events_in_wait_list], event: Out<usize>
    ) {
        require((num_queues == 0) == queues.0.is_none(), INVALID_VALUE)?;
        require(d[command_buffer].number(STATE) == EXECUTABLE, INVALID_OPERATION)?;
        let queue = queues.first().copied().unwrap_or(first_queue(d, command_buffer));
        let work = Work::Sequence(d[command_buffer].contents.recorded.clone());
        d.enqueue(queue, 0x12A8, (num_events_in_wait_list, &event_wait_list), event, work)
    }

    fn clCommandNDRangeKernelKHR(
        command_buffer: CommandBuffer, command_queue: Queue<OR_NULL>, properties: Props, kernel: Kernel, work_dim: u32,
        global_work_offset: In<usize>[work_dim], global_work_size: In<usize>[work_dim],
        local_work_size: In<usize>[work_dim],
        num_sync_points_in_wait_list: u32, sync_point_wait_list: In<u32>[num_sync_points_in_wait_list],
        sync_point: Out<u32>, mutable_handle: Out<usize>
    ) {
        require_recordable(d, command_buffer, num_sync_points_in_wait_list, &sync_point_wait_list)?;
        let queue = first_queue(d, command_buffer);
        let work = kernel::launch(d, queue, kernel, work_dim, &global_work_size, &local_work_size)?;
        append(d, command_buffer, work, sync_point);
        if !mutable_handle.is_null() {
            let mut facts = facts![
                CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR: queue,
                CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR: command_buffer,
                CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR: &properties.words[..],
                CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR: 0x11F0,
                CL_MUTABLE_DISPATCH_KERNEL_KHR: kernel,
                CL_MUTABLE_DISPATCH_DIMENSIONS_KHR: work_dim,
            ];
            let ranges = [global_work_offset, global_work_size, local_work_size];
            let ranges = ranges.map(|range| range.0.unwrap_or(vec![0; work_dim as usize])[..].into());
            facts.extend(RANGES.into_iter().zip(ranges));
            let command = d.create(Kind::MutableCommand, &[d[queue].context], facts);
            d.keep_private(command);
            d[command_buffer].contents.parents.push(command);
            mutable_handle.set(command);
        }
        Ok(())
    }

    fn clUpdateMutableCommandsKHR(
        command_buffer: CommandBuffer, num_configs: u32, config_types: In<u32>[num_configs],
        configs: In<Address>[num_configs]
    ) {
        let commands = &d[command_buffer];
        require(commands.number(STATE) == EXECUTABLE && commands.number("is_mutable") != 0, INVALID_OPERATION)?;
        require(config_types.len() == configs.len() && config_types.iter().all(|&it| it == 0), INVALID_VALUE)?;
        let updates = configs.iter().map(|&at| update(d, command_buffer, In::at(at).get(0).ok_or(INVALID_VALUE)?));
        let updates = updates.collect::<Outcome<Vec<_>>>()?;
        d.current.call.show_contents("configs", updates);
        Ok(())
    }
}

recorders! { d;
    fn clCommandBarrierWithWaitListKHR() { Work::Nothing }

    fn clCommandCopyBufferKHR(src_buffer: Mem, dst_buffer: Mem, src_offset: usize, dst_offset: usize, size: usize) {
        buffer::copy(d, [src_buffer, dst_buffer], [src_offset, dst_offset], size)?
    }

    fn clCommandCopyBufferRectKHR(
        src_buffer: Mem, dst_buffer: Mem, src_origin: In<usize>[3], dst_origin: In<usize>[3], region: In<usize>[3],
        src_row_pitch: usize, src_slice_pitch: usize, dst_row_pitch: usize, dst_slice_pitch: usize
    ) {
        let pitches = [src_row_pitch, src_slice_pitch, dst_row_pitch, dst_slice_pitch];
        buffer::copy_rect(d, [src_buffer, dst_buffer], [&src_origin, &dst_origin], &region, pitches)?
    }

    fn clCommandCopyBufferToImageKHR(
        src_buffer: Mem, dst_image: Mem, src_offset: usize, dst_origin: In<usize>[3], region: In<usize>[3]
    ) {
        image::copy_from_buffer(d, [src_buffer, dst_image], src_offset, &dst_origin, &region)?
    }

    fn clCommandCopyImageKHR(
        src_image: Mem, dst_image: Mem, src_origin: In<usize>[3], dst_origin: In<usize>[3], region: In<usize>[3]
    ) {
        image::copy(d, [src_image, dst_image], [&src_origin, &dst_origin], &region)?
    }

    fn clCommandCopyImageToBufferKHR(
        src_image: Mem, dst_buffer: Mem, src_origin: In<usize>[3], region: In<usize>[3], dst_offset: usize
    ) {
        image::copy_to_buffer(d, [src_image, dst_buffer], &src_origin, &region, dst_offset)?
    }

    fn clCommandFillBufferKHR(buffer: Mem, pattern: In<u8>[pattern_size], pattern_size: usize, offset: usize, size: usize) {
        buffer::fill(d, buffer, &pattern, offset, size)?
    }

    fn clCommandFillImageKHR(image: Mem, fill_color: In<u32>[4], origin: In<usize>[3], region: In<usize>[3]) {
        image::fill(d, image, &fill_color, &origin, &region)?
    }

    fn clCommandSVMMemcpyKHR(dst_ptr: Address, src_ptr: Address, size: usize) { svm::copy(d, dst_ptr, src_ptr, size)? }

    fn clCommandSVMMemFillKHR(svm_ptr: Address, pattern: In<u8>[pattern_size], pattern_size: usize, size: usize) {
        svm::fill(d, svm_ptr, &pattern, size)?
    }
}
