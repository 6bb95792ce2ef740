//! The arguments of a launch, on the device.

use bytemuck::{Pod, Zeroable, pod_read_unaligned};
use clhpp::vector::{Double2, Float2, Float4, Int2, Int4, UInt2, UInt4};
use clhpp::{AddressingMode, ChannelOrder, ChannelType, FilterMode, ImageFormat, Sampler};
use clhpp::{
    AnyArg, Buffer, CommandQueue, Context, Image2D, Image3D, KernelValue, Local, MemFlags, Void,
};
use clhpp_front::Numeric;

use crate::Result;
use crate::launch::{Launch, Value};

/// Lies on both sides of a buffer, to show a stray write on a driver that does not report one.
const MARGIN: [u8; 4096] = [0xa5; 4096];

enum Argument {
    Number(Numeric, Vec<u8>),
    Struct(Vec<u8>),
    Buffer(Option<Buffer<u8>>),
    Local(Local<u8>),
    Image2D(Image2D),
    Image3D(Image3D),
    Sampler(Sampler),
}

/// The objects that one launch uses.
pub struct Arguments {
    all: Vec<Argument>,
    /// Each holds a buffer between margins.
    parents: Vec<Buffer<u8>>,
}

impl Arguments {
    /// Makes the arguments of `launch`.
    pub fn new(context: &Context, launch: &Launch, has_margins: bool) -> Result<Self> {
        let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::FLOAT);
        let (mut all, mut parents) = (Vec::new(), Vec::new());
        for value in &launch.values {
            all.push(match value {
                Value::Number(numeric, bytes) => Argument::Number(*numeric, bytes.clone()),
                Value::Struct(bytes) => Argument::Struct(bytes.clone()),
                Value::Buffer(bytes, _) if bytes.is_empty() => Argument::Buffer(None),
                Value::Buffer(bytes, _) if has_margins => {
                    let parent =
                        Buffer::from_slice(context, &[&MARGIN, &bytes[..], &MARGIN].concat())?;
                    let inside = MARGIN.len()..MARGIN.len() + bytes.len();
                    let buffer = parent.sub_buffer(inside, MemFlags::empty())?;
                    parents.push(parent);
                    Argument::Buffer(Some(buffer))
                }
                Value::Buffer(bytes, _) => {
                    Argument::Buffer(Some(Buffer::from_slice(context, bytes)?))
                }
                Value::Local(bytes) => Argument::Local(Local::new(*bytes)),
                Value::Image(size, pixels) => match size[..] {
                    [x, y] => {
                        Argument::Image2D(Image2D::from_slice(context, format, [x, y], pixels)?)
                    }
                    [x, y, z] => {
                        Argument::Image3D(Image3D::from_slice(context, format, [x, y, z], pixels)?)
                    }
                    _ => return Err(format!("{size:?} is no size of an image").into()),
                },
                Value::Sampler(mode) => {
                    let is_normalized = *mode == AddressingMode::REPEAT;
                    Argument::Sampler(Sampler::new(
                        context,
                        is_normalized,
                        *mode,
                        FilterMode::NEAREST,
                    )?)
                }
            });
        }
        Ok(Self { all, parents })
    }

    /// The arguments as a kernel takes them.
    pub fn list(&self) -> Result<Vec<AnyArg<'_>>> {
        let lend = |argument| -> Result<AnyArg<'_>> {
            Ok(match argument {
                &Argument::Number(numeric, ref bytes) => number(numeric, bytes)?,
                Argument::Struct(bytes) => structure(bytes)?,
                Argument::Buffer(buffer) => AnyArg::new::<Buffer<Void>>(buffer.as_ref()),
                Argument::Local(local) => AnyArg::new::<Local<Void>>(*local),
                Argument::Image2D(image) => image.into(),
                Argument::Image3D(image) => image.into(),
                Argument::Sampler(sampler) => sampler.into(),
            })
        };
        self.all.iter().map(lend).collect()
    }

    /// The buffers among them that are not null.
    pub fn buffers(&self) -> impl Iterator<Item = &Buffer<u8>> {
        self.all.iter().filter_map(|argument| match argument {
            Argument::Buffer(buffer) => buffer.as_ref(),
            _ => None,
        })
    }

    /// What the buffers hold, and then the flat images.
    pub fn contents(&self, queue: &CommandQueue) -> clhpp::Result<Vec<Vec<u8>>> {
        let images = self.all.iter().filter_map(|argument| match argument {
            Argument::Image2D(image) => Some(image),
            _ => None,
        });
        let pixels = images.map(|image| {
            let mut bytes = vec![0_u8; image.size().iter().product::<usize>() * image.pixel_size()];
            image.read(queue, image.whole(), &mut bytes).map(|()| bytes)
        });
        self.buffers().map(|buffer| buffer.read_to_vec(queue)).chain(pixels).collect()
    }

    /// Whether every margin is as it was made.
    pub fn margins_are_untouched(&self, queue: &CommandQueue) -> clhpp::Result<bool> {
        self.parents.iter().try_fold(true, |all, parent| {
            let bytes = parent.read_to_vec(queue)?;
            Ok(all && bytes.starts_with(&MARGIN) && bytes.ends_with(&MARGIN))
        })
    }
}

fn number(numeric: Numeric, bytes: &[u8]) -> Result<AnyArg<'static>> {
    macro_rules! one_of {
        ($($type:ty),*) => {$(
            if <$type as KernelValue>::CL_NAME == numeric.name() {
                return Ok(pod_read_unaligned::<$type>(bytes).into());
            }
        )*};
    }
    one_of!(i8, u8, i16, u16, i32, u32, i64, u64, f32, f64);
    one_of!(Int2, Int4, UInt2, UInt4, Float2, Float4, Double2);
    Err(format!("a `{}` cannot be passed by value", numeric.name()).into())
}

/// Stands for any struct of this many words.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Words<const COUNT: usize>([u32; COUNT]);

// SAFETY: it is an array of integers.
unsafe impl<const COUNT: usize> Zeroable for Words<COUNT> {}
// SAFETY: it is an array of integers.
unsafe impl<const COUNT: usize> Pod for Words<COUNT> {}
// SAFETY: it is only passed for a parameter whose layout gave its bytes.
unsafe impl<const COUNT: usize> KernelValue for Words<COUNT> {
    const CL_NAME: &'static str = "words";
}

fn structure(bytes: &[u8]) -> Result<AnyArg<'static>> {
    Ok(match bytes.len() {
        4 => pod_read_unaligned::<Words<1>>(bytes).into(),
        8 => pod_read_unaligned::<Words<2>>(bytes).into(),
        12 => pod_read_unaligned::<Words<3>>(bytes).into(),
        16 => pod_read_unaligned::<Words<4>>(bytes).into(),
        size => return Err(format!("a struct of {size} bytes cannot be passed by value").into()),
    })
}

#[test]
fn a_write_just_outside_a_buffer_is_seen() -> Result<()> {
    let (context, queue) = (Context::get_default()?, CommandQueue::get_default()?);
    let module = crate::source::Source::new("kernel void k(global char *x) {}").scan()?;
    let launch = Launch::parse(&module, "k", "1 : [3]")?;
    for (at, is_inside) in [(4095, false), (4096, true), (4098, true), (4099, false)] {
        let arguments = Arguments::new(context, &launch, true)?;
        arguments.parents[0].write(queue, at, &[1])?;
        assert_eq!(arguments.margins_are_untouched(queue)?, is_inside, "byte {at}");
    }
    Ok(())
}
