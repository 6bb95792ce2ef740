//! This crate's buffers and queue in CLBlast's SGEMM.

use crate::rig::Rig;
use clhpp::info::{mem, queue};
use clhpp::{Buffer, Event};
use libloading::Library;
use std::ffi::{c_int, c_void};
use std::mem::ManuallyDrop;
use std::time::{Duration, Instant};

type Raw = *mut c_void;

/// `CLBlastSgemm` of `clblast_c.h`. Each matrix is a buffer, an offset and a leading dimension.
#[rustfmt::skip]
type Sgemm = unsafe extern "C" fn(
    c_int, c_int, c_int, usize, usize, usize,
    f32, Raw, usize, usize, Raw, usize, usize,
    f32, Raw, usize, usize,
    *mut Raw, *mut Raw,
) -> c_int;

const ROW_MAJOR: c_int = 101;
const AS_IS: c_int = 111;
const M: usize = 33;
const N: usize = 20;
const K: usize = 47;

#[test]
fn sgemm_multiplies_our_buffers_on_our_queue() {
    let Rig { context, queue, .. } = Rig::new().unwrap();
    // SAFETY: CLBlast is safe to load. It stays loaded, because it keeps programs in statics.
    let library = match unsafe { Library::new(libloading::library_filename("clblast")) } {
        Ok(library) => ManuallyDrop::new(library),
        Err(error) => return harness::skip(format_args!("no CLBlast (libclblast-dev): {error}")),
    };
    // Small whole numbers, so that the product is exact in any order.
    let matrix = |len, period| Vec::from_iter((0..len).map(|i: usize| (i % period) as f32 - 3.0));
    let (a, b) = (matrix(M * K, 7), matrix(K * N, 11));
    let buffers = [&a, &b, &vec![0.0; M * N]].map(|it| Buffer::from_slice(&context, it).unwrap());
    let counts = || {
        let of_buffers = buffers.each_ref().map(|it| it.get_info::<mem::ReferenceCount>().unwrap());
        (of_buffers, queue.get_info::<queue::ReferenceCount>().unwrap())
    };
    let before = counts();

    let [raw_a, raw_b, raw_c] = buffers.each_ref().map(|buffer| buffer.as_raw());
    let (mut raw_queue, mut raw_event) = (queue.as_raw(), std::ptr::null_mut());
    // SAFETY: the type is the function's, the sizes are the buffers', and the event comes with one
    // reference.
    let done = unsafe {
        let sgemm = library.get::<Sgemm>(b"CLBlastSgemm").unwrap();
        #[rustfmt::skip]
        let status = sgemm(
            ROW_MAJOR, AS_IS, AS_IS, M, N, K,
            1.0, raw_a, 0, K, raw_b, 0, N,
            0.0, raw_c, 0, N,
            &mut raw_queue, &mut raw_event,
        );
        assert_eq!(status, 0);
        Event::from_raw(raw_event).unwrap()
    };
    let product = buffers[2].read_to_vec(queue.after(&done)).unwrap();
    let dot = |i: usize| (0..K).map(|k| a[i / N * K + k] * b[k * N + i % N]).sum::<f32>();
    assert_eq!(product, Vec::from_iter((0..M * N).map(dot)));

    // PoCL counts its own commands too, and lets go of them on another thread. It also keeps each
    // buffer's last event, which holds the queue.
    drop(done);
    let start = Instant::now();
    while counts().0 != before.0 {
        assert!(start.elapsed() < Duration::from_secs(10), "{before:?} became {:?}", counts());
        std::thread::sleep(Duration::from_millis(1));
    }
    drop(buffers);
    while queue.get_info::<queue::ReferenceCount>().unwrap() != before.1 {
        assert!(start.elapsed() < Duration::from_secs(10), "the queue's count has changed");
        std::thread::sleep(Duration::from_millis(1));
    }
}
