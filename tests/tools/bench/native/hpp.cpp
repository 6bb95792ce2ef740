// Khronos' opencl.hpp, with exceptions, as its own example uses it.
#include "shared.h"
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#define REPEAT for (size_t left = count; left; left--)

namespace {
struct State {
    cl::Device device;
    cl::Context context;
    cl::CommandQueue queue;
    cl::Program program;
    cl::Buffer x, y, out;
    cl::Kernel kernel;
    cl::KernelFunctor<float, cl::Buffer, cl::Buffer, cl::Buffer> functor;

    explicit State(const shared &s)
        : device(s.device, true), context(s.context, true), queue(s.queue, true), program(s.program, true),
          x(s.x, true), y(s.y, true), out(s.out, true), kernel(program, "axpy"), functor(program, "axpy") {}

    void launch(cl::Event *event) {
        kernel.setArg(0, 2.0f);
        kernel.setArg(1, x);
        kernel.setArg(2, y);
        kernel.setArg(3, out);
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(LENGTH), cl::NullRange, nullptr, event);
    }
};

State *state;
} // namespace

extern "C" void hpp_prepare(const shared *s) { state = new State(*s); }

// A functor always makes an event.
extern "C" void hpp_functor(size_t count) {
    State &s = *state;
    REPEAT {
        cl::Event event = s.functor(cl::EnqueueArgs(s.queue, cl::NDRange(LENGTH)), 2.0f, s.x, s.y, s.out);
        KEEP(event);
    }
}

extern "C" void hpp_run(operation operation, size_t count) {
    State &s = *state;
    switch (operation) {
    case SCALAR:
        REPEAT {
            auto units = s.device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
            KEEP(units);
        }
        break;
    case NAME:
        REPEAT {
            auto name = s.device.getInfo<CL_DEVICE_NAME>();
            KEEP(name);
        }
        break;
    case DEVICES:
        REPEAT {
            auto devices = s.context.getInfo<CL_CONTEXT_DEVICES>();
            KEEP(devices);
        }
        break;
    case CLONE:
        REPEAT {
            cl::Buffer copy = s.x;
            KEEP(copy);
        }
        break;
    case LAUNCH:
        REPEAT s.launch(nullptr);
        break;
    case LAUNCH_EVENT:
        REPEAT {
            cl::Event event;
            s.launch(&event);
            KEEP(event);
        }
        break;
    case READ: {
        float data[READ_LENGTH];
        REPEAT {
            s.queue.enqueueReadBuffer(s.x, CL_TRUE, 0, sizeof data, data);
            KEEP(data);
        }
        break;
    }
    case CREATE:
        REPEAT {
            cl::Buffer buffer(s.context, CL_MEM_READ_WRITE, LENGTH * sizeof(float));
            KEEP(buffer);
        }
        break;
    default: // Only C and clhpp have the rest.
        break;
    }
}
