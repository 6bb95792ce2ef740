//! The words that can take part in a declaration.

use crate::tree::numeric::Numeric;
use crate::tree::types::{Object, Space};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeName {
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
    Access(&'static str),
    Pipe,
    Signed,
    Unsigned,
    Char,
    Short,
    Int,
    Long,
    Type(TypeName),
}

impl Word {
    pub fn of(text: &str) -> Self {
        let object = |object| Self::Type(TypeName::Object(object));
        match text {
            "kernel" | "__kernel" => Self::Kernel,
            "kernel_exec" | "__kernel_exec" => Self::KernelExec,
            "typedef" => Self::Typedef,
            "struct" => Self::Struct,
            "union" => Self::Union,
            "enum" => Self::Enum,
            "__attribute__" | "__attribute" | "_Pragma" => Self::Attribute,
            "restrict" | "__restrict" | "__restrict__" | "inline" | "__inline" | "__inline__"
            | "static" | "extern" | "register" => Self::Inert,
            "const" | "__const" | "__const__" => Self::Const,
            "volatile" | "__volatile" | "__volatile__" => Self::Volatile,
            "global" | "__global" => Self::Space(Space::Global),
            "constant" | "__constant" => Self::Space(Space::Constant),
            "local" | "__local" => Self::Space(Space::Local),
            "private" | "__private" => Self::Space(Space::Private),
            "read_only" | "__read_only" => Self::Access("read_only"),
            "write_only" | "__write_only" => Self::Access("write_only"),
            "read_write" | "__read_write" => Self::Access("read_write"),
            "pipe" => Self::Pipe,
            "signed" => Self::Signed,
            "unsigned" => Self::Unsigned,
            "char" => Self::Char,
            "short" => Self::Short,
            "int" => Self::Int,
            "long" => Self::Long,
            "void" => Self::Type(TypeName::Void),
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
                .map_or(Self::Name, |numeric| Self::Type(TypeName::Numeric(numeric))),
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

/// Whether `name` is a keyword or a built-in type of OpenCL C.
pub fn is_keyword(name: &str) -> bool {
    const KEYWORDS: &str = "auto bool break case continue default do else false for generic goto if return \
        sizeof switch true uniform vec_step while";
    Word::of(name) != Word::Name || KEYWORDS.split(' ').any(|keyword| keyword == name)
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
