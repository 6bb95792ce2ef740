//! Buffers and pipes, and what all memory objects share.

use super::context::add_destructor;
use crate::entry::prelude::*;
use crate::memory::{Memory, View, triple};
use crate::raw::{self, Block};

pub const USE_HOST_PTR: u64 = 8;
pub const COPY_HOST_PTR: u64 = 32;
pub const BUFFER: u32 = 0x10F0;
const PIPE: u32 = 0x10F7;

/// The bytes of a new memory object: the host's own, or fresh ones.
pub fn storage(flags: u64, size: usize, host_ptr: usize) -> Outcome<Memory> {
    let exclusive = [0b111, 0b11_1000_0000, USE_HOST_PTR | 16, USE_HOST_PTR | COPY_HOST_PTR];
    require(exclusive.iter().all(|group| (flags & group).count_ones() <= 1), INVALID_VALUE)?;
    require((1..=Block::MAX_SIZE).contains(&size), INVALID_BUFFER_SIZE)?;
    require((host_ptr != 0) == (flags & (USE_HOST_PTR | COPY_HOST_PTR) != 0), INVALID_HOST_PTR)?;
    if flags & USE_HOST_PTR == 0 {
        Memory::allocate(size, Block::ALIGNMENT)
    } else {
        Ok(Memory::borrowed(host_ptr, size))
    }
}

/// Makes a memory object. Its parent is a context, or the memory object whose bytes it shares.
pub fn create_mem(
    d: &mut State,
    parent: usize,
    mem_type: u32,
    flags: u64,
    memory: Memory,
) -> usize {
    let facts = facts![
        CL_MEM_TYPE: mem_type,
        CL_MEM_FLAGS: flags,
        CL_MEM_SIZE: memory.size,
        CL_MEM_HOST_PTR: if flags & USE_HOST_PTR == 0 { 0 } else { memory.address },
        CL_MEM_CONTEXT: d[parent].context,
        CL_MEM_ASSOCIATED_MEMOBJECT: if d[parent].entry.kind == Kind::Mem { parent } else { 0 },
        CL_MEM_OFFSET: 0,
        CL_MEM_USES_SVM_POINTER: false,
    ];
    let mem = d.create(Kind::Mem, &[parent], facts);
    d[mem].contents.memory = memory;
    mem
}

pub fn create_buffer(
    d: &mut State,
    context: usize,
    flags: u64,
    size: usize,
    host_ptr: usize,
) -> Outcome<usize> {
    let memory = storage(flags, size, host_ptr)?;
    if flags & COPY_HOST_PTR != 0 {
        raw::copy(host_ptr, memory.address, size);
    }
    Ok(create_mem(d, context, BUFFER, flags, memory))
}

pub fn bytes(d: &State, mem: usize) -> &Memory {
    &d[mem].contents.memory
}

/// A transfer between a memory object and the host, which the object's flags must allow.
pub fn transfer(
    d: &mut State,
    mem: usize,
    blocking: u32,
    from: View,
    to: View,
    extent: [usize; 3],
) -> Outcome<Work> {
    let forbidding = if d.current.call.function.contains("Read") { 0x280 } else { 0x300 };
    require(d[mem].number("CL_MEM_FLAGS") & forbidding == 0, INVALID_OPERATION)?;
    d.current.blocking = blocking != 0;
    Ok(Work::Copy { from, to, extent })
}

pub fn copy(d: &State, [from, to]: [usize; 2], offsets: [usize; 2], size: usize) -> Outcome<Work> {
    Work::copy_range(
        bytes(d, from).range(offsets[0], size)?,
        bytes(d, to).range(offsets[1], size)?,
        size,
    )
}

pub fn copy_rect(
    d: &State,
    mems: [usize; 2],
    origins: [&[usize]; 2],
    region: &[usize],
    pitches: [usize; 4],
) -> Outcome<Work> {
    let extent = triple(region)?;
    let from = bytes(d, mems[0]).rect(triple(origins[0])?, extent, [pitches[0], pitches[1]])?;
    let to = bytes(d, mems[1]).rect(triple(origins[1])?, extent, [pitches[2], pitches[3]])?;
    Ok(Work::Copy { from, to, extent })
}

