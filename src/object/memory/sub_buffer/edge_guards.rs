//! Guarding the edges of sub-buffers that overlap, under `Fault::OverlappingSubBuffers`.
//!
//! Such a driver splits a buffer in two at each edge of a sub-buffer. Whenever it frees a sub-buffer,
//! it joins two halves if each is covered by as many objects as the whole was before the split. That is
//! right if only the parent covered the whole. Otherwise the numbers can match by chance, and the driver
//! then uses a half that it has freed.
//!
//! So an edge that lies inside another sub-buffer gets *guards*: sub-buffers of the one byte after the
//! edge, which keep the numbers apart. They are released once the program has dropped the parent and the
//! driver has destroyed all other sub-buffers.

use super::parents::{is_dropped, is_time_to_search};
use crate::error::Result;
use crate::handle::Memory;
use crate::loader::callback::{Registry, Table, table};
use crate::loader::{Raw, api, call, create, lock};
use crate::state::poll;
use crate::values::Status;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::{Arc, Weak};

/// A buffer that has had a sub-buffer.
struct Family {
    parent: Lifetime,
    /// Commands and images keep a sub-buffer alive after its last handle is dropped.
    parts: Vec<(Range<usize>, Lifetime)>,
    /// Whether two edges may be only one byte apart.
    has_had_odd_edge: bool,
    guards: Option<Guards>,
}

struct Guards {
    edges: HashSet<usize>,
    /// In the order of their creation.
    list: Vec<Memory>,
    parent: Memory,
}

/// By the parent's address.
static FAMILIES: Table<Family> = table();

#[cold]
#[inline]
pub(super) fn has_had_parts(parent: &Memory) -> bool {
    lock(&FAMILIES).get(&parent.as_raw().addr()).is_some_and(|family| family.parent.goes_on())
}

/// Guards the edges of `bytes` where that is needed, and then runs `create`, which makes the sub-buffer.
#[cold]
#[inline]
pub(super) fn create(
    parent: &Memory,
    bytes: Range<usize>,
    create: &dyn Fn() -> Result<Memory>,
) -> Result<Memory> {
    let (address, mut families) = (parent.as_raw().addr(), lock(&FAMILIES));
    if !families.get(&address).is_some_and(|family| family.parent.goes_on()) {
        if is_time_to_search(families.len()) {
            families.retain(|_, family| family.release_unused_guards());
        }
        let parent = Lifetime::of(parent)?;
        let family = Family { parent, parts: Vec::new(), has_had_odd_edge: false, guards: None };
        families.insert(address, family);
    }
    let family = families.get_mut(&address).expect("it was found or inserted");
    family.parts.retain(|(_, part)| part.goes_on());
    family.has_had_odd_edge |= (bytes.start | bytes.end) % 2 == 1;
    family.guard(parent, bytes.start)?;
    family.guard(parent, bytes.end)?;
    let part = create()?;
    family.parts.push((bytes, Lifetime::of(&part)?));
    Ok(part)
}

impl Family {
    #[inline]
    fn guard(&mut self, parent: &Memory, edge: usize) -> Result<()> {
        let is_around = |(bytes, _): &&(Range<_>, _)| bytes.start < edge && edge < bytes.end;
        let around = self.parts.iter().filter(is_around).count();
        if around == 0 || self.guards.as_ref().is_some_and(|it| it.edges.contains(&edge)) {
            return Ok(());
        }
        let guards = match &mut self.guards {
            Some(guards) => guards,
            none => none.insert(Guards::new(parent)?),
        };
        // With two, the guarded byte stays ahead of the next one even while a sub-buffer that covers
        // both is half removed. If that next byte may have an edge of its own, the guarded one must
        // outnumber the whole from before the split.
        for _ in 0..if self.has_had_odd_edge { around + 1 } else { 2 } {
            let (kind, region) = (opencl_sys::CL_BUFFER_CREATE_TYPE_REGION, [edge, 1]);
            let new = api::clCreateSubBuffer().on(parent)?;
            // SAFETY: two sizes are a `cl_buffer_region`.
            match unsafe { create!(new, parent.as_raw(), 0, kind, region.as_ptr().cast()) } {
                // The known versions take any alignment. Another must not refuse the program's call.
                Err(error) if error.status() == Some(Status::MISALIGNED_SUB_BUFFER_OFFSET) => break,
                // SAFETY: the result comes with one reference.
                made => guards.list.push(unsafe { Memory::adopt(made?) }),
            }
        }
        guards.edges.insert(edge);
        Ok(())
    }

    /// Says whether the parent may still exist.
    #[inline]
    fn release_unused_guards(&mut self) -> bool {
        let in_use = || self.parts.iter().any(|(_, part)| part.goes_on());
        // In this order, since a sub-buffer can give the program a new handle to its parent.
        self.guards.take_if(|guards| !in_use() && is_dropped(&guards.parent, 1));
        self.parent.goes_on()
    }
}

impl Guards {
    #[inline]
    fn new(parent: &Memory) -> Result<Self> {
        let address = parent.as_raw().addr();
        poll::until_done(move || {
            lock(&FAMILIES).get_mut(&address).is_none_or(|family| {
                family.release_unused_guards();
                family.guards.is_none()
            })
        })?;
        Ok(Self { edges: HashSet::new(), list: Vec::new(), parent: parent.try_clone()? })
    }
}

impl Drop for Guards {
    /// Undoing the splits in reverse never joins the wrong halves.
    #[inline]
    fn drop(&mut self) {
        self.list.reverse();
    }
}

/// The time until the driver destroys a memory object.
///
/// Unlike `on_destroy`, it ends during the driver's callback, so a sub-buffer that was just dropped
/// causes no guards. The callback takes no lock that is held during a call of the driver.
struct Lifetime(Weak<()>);

impl Lifetime {
    #[inline]
    fn of(memory: &Memory) -> Result<Self> {
        static ALIVE: Registry<Arc<()>> = Registry::new();
        extern "system" fn end(_memory: Raw, key: Raw) {
            ALIVE.take(key);
        }
        let (register, token) = (api::clSetMemObjectDestructorCallback().on(memory)?, Arc::new(()));
        let lifetime = Self(Arc::downgrade(&token));
        // SAFETY: the object is alive, and the callback only looks its key up.
        ALIVE.register(token, |key| unsafe { call!(register, memory.as_raw(), end, key) })?;
        Ok(lifetime)
    }

    #[inline]
    fn goes_on(&self) -> bool {
        self.0.strong_count() > 0
    }
}
