//! Safe launches that are written as text, such as `640x480/16x16+0x8 : 3 [640*480] 640x480 clamp`.
//!
//! Before the colon stand the global size, and optionally the local size and the offset. After it stands
//! one word for each parameter: a number; lanes or a struct's fields with commas between them, of which
//! the rest are zero; `[length]` for a buffer or local memory, with `=value` to fill a buffer; `null`; an
//! image's size; or a sampler's `clamp`, `repeat` or `none`. A number may be a sum of products.

use clhpp::macro_support::{Argument, Check, Machine, ProvedKernel};
use clhpp::{
    AddressingMode, Buffer, ChannelOrder, ChannelType, CommandQueue, Context, EnqueueArgs,
    FilterMode,
};
use clhpp::{
    Image, Image2D, Image3D, ImageFormat, Kernel, Local, NDRange, Program, SafeArgFor, Sampler,
    Void,
};

use crate::margins::Margins;
use crate::prove::limits::REGISTERS;
use crate::scan::model::{self, Data, Element, Mapping, Module, Passing};
use crate::scan::words::{Object, Space};

/// Launches on one queue.
pub struct Launcher {
    context: Context,
    queue: CommandQueue,
    /// Stands in for a kernel that is checked and not run, which saves building it.
    stand_in: Program,
    margins: Option<Margins>,
}

/// An argument, which owns its objects or borrows them.
enum Any<Bytes, Buffer, Flat, Deep, Sampler> {
    Bytes(Bytes),
    Buffer(Option<Buffer>),
    Local(Local<u8>),
    Image2D(Flat),
    Image3D(Deep),
    Sampler(Sampler),
}

type Held = Any<Vec<u8>, Buffer<u8>, Image2D, Image3D, Sampler>;
type Lent<'a> = Any<&'a [u8], &'a Buffer<u8>, &'a Image2D, &'a Image3D, &'a Sampler>;

impl Held {
    fn lend(&self) -> Lent<'_> {
        match self {
            Self::Bytes(bytes) => Any::Bytes(bytes),
            Self::Buffer(buffer) => Any::Buffer(buffer.as_ref()),
            Self::Local(local) => Any::Local(*local),
            Self::Image2D(image) => Any::Image2D(image),
            Self::Image3D(image) => Any::Image3D(image),
            Self::Sampler(sampler) => Any::Sampler(sampler),
        }
    }
}

impl Lent<'_> {
    fn argument(&self) -> Argument<'_> {
        match self {
            Self::Bytes(bytes) => Argument::bytes(bytes),
            Self::Buffer(buffer) => SafeArgFor::<Buffer<Void>>::argument(buffer),
            Self::Local(local) => SafeArgFor::<Local<Void>>::argument(local),
            Self::Image2D(image) => SafeArgFor::<Image2D>::argument(image),
            Self::Image3D(image) => SafeArgFor::<Image3D>::argument(image),
            Self::Sampler(sampler) => SafeArgFor::<Sampler>::argument(sampler),
        }
    }
}

fn number(text: &str) -> i128 {
    let factor =
        |text: &str| text.parse::<i128>().unwrap_or_else(|_| panic!("`{text}` is no whole number"));
    text.split('+').map(|product| product.split('*').map(factor).product::<i128>()).sum()
}

fn sizes(text: &str) -> Vec<usize> {
    text.split('x').map(|size| number(size) as usize).collect()
}

fn range(text: &str) -> NDRange {
    match sizes(text)[..] {
        [x] => x.into(),
        [x, y] => [x, y].into(),
        [x, y, z] => [x, y, z].into(),
        _ => panic!("`{text}` is no range"),
    }
}

/// The size of `element`, and the offset and the name of each scalar in it.
fn layout(module: &Module, element: Element) -> (usize, Vec<(usize, String)>) {
    match element {
        Element::Enum => (4, vec![(0, "int".into())]),
        Element::Numeric(numeric) => {
            let name = numeric.name();
            let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
            let (lanes, size) =
                (name[stem.len()..].parse().unwrap_or(1_usize), numeric.size() as usize);
            (
                size,
                (0..lanes)
                    .map(|lane| (lane * size / lanes.next_power_of_two(), stem.into()))
                    .collect(),
            )
        }
        Element::Record(index) => {
            let mut scalars = Vec::new();
            for field in module.records[index].fields.iter().flatten() {
                let (size, inner) = layout(module, field.element);
                for start in
                    (0..field.count as usize).map(|index| field.offset as usize + index * size)
                {
                    scalars
                        .extend(inner.iter().map(|(offset, name)| (start + offset, name.clone())));
                }
            }
            (module.records[index].size as usize, scalars)
        }
    }
}

/// One element, with `values` in its first scalars.
fn element(module: &Module, data: Option<Data>, values: &str) -> Vec<u8> {
    let (size, scalars) = match data {
        None => (1, vec![(0, "uchar".into())]),
        Some(Data::Enum) => layout(module, Element::Enum),
        Some(Data::Numeric(numeric)) => layout(module, Element::Numeric(numeric)),
        Some(Data::Record(record)) => layout(module, Element::Record(record)),
        Some(Data::Mapped(index)) => match module.mappings[index] {
            Mapping::Declared { record, .. } => layout(module, Element::Record(record)),
            Mapping::Supplied => panic!("only Rust knows this struct"),
        },
    };
    let mut bytes = vec![0; size];
    for ((offset, name), value) in scalars.into_iter().zip(values.split(',')) {
        let float = || value.parse::<f64>().unwrap_or_else(|_| number(value) as f64);
        let scalar = match name.trim_start_matches('u') {
            "float" => (float() as f32).to_ne_bytes().to_vec(),
            "double" => float().to_ne_bytes().to_vec(),
            "char" => vec![number(value) as u8],
            "short" | "half" => (number(value) as u16).to_ne_bytes().to_vec(),
            "int" => (number(value) as u32).to_ne_bytes().to_vec(),
            _ => (number(value) as u64).to_ne_bytes().to_vec(),
        };
        bytes[offset..][..scalar.len()].copy_from_slice(&scalar);
    }
    bytes
}

