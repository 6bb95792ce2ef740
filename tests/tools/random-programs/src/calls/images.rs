//! Images of every kind. A pixel is one word.

use super::buffers;
use crate::model::{Object, Part, Queue, Words, assert_holds, rows};
use crate::world::{Outcome, Stop, World, require, say, submit};
use clhpp::image_kind::{D1, D1Array, D1Buffer, D2, D2Array, D3, ImageKind};
use clhpp::info::{device, mem};
use clhpp::{ChannelOrder, ChannelType, Context, Image, ImageFormat, MemFlags, Memory};
use clhpp::{MemObjectType as Type, Pitch, Region};

const INTEGERS: ImageFormat = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNSIGNED_INT8);
const FRACTIONS: ImageFormat = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNORM_INT8);
const SRGB: ImageFormat = ImageFormat::new(ChannelOrder::SRGBA, ChannelType::UNORM_INT8);

pub struct Pixels {
    handle: Memory,
    shape: Type,
    format: ImageFormat,
    size: [usize; 3],
    row_pitch: usize,
    pub part: Part,
}

impl Pixels {
    fn rows(&self, origin: [usize; 3], size: [usize; 3]) -> Vec<std::ops::Range<usize>> {
        rows(origin, size, [self.row_pitch, self.row_pitch * self.size[1]])
    }

    fn typed<K: ImageKind>(&self) -> clhpp::Result<Image<K>> {
        self.handle.try_clone()?.try_into()
    }
}

/// Calls a function that is generic over the kind of image.
macro_rules! for_kind {
    ($shape:expr, $function:ident $arguments:tt) => {
        match $shape {
            Type::IMAGE1D => $function::<D1> $arguments,
            Type::IMAGE1D_BUFFER => $function::<D1Buffer> $arguments,
            Type::IMAGE1D_ARRAY => $function::<D1Array> $arguments,
            Type::IMAGE2D => $function::<D2> $arguments,
            Type::IMAGE2D_ARRAY => $function::<D2Array> $arguments,
            _ => $function::<D3> $arguments,
        }
    };
}

fn coords<K: ImageKind>(three: [usize; 3]) -> K::Coords {
    let mut coords = K::Coords::default();
    coords.as_mut().iter_mut().zip(three).for_each(|(coord, value)| *coord = value);
    coords
}

pub fn create(world: &mut World) -> Outcome {
    let flat = [Type::IMAGE1D, Type::IMAGE1D_BUFFER, Type::IMAGE1D_ARRAY, Type::IMAGE2D];
    let shapes = [&flat[..], &[Type::IMAGE2D, Type::IMAGE2D_ARRAY, Type::IMAGE3D]].concat();
    for_kind!(*world.random.pick(&shapes), create_kind(world))
}

fn create_kind<K: ImageKind>(world: &mut World) -> Outcome {
    let (context, mut size) = (world.pick::<Context>()?, [1; 3]);
    for (side, most) in size.iter_mut().zip([70, 20, 6]).take(K::Coords::default().as_ref().len()) {
        *side = world.random.range(2..most);
    }
    let way = *world.random.pick(&["zeroed", "from_slice", "owning", "READ_ONLY"]);
    let format = *world.random.pick(&[INTEGERS, INTEGERS, FRACTIONS]);
    say!(world, "image{} = {way} {} of {size:?} in {context}", world.step, K::CL_NAME);
    let (len, builder) = (size.iter().product(), Image::<K>::builder(&context));
    let (words, sides) =
        (if way == "zeroed" { vec![0; len] } else { world.words(len) }, coords::<K>(size));
    let image = match way {
        "zeroed" => builder.zeroed(format, sides)?,
        "from_slice" => builder.from_slice(format, sides, &words.clone())?,
        "owning" => builder.owning(format, sides, words.clone())?,
        _ => builder.flags(MemFlags::READ_ONLY).from_slice(format, sides, &words.clone())?,
    };
    let (handle, part) = (image.into(), Part::new(words, None));
    let pixels = Pixels { handle, shape: K::TYPE, format, size, row_pitch: size[0], part };
    world.add("image", context.id, pixels);
    Ok(())
}

pub fn over_buffer(world: &mut World) -> Outcome {
    let buffer = world.pick::<Words>()?;
    let context = world.pick_if::<Context>(|context| context.id == buffer.context)?;
    let (len, format) = (buffer.handle.len(), *world.random.pick(&[INTEGERS, FRACTIONS]));
    let (handle, shape, size, row_pitch) = if world.random.one_in(2) {
        let width = world.random.range(0..len.min(4096)) + 1;
        say!(world, "image{} = {width} pixels over {buffer}", world.step);
        let image =
            Image::<D1Buffer>::builder(&context).over_buffer(format, [width], &buffer.handle);
        (image?.into(), Type::IMAGE1D_BUFFER, [width, 1, 1], width)
    } else {
        let unit = world.root.get_info::<device::ImagePitchAlignment>()?.max(1) as usize;
        let pitch = world.random.range(1..70).next_multiple_of(unit);
        let (width, height) = (world.range(pitch).end, (len / pitch).min(20));
        // A vector is not aligned enough for a 2D image.
        let in_vector = buffer.handle.get_info::<mem::Flags>()?.contains(MemFlags::USE_HOST_PTR);
        require(height > 0 && !in_vector)?;
        say!(world, "image{} = {width} by {height}, {pitch} apart, over {buffer}", world.step);
        let row = if width == pitch { 0 } else { pitch };
        let builder = Image::<D2>::builder(&context).pitch(Pitch::new(row, 0));
        let image = builder.over_buffer(format, [width, height], &buffer.handle);
        (image?.into(), Type::IMAGE2D, [width, height, 1], pitch)
    };
    let part = buffer.part.clone();
    world.add("image", context.id, Pixels { handle, shape, format, size, row_pitch, part });
    Ok(())
}

