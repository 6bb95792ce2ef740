use crate::rig::Rig;
use clhpp::engine::{DeviceIdentity, DeviceSelector};
use clhpp::info::device;

#[test]
fn the_default_device_is_the_best_and_is_listed_when_passed_over() {
    let rig = Rig::new().unwrap();
    assert_eq!(DeviceSelector::new().best().unwrap(), rig.device);
    let error = DeviceSelector::new().min_memory(u64::MAX).best().unwrap_err();
    assert_eq!(error.kind(), clhpp::ErrorKind::NoDevice);
    let message = error.to_string();
    assert!(message.contains(&rig.device.get_info::<device::Name>().unwrap()), "{message}");
    assert!(message.contains("bytes of memory"), "{message}");
}

#[test]
fn an_identity_finds_its_device_again() {
    let rig = Rig::new().unwrap();
    let identities = DeviceIdentity::of(&rig.device).unwrap();
    if identities.is_empty() {
        harness::skip("the device has neither a UUID nor a PCI address");
    }
    for identity in identities {
        let parsed = identity.to_string().parse().unwrap();
        assert_eq!(DeviceSelector::new().identity(parsed).best().unwrap(), rig.device);
    }
}
