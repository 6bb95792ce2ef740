//! The words of OpenCL C that can take part in a signature.

/// The type of a number, or of a vector's components.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar(u8);

/// Each scalar's name in OpenCL C, size, Rust type, and the stem of its vectors in `clhpp::vector`.
const SCALARS: [(&str, u64, &str, &str); 11] = [
    ("char", 1, "i8", "Char"),
    ("uchar", 1, "u8", "UChar"),
    ("short", 2, "i16", "Short"),
    ("ushort", 2, "u16", "UShort"),
    ("int", 4, "i32", "Int"),
    ("uint", 4, "u32", "UInt"),
    ("long", 8, "i64", "Long"),
    ("ulong", 8, "u64", "ULong"),
    ("float", 4, "f32", "Float"),
    ("double", 8, "f64", "Double"),
    ("half", 2, "", "Half"),
];

/// A scalar or vector type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numeric {
    scalar: Scalar,
    lanes: u8,
}

/// Where the Rust counterpart of a [`Numeric`] is declared, and under what name.
pub enum RustName {
    Primitive(&'static str),
    Vector(String),
}

impl Numeric {
    pub const BYTE: Self = Self { scalar: Scalar(1), lanes: 1 };

    /// The type of one component.
    pub fn component(self) -> Self {
        Self { lanes: 1, ..self }
    }

    pub fn named(name: &str) -> Option<Self> {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let lanes = match &name[stem.len()..] {
            "" => 1,
            digits @ ("2" | "3" | "4" | "8" | "16") => digits.parse().ok()?,
            _ => return None,
        };
        let row = SCALARS.iter().position(|row| row.0 == stem)?;
        Some(Self { scalar: Scalar(row as u8), lanes })
    }

    /// The type whose counterpart in Rust has this name.
    pub fn with_rust_name(name: &str) -> Option<Self> {
        let by_row = SCALARS.iter().find(|row| row.2 == name && !name.is_empty()).map(|row| row.0);
        let by_stem = Self::named(&name.to_lowercase()).filter(
            |numeric| matches!(numeric.rust_name(), RustName::Vector(vector) if vector == name),
        );
        by_row.or((name == "f16").then_some("half")).and_then(Self::named).or(by_stem)
    }

    /// The extension that a source must enable before it uses this type.
    pub fn extension(self) -> Option<&'static str> {
        match self.row().0 {
            "half" => Some("cl_khr_fp16"),
            "double" => Some("cl_khr_fp64"),
            _ => None,
        }
    }

    fn row(self) -> (&'static str, u64, &'static str, &'static str) {
        SCALARS[usize::from(self.scalar.0)]
    }

    fn with_lanes(self, stem: &str) -> String {
        if self.lanes == 1 { stem.to_owned() } else { format!("{stem}{}", self.lanes) }
    }

    pub fn name(self) -> String {
        self.with_lanes(self.row().0)
    }

    pub fn is_half(self) -> bool {
        self.row().0 == "half"
    }

    pub fn rust_name(self) -> RustName {
        match self.row() {
            (_, _, primitive, _) if self.lanes == 1 && !self.is_half() => {
                RustName::Primitive(primitive)
            }
            (_, _, _, stem) => RustName::Vector(self.with_lanes(stem)),
        }
    }

    /// The size, which is also the alignment. Three components take the room of four.
    pub fn size(self) -> u64 {
        self.row().1 * u64::from(self.lanes.next_power_of_two())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Global,
    Constant,
    Local,
    Private,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    ReadOnly,
    WriteOnly,
    ReadWrite,
}

/// An argument that is an OpenCL object. The variants are named after the types of `clhpp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Object {
    Image1D,
    Image1DBuffer,
    Image1DArray,
    Image2D,
    Image2DArray,
    Image3D,
    Sampler,
    DeviceCommandQueue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Void,
    Numeric(Numeric),
    Object(Object),
}

/// What an identifier means to the parser.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Name,
    Kernel,
    /// `kernel_exec(X, type)`, the predefined macro for `kernel` with two hints.
    KernelExec,
    Typedef,
    Struct,
    Union,
    Enum,
    /// `__attribute__` or `_Pragma`: a word followed by parentheses, outside the grammar.
    Attribute,
    /// A keyword that has no bearing on how an argument is passed.
    Inert,
    Const,
    Volatile,
    Space(Space),
    Access(Access),
    Pipe,
    Signed,
    Unsigned,
    Char,
    Short,
    Int,
    Long,
    Builtin(Builtin),
}

