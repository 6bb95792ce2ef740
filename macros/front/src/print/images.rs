//! Reads and writes of images. Beside each image and sampler goes a variable with its flags.

use clhpp_check::protocol::{HIGH_HALF, LOW_HALF, NORMALIZED, ORDER_SHIFT, TYPE_SHIFT, UNCLAMPED};

use super::fragment::{Fragment, call, list};
use super::printer::Printer;
use crate::prove::verdict::Defence;
use crate::tree::builtin::channels_for;
use crate::tree::node::{Expression, Kind, Verb};
use crate::tree::types::{Object, Qualified, Type};

/// The size of an image along each axis, with its layers last.
fn extents(kind: Object) -> Vec<&'static str> {
    let mut queries =
        ["get_image_width(image)", "get_image_height(image)", "get_image_depth(image)"]
            [..kind.axes()]
            .to_vec();
    if kind.has_layers() {
        queries[kind.axes() - 1] = "(int)get_image_array_size(image)";
    }
    queries
}

impl Printer<'_> {
    /// An argument, and after it its flags if it is an image or a sampler.
    pub(super) fn with_flags(&mut self, argument: &Expression) -> String {
        let value = self.expression(argument);
        match (&argument.kind, &argument.ty) {
            _ if self.is_plain() => value.to_string(),
            (Kind::Sampler(sampler), _) => format!("{value}, {}", sampler.flags()),
            (Kind::Load(_), Type::Object(_)) => format!("{value}, {value}_flags"),
            _ => value.to_string(),
        }
    }

    pub(super) fn object_type(&mut self, declared: &Qualified) -> String {
        let access = declared.access.map_or_else(String::new, |access| format!("{access} "));
        access + &self.type_name(&declared.ty)
    }

    pub(super) fn image_access(
        &mut self,
        call: &Expression,
        name: &str,
        arguments: &[Expression],
    ) -> Fragment {
        let (Kind::Load(image), &Type::Object(kind)) = (&arguments[0].kind, &arguments[0].ty)
        else {
            unreachable!("an image is always a parameter");
        };
        let verb = if call.ty == Type::Void { Verb::Write } else { Verb::Read };
        let (is_checked, is_sampled) =
            (self.keeps(Defence::Check(call.id)), arguments[1].ty == Type::SAMPLER);
        let coordinates: &Type = &arguments[1 + usize::from(is_sampled)].ty;
        let is_float = coordinates.numeric().is_some_and(|it| !it.scalar.is_integer());
        let lane = |axis: usize| if kind.axes() == 1 { "at".into() } else { format!("at.s{axis}") };

        let mut values: Vec<String> =
            arguments.iter().map(|argument| self.with_flags(argument)).collect();
        let mut parameters =
            vec![format!("{} image, ulong channels", self.object_type(&image.qualified()))];
        parameters.extend(is_sampled.then(|| "sampler_t sampler, ulong sampling".into()));
        parameters.push(format!("{} at", self.type_name(coordinates)));
        parameters.extend(
            (verb == Verb::Write).then(|| format!("{} pixel", self.type_name(&arguments[2].ty))),
        );
        // A driver's conversion of any other coordinate to an integer is undefined.
        let mut body =
            String::from(if is_float { "at = fmin(fmax(at, -0x1p24f), 0x1p24f); " } else { "" });
        body += "bool holds = true; ";
        // A sampler always clamps the layer.
        for (axis, extent) in extents(kind)
            .iter()
            .enumerate()
            .take(kind.axes() - usize::from(is_sampled && kind.has_layers()))
        {
            let at: String = lane(axis);
            body += &match is_float {
                true => format!(
                    "holds &= ({at} >= 0) & ({at} <= (sampling & {NORMALIZED} ? 1 : {extent})); "
                ),
                false => format!("holds &= (uint){at} < (uint){extent}; "),
            };
        }
        if is_checked {
            let known = self.known(call.id, true, None);
            body += "bool is_trusted = known & CLHPP_TRUSTED; ";
            let second = if kind.axes() > 1 { lane(1) } else { "0".into() };
            let index = if is_float {
                "0".into()
            } else {
                format!("upsample((uint){second}, (uint){})", lane(0))
            };
            let excuse =
                if is_sampled { format!(" | !(sampling & {UNCLAMPED})") } else { String::new() };
            body += &format!(
                "bool suits = clhpp_check(clhpp, is_trusted || (uint)channels == {}, unsuited, 0); ",
                channels_for(name)
            );
            body += &format!("clhpp_check(clhpp, is_trusted | holds{excuse}, outside, {index}); ");
            let shown = match kind.axes() {
                _ if is_float => String::new(),
                1 => format!(" where x is {LOW_HALF}"),
                _ => format!(" where x is {LOW_HALF} and y is {HIGH_HALF}"),
            };
            let sites = [
                ", but the image's channels have another type",
                &format!("{shown}, outside the image"),
            ];
            values.push(format!(
                "clhpp, {}, {known}",
                list(sites.map(|why| self.site(call, verb, why)))
            ));
            parameters.push("clhpp_state *clhpp, uint unsuited, uint outside, uint known".into());
        }
        // Integer coordinates have no meaning for a normalized sampler.
        body += &match (is_float, is_sampled) {
            (false, true) => format!("at *= holds | !(sampling & {NORMALIZED}); "),
            (false, false) if is_checked => {
                let each = extents(kind).into_iter().enumerate().map(|(axis, extent)| {
                    format!(
                        "{0} = clhpp_confine(clhpp, {0}, {extent} - 1, CLHPP_VARIES | CLHPP_INT); ",
                        lane(axis)
                    )
                });
                each.collect()
            }
            _ => String::new(),
        };
        let result = self.type_name(&call.ty);
        let access = format!(
            "{name}(image, {}at{})",
            if is_sampled { "sampler, " } else { "" },
            if verb == Verb::Write { ", pixel" } else { "" }
        );
        let inside = if is_sampled { "" } else { " & (is_trusted | holds)" };
        body += &match (is_checked, verb) {
            (true, Verb::Read) => format!("return suits{inside} ? {access} : ({result})(0);"),
            (true, _) => format!("if (is_trusted | (suits & holds)) {access};"),
            (false, Verb::Read) => format!("return {access};"),
            (false, _) => format!("{access};"),
        };
        call!("{}({})", self.helper(name, &result, &list(parameters), &body), list(values))
    }
}

/// A call of `get_image_channel_order` or `get_image_channel_data_type`.
pub fn image_format(query: &str, image: &Fragment) -> Fragment {
    let shift: u32 = if query.ends_with("order") { ORDER_SHIFT } else { TYPE_SHIFT };
    call!("CLHPP_FORMAT({query}({image}), {image}_flags >> {shift})")
}
