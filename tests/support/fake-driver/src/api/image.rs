//! Images.

use super::buffer::{COPY_HOST_PTR, USE_HOST_PTR, bytes, create_mem, storage, transfer};
use super::device::{MAX_IMAGE_BUFFER, MAX_IMAGE_LAYERS, MAX_IMAGE_SIDE};
use super::format;
use crate::answer::hand_out;
use crate::entry::prelude::*;
use crate::memory::{Memory, Pixels, View};

pub const IMAGE2D: u32 = 0x10F1;
pub const IMAGE3D: u32 = 0x10F2;
pub const IMAGE2D_ARRAY: u32 = 0x10F3;
pub const IMAGE1D: u32 = 0x10F4;
pub const IMAGE1D_ARRAY: u32 = 0x10F5;
pub const IMAGE1D_BUFFER: u32 = 0x10F6;

/// The tightly packed layout of an image.
pub fn layout(format: &[u32], desc: &ImageDesc) -> Outcome<Pixels> {
    let format = format.try_into().map_err(|_| INVALID_IMAGE_FORMAT_DESCRIPTOR)?;
    let element_size = format::pixel(format, [0; 4])?.len();
    let [width, height, depth, layers] = desc.counts;
    let counts = match desc.image_type {
        IMAGE1D | IMAGE1D_BUFFER => [width, 1, 1],
        IMAGE1D_ARRAY => [width, layers, 1],
        IMAGE2D => [width, height, 1],
        IMAGE2D_ARRAY => [width, height, layers],
        IMAGE3D => [width, height, depth],
        _ => return Err(INVALID_IMAGE_DESCRIPTOR),
    };
    let max_width =
        if desc.image_type == IMAGE1D_BUFFER { MAX_IMAGE_BUFFER } else { MAX_IMAGE_SIDE };
    let limits = [max_width, MAX_IMAGE_SIDE, MAX_IMAGE_LAYERS];
    require(
        counts.iter().zip(limits).all(|(count, limit)| (1..=limit).contains(count)),
        INVALID_IMAGE_SIZE,
    )?;
    let pitches = [width * element_size, width * element_size * counts[1]];
    Ok(Pixels {
        format,
        element_size,
        counts,
        pitches,
        is_1d_array: desc.image_type == IMAGE1D_ARRAY,
    })
}

pub fn create(
    d: &mut State,
    context: usize,
    flags: u64,
    format: &[u32],
    desc: ImageDesc,
    host: usize,
) -> Outcome<usize> {
    d.require_of_any(context, "CL_DEVICE_IMAGE_SUPPORT", 1)?;
    let mut pixels = layout(format, &desc)?;
    let extent = [pixels.pitches[0], pixels.counts[1], pixels.counts[2]];
    let given_pitches = pixels.host_pitches(desc.pitches[0], desc.pitches[1]);
    let source = if desc.mem_object == 0 { host } else { bytes(d, desc.mem_object).address };
    require(
        source != 0 || (desc.pitches == [0; 2] && desc.image_type != IMAGE1D_BUFFER),
        INVALID_IMAGE_DESCRIPTOR,
    )?;
    let source = (source != 0).then(|| {
        View::host(source, [0; 3], extent, given_pitches).or(Err(INVALID_IMAGE_DESCRIPTOR))
    });
    let source = source.transpose()?;
    if let Some(shared) = source.filter(|_| desc.mem_object != 0 || flags & USE_HOST_PTR != 0) {
        pixels.pitches = [shared.row_pitch, shared.slice_pitch];
    }
    let size = pixels.pitches[1].saturating_mul(pixels.counts[2]);
    let (parent, mut memory) = match desc.mem_object {
        0 => (context, storage(flags, size, host)?),
        parent if size <= bytes(d, parent).size => {
            (parent, Memory::borrowed(bytes(d, parent).address, size))
        }
        _ => return Err(INVALID_IMAGE_SIZE),
    };
    if let Some(source) = source.filter(|_| flags & COPY_HOST_PTR != 0) {
        source.copy_to(memory.rect([0; 3], extent, pixels.pitches)?, extent);
    }
    memory.pixels = Some(pixels);
    let image = create_mem(d, parent, desc.image_type, flags, memory);
    let only =
        |types: &[u32], value: usize| if types.contains(&desc.image_type) { value } else { 0 };
    d[image].learn(facts![
        CL_IMAGE_FORMAT: Value::Bytes(pixels.format.map(u32::to_ne_bytes).concat()),
        CL_IMAGE_ELEMENT_SIZE: pixels.element_size,
        CL_IMAGE_ROW_PITCH: pixels.pitches[0],
        CL_IMAGE_SLICE_PITCH: only(&[IMAGE3D, IMAGE2D_ARRAY], pixels.pitches[1]) + only(&[IMAGE1D_ARRAY], pixels.pitches[0]),
        CL_IMAGE_WIDTH: desc.counts[0],
        CL_IMAGE_HEIGHT: only(&[IMAGE2D, IMAGE2D_ARRAY, IMAGE3D], desc.counts[1]),
        CL_IMAGE_DEPTH: only(&[IMAGE3D], desc.counts[2]),
        CL_IMAGE_ARRAY_SIZE: only(&[IMAGE1D_ARRAY, IMAGE2D_ARRAY], desc.counts[3]),
        CL_IMAGE_BUFFER: desc.mem_object,
        CL_IMAGE_NUM_MIP_LEVELS: desc.mip_levels,
        CL_IMAGE_NUM_SAMPLES: desc.samples,
    ]);
    Ok(image)
}

