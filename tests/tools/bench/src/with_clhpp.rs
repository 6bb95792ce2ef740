//! This crate. To measure another way of doing an operation, add a line to `entries`.

use crate::contender::{ATTENTION, Entry, LENGTH, Objects, Outcome, READ_LENGTH, entries};
use clhpp::info::{context, device};
use clhpp::{
    AnyArg, Buffer, EnqueueArgs, Event, Kernel, KernelFunctor, Local, SafeKernel, SafeProgram,
    Target,
};
use std::cell::{Cell, UnsafeCell};

clhpp::kernels! {
    mod generated = "native/axpy.cl";
    safe mod proved = "native/axpy.cl";
    safe mod model = "../../support/kernels/safe/attention.cl";
}

type Axpy = (f32, Buffer<f32>, Buffer<f32>, Buffer<f32>);

struct State {
    o: Objects,
    kernel: Kernel,
    functor: KernelFunctor<Axpy>,
    kernels: generated::Kernels,
    safe: proved::Kernels,
    model: model::Kernels,
    generated: SafeKernel,
    launches: Cell<usize>,
    data: UnsafeCell<[f32; READ_LENGTH]>,
}

// SAFETY, for all three: the arguments are those of axpy.cl, with an element for each work-item.
impl State {
    #[inline(always)]
    fn by_kernel<Q: Target>(&self, queue: Q) -> clhpp::Result<Q::Output> {
        // SAFETY: see above.
        unsafe {
            self.kernel.set_arg(0, 2.0_f32)?;
            self.kernel.set_arg(1, &self.o.x)?;
            self.kernel.set_arg(2, &self.o.y)?;
            self.kernel.set_arg(3, &self.o.out)?;
            self.kernel.launch(EnqueueArgs::new(queue, LENGTH))
        }
    }

    #[inline(always)]
    fn by_functor<Q: Target>(&self, queue: Q) -> clhpp::Result<Q::Output> {
        // SAFETY: see above.
        unsafe {
            self.functor
                .call(EnqueueArgs::new(queue, LENGTH), (2.0, &self.o.x, &self.o.y, &self.o.out))
        }
    }

    #[inline(always)]
    fn by_macro<Q: Target>(&self, queue: Q) -> clhpp::Result<Q::Output> {
        // SAFETY: see above.
        unsafe {
            self.kernels.axpy(
                EnqueueArgs::new(queue, LENGTH),
                2.0,
                &self.o.x,
                &self.o.y,
                &self.o.out,
            )
        }
    }
}

impl State {
    /// A number below `count` that changes with each call.
    #[inline(always)]
    fn next(&self, count: usize) -> usize {
        self.launches.replace(self.launches.get() + 1) % count
    }

    #[inline(always)]
    fn product(&self, n: usize) -> clhpp::Result<()> {
        let Objects { queue, x, y, out, .. } = &self.o;
        self.safe.product(EnqueueArgs::new(queue, [8, 8]).local([4, 4]), x, y, out, n as i32)
    }

    #[inline(always)]
    fn attention(&self, position: i32) -> clhpp::Result<()> {
        let Objects { queue, x, y, out, .. } = &self.o;
        let range = EnqueueArgs::new(queue, 8).local(4);
        self.model.attention(
            range,
            x,
            y,
            y,
            out,
            out,
            Local::<f32>::new(4),
            0,
            position,
            16,
            2,
            1,
            4,
        )
    }

    #[inline(always)]
    fn generated_attention(&self, position: i32) -> clhpp::Result<()> {
        let Objects { queue, x, y, out, .. } = &self.o;
        let arguments: [AnyArg; 12] = [
            x.into(),
            y.into(),
            y.into(),
            out.into(),
            out.into(),
            Local::<f32>::new(4).into(),
            0.into(),
            position.into(),
            16.into(),
            2.into(),
            1.into(),
            4.into(),
        ];
        self.generated.launch(EnqueueArgs::new(queue, 8).local(4), &arguments)
    }
}

pub fn entries(objects: &Objects) -> Outcome<Vec<Entry>> {
    let state = State {
        o: objects.clone(),
        kernel: Kernel::new(&objects.program, "axpy")?,
        functor: KernelFunctor::new(&objects.program, "axpy")?,
        kernels: generated::Kernels::from_program(&objects.program)?,
        safe: proved::Kernels::build(&objects.context)?,
        model: model::Kernels::build(&objects.context)?,
        generated: SafeProgram::build(&objects.context, ATTENTION, "")?.kernel("attention")?,
        launches: Cell::new(0),
        data: UnsafeCell::default(),
    };
    Ok(entries! {
        "clhpp", state;
        Scalar: |s| s.o.device.get_info::<device::MaxComputeUnits>()?;
        Name: |s| s.o.device.get_info::<device::Name>()?;
        Devices: |s| s.o.context.get_info::<context::Devices>()?;
        Clone: |s| s.o.x.clone();
        Launch: |s| s.by_kernel(&s.o.queue)?;
        Launch "KernelFunctor": |s| s.by_functor(&s.o.queue)?;
        Launch "kernels!": |s| s.by_macro(&s.o.queue)?;
        LaunchEvent: |s| s.by_kernel(s.o.queue.with_event())?;
        LaunchEvent "KernelFunctor": |s| s.by_functor(s.o.queue.with_event())?;
        LaunchEvent "kernels!": |s| s.by_macro(s.o.queue.with_event())?;
        // SAFETY: nothing else refers to the array.
        Read: |s| s.o.x.read(&s.o.queue, 0, unsafe { &mut *s.data.get() })?;
        // SAFETY: the buffer is never read.
        Create: |s| unsafe { Buffer::<f32>::uninit(&s.o.context, LENGTH) }?;
        CloneQueue: |s| s.o.queue.clone();
        LaunchAfter: |s| s.by_kernel(s.o.queue.after(&s.o.events))?;
        LaunchAfter "kernels!": |s| s.by_macro(s.o.queue.after(&s.o.events))?;
        Fill: |s| s.o.out.fill(&s.o.queue, .., 0.0)?;
        FillAfter: |s| s.o.out.fill(s.o.queue.after(&s.o.events), .., 0.0)?;
        Copy: |s| s.o.x.copy_to(&s.o.queue, .., &s.o.out, 0)?;
        Wait: |s| Event::wait_all(&s.o.events)?;
        SafeLaunch: |s| s.safe.axpy(EnqueueArgs::new(&s.o.queue, LENGTH - s.next(8)), 2.0, &s.o.x, &s.o.y, &s.o.out)?;
        SafeProduct: |s| s.product(8)?;
        SafeNewProduct: |s| s.product(8 - s.next(2))?;
        SafeAttention: |s| s.attention(s.next(16) as i32)?;
        JitAttention: |s| s.generated_attention(s.next(16) as i32)?;
    })
}