pub fn fill(d: &State, buffer: usize, pattern: &[u8], offset: usize, size: usize) -> Outcome<Work> {
    require(offset.is_multiple_of(pattern.len()), INVALID_VALUE)?;
    Work::fill_range(bytes(d, buffer).range(offset, size)?, size, pattern)
}

counted!(clRetainMemObject, clReleaseMemObject, memobj: Mem);

creators! { d;
    fn clCreateBuffer(context: Context, flags: u64, size: usize, host_ptr: Address) {
        create_buffer(d, context, flags, size, host_ptr)
    }

    fn clCreateBufferWithProperties(context: Context, properties: Props, flags: u64, size: usize, host_ptr: Address) {
        // An `AHardwareBuffer` has a size of its own.
        let sized = properties.values(0x2070).is_some();
        require(!sized || size == 0, INVALID_BUFFER_SIZE)?;
        let buffer = create_buffer(d, context, flags, if sized { 1024 } else { size }, host_ptr)?;
        d[buffer].learn(facts![CL_MEM_PROPERTIES: &properties.words[..]]);
        Ok(buffer)
    }

    fn clCreateSubBuffer(buffer: Mem, flags: u64, buffer_create_type: u32, buffer_create_info: In<usize>[2]) {
        let (0x1220, &[offset, size]) = (buffer_create_type, &*buffer_create_info) else { return Err(INVALID_VALUE) };
        require(d[buffer].number("CL_MEM_ASSOCIATED_MEMOBJECT") == 0, INVALID_MEM_OBJECT)?;
        require(size > 0, INVALID_BUFFER_SIZE)?;
        let memory = Memory::borrowed(bytes(d, buffer).range(offset, size)?.address, size);
        require(offset.is_multiple_of(Block::ALIGNMENT), MISALIGNED_SUB_BUFFER_OFFSET)?;
        let inherited = [0b111, 0b11_1000, 0b11_1000_0000].into_iter().filter(|group| flags & group == 0).sum::<u64>();
        let flags = flags | (d[buffer].number("CL_MEM_FLAGS") as u64 & inherited);
        let part = create_mem(d, buffer, BUFFER, flags, memory);
        d[part].learn(facts![CL_MEM_OFFSET: offset]);
        Ok(part)
    }

    fn clCreatePipe(context: Context, flags: u64, pipe_packet_size: u32, pipe_max_packets: u32, properties: Props) {
        d.require_of_any(context, "CL_DEVICE_PIPE_SUPPORT", 1)?;
        require((1..=1024).contains(&pipe_packet_size) && pipe_max_packets > 0, INVALID_PIPE_SIZE)?;
        let pipe = create_mem(d, context, PIPE, flags, Memory::default());
        d[pipe].learn(facts![CL_PIPE_PACKET_SIZE: pipe_packet_size, CL_PIPE_MAX_PACKETS: pipe_max_packets]);
        Ok(pipe)
    }

    fn clEnqueueMapBuffer(
        command_queue: Queue, buffer: Mem, blocking_map: u32, map_flags: u64, offset: usize, size: usize,
        num_events_in_wait_list: u32, event_wait_list: In<Event>[num_events_in_wait_list], event: Out<usize>
    ) {
        let address = bytes(d, buffer).range(offset, size)?.address;
        d.current.blocking = blocking_map != 0;
        d.enqueue(command_queue, 0x11FB, (num_events_in_wait_list, &event_wait_list), event, Work::Nothing)?;
        d[buffer].contents.memory.mapped.push(address);
        Ok(address)
    }
}

getters! { d;
    fn clGetMemObjectInfo(memobj: Mem, param_name: u32) {
        d.answer(memobj, param_name, |d, name| Ok(match name {
            "CL_MEM_MAP_COUNT" => Some(bytes(d, memobj).mapped.len().into()),
            "CL_MEM_DEVICE_ADDRESS_EXT" => {
                let devices = d[d[memobj].context].number("CL_CONTEXT_NUM_DEVICES");
                Some(vec![bytes(d, memobj).address; devices][..].into())
            }
            _ => None,
        }))
    }

    fn clGetPipeInfo(pipe: Mem, param_name: u32) {
        require(d[pipe].number("CL_MEM_TYPE") == PIPE as usize, INVALID_MEM_OBJECT)?;
        d.recall(pipe, param_name)
    }
}

