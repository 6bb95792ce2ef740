//! Launches that are written as text, such as `640x480/16x16+0x8 : 3 [640*480]=<10 640x480 clamp`.
//!
//! Before the colon stand the global size, and optionally the local size and the offset. After it stands
//! one word for each parameter. A whole number may be a sum of products.
//!
//! | Parameter | Word |
//! |---|---|
//! | A value | Its scalars, with commas between them. Those that are left out are zero |
//! | A buffer | `null`, or `[length]` for zeros, or `[length]=value;value` to repeat these values |
//! | A buffer of another type than the kernel's | `[length]int=value` |
//! | Local memory | `[length]` |
//! | An image | Its size, and optionally `=value` for its `float4` pixels |
//! | A sampler | `clamp`, `repeat` or `none` |
//!
//! Among values, `3x7` stands for `7;7;7`. In a value, `<10` is a random number below 10. `^10` is such a number plus 10 times the element's
//! index, and so ascends. The same text always gives the same numbers.

use clhpp::{AddressingMode, EnqueueArgs, NDRange, Target};
use clhpp_front::{Data, Module, Numeric, Object, Passing, Scalar, Space};
use harness::Random;

use crate::Result;
use crate::values::{Layout, number};

/// A range and arguments, all on the host.
pub struct Launch {
    global: NDRange,
    local: Option<NDRange>,
    offset: Option<NDRange>,
    names: Vec<String>,
    pub(crate) values: Vec<Value>,
}

pub(crate) enum Value {
    Number(Numeric, Vec<u8>),
    Struct(Vec<u8>),
    /// With no bytes, it is null.
    Buffer(Vec<u8>, Layout),
    Local(usize),
    Image(Vec<usize>, Vec<u8>),
    Sampler(AddressingMode),
}

impl Launch {
    /// Reads `text` as a launch of the kernel `name`.
    pub fn parse(module: &Module, name: &str, text: &str) -> Result<Self> {
        let kernel = module.kernels.iter().find(|kernel| kernel.name == name);
        let kernel = kernel.ok_or(format!("there is no kernel `{name}`"))?;
        let (range, words) = text.split_once(':').ok_or(format!("`{text}` has no colon"))?;
        let words: Vec<&str> = words.split_whitespace().collect();
        if words.len() != kernel.parameters.len() {
            return Err(format!("`{text}` does not fit {}", kernel.prototype(true)).into());
        }
        let values =
            kernel.parameters.iter().zip(words).zip(0..).map(|((parameter, word), seed)| {
                value(module, parameter.passing, word, &mut Random::new(seed))
            });
        let (sizes, offset) = split(range.trim(), '+');
        let (global, local) = split(sizes, '/');
        Ok(Self {
            global: nd_range(global)?,
            local: local.map(nd_range).transpose()?,
            offset: offset.map(nd_range).transpose()?,
            names: kernel.parameters.iter().map(|it| it.name.clone().unwrap_or_default()).collect(),
            values: values.collect::<Result<_>>()?,
        })
    }

    /// The place of the buffer `name` among those that are not null, and the layout of its elements.
    pub(crate) fn buffer(&self, name: &str) -> Option<(usize, &Layout)> {
        let buffers = self.names.iter().zip(&self.values).filter_map(|pair| match pair {
            (own, Value::Buffer(bytes, layout)) if !bytes.is_empty() => Some((own, layout)),
            _ => None,
        });
        buffers.enumerate().find(|(_, (own, _))| *own == name).map(|(index, it)| (index, it.1))
    }

    /// Its range, on `queue`.
    pub fn range<Q: Target>(&self, queue: Q) -> EnqueueArgs<Q> {
        let mut range = EnqueueArgs::new(queue, self.global);
        if let Some(local) = self.local {
            range = range.local(local);
        }
        if let Some(offset) = self.offset {
            range = range.offset(offset);
        }
        range
    }
}

fn split(text: &str, at: char) -> (&str, Option<&str>) {
    text.split_once(at).map_or((text, None), |(before, after)| (before, Some(after)))
}

fn sizes(text: &str) -> Result<Vec<usize>> {
    text.split('x').map(|size| Ok(number(size)? as usize)).collect()
}

fn nd_range(text: &str) -> Result<NDRange> {
    Ok(match sizes(text)?[..] {
        [x] => x.into(),
        [x, y] => [x, y].into(),
        [x, y, z] => [x, y, z].into(),
        _ => return Err(format!("`{text}` is no range").into()),
    })
}

fn value(module: &Module, passing: Passing, word: &str, random: &mut Random) -> Result<Value> {
    let (shape, pattern) = split(word, '=');
    let pattern = pattern.unwrap_or("0");
    Ok(match passing {
        Passing::Value(data) => {
            let bytes: Vec<u8> = Layout::new(module, Some(data))?.fill(1, word, random)?;
            match data {
                Data::Numeric(numeric) => Value::Number(numeric, bytes),
                Data::Enum => Value::Number(Numeric::of(Scalar::Int), bytes),
                Data::Record(_) | Data::Mapped(_) => Value::Struct(bytes),
            }
        }
        Passing::Pointer(..) if word == "null" => {
            Value::Buffer(Vec::new(), Layout::new(module, None)?)
        }
        Passing::Pointer(space, data) => {
            let parts = shape.strip_prefix('[').and_then(|rest| rest.split_once(']'));
            let (len, name) = parts.ok_or(format!("`{word}` has no `[length]`"))?;
            let layout = Layout::new(module, Numeric::named(name).map(Data::Numeric).or(data))?;
            let len = number(len)? as usize;
            match space {
                Space::Local => Value::Local(len * layout.size),
                _ => Value::Buffer(layout.fill(len, pattern, random)?, layout),
            }
        }
        Passing::Object(Object::Sampler) => Value::Sampler(match word {
            "clamp" => AddressingMode::CLAMP_TO_EDGE,
            "repeat" => AddressingMode::REPEAT,
            "none" => AddressingMode::NONE,
            _ => return Err(format!("`{word}` is no sampler").into()),
        }),
        _ => {
            let (size, pixel) = (sizes(shape)?, Numeric { scalar: Scalar::Float, lanes: 4 });
            let pixels = Layout::numeric(pixel).fill(size.iter().product(), pattern, random)?;
            Value::Image(size, pixels)
        }
    })
}
