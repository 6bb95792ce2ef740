/* What the contenders share. src/contender.rs has the same in Rust. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

enum { LENGTH = 64, READ_LENGTH = 16 };

enum operation { SCALAR, NAME, DEVICES, CLONE, LAUNCH, LAUNCH_EVENT, READ, CREATE,
                 CLONE_QUEUE, LAUNCH_AFTER, FILL, FILL_AFTER, COPY, WAIT,
                 SAFE_LAUNCH, SAFE_PRODUCT, SAFE_NEW_PRODUCT, SAFE_ATTENTION, JIT_ATTENTION };

struct shared {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program, attention;
    cl_mem x, y, out;
    cl_event events[4];
    size_t length; /* of each buffer, which a real program knows only at run time */
};

/* Makes the compiler produce a value. */
#define KEEP(value) __asm__ volatile("" : : "r"(&(value)) : "memory")
