//! Replies, faithful and odd.

use crate::ffi::{Session, address, extension, kernel};
use harness::{Fake, Platform, Reply, spec};

#[test]
fn every_query_has_an_answer_of_its_size() {
    Fake::new().run(|driver| {
        let session @ Session { device, context, .. } = &Session::new(driver);
        let ext = |name: &str| extension(driver, 0, name);
        let (kernel, buffer) =
            (kernel(session, c"kernel void k(global int *a) {}"), session.buffer(&[0]));
        let (mut program, mut event, mut command, one) = (0usize, 0usize, 0usize, 1usize);
        ok!(clGetKernelInfo(kernel, 0x1194, 8, &raw mut program));
        ok!(clSetKernelArg(kernel, 0, 8, &raw const buffer));
        ok!(clEnqueueTask(session.queue, kernel, 0, 0, &raw mut event));
        let lists: [&[usize]; 3] =
            [&[0x1093, 5, 0], &[0x203D, 1, 0], &[0x1084, driver.platform(0), 0x2008, 1, 0]];
        let [on_device, binary, gl] = lists.map(|list| list.as_ptr() as usize);
        let (format, desc) = ([0x10B5u32, 0x10D2], [0x10F1usize, 1, 1, 0, 0, 0, 0, 0, 0]);
        let queue = cl!(clCreateCommandQueueWithProperties(*context, *device, on_device));
        let image = cl!(clCreateFromGLTexture(*context, 1, 0x0DE1, 0, 7));
        let pipe = cl!(clCreatePipe(*context, 0, 4, 4));
        let sampler = cl!(clCreateSamplerWithProperties(*context));
        let semaphore = cl!([ext("clCreateSemaphoreWithPropertiesKHR")](*context, binary));
        let commands = cl!([ext("clCreateCommandBufferKHR")](1, &raw const session.queue));
        ok!([ext("clCommandNDRangeKernelKHR")](
            commands,
            0,
            0,
            kernel,
            1,
            0,
            &raw const one,
            0,
            0,
            0,
            0,
            &raw mut command
        ));
        let mut answered = 0;
        for query in spec::queries() {
            let id = query.id as usize;
            let mut args = match query.getter.trim_start_matches("clGet") {
                "PlatformInfo" => vec![driver.platform(0), id],
                "DeviceInfo" => vec![*device, id],
                "ContextInfo" => vec![*context, id],
                "CommandQueueInfo" => vec![queue, id],
                "MemObjectInfo" | "ImageInfo" | "GLTextureInfo" => vec![image, id],
                "PipeInfo" => vec![pipe, id],
                "SamplerInfo" => vec![sampler, id],
                "ProgramInfo" => vec![program, id],
                "ProgramBuildInfo" => vec![program, *device, id],
                "KernelInfo" => vec![kernel, id],
                "KernelArgInfo" | "KernelWorkGroupInfo" => vec![kernel, 0, id],
                "KernelSubGroupInfo" | "KernelSubGroupInfoKHR" => {
                    vec![kernel, *device, id, 8, &raw const one as usize]
                }
                "EventInfo" | "EventProfilingInfo" => vec![event, id],
                "GLContextInfoKHR" => vec![gl, id],
                "SemaphoreInfoKHR" => vec![semaphore, id],
                "CommandBufferInfoKHR" => vec![commands, id],
                "MutableCommandInfoKHR" => vec![command, id],
                "ImageRequirementsInfoEXT" => {
                    vec![*context, 0, 0, format.as_ptr() as _, desc.as_ptr() as _, id]
                }
                "MemAllocInfoINTEL" => vec![*context, 0, id],
                _ => continue,
            };
            let mut size = usize::MAX;
            args.extend([0, 0, &raw mut size as usize]);
            let getter = if spec::function(query.getter).since.is_core() {
                address(query.getter)
            } else {
                ext(query.getter)
            };
            // SAFETY: the arguments are this getter's, and ask only for a size.
            assert_eq!(unsafe { crate::ffi::call(getter, &args) } as i32, 0, "{}", query.name);
            assert!(
                size.is_multiple_of(query.element_size())
                    && query.size().is_none_or(|it| it == size),
                "{query:?}"
            );
            answered += 1;
        }
        // The loader answers its own four.
        assert_eq!(answered, 411 - 4);
        ok!([ext("clReleaseCommandBufferKHR")](commands));
        ok!([ext("clReleaseSemaphoreKHR")](semaphore));
        [buffer, image, pipe].into_iter().for_each(|mem| ok!(clReleaseMemObject(mem)));
        ok!(clReleaseSampler(sampler));
        ok!(clReleaseCommandQueue(queue));
        ok!(clReleaseEvent(event));
        ok!(clReleaseKernel(kernel));
    });
}

#[test]
fn a_query_needs_its_version_or_its_extension() {
    let old = Platform::version("OpenCL 1.2 fake");
    for (platform, expected) in
        [(old.clone(), -30), (old.extensions(["cl_khr_extended_versioning"]), 0)]
    {
        let fake = Fake::new().platform(platform);
        fake.run(|driver| {
            assert_eq!(status!(clGetDeviceInfo(driver.device(0, 0), 0x105E)), expected)
        });
    }
}

#[test]
fn replies_have_the_quirks_asked_for() {
    Fake::new().run(|driver| {
        let ask = || {
            let (mut text, mut size) = (*b"....", 99usize);
            (
                status!(clGetDeviceInfo(
                    driver.device(0, 0),
                    0x102B,
                    4,
                    &raw mut text,
                    &raw mut size
                )),
                text,
                size,
            )
        };
        for (reply, first, second) in [
            (Reply::text("ab").growing(2), (0, *b"ab\0.", 3), (-30, *b"....", 99)),
            (
                Reply::text("long").short_buffer_succeeds().then(Reply::status(-5)),
                (0, *b"....", 5),
                (-5, *b"....", 99),
            ),
            (Reply::bytes("").claiming_size(1), (0, *b"....", 1), (0, *b"....", 1)),
            (Reply::bytes("a").size_unwritten(), (0, *b"a...", 99), (0, *b"a...", 99)),
        ] {
            driver.reply("CL_DEVICE_NAME", reply);
            assert_eq!((ask(), ask()), (first, second));
        }
    });
}

#[test]
fn platforms_can_be_absent_or_empty() {
    Fake::new()
        .no_platform()
        .run(|_| assert_eq!(status!(clGetPlatformIDs(0, 0, &mut 0u32 as *mut u32)), -1001));
    Fake::new().platform(Platform::default().devices(0)).platform(Platform::default()).run(
        |driver| {
            let (mut platforms, mut count) = ([0usize; 2], 7u32);
            ok!(clGetPlatformIDs(2, &raw mut platforms));
            assert_eq!(platforms, [driver.platform(0), driver.platform(1)]);
            assert_eq!(
                (status!(clGetDeviceIDs(platforms[0], 4, 0, 0, &raw mut count)), count),
                (-1, 7)
            );
        },
    );
}
