//! The built-in functions of images.

use super::{Tracer, Value};
use crate::prove::integer::Integer;
use crate::prove::model::{Demand, Verb};
use crate::prove::term::{Input, Node, SAMPLES_ANYWHERE, SAMPLES_INSIDE, Term};
use crate::prove::types::{Scalar, Type};
use crate::scan::fault::Result;
use crate::scan::words::Object;

const UNCLAMPED: &str = "could read outside an image, with a sampler that neither clamps nor wraps";

impl Tracer<'_> {
    pub(super) fn image(&mut self, name: &str, arguments: Vec<Value>) -> Result<Value> {
        let [Value { ty: Type::Image(kind), parts }, rest @ ..] = &arguments[..] else {
            return self.misuse(name);
        };
        let Node::Address(object, _) = *self.trace.terms.node(parts[0]) else {
            return self.misuse(name);
        };
        let axes = match kind {
            Object::Image1D | Object::Image1DBuffer => 1,
            Object::Image1DArray | Object::Image2D => 2,
            _ => 3,
        };
        let channel = match name.rsplit("image").next() {
            Some("i") => Scalar::Integer(Integer::Int),
            Some("ui") => Scalar::Integer(Integer::UInt),
            Some("h") => Scalar::Float(2),
            _ => Scalar::Float(4),
        };
        let pixel = Type::Number(channel, 4);
        match (name.split("_image").next(), rest) {
            (Some("get"), []) => return self.extent(name, object, axes),
            (Some("write"), [at, color]) => {
                self.inside(name, Verb::Write, object, axes, at)?;
                for value in self.convert(color.clone(), &pixel)?.parts {
                    self.note_store(object, value);
                }
                self.claim(Demand::Uses(Verb::Write, object));
                return Ok(Value::VOID);
            }
            (Some("read"), [at]) => self.inside(name, Verb::Read, object, axes, at)?,
            (Some("read"), [sampler, at]) => {
                let sampling = self.convert(sampler.clone(), &Type::Sampler)?.parts[0];
                self.sample(name, object, axes, sampling, at)?;
            }
            _ => return self.misuse(name),
        }
        self.claim(Demand::Uses(Verb::Read, object));
        Ok(Value {
            ty: pixel,
            parts: (0..4)
                .map(|_| self.terms().unknown(Node::Load(object, None), channel.integer()))
                .collect(),
        })
    }

    fn coordinates(&mut self, name: &str, axes: usize, at: &Value) -> Result<Vec<Term>> {
        let Type::Number(Scalar::Integer(_), _) = at.ty else { return self.misuse(name) };
        let mut lanes = self
            .convert(
                at.clone(),
                &Type::Number(Scalar::Integer(Integer::Int), axes.next_power_of_two()),
            )?
            .parts;
        lanes.truncate(axes);
        Ok(lanes)
    }

    fn inside(
        &mut self,
        name: &str,
        verb: Verb,
        object: usize,
        axes: usize,
        at: &Value,
    ) -> Result<()> {
        for (axis, value) in self.coordinates(name, axes, at)?.into_iter().enumerate() {
            self.claim(Demand::Coordinate { verb, object, axis, value });
        }
        Ok(())
    }

    fn sample(
        &mut self,
        name: &str,
        object: usize,
        axes: usize,
        sampling: Term,
        at: &Value,
    ) -> Result<()> {
        let terms = self.terms();
        let [anywhere, inside] = [SAMPLES_ANYWHERE, SAMPLES_INSIDE].map(|mode| {
            let mode = terms.exact(mode);
            terms.equal(sampling, mode)
        });
        // On a CPU the clamp is ordinary code, which the compiler may drop for an undefined value.
        at.parts.iter().take(axes).for_each(|&lane| self.claim(Demand::Defined(lane)));
        if let Type::Number(Scalar::Float(_), _) = at.ty {
            self.claim(Demand::Holds(anywhere, UNCLAMPED));
            return Ok(());
        }
        let is_unclamped = self.terms().not(anywhere);
        self.supposing(is_unclamped, |this| {
            this.claim(Demand::Holds(inside, UNCLAMPED));
            this.inside(name, Verb::Read, object, axes, at)
        })
    }

    fn extent(&mut self, name: &str, object: usize, axes: usize) -> Result<Value> {
        let (integer, wanted) = match name {
            "get_image_width" => (Integer::Int, 0..1),
            "get_image_height" => (Integer::Int, 1..2),
            "get_image_depth" => (Integer::Int, 2..3),
            "get_image_array_size" => (Integer::Size, axes - 1..axes),
            // For an array of 2D images it has two lanes, and for a 3D image four.
            _ if axes == 2 => (Integer::Int, 0..2),
            _ => return self.misuse(name),
        };
        let parameter = self.trace.objects[object].parameter.unwrap_or_default();
        let parts: Vec<Term> = wanted
            .map(|axis| {
                let extent = self.input(Input::Extent { parameter, axis });
                self.terms().convert(extent, integer)
            })
            .collect();
        Ok(Value { ty: Type::Number(Scalar::Integer(integer), parts.len()), parts })
    }
}
