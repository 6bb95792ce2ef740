use clhpp::info::device;

fn ask(device: &clhpp::Device) {
    let _: clhpp::Result<usize> = device.get_info::<device::MaxComputeUnits>(); //~ E0308
}
