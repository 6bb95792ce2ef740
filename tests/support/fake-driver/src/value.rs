//! The answers to queries, before the table gives them a width.

use crate::spec::Query;

/// Pairs of a query's C name and its answer.
macro_rules! facts {
    ($($name:ident: $value:expr),* $(,)?) => {
        vec![$((stringify!($name), $crate::value::Value::from($value))),*]
    };
}

pub type Facts = Vec<(&'static str, Value)>;

#[derive(Clone, Debug)]
pub enum Value {
    Number(u64),
    Numbers(Vec<u64>),
    Bytes(Vec<u8>),
}

macro_rules! from_numbers {
    ($($number:ty),*) => {$(
        impl From<$number> for Value {
            fn from(number: $number) -> Self {
                Self::Number(number as u64)
            }
        }

        impl From<&[$number]> for Value {
            fn from(numbers: &[$number]) -> Self {
                Self::Numbers(numbers.iter().map(|&number| number as u64).collect())
            }
        }

        impl<const N: usize> From<[$number; N]> for Value {
            fn from(numbers: [$number; N]) -> Self {
                numbers[..].into()
            }
        }
    )*};
}
from_numbers!(bool, i32, u32, u64, usize);

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Bytes([text.as_bytes(), &[0]].concat())
    }
}

pub const fn pack_version([major, minor, patch]: [u32; 3]) -> u32 {
    (major << 22) | (minor << 12) | patch
}

impl Value {
    pub const EMPTY: Self = Self::Bytes(Vec::new());

    /// An array of `cl_name_version`.
    pub fn name_versions<'a>(items: impl IntoIterator<Item = (&'a str, [u32; 3])>) -> Self {
        let mut bytes = Vec::new();
        for (name, version) in items {
            let end = bytes.len() + 68;
            bytes.extend(pack_version(version).to_ne_bytes());
            bytes.extend(name.bytes().take(63));
            bytes.resize(end, 0);
        }
        Self::Bytes(bytes)
    }

    /// What the driver says where it has nothing particular to say: a value of the right type and size.
    pub fn plausible(query: &Query) -> Self {
        match query.c_type {
            "char[]" => "fake".into(),
            "cl_name_version[]" => Self::name_versions([("fake", [1, 0, 0])]),
            "const char*[]" => [c"fake".as_ptr() as usize].into(),
            list if list.contains("propert")
                && query.size().is_none()
                && query.element_size() <= 8 =>
            {
                Self::EMPTY
            }
            _ if query.is_pointer() => Self::Bytes(vec![0; query.size().unwrap_or(0)]),
            _ if query.element_size() > 8 => Self::Bytes(vec![0; query.element_size()]),
            _ => Self::Numbers(vec![1; query.size().map_or(1, |size| size / query.element_size())]),
        }
    }

    pub fn numbers(&self) -> &[u64] {
        match self {
            Self::Number(number) => std::slice::from_ref(number),
            Self::Numbers(numbers) => numbers,
            Self::Bytes(_) => &[],
        }
    }

    pub fn encode(self, query: &Query) -> Vec<u8> {
        if let Self::Bytes(bytes) = self {
            return bytes;
        }
        let width = query.element_size();
        self.numbers()
            .iter()
            .flat_map(|number| number.to_le_bytes().into_iter().take(width))
            .collect()
    }
}
