/* Counts the allocations of C, C++ and Rust alike, by standing in front of glibc's allocator. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stddef.h>

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);

static __thread size_t allocations;

void *malloc(size_t size) { return allocations++, __libc_malloc(size); }
void *calloc(size_t count, size_t size) { return allocations++, __libc_calloc(count, size); }
void *realloc(void *old, size_t size) { return allocations++, __libc_realloc(old, size); }

size_t probe_allocations(void) { return allocations; }

/* The fake driver's counter of calls, or null if `path` is not loaded. */
const size_t *probe_call_counter(const char *path) {
    void *driver = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    return driver ? dlsym(driver, "fake_driver_calls") : NULL;
}

/* Callgrind writes out its count whenever this is called. */
__attribute__((noinline)) void probe_mark(void) { __asm__ volatile(""); }
