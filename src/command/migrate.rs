//! Moving memory objects ahead of their use.

use super::{Enqueue, enqueue, issue};
use crate::error::{Result, ensure};
use crate::handle::Memory;
use crate::loader::{api, count};
use crate::object::InContext;
use crate::values::MigrationFlags;
use crate::workarounds::Fault;

impl Memory {
    /// Moves `objects` to the queue's device, or to the host if `flags` has `HOST`. With
    /// `CONTENT_UNDEFINED`, their contents are unspecified afterwards. Calls
    /// [`clEnqueueMigrateMemObjects`].
    ///
    /// [`clEnqueueMigrateMemObjects`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueMigrateMemObjects
    #[doc(alias("clEnqueueMigrateMemObjects", "enqueueMigrateMemObjects"))]
    pub fn migrate_all<Q: Enqueue>(
        queue: Q,
        objects: &[&Self],
        flags: MigrationFlags,
    ) -> Result<Q::Output> {
        let migrate = api::clEnqueueMigrateMemObjects().on(queue.queue())?;
        ensure_known(flags)?;
        let handles: Vec<_> = objects.iter().map(|object| object.as_raw()).collect();
        // SAFETY: the objects are alive, and the list has the length passed.
        unsafe {
            enqueue(&queue, |common| {
                if objects.is_empty() {
                    return common.nothing();
                }
                objects.iter().try_for_each(|&object| common.ensure_same_driver(object))?;
                // A migration is a hint, so leaving it out changes no result.
                if Fault::Migration.affects(common.queue)? {
                    let context = common.queue.context()?;
                    objects.iter().try_for_each(|object| object.ensure_in(context))?;
                    return common.nothing();
                }
                issue!(common, migrate, count(objects)?, handles.as_ptr(), flags.bits())
            })
        }
    }
}

#[inline]
pub(crate) fn ensure_known(flags: MigrationFlags) -> Result<()> {
    let unknown = flags - MigrationFlags::HOST - MigrationFlags::CONTENT_UNDEFINED;
    ensure!(unknown.is_empty(), InvalidInput, "{unknown} is no migration flag");
    Ok(())
}
