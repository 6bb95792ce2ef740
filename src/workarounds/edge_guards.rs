//! Guarding the edges of sub-buffers that overlap, under `Fault::OverlappingSubBuffers`.
//!
//! Such a driver splits a buffer in two at each edge of a sub-buffer. Whenever it frees a sub-buffer,
//! it joins two halves if each is covered by as many objects as the whole was before the split. That is
//! right if only the parent covered the whole. Otherwise the numbers can match by chance, and the driver
//! then uses a half that it has freed.
//!
//! So an edge that is made inside another sub-buffer gets *guards*: sub-buffers of the one byte after
//! the edge, which keep the numbers apart. They are released once no sub-buffer has that edge, since
//! joining is right then. The split may remain, so every later sub-buffer with that edge is guarded too.

use super::{Fault, later};
use crate::error::{Result, ensure};
use crate::handle::Memory;
use crate::info::mem;
use crate::loader::callback::{Registry, Table, table};
use crate::loader::{Raw, api, call, create, lock};
use crate::values::Status;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, Weak};

/// There must be more guards than sub-buffers that cover both an edge and one at the next byte.
const GUARDS_OF_AN_EDGE: usize = 8;

type Guards = Vec<Memory>;

struct Part {
    bytes: Range<usize>,
    /// It lasts until the driver destroys the sub-buffer, which commands and images can delay.
    token: Weak<()>,
    _guards: Vec<Arc<Guards>>,
}

/// What is known of a buffer that has had a sub-buffer.
#[derive(Default)]
struct Family {
    is_on_device: bool,
    parts: Vec<Part>,
    /// Every edge that has had guards, with those that it has now.
    guards: HashMap<usize, Weak<Guards>>,
}

type SharedFamily = Arc<Mutex<Family>>;

// The driver runs the callbacks below while it holds a lock of its own. So the locks of these two tables,
// which the callbacks take, are never held during a call of the driver.

/// By the parent's address.
static FAMILIES: Table<SharedFamily> = table();
/// The token of each sub-buffer, and its family if it has guards.
static PARTS: Registry<(Arc<()>, Option<SharedFamily>)> = Registry::new();

extern "system" fn parent_destroyed(parent: Raw, _key: Raw) {
    lock(&FAMILIES).remove(&parent.addr());
}

/// Drops the token at once, so that new sub-buffers get no guards on account of this destroyed one.
extern "system" fn part_destroyed(_part: Raw, key: Raw) {
    if let Some((token, Some(family))) = PARTS.take(key) {
        drop(token);
        later::soon(move || lock(&family).forget_destroyed_parts());
    }
}

#[inline]
fn family_of(parent: &Memory) -> Result<SharedFamily> {
    let address = parent.as_raw().addr();
    if !lock(&FAMILIES).contains_key(&address) {
        let on_destroy = api::clSetMemObjectDestructorCallback().on(parent)?;
        // SAFETY: the parent is alive. If another thread also registers the callback, the second call does nothing.
        unsafe { call!(on_destroy, parent.as_raw(), parent_destroyed, std::ptr::null_mut()) }?;
    }
    Ok(Arc::clone(lock(&FAMILIES).entry(address).or_default()))
}

/// Runs `create`, which makes a sub-buffer of these `bytes` of `parent`.
#[inline]
pub(crate) fn around(
    parent: &Memory,
    bytes: Range<usize>,
    create: &dyn Fn() -> Result<Memory>,
) -> Result<Memory> {
    if Fault::SubBufferWriteLost.affects(parent)? {
        move_to_device_once(parent)?;
    }
    if Fault::OverlappingSubBuffers.affects(parent)? {
        guarded(parent, bytes, create)
    } else {
        create()
    }
}

/// No thread makes a sub-buffer meanwhile.
#[cold]
#[inline]
fn move_to_device_once(parent: &Memory) -> Result<()> {
    let shared = family_of(parent)?;
    let mut family = lock(&shared);
    if !family.is_on_device {
        parent.move_from_host_to_device()?;
        family.is_on_device = true;
    }
    Ok(())
}