impl Launcher {
    /// On the default device.
    pub fn new() -> clhpp::Result<Self> {
        let (context, queue) =
            (Context::get_default()?.clone(), CommandQueue::get_default()?.clone());
        let stand_in = Program::from_source(&context, "kernel void k(void) {}")?;
        stand_in.build("")?;
        Ok(Self { context, queue, stand_in, margins: None })
    }

    /// Puts the buffers of each launch that runs between margins.
    pub fn with_margins(self) -> Self {
        Self { margins: Some(Margins::default()), ..self }
    }

    /// Whether a launch since the last call has written to a margin.
    pub fn has_written_outside(&self) -> clhpp::Result<bool> {
        self.margins.as_ref().map_or(Ok(false), |it| Ok(!it.are_untouched(&self.queue)?))
    }

    /// Builds a module's text.
    pub fn build(&self, module: &Module) -> clhpp::Result<Program> {
        let program = Program::from_source(&self.context, &module.source)?;
        program.build("-w").map(|()| program)
    }

    fn hold(
        &self,
        module: &Module,
        passing: Passing,
        word: &str,
        is_run: bool,
    ) -> clhpp::Result<Held> {
        let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::FLOAT);
        Ok(match passing {
            Passing::Value(data) => Held::Bytes(element(module, Some(data), word)),
            Passing::Pointer(..) if word == "null" => Held::Buffer(None),
            Passing::Pointer(space, data) => {
                let (len, values) = word
                    .trim_start_matches('[')
                    .split_once(']')
                    .unwrap_or_else(|| panic!("`{word}` is no `[length]`"));
                let (len, one) = (
                    number(len) as usize,
                    element(module, data, values.strip_prefix('=').unwrap_or("0")),
                );
                match space {
                    Space::Local => Held::Local(Local::new(len * one.len())),
                    _ if len == 0 => Held::Buffer(None),
                    _ if is_run => Held::Buffer(Some(match &self.margins {
                        Some(margins) => margins.around(&self.queue, &one.repeat(len))?,
                        None => Buffer::from_slice(&self.context, &one.repeat(len))?,
                    })),
                    // SAFETY: nothing reads it.
                    _ => Held::Buffer(Some(unsafe {
                        Buffer::uninit(&self.context, len * one.len())
                    }?)),
                }
            }
            Passing::Object(Object::Sampler) => {
                let mode =
                    [("clamp", AddressingMode::CLAMP_TO_EDGE), ("repeat", AddressingMode::REPEAT)];
                let mode = mode
                    .into_iter()
                    .find(|mode| mode.0 == word)
                    .map_or(AddressingMode::NONE, |mode| mode.1);
                Held::Sampler(Sampler::new(
                    &self.context,
                    mode == AddressingMode::REPEAT,
                    mode,
                    FilterMode::NEAREST,
                )?)
            }
            _ => match sizes(word)[..] {
                [x, y] => Held::Image2D(Image::builder(&self.context).zeroed(format, [x, y])?),
                [x, y, z] => {
                    Held::Image3D(Image::builder(&self.context).zeroed(format, [x, y, z])?)
                }
                _ => panic!("`{word}` is no size of an image"),
            },
        })
    }

    /// Checks the launch that `text` describes. With a `program`, it also runs it to its end.
    pub fn launch(
        &self,
        module: &Module,
        (kernel, check): (&model::Kernel, &Check),
        program: Option<&Program>,
        text: &str,
    ) -> clhpp::Result<()> {
        let (space, words) =
            text.split_once(':').unwrap_or_else(|| panic!("`{text}` has no colon"));
        let words: Vec<&str> = words.split_whitespace().collect();
        assert_eq!(
            words.len(),
            kernel.parameters.len(),
            "`{text}` does not fit {}",
            kernel.prototype(true)
        );
        let held =
            kernel.parameters.iter().zip(words).map(|(parameter, word)| {
                self.hold(module, parameter.passing, word, program.is_some())
            });
        let held = held.collect::<clhpp::Result<Vec<Held>>>()?;
        let lent: Vec<Lent> = held.iter().map(Held::lend).collect();
        let arguments: Vec<Argument> = lent.iter().map(Lent::argument).collect();

        let (sizes, offset) = space
            .trim()
            .split_once('+')
            .map_or((space.trim(), None), |(sizes, offset)| (sizes, Some(offset)));
        let (global, local) =
            sizes.split_once('/').map_or((sizes, None), |(global, local)| (global, Some(local)));
        let mut space = EnqueueArgs::new(&self.queue, range(global));
        space = local.map_or(space, |local| space.local(range(local)));
        space = offset.map_or(space, |offset| space.offset(range(offset)));

        let built = program.map_or_else(
            || Kernel::new(&self.stand_in, "k"),
            |program| Kernel::new(program, &kernel.name),
        )?;
        let mut has_passed = false;
        let run = |machine: &mut Machine| {
            has_passed = machine.run().is_some();
            program.filter(|_| has_passed).map(drop)
        };
        // SAFETY: the check is this kernel's, and the arguments follow its parameters. The stand-in is
        // never launched, as `run` then fails.
        let launched = unsafe {
            ProvedKernel::new(built, check)?.launch::<REGISTERS, _>(
                check,
                space,
                &arguments[..],
                run,
            )
        };
        if has_passed && program.is_none() {
            Ok(())
        } else {
            launched.and_then(|()| self.queue.finish())
        }
    }
}
