//! Exact counts of allocations and driver calls.

use crate::rig::*;
use clhpp::info::{context, device};
use clhpp::{Buffer, EnqueueArgs, KernelFunctor, Result};
use harness::{CountingAllocator, count_allocations};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// Checks what `work` and dropping its result cost.
#[track_caller]
fn assert_cost<T>(rig: &Rig, allocations: u64, calls: &[&str], work: impl FnOnce() -> Result<T>) {
    rig.driver.clear_calls();
    let (counted, result) = count_allocations(|| work().map(drop));
    result.unwrap();
    assert_eq!((counted, &rig.driver.call_names()[..]), (allocations, calls));
}

#[test]
fn a_scalar_query_is_one_call_and_a_name_adds_one_allocation() {
    with_rig(|rig| {
        assert_cost(rig, 0, &["clGetDeviceInfo"], || {
            rig.device.get_info::<device::MaxComputeUnits>()
        });
        assert_cost(rig, 1, &["clGetDeviceInfo"], || rig.device.get_info::<device::Name>());
        assert_cost(rig, 1, &["clGetDeviceInfo"], || {
            rig.device.get_info::<device::MaxWorkItemSizes>()
        });
        Ok(())
    });
}

#[test]
fn a_contexts_devices_are_one_call_and_one_allocation_besides_counting() {
    with_rig_on(two_devices(), |rig| {
        let (retain, release) = ("clRetainDevice", "clReleaseDevice");
        let calls = ["clGetContextInfo", retain, retain, release, release];
        assert_cost(rig, 1, &calls, || rig.context.get_info::<context::Devices>());
        Ok(())
    });
}

#[test]
fn buffers_are_made_cloned_read_and_dropped_without_allocating() {
    with_rig(|rig @ Rig { context, queue, .. }| {
        let (buffer, made) =
            (Buffer::<u8>::zeroed(context, 64)?, ["clCreateBuffer", "clReleaseMemObject"]);
        assert_cost(rig, 0, &["clRetainMemObject", "clReleaseMemObject"], || Ok(buffer.clone()));
        assert_cost(rig, 0, &["clEnqueueReadBuffer"], || buffer.read(queue, 0, &mut [0; 64]));
        assert_cost(rig, 0, &made, || Buffer::from_slice(context, &[0_u8; 64]));
        // SAFETY: the buffer is not read.
        assert_cost(rig, 0, &made, || unsafe { Buffer::<u8>::uninit(context, 64) });
        Ok(())
    });
}

#[test]
fn four_arguments_and_a_launch_are_five_calls_and_an_event_adds_one() {
    with_rig(|rig @ Rig { context, queue, .. }| {
        let (buffer, kernel) = (Buffer::<f32>::zeroed(context, 8)?, rig.kernel(SAXPY)?);
        let functor =
            KernelFunctor::<(Buffer<f32>, Buffer<f32>, f32, u32)>::try_from(rig.kernel(SAXPY)?)?;
        let (set, arguments) = ("clSetKernelArg", (&buffer, &buffer, 2.0_f32, 8_u32));
        let calls = [set, set, set, set, "clEnqueueNDRangeKernel", "clReleaseEvent"];
        let (plain, with_event) =
            (EnqueueArgs::new(queue, 8), EnqueueArgs::new(queue.with_event(), 8));
        // SAFETY: the arguments fit, and the kernel does nothing.
        unsafe {
            assert_cost(rig, 0, &calls, || {
                kernel.set_arg(0, arguments).and(kernel.launch(with_event))
            });
            assert_cost(rig, 0, &calls[..5], || {
                kernel.set_arg(0, arguments).and(kernel.launch(plain))
            });
            assert_cost(rig, 0, &calls, || functor.call(with_event, arguments));
            assert_cost(rig, 0, &calls[..5], || functor.call(plain, arguments));
        }
        assert!(rig.driver.last_call("clEnqueueNDRangeKernel")["event"].is_null());
        Ok(())
    });
}