pub fn view(world: &mut World) -> Outcome {
    // The drivers without images over buffers have no views either.
    require(world.root.get_info::<device::ImagePitchAlignment>()? > 0)?;
    let parent =
        world.pick_if::<Pixels>(|it| it.shape == Type::IMAGE2D && it.format != INTEGERS)?;
    let context = world.pick_if::<Context>(|context| context.id == parent.context)?;
    let format = if parent.format == SRGB { FRACTIONS } else { SRGB };
    say!(world, "image{} = a view of {parent} as {}", world.step, format.order);
    let handle = Image::<D2>::builder(&context).view_of(format, &parent.typed()?)?.into();
    world.add(
        "image",
        context.id,
        Pixels { handle, format, part: parent.part.clone(), ..**parent },
    );
    Ok(())
}

pub fn command(world: &mut World) -> Outcome {
    let image = world.pick::<Pixels>()?;
    let queue = world.queue_for(image.context, &[&image.part])?;
    for_kind!(image.shape, command_on(world, &image, &queue))
}

fn command_on<K: ImageKind>(
    world: &mut World,
    image: &Object<Pixels>,
    queue: &Object<Queue>,
) -> Outcome {
    let ranges = image.size.map(|side| world.range(side));
    let (origin, size) = (ranges.clone().map(|it| it.start), ranges.map(|it| it.len()));
    let (region, rows) =
        (Region::new(coords::<K>(origin), coords::<K>(size)), image.rows(origin, size));
    let (handle, part, mut words) =
        (image.typed::<K>()?, &image.part, world.words(size.iter().product()));
    match world.random.range(0..7) {
        0 | 1 => {
            say!(world, "{image}.read({queue}, {region:?})");
            submit!(world, queue, [part], |on| handle.read(on, region, &mut words));
            assert_holds(&words, &part.get_rows(&rows));
        }
        2 => {
            say!(world, "{image}.write({queue}, {region:?})");
            submit!(world, queue, [part], |on| handle.write(on, region, &words));
            part.set_rows(&rows, &words);
        }
        3 if image.format == INTEGERS => {
            say!(world, "{image}.fill({queue}, {region:?})");
            let color = words[0].to_ne_bytes().map(u32::from);
            submit!(world, queue, [part], |on| handle.fill(on, region, color));
            part.set_rows(&rows, &vec![words[0]; words.len()]);
        }
        4 => {
            let to = buffers::pick_other(world, queue, part, words.len())?;
            let at = world.random.range(0..to.handle.len() - words.len() + 1);
            say!(world, "{image}.copy_to_buffer({queue}, {region:?}, {to}, {at})");
            submit!(world, queue, [part, &to.part], |on| handle
                .copy_to_buffer(on, region, &to.handle, at));
            to.part.set(at, &part.get_rows(&rows));
        }
        5 => {
            let from = buffers::pick_other(world, queue, part, words.len())?;
            let at = world.random.range(0..from.handle.len() - words.len() + 1);
            say!(world, "{image}.copy_from_buffer({queue}, {region:?}, {from}, {at})");
            submit!(world, queue, [part, &from.part], |on| {
                handle.copy_from_buffer(on, region, &from.handle, at)
            });
            part.set_rows(&rows, &from.part.get(at..at + words.len()));
        }
        6 => {
            let to = world.pick_if::<Pixels>(|to| {
                (to.context, to.shape, to.format) == (image.context, image.shape, image.format)
                    && (0..3).all(|axis| size[axis] <= to.size[axis])
                    && !to.part.shares_with(part)
                    && to.part.allocation.only_on.is_none_or(|only| only == queue.id)
            })?;
            say!(world, "{image}.copy_to({queue}, {region:?}, {to})");
            let (target, corner) = (to.typed::<K>()?, K::Coords::default());
            submit!(world, queue, [part, &to.part], |on| handle
                .copy_to(on, region, &target, corner));
            to.part.set_rows(&to.rows([0; 3], size), &part.get_rows(&rows));
        }
        _ => return Err(Stop::Skip),
    }
    Ok(())
}

/// Compares a whole image with the model.
pub fn check(world: &mut World, image: &Object<Pixels>) -> Outcome {
    for_kind!(image.shape, check_kind(world, image))
}

fn check_kind<K: ImageKind>(world: &mut World, image: &Object<Pixels>) -> Outcome {
    let queue = world.queue_for(image.context, &[&image.part])?;
    say!(world, "{image}.read({queue})");
    let (handle, mut words) = (image.typed::<K>()?, vec![0; image.size.iter().product()]);
    submit!(world, queue, [&image.part], |on| handle.read(on, handle.whole(), &mut words));
    assert_holds(&words, &image.part.get_rows(&image.rows([0; 3], image.size)));
    Ok(())
}