calls! { d;
    fn clSetMemObjectDestructorCallback(memobj: Mem, pfn_notify: Notify2, user_data: Address) {
        add_destructor(d, memobj, pfn_notify, user_data)
    }
}

commands! { d;
    fn clEnqueueReadBuffer(buffer: Mem, blocking_read: u32, offset: usize, size: usize, ptr: Address) as 0x11F3 {
        let (device, host) = (bytes(d, buffer).range(offset, size)?, View::host(ptr, [0; 3], [size, 1, 1], [0; 2])?);
        transfer(d, buffer, blocking_read, device, host, [size, 1, 1])?
    }

    fn clEnqueueWriteBuffer(buffer: Mem, blocking_write: u32, offset: usize, size: usize, ptr: Address) as 0x11F4 {
        let (device, host) = (bytes(d, buffer).range(offset, size)?, View::host(ptr, [0; 3], [size, 1, 1], [0; 2])?);
        transfer(d, buffer, blocking_write, host, device, [size, 1, 1])?
    }

    fn clEnqueueCopyBuffer(src_buffer: Mem, dst_buffer: Mem, src_offset: usize, dst_offset: usize, size: usize) as 0x11F5 {
        copy(d, [src_buffer, dst_buffer], [src_offset, dst_offset], size)?
    }

    fn clEnqueueReadBufferRect(
        buffer: Mem, blocking_read: u32, buffer_origin: In<usize>[3], host_origin: In<usize>[3], region: In<usize>[3],
        buffer_row_pitch: usize, buffer_slice_pitch: usize, host_row_pitch: usize, host_slice_pitch: usize, ptr: Address
    ) as 0x1201 {
        let extent = triple(&region)?;
        let from = bytes(d, buffer).rect(triple(&buffer_origin)?, extent, [buffer_row_pitch, buffer_slice_pitch])?;
        let to = View::host(ptr, triple(&host_origin)?, extent, [host_row_pitch, host_slice_pitch])?;
        transfer(d, buffer, blocking_read, from, to, extent)?
    }

    fn clEnqueueWriteBufferRect(
        buffer: Mem, blocking_write: u32, buffer_origin: In<usize>[3], host_origin: In<usize>[3], region: In<usize>[3],
        buffer_row_pitch: usize, buffer_slice_pitch: usize, host_row_pitch: usize, host_slice_pitch: usize, ptr: Address
    ) as 0x1202 {
        let extent = triple(&region)?;
        let from = View::host(ptr, triple(&host_origin)?, extent, [host_row_pitch, host_slice_pitch])?;
        let to = bytes(d, buffer).rect(triple(&buffer_origin)?, extent, [buffer_row_pitch, buffer_slice_pitch])?;
        transfer(d, buffer, blocking_write, from, to, extent)?
    }

    fn clEnqueueCopyBufferRect(
        src_buffer: Mem, dst_buffer: Mem, src_origin: In<usize>[3], dst_origin: In<usize>[3], region: In<usize>[3],
        src_row_pitch: usize, src_slice_pitch: usize, dst_row_pitch: usize, dst_slice_pitch: usize
    ) as 0x1203 {
        let pitches = [src_row_pitch, src_slice_pitch, dst_row_pitch, dst_slice_pitch];
        copy_rect(d, [src_buffer, dst_buffer], [&src_origin, &dst_origin], &region, pitches)?
    }

    fn clEnqueueFillBuffer(
        buffer: Mem, pattern: In<u8>[pattern_size], pattern_size: usize, offset: usize, size: usize
    ) as 0x1207 {
        fill(d, buffer, &pattern, offset, size)?
    }

    fn clEnqueueUnmapMemObject(memobj: Mem, mapped_ptr: Address) as 0x11FD {
        let position = bytes(d, memobj).mapped.iter().position(|&mapped| mapped == mapped_ptr);
        let position = position.ok_or_else(|| d.violate(INVALID_VALUE, "the pointer is not mapped"))?;
        d[memobj].contents.memory.mapped.remove(position);
        Work::Nothing
    }

    fn clEnqueueMigrateMemObjects(num_mem_objects: u32, mem_objects: In<Mem>[num_mem_objects], flags: u64) as 0x1206 {
        require(!mem_objects.is_empty(), INVALID_VALUE)?;
        Work::Nothing
    }
}
