//! Faults of drivers that are known from their sources, and rules of the specification that no real
//! driver here enforces.

mod calls;
#[cfg(feature = "ext")]
mod extensions;
mod nvidia;
mod waiting;

use crate::rig::*;
use harness::{Fake, Reply};

/// Runs `body` on a fake driver that has the platform name of a real one.
#[track_caller]
fn posing_as(name: &str, fake: Fake, body: impl FnOnce(&Rig) -> clhpp::Result<()>) {
    with_driver(fake, |driver| {
        driver.reply("CL_PLATFORM_NAME", Reply::text(name));
        driver.reply("CL_DRIVER_VERSION", Reply::text("22.3"));
        if name == INTEL_CPU {
            driver.reply("CL_DEVICE_TYPE", Reply::u64(clhpp::DeviceType::CPU.bits()));
        }
        body(&Rig::new(driver, 0)?)
    });
}

const ROCM: &str = "AMD Accelerated Parallel Processing";
const INTEL_CPU: &str = "Intel(R) OpenCL";
