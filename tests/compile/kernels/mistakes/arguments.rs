use clhpp::{Buffer, CommandQueue, EnqueueArgs, Image2D, Image3D, Local, Sampler};

clhpp::kernels! {
    mod blas = inline "
        kernel void scale(float a, global float *x) {}
        kernel void sum(local float *scratch) {}
        kernel void pick(read_only image2d_t image, sampler_t sampler) {}
        kernel void aim(float3 at) {}
    ";
}

unsafe fn wrong_count(kernels: &blas::Kernels, queue: &CommandQueue) {
    let _ = unsafe { kernels.scale(EnqueueArgs::new(queue, 1), 2.0) }; //~ E0061
}

unsafe fn wrong_scalar(kernels: &blas::Kernels, queue: &CommandQueue, x: &Buffer<f32>) {
    let _ = unsafe { kernels.scale(EnqueueArgs::new(queue, 1), 2_i32, x) }; //~ E0308
}

unsafe fn wrong_vector(kernels: &blas::Kernels, queue: &CommandQueue) {
    let _ = unsafe { kernels.aim(EnqueueArgs::new(queue, 1), [0.0_f32; 3]) }; //~ E0308
}

unsafe fn wrong_element(kernels: &blas::Kernels, queue: &CommandQueue, x: &Buffer<f64>) {
    let _ = unsafe { kernels.scale(EnqueueArgs::new(queue, 1), 2.0, x) };
    //~^ E0277 Buffer<f64>` does not fit the kernel's parameter ... x`, which is a ... Buffer<f32>` ... `Buffer::cast`
}

unsafe fn by_value(kernels: &blas::Kernels, queue: &CommandQueue, x: Buffer<f32>) {
    let _ = unsafe { kernels.scale(EnqueueArgs::new(queue, 1), 2.0, x) };
    //~^ E0277 does not fit the kernel's parameter ... x` ... as `&buffer`
}

unsafe fn host_data(kernels: &blas::Kernels, queue: &CommandQueue, x: &[f32]) {
    let _ = unsafe { kernels.scale(EnqueueArgs::new(queue, 1), 2.0, x) };
    //~^ E0277 does not fit the kernel's parameter ... x` ... `Buffer::from_slice`
}

/// Generic code needs only the public bound, and the element type is inferred.
unsafe fn forwarded(kernels: &blas::Kernels, queue: &CommandQueue, x: impl clhpp::ArgFor<Buffer<f32>>) {
    let _ = unsafe { kernels.scale(EnqueueArgs::new(queue, 1), 2.0, x) };
    let _ = unsafe { kernels.sum(EnqueueArgs::new(queue, 1), Local::new(4)) };
}

unsafe fn local_for_global(kernels: &blas::Kernels, queue: &CommandQueue) {
    let _ = unsafe { kernels.scale(EnqueueArgs::new(queue, 1), 2.0, Local::<f32>::new(4)) };
    //~^ E0277 `Local<f32>` does not fit the kernel's parameter ... x`, which is a ... Buffer<f32>`
}

unsafe fn global_for_local(kernels: &blas::Kernels, queue: &CommandQueue, x: &Buffer<f32>) {
    let _ = unsafe { kernels.sum(EnqueueArgs::new(queue, 1), x) };
    //~^ E0277 Buffer<f32>` does not fit the kernel's parameter ... scratch`, which is a `Local<f32>` ... `Local::new(length)`
}

unsafe fn wrong_image(kernels: &blas::Kernels, queue: &CommandQueue, image: &Image3D, sampler: &Sampler) {
    let _ = unsafe { kernels.pick(EnqueueArgs::new(queue, 1), image, sampler) };
    //~^ E0277 Image<D3>` does not fit the kernel's parameter ... image`, which is a ... Image<D2>`
}

fn launch_in_safe_code(kernels: &blas::Kernels, queue: &CommandQueue, image: &Image2D, sampler: &Sampler) {
    let _ = kernels.pick(EnqueueArgs::new(queue, 1), image, sampler); //~ E0133 pick
}
