fn main() -> clhpp::Result<()> {
    let devices = clhpp::Device::all(clhpp::DeviceType::ALL)?;
    println!("{}", devices[0].get_info::<clhpp::info::device::Name>()?);
    Ok(())
}
