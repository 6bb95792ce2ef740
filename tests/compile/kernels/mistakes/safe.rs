#![forbid(unsafe_code)]

use clhpp::{Buffer, CommandQueue, EnqueueArgs, Program, Svm, grain::Coarse};

clhpp::kernels! {
    safe mod gather = inline "kernel void pick(global int *at, global float *x) { x[at[0]] = 0; }";
    //~^ error safe.rs:6: cannot prove that kernel `pick` is safe ... comes from data ... unchecked pick;

    safe mod typo = inline "kernel void pick(global int *at) {}" { unchecked pack; }
    //~^ error there is no kernel `pack` to leave unchecked

    safe mod fine = inline "kernel void clear(global int *x) { x[0] = 0; } kernel void wild(global int *x) { x[*x] = 0; }" {
        unchecked wild;
    }
}

fn launch(kernels: &fine::Kernels, queue: &CommandQueue, shared: &Svm<i32, Coarse>, floats: &Buffer<f32>, program: &Program) {
    let range = EnqueueArgs::new(queue, 1);
    kernels.clear(range, shared); //~ E0277 in a safe launch ... SVM and USM need an `unsafe` launcher
    kernels.clear(range, floats); //~ E0277 in a safe launch
    fine::Kernels::from_program(program); //~ E0599 from_program
    kernels.kernels; //~ E0616 private
}

fn unchecked(kernels: &fine::Kernels, queue: &CommandQueue, x: &Buffer<i32>) {
    kernels.wild(EnqueueArgs::new(queue, 1), x); //~ E0133 unsafe
}
