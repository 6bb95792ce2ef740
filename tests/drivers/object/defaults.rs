//! The default objects, and the conveniences on them.

use crate::rig::{Rig, alone, refused};
use clhpp::info::{device, queue};
use clhpp::*;

#[test]
fn sixteen_first_users_get_the_same_defaults() {
    alone(|| {
        let threads =
            Vec::from_iter((0..16).map(|_| std::thread::spawn(CommandQueue::get_default)));
        for thread in threads {
            let queue = thread.join().unwrap()?;
            assert_eq!(queue, CommandQueue::get_default()?);
            assert_eq!(&queue.get_info::<queue::Context>()?, Context::get_default()?);
            assert_eq!(&queue.get_info::<queue::Device>()?, Device::get_default()?);
        }
        let platform = Device::get_default()?.get_info::<device::Platform>()?;
        assert_eq!(&platform, Platform::get_default()?);
        Ok(())
    });
}

#[test]
fn a_default_is_set_once() {
    alone(|| {
        let device = Device::all(DeviceType::ALL)?.remove(0);
        let (first, second) = (Rig::on(&device)?, Rig::on(&device)?);
        first.queue.set_default()?;
        assert_eq!(Context::get_default()?, &first.context);
        refused(second.context.set_default(), "already in use");
        assert_eq!(CommandQueue::get_default()?, &first.queue);
        Ok(())
    });
}

#[test]
fn copies_go_through_the_defaults() -> Result<()> {
    let buffer = defaults::buffer_from_iter(1..=4_u32)?;
    defaults::copy_from_iter(&buffer, [9, 8, 7])?;
    defaults::copy_from_slice(&buffer, &[0])?;
    let mut start = [1; 2];
    defaults::copy_to_slice(&buffer, &mut start)?;
    assert_eq!((start, defaults::to_vec(&buffer)?), ([0, 8], vec![0, 8, 7, 4]));
    refused(defaults::copy_from_iter(&buffer, 0..), "out of bounds");
    Ok(())
}