pub fn copy(
    d: &State,
    [from, to]: [usize; 2],
    origins: [&[usize]; 2],
    region: &[usize],
) -> Outcome<Work> {
    require(bytes(d, from).image()?.format == bytes(d, to).image()?.format, IMAGE_FORMAT_MISMATCH)?;
    let (from, extent) = bytes(d, from).region(origins[0], region)?;
    Ok(Work::Copy { from, to: bytes(d, to).region(origins[1], region)?.0, extent })
}

pub fn copy_to_buffer(
    d: &State,
    [image, buffer]: [usize; 2],
    origin: &[usize],
    region: &[usize],
    offset: usize,
) -> Outcome<Work> {
    let (from, extent) = bytes(d, image).region(origin, region)?;
    Ok(Work::Copy { from, to: bytes(d, buffer).rect([offset, 0, 0], extent, [0; 2])?, extent })
}

pub fn copy_from_buffer(
    d: &State,
    [buffer, image]: [usize; 2],
    offset: usize,
    origin: &[usize],
    region: &[usize],
) -> Outcome<Work> {
    let (to, extent) = bytes(d, image).region(origin, region)?;
    Ok(Work::Copy { from: bytes(d, buffer).rect([offset, 0, 0], extent, [0; 2])?, to, extent })
}

pub fn fill(
    d: &State,
    image: usize,
    color: &[u32],
    origin: &[usize],
    region: &[usize],
) -> Outcome<Work> {
    let (to, extent) = bytes(d, image).region(origin, region)?;
    let pattern =
        format::pixel(bytes(d, image).image()?.format, color.try_into().or(Err(INVALID_VALUE))?)?;
    Ok(Work::Fill { to, extent, pattern })
}

creators! { d;
    fn clCreateImage(context: Context, flags: u64, image_format: In<u32>[2], image_desc: In<ImageDesc>, host_ptr: Address) {
        create(d, context, flags, &image_format, image_desc.ok_or(INVALID_IMAGE_DESCRIPTOR)?, host_ptr)
    }

    fn clCreateImageWithProperties(
        context: Context, properties: Props, flags: u64, image_format: In<u32>[2], image_desc: In<ImageDesc>,
        host_ptr: Address
    ) {
        // An `AHardwareBuffer` has a shape of its own.
        if properties.values(0x2070).is_some() {
            require(image_desc.is_none() && image_format.is_empty(), INVALID_IMAGE_DESCRIPTOR)?;
            let desc = ImageDesc { image_type: IMAGE2D, counts: [16, 16, 0, 0], ..ImageDesc::default() };
            return create(d, context, flags, &[0x10B5, 0x10DA], desc, host_ptr);
        }
        let mut desc = image_desc.ok_or(INVALID_IMAGE_DESCRIPTOR)?;
        // External memory may have pitches, though there is no host pointer for them to describe.
        if properties.entries.iter().any(|entry| (0x2060..=0x2070).contains(&entry.0)) {
            desc.pitches = [0; 2];
        }
        let image = create(d, context, flags, &image_format, desc, host_ptr)?;
        d[image].learn(facts![CL_MEM_PROPERTIES: &properties.words[..]]);
        Ok(image)
    }

    fn clCreateImage2D(
        context: Context, flags: u64, image_format: In<u32>[2], image_width: usize, image_height: usize,
        image_row_pitch: usize, host_ptr: Address
    ) {
        let (counts, pitches) = ([image_width, image_height, 0, 0], [image_row_pitch, 0]);
        let desc = ImageDesc { image_type: IMAGE2D, counts, pitches, ..ImageDesc::default() };
        create(d, context, flags, &image_format, desc, host_ptr)
    }

    fn clCreateImage3D(
        context: Context, flags: u64, image_format: In<u32>[2], image_width: usize, image_height: usize,
        image_depth: usize, image_row_pitch: usize, image_slice_pitch: usize, host_ptr: Address
    ) {
        let (counts, pitches) = ([image_width, image_height, image_depth, 0], [image_row_pitch, image_slice_pitch]);
        let desc = ImageDesc { image_type: IMAGE3D, counts, pitches, ..ImageDesc::default() };
        create(d, context, flags, &image_format, desc, host_ptr)
    }

    fn clEnqueueMapImage(
        command_queue: Queue, image: Mem, blocking_map: u32, map_flags: u64, origin: In<usize>[3], region: In<usize>[3],
        image_row_pitch: Out<usize>, image_slice_pitch: Out<usize>,
        num_events_in_wait_list: u32, event_wait_list: In<Event>[num_events_in_wait_list], event: Out<usize>
    ) {
        let address = bytes(d, image).region(&origin, &region)?.0.address;
        let slice_pitch = d[image].number("CL_IMAGE_SLICE_PITCH");
        require(!image_row_pitch.is_null() && (slice_pitch == 0 || !image_slice_pitch.is_null()), INVALID_VALUE)?;
        d.current.blocking = blocking_map != 0;
        d.enqueue(command_queue, 0x11FC, (num_events_in_wait_list, &event_wait_list), event, Work::Nothing)?;
        image_row_pitch.set(d[image].number("CL_IMAGE_ROW_PITCH"));
        image_slice_pitch.set(slice_pitch);
        d[image].contents.memory.mapped.push(address);
        Ok(address)
    }
}

