//! The tables of `tests/support/spec`, parsed.

use std::sync::LazyLock;

/// What brought a name into OpenCL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Since {
    /// A core version, as major and minor.
    Core(u32, u32),
    /// An extension, by name.
    Extension(&'static str),
}

impl Since {
    fn parse(text: &'static str) -> Self {
        match text.split_once('.') {
            Some((major, minor)) => {
                Self::Core(major.parse().expect(text), minor.parse().expect(text))
            }
            None => Self::Extension(text),
        }
    }

    /// Whether this is a core version.
    pub fn is_core(self) -> bool {
        matches!(self, Self::Core(..))
    }
}

/// A row of `queries.tsv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Query {
    /// The C name, such as `CL_DEVICE_NAME`.
    pub name: &'static str,
    /// The value of that name.
    pub id: u32,
    /// The function that answers it.
    pub getter: &'static str,
    /// The type of the reply, such as `cl_uint`, `char[]` or `size_t[3]`.
    pub c_type: &'static str,
    /// What introduced it.
    pub since: Since,
    /// The version that deprecated it.
    pub deprecated: Option<&'static str>,
}

impl Query {
    /// The size in bytes of one element: of the whole reply, unless that is an array.
    pub fn element_size(&self) -> usize {
        const WORD: usize = size_of::<usize>();
        match self.element_type() {
            "char" | "cl_uchar" => 1,
            "cl_name_version" => 68,
            "cl_queue_family_properties_intel" => 88,
            "cl_device_pci_bus_info_khr" => 16,
            "cl_device_topology_amd" | "cl_device_integer_dot_product_acceleration_properties" => {
                24
            }
            "cl_kernel_allocation_info_intel" => 2 * WORD + 8,
            "cl_dx9_surface_info_khr" => 2 * WORD,
            "size_t"
            | "cl_context_properties"
            | "cl_device_partition_property"
            | "cl_pipe_properties" => WORD,
            _ if self.is_pointer() => WORD,
            "cl_ulong" | "cl_image_format" | "cl_device_type" | "cl_kernel_arg_type_qualifier" => 8,
            other => {
                let wide = [
                    "properties",
                    "property",
                    "capabilit",
                    "config",
                    "flags",
                    "fields",
                    "domain",
                    "payload",
                ];
                if other == "cl_mem_device_address_ext"
                    || wide.iter().any(|word| other.contains(word))
                {
                    8
                } else {
                    4
                }
            }
        }
    }

    /// The size in bytes of the reply, or `None` where its length varies.
    pub fn size(&self) -> Option<usize> {
        let count =
            self.c_type.split(['[', ']']).nth(1).map_or(Some(1), |count| count.parse().ok());
        count.map(|count| count * self.element_size())
    }

    pub(crate) fn element_type(&self) -> &'static str {
        self.c_type.split_once('[').map_or(self.c_type, |(element, _)| element)
    }

    pub(crate) fn is_pointer(&self) -> bool {
        let element = self.element_type();
        let handles =
            ["HANDLE", "cl_context", "cl_command_queue", "cl_mem", "cl_program", "cl_kernel"];
        element.ends_with('*')
            || element.ends_with("_id")
            || element == "cl_command_buffer_khr"
            || handles.contains(&element)
    }
}

/// A row of `functions.tsv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Function {
    /// The C name.
    pub name: &'static str,
    /// What introduced it.
    pub since: Since,
    /// The version that deprecated it, or `yes`.
    pub deprecated: Option<&'static str>,
}

/// A row of `errors.tsv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    /// The C name.
    pub name: &'static str,
    /// The value of that name.
    pub code: i32,
}

fn parse<T>(table: &'static str, row: fn(&[&'static str]) -> T) -> Vec<T> {
    table.lines().skip(1).map(|line| row(&line.split('\t').collect::<Vec<_>>())).collect()
}

fn optional(cells: &[&'static str], column: usize) -> Option<&'static str> {
    cells.get(column).copied().filter(|cell| !cell.is_empty())
}

/// Every query. Where several names share an id, the oldest core name comes first.
pub fn queries() -> &'static [Query] {
    static ROWS: LazyLock<Vec<Query>> = LazyLock::new(|| {
        parse(include_str!("../../spec/queries.tsv"), |cells| Query {
            name: cells[0],
            id: u32::from_str_radix(&cells[1][2..], 16).expect(cells[0]),
            getter: cells[2],
            c_type: cells[3],
            since: Since::parse(cells[4]),
            deprecated: optional(cells, 5),
        })
    });
    &ROWS
}

/// Every function.
pub fn functions() -> &'static [Function] {
    static ROWS: LazyLock<Vec<Function>> = LazyLock::new(|| {
        parse(include_str!("../../spec/functions.tsv"), |cells| Function {
            name: cells[0],
            since: Since::parse(cells[1]),
            deprecated: optional(cells, 2),
        })
    });
    &ROWS
}

/// Every status code.
pub fn errors() -> &'static [Status] {
    static ROWS: LazyLock<Vec<Status>> = LazyLock::new(|| {
        parse(include_str!("../../spec/errors.tsv"), |cells| Status {
            name: cells[0],
            code: cells[1].parse().expect(cells[0]),
        })
    });
    &ROWS
}

/// The query of this name. Panics if there is none.
#[track_caller]
pub fn query(name: &str) -> &'static Query {
    queries()
        .iter()
        .find(|row| row.name == name)
        .unwrap_or_else(|| panic!("no query is named {name}"))
}

/// The function of this name. Panics if there is none.
#[track_caller]
pub fn function(name: &str) -> &'static Function {
    functions()
        .iter()
        .find(|row| row.name == name)
        .unwrap_or_else(|| panic!("no function is named {name}"))
}

/// The status code of this name. Panics if there is none.
#[track_caller]
pub fn status(name: &str) -> i32 {
    errors()
        .iter()
        .find(|row| row.name == name)
        .unwrap_or_else(|| panic!("no status is named {name}"))
        .code
}
