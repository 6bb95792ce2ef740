/* The baseline: C that checks each status, and ends up owning what the others own. */
#include "shared.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call) do { cl_int checked = (call); if (checked) fail(__LINE__, checked); } while (0)
#define REPEAT for (size_t left = count; left; left--)

__attribute__((cold, noreturn)) static void fail(int line, cl_int status) {
    fprintf(stderr, "plain.c:%d: status %d\n", line, status);
    exit(1);
}

static cl_kernel kernel, product_kernel, attention_kernel;

void plain_prepare(const struct shared *s) {
    cl_int status;
    kernel = clCreateKernel(s->program, "axpy", &status);
    CHECK(status);
    product_kernel = clCreateKernel(s->program, "product", &status);
    CHECK(status);
    attention_kernel = clCreateKernel(s->attention, "attention", &status);
    CHECK(status);
}

static inline void launch(const struct shared *s, size_t global, cl_uint waits, cl_event *event) {
    float a = 2;
    CHECK(clSetKernelArg(kernel, 0, sizeof a, &a));
    CHECK(clSetKernelArg(kernel, 1, sizeof s->x, &s->x));
    CHECK(clSetKernelArg(kernel, 2, sizeof s->y, &s->y));
    CHECK(clSetKernelArg(kernel, 3, sizeof s->out, &s->out));
    CHECK(clEnqueueNDRangeKernel(s->queue, kernel, 1, NULL, &global, NULL, waits, waits ? s->events : NULL, event));
}

static inline void product(const struct shared *s, int n) {
    size_t global[] = {8, 8}, local[] = {4, 4};
    CHECK(clSetKernelArg(product_kernel, 0, sizeof s->x, &s->x));
    CHECK(clSetKernelArg(product_kernel, 1, sizeof s->y, &s->y));
    CHECK(clSetKernelArg(product_kernel, 2, sizeof s->out, &s->out));
    CHECK(clSetKernelArg(product_kernel, 3, sizeof n, &n));
    CHECK(clEnqueueNDRangeKernel(s->queue, product_kernel, 2, NULL, global, local, 0, NULL, NULL));
}

static inline void attention(const struct shared *s, int position) {
    size_t global = 8, local = 4;
    cl_mem buffers[] = {s->x, s->y, s->y, s->out, s->out};
    int numbers[] = {0, position, 16, 2, 1, 4};
    for (int i = 0; i < 5; i++) CHECK(clSetKernelArg(attention_kernel, i, sizeof(cl_mem), &buffers[i]));
    CHECK(clSetKernelArg(attention_kernel, 5, local * sizeof(float), NULL));
    for (int i = 0; i < 6; i++) CHECK(clSetKernelArg(attention_kernel, 6 + i, sizeof(int), &numbers[i]));
    CHECK(clEnqueueNDRangeKernel(s->queue, attention_kernel, 1, NULL, &global, &local, 0, NULL, NULL));
}

static inline void fill(const struct shared *s, cl_uint waits) {
    float value = 0;
    CHECK(clEnqueueFillBuffer(s->queue, s->out, &value, sizeof value, 0, s->length * sizeof value, waits,
                              waits ? s->events : NULL, NULL));
}

/* The usual idiom, which works for a name of any length. */
void plain_name_in_two_calls(const struct shared *s, size_t count) {
    REPEAT {
        size_t size;
        CHECK(clGetDeviceInfo(s->device, CL_DEVICE_NAME, 0, NULL, &size));
        char *name = malloc(size);
        CHECK(clGetDeviceInfo(s->device, CL_DEVICE_NAME, size, name, NULL));
        KEEP(name);
        free(name);
    }
}

void plain_run(const struct shared *s, enum operation operation, size_t count) {
    switch (operation) {
    case SCALAR:
        REPEAT {
            cl_uint units;
            CHECK(clGetDeviceInfo(s->device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
            KEEP(units);
        }
        break;
    case NAME:
        REPEAT {
            char text[256];
            CHECK(clGetDeviceInfo(s->device, CL_DEVICE_NAME, sizeof text, text, NULL));
            char *name = strdup(text);
            KEEP(name);
            free(name);
        }
        break;
    case DEVICES:
        REPEAT {
            cl_device_id found[16];
            size_t size;
            CHECK(clGetContextInfo(s->context, CL_CONTEXT_DEVICES, sizeof found, found, &size));
            cl_device_id *devices = malloc(size);
            for (size_t i = 0; i < size / sizeof *devices; i++) CHECK(clRetainDevice(devices[i] = found[i]));
            KEEP(devices);
            for (size_t i = 0; i < size / sizeof *devices; i++) clReleaseDevice(devices[i]);
            free(devices);
        }
        break;
    case CLONE:
        REPEAT {
            cl_mem copy = s->x;
            CHECK(clRetainMemObject(copy));
            KEEP(copy);
            clReleaseMemObject(copy);
        }
        break;
    case LAUNCH:
        REPEAT launch(s, LENGTH, 0, NULL);
        break;
    case LAUNCH_EVENT:
        REPEAT {
            cl_event event;
            launch(s, LENGTH, 0, &event);
            KEEP(event);
            clReleaseEvent(event);
        }
        break;
    case READ: {
        float data[READ_LENGTH];
        REPEAT {
            CHECK(clEnqueueReadBuffer(s->queue, s->x, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL));
            KEEP(data);
        }
        break;
    }
    case CREATE:
        REPEAT {
            cl_int status;
            cl_mem buffer = clCreateBuffer(s->context, CL_MEM_READ_WRITE, LENGTH * sizeof(float), NULL, &status);
            CHECK(status);
            KEEP(buffer);
            clReleaseMemObject(buffer);
        }
        break;
    case CLONE_QUEUE:
        REPEAT {
            cl_command_queue copy = s->queue;
            CHECK(clRetainCommandQueue(copy));
            KEEP(copy);
            clReleaseCommandQueue(copy);
        }
        break;
    case LAUNCH_AFTER:
        REPEAT launch(s, LENGTH, 4, NULL);
        break;
    case SAFE_LAUNCH:
        REPEAT launch(s, LENGTH - left % 8, 0, NULL);
        break;
    case SAFE_PRODUCT:
        REPEAT product(s, 8);
        break;
    case SAFE_NEW_PRODUCT:
        REPEAT product(s, 8 - left % 2);
        break;
    case SAFE_ATTENTION:
    case JIT_ATTENTION:
        REPEAT attention(s, left % 16);
        break;
    case FILL:
        REPEAT fill(s, 0);
        break;
    case FILL_AFTER:
        REPEAT fill(s, 4);
        break;
    case COPY:
        REPEAT CHECK(clEnqueueCopyBuffer(s->queue, s->x, s->out, 0, 0, s->length * sizeof(float), 0, NULL, NULL));
        break;
    case WAIT:
        REPEAT CHECK(clWaitForEvents(4, s->events));
        break;
    }
}
