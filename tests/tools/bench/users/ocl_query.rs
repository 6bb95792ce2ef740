fn main() -> ocl::Result<()> {
    println!("{}", ocl::Device::first(ocl::Platform::default())?.name()?);
    Ok(())
}
