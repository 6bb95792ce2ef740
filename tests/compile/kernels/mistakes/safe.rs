#![forbid(unsafe_code)]

use clhpp::{Buffer, CommandQueue, EnqueueArgs, Program, Svm, grain::Coarse};

clhpp::kernels! {
    safe mod alone = inline "int down(int n) { return down(n); } kernel void deep(global int *x) { *x = down(1); }";
    //~^ error safe.rs:6: kernel `deep` cannot be launched safely ... unchecked deep;

    safe mod partly = inline "
        kernel void good(global int *x) { x[*x] = 0; }
        kernel void misspelt(global int *x) { *x = get_globl_id(0); }
        kernel void piped(read_only pipe int from) {}";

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

fn refused(kernels: &partly::Kernels, queue: &CommandQueue, x: &Buffer<i32>, pipe: &clhpp::Pipe<i32>) {
    let range = EnqueueArgs::new(queue, 1);
    let _ = kernels.good(range, x);
    kernels.misspelt(range, x); //~ E0277 safe.rs:11: ... kernel `misspelt` ... `get_globl_id` is not declared
    kernels.piped(range, pipe); //~ E0277 it takes a pipe or a queue ... unchecked piped;
}
