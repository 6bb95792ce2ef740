fn main() -> ocl::Result<()> {
    let source = "kernel void k(global int *x) { *x = 7; }";
    let queue = ocl::ProQue::builder().src(source).dims(1).build()?;
    let (x, mut host) = (queue.create_buffer::<i32>()?, vec![0]);
    // SAFETY: the kernel writes one element.
    unsafe { queue.kernel_builder("k").arg(&x).build()?.enq() }?;
    x.read(&mut host).enq()?;
    println!("{host:?}");
    Ok(())
}
