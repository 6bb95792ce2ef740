//! The six kinds of [`Image`](crate::Image), as types. Most code uses aliases such as
//! [`Image2D`](crate::Image2D), and needs these only to be generic over the kind.

use crate::values::MemObjectType;
use std::fmt::Debug;

mod private {
    pub trait Sealed {}
}

/// The kind of an [`Image`](crate::Image).
pub trait ImageKind: private::Sealed + 'static {
    /// A position or a size in pixels. It is `[usize; N]`, and for an image array the layer comes
    /// last.
    type Coords: Copy + Debug + Default + Eq + AsRef<[usize]> + AsMut<[usize]>;

    /// The memory object type of this kind of image.
    const TYPE: MemObjectType;

    /// The name of the image's type in OpenCL C.
    const CL_NAME: &'static str;
}

macro_rules! kinds {
    ($($name:ident: $dimensions:literal, $type:ident, $cl_name:literal;)*) => {$(
        #[doc = concat!("OpenCL C's `", $cl_name, "`.")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {}

        impl private::Sealed for $name {}

        impl ImageKind for $name {
            type Coords = [usize; $dimensions];
            const TYPE: MemObjectType = MemObjectType::$type;
            const CL_NAME: &'static str = $cl_name;
        }
    )*};
}

kinds! {
    D1: 1, IMAGE1D, "image1d_t";
    D1Buffer: 1, IMAGE1D_BUFFER, "image1d_buffer_t";
    D1Array: 2, IMAGE1D_ARRAY, "image1d_array_t";
    D2: 2, IMAGE2D, "image2d_t";
    D2Array: 3, IMAGE2D_ARRAY, "image2d_array_t";
    D3: 3, IMAGE3D, "image3d_t";
}
