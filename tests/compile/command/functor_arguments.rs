use clhpp::{Buffer, CommandQueue, EnqueueArgs, Image2D, Image3D, KernelFunctor, Local};

type Range<'a> = EnqueueArgs<&'a CommandQueue>;

unsafe fn count(functor: KernelFunctor<(f32, f32)>, range: Range) {
    let _ = unsafe { functor.call(range, (1_f32,)) };
}

unsafe fn value(functor: KernelFunctor<(f32,)>, range: Range) {
    let _ = unsafe { functor.call(range, (1_i32,)) };
}

unsafe fn number_for_buffer(functor: KernelFunctor<(Buffer<f32>,)>, range: Range) {
    let _ = unsafe { functor.call(range, (1_u64,)) };
}

unsafe fn element(functor: KernelFunctor<(Buffer<f32>,)>, range: Range, buffer: &Buffer<i32>) {
    let _ = unsafe { functor.call(range, (buffer,)) };
}

unsafe fn space(functor: KernelFunctor<(Local<f32>,)>, range: Range, buffer: &Buffer<f32>) {
    let _ = unsafe { functor.call(range, (buffer,)) };
}

unsafe fn image_kind(functor: KernelFunctor<(Image2D,)>, range: Range, image: &Image3D) {
    let _ = unsafe { functor.call(range, (image,)) };
}

fn main() {}