/// Guards the edges of `bytes` where that is needed, and then runs `create`, which makes the sub-buffer.
#[cold]
#[inline]
fn guarded(
    parent: &Memory,
    bytes: Range<usize>,
    create: &dyn Fn() -> Result<Memory>,
) -> Result<Memory> {
    let on_destroy = api::clSetMemObjectDestructorCallback().on(parent)?;
    let shared = family_of(parent)?;
    let (mut family, mut guards) = (lock(&shared), Vec::new());
    // Release old guards first. A new split under them would keep the driver from joining their halves
    // again, which slows every later call.
    family.forget_destroyed_parts();
    for edge in [bytes.start, bytes.end] {
        if family.needs_guards(edge) && edge < parent.get_info::<mem::Size>()? {
            guards.push(family.guards_of(parent, edge)?);
        }
    }
    ensure!(
        !family.outnumbers_guards(&bytes),
        Unsupported,
        "this version of the driver may crash if two edges of sub-buffers are one byte apart inside {GUARDS_OF_AN_EDGE} other sub-buffers"
    );
    let (part, token) = (create()?, Arc::new(()));
    let (weak, if_guarded) = (Arc::downgrade(&token), guards.first().map(|_| Arc::clone(&shared)));
    // SAFETY: the sub-buffer is alive, and the callback only looks its key up.
    let register = |key| unsafe { call!(on_destroy, part.as_raw(), part_destroyed, key) };
    PARTS.register((token, if_guarded), register)?;
    family.parts.push(Part { bytes, token: weak, _guards: guards });
    Ok(part)
}

impl Family {
    /// This releases their guards.
    #[inline]
    fn forget_destroyed_parts(&mut self) {
        self.parts.retain(|part| part.token.strong_count() > 0);
    }

    /// Whether a sub-buffer of these `bytes` would leave some edge with too few guards.
    #[inline]
    fn outnumbers_guards(&self, bytes: &Range<usize>) -> bool {
        let is_guarded = |edge| self.guards.get(&edge).is_some_and(|it| it.strong_count() > 0);
        let all = || self.parts.iter().map(|part| &part.bytes).chain([bytes]);
        let covering = |edge| all().filter(|it| it.start < edge && edge + 1 < it.end).count();
        let mut edges = all().flat_map(|it| [it.start, it.end]);
        edges.any(|edge| {
            is_guarded(edge) && is_guarded(edge + 1) && covering(edge) >= GUARDS_OF_AN_EDGE
        })
    }

    #[inline]
    fn needs_guards(&self, edge: usize) -> bool {
        // Guards split the buffer at their own end too.
        [edge, edge.wrapping_sub(1)].iter().any(|it| self.guards.contains_key(it))
            || self.parts.iter().any(|part| part.bytes.start < edge && edge < part.bytes.end)
    }

    #[inline]
    fn guards_of(&mut self, parent: &Memory, edge: usize) -> Result<Arc<Guards>> {
        let shared = self.guards.entry(edge).or_default();
        if let Some(guards) = shared.upgrade() {
            return Ok(guards);
        }
        let (new, mut guards) = (api::clCreateSubBuffer().on(parent)?, Vec::new());
        let (kind, region) = (opencl_sys::CL_BUFFER_CREATE_TYPE_REGION, [edge, 1]);
        for _ in 0..GUARDS_OF_AN_EDGE {
            // SAFETY: two sizes are a `cl_buffer_region`.
            match unsafe { create!(new, parent.as_raw(), 0, kind, region.as_ptr().cast()) } {
                // The known versions take any alignment. Another must not refuse the program's call.
                Err(error) if error.status() == Some(Status::MISALIGNED_SUB_BUFFER_OFFSET) => break,
                // SAFETY: the result comes with one reference.
                made => guards.push(unsafe { Memory::adopt(made?) }),
            }
        }
        let guards = Arc::new(guards);
        *shared = Arc::downgrade(&guards);
        Ok(guards)
    }
}
