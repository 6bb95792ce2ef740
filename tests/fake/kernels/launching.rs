//! The calls that a generated launcher makes.

use crate::rig::*;
use clhpp::{Buffer, EnqueueArgs};

clhpp::kernels! { mod blas = "tests/support/kernels/blas.cl"; }

#[test]
fn a_launch_makes_the_calls_of_c_and_no_other() {
    with_rig(|Rig { driver, context, queue, .. }| {
        let (kernels, x) = (blas::Kernels::build(context)?, Buffer::zeroed(context, 1)?);
        driver.clear_calls();
        // SAFETY: the fake driver runs no kernel.
        unsafe { kernels.saxpy(EnqueueArgs::new(queue, 1), 2.0, &x, &x) }?;
        assert_eq!(
            driver.call_names(),
            ["clSetKernelArg", "clSetKernelArg", "clSetKernelArg", "clEnqueueNDRangeKernel"]
        );
        Ok(())
    });
}
