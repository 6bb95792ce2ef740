/* The contenders in plain C. Any failure ends the process. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(status) check(status, __func__, __LINE__)

static void check(cl_int status, const char *function, int line) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s failed with %d at plain.c:%d\n", function, status, line);
        exit(1);
    }
}

cl_mem c_buffer(cl_context context, size_t size) {
    cl_int status;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, &status);
    CHECK(status);
    return buffer;
}

/* The memory stays until the process ends. */
void *c_pinned(cl_context context, cl_command_queue queue, size_t size) {
    cl_int status;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, size, NULL, &status);
    CHECK(status);
    void *host = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, 0,
                                    NULL, NULL, &status);
    CHECK(status);
    return memset(host, 1, size);
}

void c_transfer(cl_command_queue queue, cl_mem buffer, void *host, size_t size, _Bool upload) {
    CHECK(upload ? clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, size, host, 0, NULL, NULL)
                 : clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, host, 0, NULL, NULL));
}

void c_launch(cl_command_queue queue, cl_kernel kernel, cl_mem buffer, size_t items) {
    CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    CHECK(clFinish(queue));
}

void c_launch_fresh(cl_context context, cl_command_queue queue, cl_kernel kernel, size_t size,
                    size_t items) {
    cl_mem buffer = c_buffer(context, size);
    c_launch(queue, kernel, buffer, items);
    CHECK(clReleaseMemObject(buffer));
}

cl_program c_build_source(cl_context context, const char *source, size_t length) {
    cl_int status;
    cl_program program = clCreateProgramWithSource(context, 1, &source, &length, &status);
    CHECK(status);
    CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    return program;
}

cl_program c_build_binary(cl_context context, cl_device_id device, const unsigned char *binary,
                          size_t size) {
    cl_int status;
    cl_program program =
        clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, &status);
    CHECK(status);
    CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    return program;
}

cl_program c_build_file(cl_context context, cl_device_id device, const char *path, size_t size) {
    unsigned char *binary = malloc(size);
    FILE *file = fopen(path, "rb");
    CHECK(binary && file && fread(binary, 1, size, file) == size ? CL_SUCCESS : CL_INVALID_VALUE);
    fclose(file);
    cl_program program = c_build_binary(context, device, binary, size);
    free(binary);
    return program;
}

/* Each of these ends by reading one word, since a driver may put its work off until then. */
static void use_and_release(cl_command_queue queue, cl_mem buffer) {
    cl_uint word;
    c_transfer(queue, buffer, &word, sizeof word, 0);
    CHECK(clReleaseMemObject(buffer));
}

void c_create_and_fill(cl_context context, cl_command_queue queue, size_t size) {
    cl_uint zero = 0;
    cl_mem buffer = c_buffer(context, size);
    CHECK(clEnqueueFillBuffer(queue, buffer, &zero, sizeof zero, 0, size, 0, NULL, NULL));
    use_and_release(queue, buffer);
}

void c_create_and_write(cl_context context, cl_command_queue queue, void *host, size_t size) {
    cl_mem buffer = c_buffer(context, size);
    c_transfer(queue, buffer, host, size, 1);
    use_and_release(queue, buffer);
}

/* Without `host`, a copy of fresh zeros. */
void c_create_as_copy(cl_context context, cl_command_queue queue, void *host, size_t size) {
    cl_int status;
    void *zeros = host ? NULL : calloc(1, size);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, host ? host : zeros, &status);
    CHECK(status);
    free(zeros);
    use_and_release(queue, buffer);
}

void c_read_fresh(cl_command_queue queue, cl_mem buffer, size_t size) {
    void *host = malloc(size);
    c_transfer(queue, buffer, host, size, 0);
    free(host);
}

void c_clone_queue(cl_command_queue queue) {
    CHECK(clRetainCommandQueue(queue));
    CHECK(clReleaseCommandQueue(queue));
}

void c_make_kernel(cl_program program) {
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, "touch", &status);
    CHECK(status);
    CHECK(clReleaseKernel(kernel));
}