impl Word {
    pub fn of(text: &str) -> Self {
        let object = |object| Self::Builtin(Builtin::Object(object));
        match text {
            "kernel" | "__kernel" => Self::Kernel,
            "kernel_exec" | "__kernel_exec" => Self::KernelExec,
            "typedef" => Self::Typedef,
            "struct" => Self::Struct,
            "union" => Self::Union,
            "enum" => Self::Enum,
            "__attribute__" | "__attribute" | "_Pragma" => Self::Attribute,
            "restrict" | "__restrict" | "__restrict__" | "inline" | "__inline" | "__inline__"
            | "static" | "extern" => Self::Inert,
            "const" | "__const" | "__const__" => Self::Const,
            "volatile" | "__volatile" | "__volatile__" => Self::Volatile,
            "global" | "__global" => Self::Space(Space::Global),
            "constant" | "__constant" => Self::Space(Space::Constant),
            "local" | "__local" => Self::Space(Space::Local),
            "private" | "__private" => Self::Space(Space::Private),
            "read_only" | "__read_only" => Self::Access(Access::ReadOnly),
            "write_only" | "__write_only" => Self::Access(Access::WriteOnly),
            "read_write" | "__read_write" => Self::Access(Access::ReadWrite),
            "pipe" => Self::Pipe,
            "signed" => Self::Signed,
            "unsigned" => Self::Unsigned,
            "char" => Self::Char,
            "short" => Self::Short,
            "int" => Self::Int,
            "long" => Self::Long,
            "void" => Self::Builtin(Builtin::Void),
            "image1d_t" => object(Object::Image1D),
            "image1d_buffer_t" => object(Object::Image1DBuffer),
            "image1d_array_t" => object(Object::Image1DArray),
            "image2d_t" | "image2d_depth_t" | "image2d_msaa_t" | "image2d_msaa_depth_t" => {
                object(Object::Image2D)
            }
            "image2d_array_t"
            | "image2d_array_depth_t"
            | "image2d_array_msaa_t"
            | "image2d_array_msaa_depth_t" => object(Object::Image2DArray),
            "image3d_t" => object(Object::Image3D),
            "sampler_t" => object(Object::Sampler),
            "queue_t" => object(Object::DeviceCommandQueue),
            _ => Numeric::named(underlying_name(text))
                .map_or(Self::Name, |numeric| Self::Builtin(Builtin::Numeric(numeric))),
        }
    }
}

/// The type that an atomic type is stored as; any other name as it is.
fn underlying_name(name: &str) -> &str {
    match name.strip_prefix("atomic_") {
        Some("flag") => "int",
        Some(stored @ ("int" | "uint" | "long" | "ulong" | "float" | "double" | "half")) => stored,
        _ => name,
    }
}

/// The keywords of OpenCL C that are a [`Word::Name`], as no signature holds them.
pub fn is_other_keyword(name: &str) -> bool {
    const KEYWORDS: &str = "auto bool break case continue default do else false for generic goto if register return \
        sizeof switch true uniform vec_step while";
    KEYWORDS.split(' ').any(|keyword| keyword == name)
}

/// Whether a driver may define `name` as a macro by itself: the names that C reserves, extensions,
/// and the families of constants in the OpenCL C specification.
pub fn driver_may_define(name: &str) -> bool {
    const PREFIXES: [&str; 12] = [
        "_", "cl_", "cles_", "CL_", "CLK_", "FP_", "FLT_", "DBL_", "HALF_", "HUGE_VAL", "ATOMIC_",
        "POCL_",
    ];
    const MATH: [&str; 13] = [
        "E", "LOG2E", "LOG10E", "LN2", "LN10", "PI", "PI_2", "PI_4", "1_PI", "2_PI", "2_SQRTPI",
        "SQRT2", "SQRT1_2",
    ];
    const INTEGERS: [&str; 9] =
        ["CHAR", "SCHAR", "UCHAR", "SHRT", "USHRT", "INT", "UINT", "LONG", "ULONG"];
    /// Shared headers test these to tell other languages from OpenCL C.
    const OTHER_LANGUAGES: [&str; 13] = [
        "__cplusplus",
        "__CUDACC__",
        "__CUDACC_RTC__",
        "__CUDA_ARCH__",
        "__NVCC__",
        "__HIP__",
        "__HIPCC__",
        "__HIPCC_RTC__",
        "__HIP_DEVICE_COMPILE__",
        "__METAL__",
        "__METAL_IOS__",
        "__METAL_MACOS__",
        "__METAL_VERSION__",
    ];

    let math =
        name.strip_prefix("M_").map(|rest| rest.trim_end_matches("_F").trim_end_matches("_H"));
    let bounded = name.strip_suffix("_MAX").or(name.strip_suffix("_MIN"));
    (PREFIXES.iter().any(|prefix| name.starts_with(prefix)) && !OTHER_LANGUAGES.contains(&name))
        || math.is_some_and(|constant| MATH.contains(&constant))
        || bounded.is_some_and(|integer| INTEGERS.contains(&integer))
        || matches!(name, "CHAR_BIT" | "MAXFLOAT" | "INFINITY" | "NAN" | "NULL" | "MAX_WORK_DIM")
}
