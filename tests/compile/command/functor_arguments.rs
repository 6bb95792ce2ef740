use clhpp::{Buffer, CommandQueue, EnqueueArgs, Image2D, Image3D, KernelFunctor, Local};

type Range<'a> = EnqueueArgs<&'a CommandQueue>;

unsafe fn count(functor: KernelFunctor<(f32, f32)>, range: Range) {
    let _ = unsafe { functor.call(range, (1_f32,)) };
    //~^ E0277 `(f32,)` does not fit a kernel parameter of type `(f32, f32)`
}

unsafe fn value(functor: KernelFunctor<(f32,)>, range: Range) {
    let _ = unsafe { functor.call(range, (1_i32,)) };
    //~^ E0277 `i32` does not fit a kernel parameter of type `f32`
}

unsafe fn number_for_buffer(functor: KernelFunctor<(Buffer<f32>,)>, range: Range) {
    let _ = unsafe { functor.call(range, (1_u64,)) };
    //~^ E0277 `u64` does not fit a kernel parameter of type ... Buffer<f32>`
}

unsafe fn element(functor: KernelFunctor<(Buffer<f32>,)>, range: Range, buffer: &Buffer<i32>) {
    let _ = unsafe { functor.call(range, (buffer,)) };
    //~^ E0277 Buffer<i32>` does not fit a kernel parameter of type ... Buffer<f32>`
}

unsafe fn space(functor: KernelFunctor<(Local<f32>,)>, range: Range, buffer: &Buffer<f32>) {
    let _ = unsafe { functor.call(range, (buffer,)) };
    //~^ E0277 Buffer<f32>` does not fit a kernel parameter of type `Local<f32>`
}

unsafe fn image_kind(functor: KernelFunctor<(Image2D,)>, range: Range, image: &Image3D) {
    let _ = unsafe { functor.call(range, (image,)) };
    //~^ E0277 Image<D3>` does not fit a kernel parameter of type ... Image<D2>`
}
