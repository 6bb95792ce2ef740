//! The built-in functions of images.

use super::call::{Call, Found};
use crate::parse::attributes::lists;
use crate::parse::parser::Parser;
use crate::tree::builtin::Builtin;
use crate::tree::numeric::{Numeric, Scalar};
use crate::tree::types::{Object, Type};

const QUERIES: &str = "width height depth array_size dim channel_data_type channel_order";

impl Parser<'_> {
    pub(super) fn image_function(&mut self, call: &mut Call) -> Found {
        let name = call.name.clone();
        let (verb, form) = name.split_once("_image").unwrap_or_default();
        let query: Option<&str> =
            form.strip_prefix('_').filter(|it| verb == "get" && lists(QUERIES, it));
        let channel: Scalar = match (verb, form) {
            ("read" | "write", "f") => Scalar::Float,
            ("read" | "write", "h") => Scalar::Half,
            ("read" | "write", "ui") => Scalar::UInt,
            ("read" | "write", "i") => Scalar::Int,
            _ if query.is_some() => Scalar::Int,
            _ => return Ok(None),
        };
        let kind: Object = match call.arguments.first().map(|image| &image.ty) {
            Some(&Type::Object(kind)) if kind.axes() > 0 => kind,
            _ => return self.misuse(call),
        };
        let vector = |scalar: Scalar, lanes: usize| Type::Number(Numeric { scalar, lanes });
        let (image, pixel, lanes) =
            (Type::Object(kind), vector(channel, 4), kind.axes().next_power_of_two());
        match (verb, query, call.arguments.len()) {
            (_, Some("array_size"), _) => self.finish(call, Builtin::Pure, &[image], Type::ULONG),
            (_, Some("dim"), _) => {
                let lanes = if kind == Object::Image3D { 4 } else { 2 };
                self.finish(call, Builtin::Pure, &[image], vector(Scalar::Int, lanes))
            }
            (_, Some(_), _) => self.finish(call, Builtin::Pure, &[image], Type::INT),
            ("write", ..) => self.finish(
                call,
                Builtin::WriteImage,
                &[image, vector(Scalar::Int, lanes), pixel],
                Type::Void,
            ),
            (_, _, 2) => {
                self.finish(call, Builtin::ReadImage, &[image, vector(Scalar::Int, lanes)], pixel)
            }
            _ => {
                let is_float = call.numeric(2).is_some_and(|at| !at.scalar.is_integer());
                let coordinates = vector(if is_float { Scalar::Float } else { Scalar::Int }, lanes);
                self.finish(call, Builtin::ReadImage, &[image, Type::SAMPLER, coordinates], pixel)
            }
        }
    }
}
