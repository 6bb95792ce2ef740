//! The answering of queries, from objects' facts and the specification's table.

use crate::raw::Out;
use crate::reply::Reply;
use crate::spec::{self, Query};
use crate::state::State;
use crate::status::*;
use crate::value::Value;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The driver's own answer, before any override.
pub struct Answer {
    pub object: usize,
    pub id: u32,
    pub bytes: Outcome<Vec<u8>>,
}

/// The rows of each getter and id.
static ROWS: LazyLock<BTreeMap<(u32, &str), Vec<&Query>>> = LazyLock::new(|| {
    let mut rows = BTreeMap::<_, Vec<_>>::new();
    spec::queries().iter().for_each(|row| rows.entry((row.id, row.getter)).or_default().push(row));
    rows
});

impl State {
    /// Answers from the object's facts.
    pub(crate) fn recall(&mut self, object: usize, id: u32) -> Answer {
        self.answer(object, id, |_, _| Ok(None))
    }

    /// Answers by `compute`, which is given the query's first name, or else from the object's facts.
    pub(crate) fn answer(
        &mut self,
        object: usize,
        id: u32,
        compute: impl FnOnce(&mut Self, &'static str) -> Outcome<Option<Value>>,
    ) -> Answer {
        let rows = ROWS.get(&(id, self.current.call.function));
        let offered = rows.filter(|rows| rows.iter().any(|row| self.platform().offers(row.since)));
        let bytes = offered.ok_or(INVALID_VALUE).and_then(|rows| {
            let query = rows[0];
            let value = compute(self, query.name)?.or_else(|| match &self[object] {
                counted if query.name.contains("REFERENCE_COUNT") => {
                    Some(counted.entry.references.max(1).into())
                }
                other => other.fact(query.name).cloned(),
            });
            Ok(value.unwrap_or_else(|| Value::plausible(query)).encode(query))
        });
        Answer { object, id, bytes }
    }

    pub(crate) fn deliver(
        &mut self,
        answer: Answer,
        room: usize,
        value: Out<u8>,
        size: Out<usize>,
    ) -> Outcome {
        match self.override_of(self.current.call.function, answer.id, answer.object) {
            Some(reply) => reply.deliver(answer.bytes, room, value, size),
            None => Reply::default().deliver(answer.bytes, room, value, size),
        }
    }

    fn override_of(&mut self, getter: &str, id: u32, object: usize) -> Option<&mut Reply> {
        let mut overrides = self.script.overrides.iter_mut().rev();
        let found = overrides.find(|it| {
            it.id == id && it.getter == getter && it.object.is_none_or(|it| it == object)
        });
        found.map(|found| &mut found.reply)
    }

    /// Whether a device has any of these bits of a capability. It has them all, unless an override says otherwise.
    pub(crate) fn can(&mut self, device: usize, capability: &str, bits: u64) -> bool {
        if self.script.overrides.is_empty() {
            return true;
        }
        let query = spec::query(capability);
        let number =
            self.override_of(query.getter, query.id, device).and_then(|reply| reply.number());
        number.is_none_or(|number| number & bits != 0)
    }

    /// Fails as the specification says where no device of a context has a capability.
    pub(crate) fn require_of_any(
        &mut self,
        context: usize,
        capability: &str,
        bits: u64,
    ) -> Outcome {
        let devices = self[context].numbers("CL_CONTEXT_DEVICES");
        require(
            devices.into_iter().any(|device| self.can(device, capability, bits)),
            INVALID_OPERATION,
        )
    }

    /// Records a violation where the device lacks a capability without which the call kills some real drivers.
    pub(crate) fn demand(&mut self, device: usize, capability: &str, bits: u64) -> Outcome {
        require(self.can(device, capability, bits), INVALID_OPERATION).map_err(|status| {
            self.violate(status, format_args!("{capability} does not allow this call"))
        })
    }
}

/// Hands out a list in the manner of `clGetDeviceIDs`.
pub fn hand_out<T: Copy>(items: &[T], room: u32, out: Out<T>, count: Out<u32>) -> Outcome {
    require(room > 0 || out.is_null(), INVALID_VALUE)?;
    out.set_all(&items[..items.len().min(room as usize)]);
    count.set(items.len() as u32);
    Ok(())
}