getters! { d;
    fn clGetImageInfo(image: Mem, param_name: u32) {
        bytes(d, image).image()?;
        d.recall(image, param_name)
    }
}

calls! { d;
    fn clGetSupportedImageFormats(
        context: Context, flags: u64, image_type: u32, num_entries: u32, image_formats: Out<[u32; 2]>,
        num_image_formats: Out<u32>
    ) {
        let formats = d.script.image_formats.clone().unwrap_or_else(format::supported);
        hand_out(&formats, num_entries, image_formats, num_image_formats)
    }
}

commands! { d;
    fn clEnqueueReadImage(
        image: Mem, blocking_read: u32, origin: In<usize>[3], region: In<usize>[3], row_pitch: usize, slice_pitch: usize,
        ptr: Address
    ) as 0x11F6 {
        let (from, extent) = bytes(d, image).region(&origin, &region)?;
        let to = View::host(ptr, [0; 3], extent, bytes(d, image).image()?.host_pitches(row_pitch, slice_pitch))?;
        transfer(d, image, blocking_read, from, to, extent)?
    }

    fn clEnqueueWriteImage(
        image: Mem, blocking_write: u32, origin: In<usize>[3], region: In<usize>[3], input_row_pitch: usize,
        input_slice_pitch: usize, ptr: Address
    ) as 0x11F7 {
        let (to, extent) = bytes(d, image).region(&origin, &region)?;
        let pitches = bytes(d, image).image()?.host_pitches(input_row_pitch, input_slice_pitch);
        transfer(d, image, blocking_write, View::host(ptr, [0; 3], extent, pitches)?, to, extent)?
    }

    fn clEnqueueCopyImage(
        src_image: Mem, dst_image: Mem, src_origin: In<usize>[3], dst_origin: In<usize>[3], region: In<usize>[3]
    ) as 0x11F8 {
        copy(d, [src_image, dst_image], [&src_origin, &dst_origin], &region)?
    }

    fn clEnqueueCopyImageToBuffer(
        src_image: Mem, dst_buffer: Mem, src_origin: In<usize>[3], region: In<usize>[3], dst_offset: usize
    ) as 0x11F9 {
        copy_to_buffer(d, [src_image, dst_buffer], &src_origin, &region, dst_offset)?
    }

    fn clEnqueueCopyBufferToImage(
        src_buffer: Mem, dst_image: Mem, src_offset: usize, dst_origin: In<usize>[3], region: In<usize>[3]
    ) as 0x11FA {
        copy_from_buffer(d, [src_buffer, dst_image], src_offset, &dst_origin, &region)?
    }

    fn clEnqueueFillImage(image: Mem, fill_color: In<u32>[4], origin: In<usize>[3], region: In<usize>[3]) as 0x1208 {
        fill(d, image, &fill_color, &origin, &region)?
    }
}
