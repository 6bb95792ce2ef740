//! The bytes of the values in a [launch](crate::launch).

use clhpp_front::{Data, Element, Mapping, Module, Numeric, Scalar};
use harness::Random;

use crate::Result;

/// A whole number, which may be written as a sum of products.
pub fn number(text: &str) -> Result<i128> {
    let factor = |text: &str| text.parse::<i128>().map_err(|_| format!("`{text}` is no number"));
    let product =
        |text: &str| text.split('*').map(factor).product::<std::result::Result<i128, _>>();
    Ok(text.split('+').map(product).sum::<std::result::Result<i128, _>>()?)
}

/// Where the scalars of a type lie.
pub struct Layout {
    /// The bytes of the whole type.
    pub size: usize,
    scalars: Vec<(usize, Scalar)>,
}

impl Layout {
    /// `None` stands for `void`, which counts as bytes.
    pub fn new(module: &Module, data: Option<Data>) -> Result<Self> {
        let element = match data {
            None => Element::Numeric(Numeric::of(Scalar::UChar)),
            Some(Data::Enum) => Element::Enum,
            Some(Data::Numeric(numeric)) => Element::Numeric(numeric),
            Some(Data::Record(record)) => Element::Record(record),
            Some(Data::Mapped(index)) => match module.mappings[index] {
                Mapping::Declared { record, .. } => Element::Record(record),
                Mapping::Supplied => return Err("only Rust knows this struct".into()),
            },
        };
        Ok(Self::of(module, element))
    }

    /// The layout of a scalar or vector.
    pub fn numeric(numeric: Numeric) -> Self {
        let step = numeric.scalar.size() as usize;
        let scalars = (0..numeric.lanes).map(|lane| (lane * step, numeric.scalar)).collect();
        Self { size: numeric.size() as usize, scalars }
    }

    fn of(module: &Module, element: Element) -> Self {
        let record = match element {
            Element::Enum => return Self::numeric(Numeric::of(Scalar::Int)),
            Element::Numeric(numeric) => return Self::numeric(numeric),
            Element::Record(index) => &module.records[index],
        };
        let mut scalars: Vec<(usize, Scalar)> = Vec::new();
        for field in record.fields.iter().flatten() {
            let inner = Self::of(module, field.element);
            for index in 0..field.count as usize {
                let start = field.offset as usize + index * inner.size;
                scalars.extend(inner.scalars.iter().map(|&(at, scalar)| (start + at, scalar)));
            }
        }
        Self { size: record.size as usize, scalars }
    }

    /// `len` elements, as `pattern` describes them.
    pub fn fill(&self, len: usize, pattern: &str, random: &mut Random) -> Result<Vec<u8>> {
        let mut cycle: Vec<Vec<Fill>> = Vec::new();
        for run in pattern.split(';') {
            let (count, element) = run.split_once('x').unwrap_or(("1", run));
            let fills: Vec<Fill> = element.split(',').map(Fill::parse).collect::<Result<_>>()?;
            cycle.extend(std::iter::repeat_n(fills, count.parse()?));
        }
        let mut bytes = vec![0; len * self.size];
        for (index, element) in bytes.chunks_mut(self.size).enumerate() {
            for (&(at, scalar), fill) in self.scalars.iter().zip(&cycle[index % cycle.len()]) {
                fill.write(scalar, index as i128, random, &mut element[at..]);
            }
        }
        Ok(bytes)
    }
}

/// How to choose one scalar of each element.
#[derive(Clone)]
enum Fill {
    Whole(i128),
    Real(f64),
    Below(usize),
    Steps(usize),
}

impl Fill {
    fn parse(text: &str) -> Result<Self> {
        Ok(match text.split_at_checked(1) {
            Some(("<", limit)) => Self::Below(number(limit)? as usize),
            Some(("^", step)) => Self::Steps(number(step)? as usize),
            _ => number(text).map(Self::Whole).or_else(|_| text.parse().map(Self::Real))?,
        })
    }

    fn write(&self, scalar: Scalar, index: i128, random: &mut Random, to: &mut [u8]) {
        let both = |whole: i128| (whole, whole as f64);
        let (whole, real) = match *self {
            Self::Whole(whole) => both(whole),
            Self::Real(real) => (real as i128, real),
            Self::Below(limit) if scalar.is_integer() => both(random.range(0..limit) as i128),
            Self::Below(limit) => (0, (random.range(0..1 << 20) * limit) as f64 / 1048576.0),
            Self::Steps(step) => both(index * step as i128 + random.range(0..step) as i128),
        };
        let mut put = |bytes: &[u8]| to[..bytes.len()].copy_from_slice(bytes);
        match (scalar, scalar.size()) {
            (Scalar::Float, _) => put(&(real as f32).to_ne_bytes()),
            (Scalar::Double, _) => put(&real.to_ne_bytes()),
            (_, 1) => put(&[whole as u8]),
            (_, 2) => put(&(whole as u16).to_ne_bytes()),
            (_, 4) => put(&(whole as u32).to_ne_bytes()),
            _ => put(&(whole as u64).to_ne_bytes()),
        }
    }
}
