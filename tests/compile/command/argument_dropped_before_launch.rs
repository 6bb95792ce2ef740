use clhpp::{Buffer, CommandQueue, EnqueueArgs, KernelFunctor};

unsafe fn launch(functor: KernelFunctor<(Buffer<f32>,)>, queue: &CommandQueue, buffer: Buffer<f32>) {
    let arguments = (&buffer,);
    drop(buffer); //~ E0505
    let _ = unsafe { functor.call(EnqueueArgs::new(queue, 1), arguments) };
}
