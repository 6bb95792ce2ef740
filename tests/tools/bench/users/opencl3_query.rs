use opencl3::device::*;
fn main() -> opencl3::Result<()> {
    println!("{}", Device::new(get_all_devices(CL_DEVICE_TYPE_ALL)?[0]).name()?);
    Ok(())
}
