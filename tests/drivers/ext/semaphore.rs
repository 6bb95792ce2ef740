use crate::rig::{Rig, assert_unsupported};
use clhpp::ext::semaphore::Semaphore;
use clhpp::ext::{SemaphoreHandleType, SemaphoreType};
use clhpp::info::{device, semaphore};
use clhpp::*;

fn rig() -> Option<Rig> {
    Rig::with_extension("cl_khr_semaphore", |rig| Semaphore::new(&rig.context, &rig.device))
}

/// Fills on one queue and copies on another, with only the semaphore between them.
fn hand_over(rig: &Rig, signalled: &Semaphore, awaited: &Semaphore, rounds: u32) -> Result<()> {
    let second = CommandQueue::new(&rig.context, &rig.device)?;
    let [x, copy] = [(); 2].map(|()| Buffer::<u32>::zeroed(&rig.context, 1 << 20).unwrap());
    for round in 1..=rounds {
        (0..=20 * round).try_for_each(|value| x.fill(&rig.queue, .., value))?;
        // SAFETY: signals and waits alternate.
        unsafe {
            signalled.signal(&rig.queue)?;
            rig.queue.flush()?;
            awaited.wait(&second)?;
        }
        x.copy_to(&second, .., &copy, 0)?;
        assert!(copy.read_to_vec(&second)?.iter().all(|&value| value == 20 * round));
    }
    rig.queue.finish()
}

#[test]
fn a_semaphore_orders_two_queues() -> Result<()> {
    let Some(rig) = rig() else { return Ok(()) };
    let ready = Semaphore::new(&rig.context, &rig.device)?;
    hand_over(&rig, &ready, &ready.try_clone()?, 3)
}

#[test]
fn a_semaphore_describes_itself() -> Result<()> {
    let Some(rig) = rig() else { return Ok(()) };
    let ready = Semaphore::new(&rig.context, &rig.device)?;
    assert_eq!(ready.get_info::<semaphore::TypeKhr>()?, SemaphoreType::BINARY);
    assert_eq!(ready.get_info::<semaphore::ContextKhr>()?, rig.context);
    let _second = ready.try_clone()?;
    assert_eq!(ready.get_info::<semaphore::ReferenceCountKhr>()?, 2);
    Ok(())
}

#[test]
fn an_exported_semaphore_signals_its_import() -> Result<()> {
    let Some(rig) = rig() else { return Ok(()) };
    let kind = SemaphoreHandleType::OPAQUE_FD;
    let exports =
        rig.device.get_info::<device::SemaphoreExportHandleTypesKhr>().unwrap_or_default();
    let imports =
        rig.device.get_info::<device::SemaphoreImportHandleTypesKhr>().unwrap_or_default();
    let original = Semaphore::exportable(&rig.context, &rig.device, kind);
    if !exports.contains(&kind) {
        let lacking = if rig.lists("cl_khr_external_semaphore") { "OPAQUE_FD" } else { "external" };
        assert_unsupported(original, lacking);
        harness::skip(format_args!("the device exports {exports:?} and imports {imports:?}"));
        return Ok(());
    }
    let original = original?;
    // SAFETY: the descriptor is opaque, and this device exports it.
    let imported =
        unsafe { Semaphore::import(&rig.context, &rig.device, kind, &original.export(kind)?) };
    hand_over(&rig, &original, &imported?, 1)
}
