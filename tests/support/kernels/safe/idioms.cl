// What real projects write, each with its right result.
// `tests/tools/safe-launches/src/cases.rs` says how to read the comments.

// ---- Indices from data

// runs 4 : [4]=2;0;1;2 [3]=0.5;1.5;2.5 [4] -> out=2.5;0.5;1.5;2.5
// faults 4 : [4]=2;0;3;2 [3] [4] ! read `table[which[i]]` at
// faults 4 : [4]=2;0;3;2 [3] [4] ! with the index 3, but `table` has 3 elements (work-item 2)
// faults 4 : [4]=2;-1;1;2 [3] [4] ! with the index -1, but `table` has 3 elements (work-item 1)
// faults 1 : [1] null [1] ! `table` has 0 elements
kernel void pick(global const int *which, global const float *table, global float *out) {
    size_t i = get_global_id(0);
    out[i] = table[which[i]];
}

// runs 4 : [4]=-1;0.5;1;7 [256]=2;126x0;3;127x0;4 -> level=2;3;4;4
// faults 1 : [1]=1 [255] ! with the index 255, but `curve` has 255 elements
kernel void tone(global float *level, global const float *curve) {
    size_t i = get_global_id(0);
    level[i] = curve[(int)clamp(level[i] * 255.0f, 0.0f, 255.0f)];
}

// runs 1 : [1]=3 [5] 5 -> out=3x0;2x1
// runs 1 : [1]=4294967294 [5] 5 -> out=3x1;2x0
kernel void append(global uint *start, global uint *out, uint n) {
    uint next = start[0];
    for (uint i = 0; i < n; i++) { uint at = next++; if (at < n) out[at] = 1; }
}

// runs 1 : [6]=0;4;-1;5;0;6 6 -> x=4;5;6;5;0;6
kernel void compact(global int *x, int n) {
    int kept = 0;
    for (int i = 0; i < n; i++) if (x[i] > 0) x[kept++] = x[i];
}

// runs 5 : [5]=1;2;3;4;5 [5] 5 1 -> out=3;6;9;12;9
kernel void window(global const float *x, global float *out, int n, int gap) {
    int i = get_global_id(0), first = i - gap;
    int skipped = first < 0 ? (gap - 1 - first) / gap : 0;
    float sum = 0;
    for (int at = first + skipped * gap; at < min(first + 3 * gap, n); at += gap) sum += x[at];
    out[i] = sum;
}

// runs 1 : [2]=40;0 -> depth=40;41
kernel void walk(global uint *depth) {
    uint stack[32] = {0}, top = 1;
    while (top > 0) { uint v = stack[--top & 31]; depth[1]++; if (v < depth[0]) stack[top++ & 31] = v + 1; }
}

// ---- Types and pointers

// The words are at addresses that are no multiple of 4.
// runs 2 : [2]=9,1,2,2,1;9,5,0,0,5 [2] -> out=16908801;83886085
typedef struct { ushort scale; uchar codes[16]; } packet;
kernel void first_word(global const packet *packets, global uint *out) {
    size_t i = get_global_id(0);
    out[i] = *(global const uint *)packets[i].codes;
}

// runs 2 : [4]float4=1,2,3,4;10,20,30,40 [2] -> out=11,22,33,44
typedef struct { union { float4 corner; int bits[4]; }; float4 extent; } box;
kernel void far_corner(global const box *boxes, global float4 *out) {
    size_t i = get_global_id(0);
    out[i] = boxes[i].corner + boxes[i].extent;
}

// runs 3 : [6]=1;2;3;10;20;30 3 -> x=11;22;33;10;20;30
kernel void add_rows(global float *x, int width) {
    global float *rows[2] = {x, x + width};
    size_t i = get_global_id(0);
    rows[0][i] += rows[1][i];
}

// runs 4 : [8] -> x=1;0
// exactly 4 : [7]
typedef struct { global uchar *at; int step; } view;
global uchar *item(const view *v, int i) { return v->at + i * v->step; }
kernel void mark(global uchar *x) { view v = {x, 2}; *item(&v, get_global_id(0)) = 1; }

// runs 128/64 : [128]=1;3;5;9 3 -> x=2;2;7;7
// runs 128/64 : [128]=1;3;5;9 0 -> x=1;3;5;9
kernel void smooth(global float *x, int rounds) {
    local float even[64], odd[64];
    local float *from = even, *to = odd;
    size_t me = get_local_id(0);
    from[me] = x[get_global_id(0)];
    for (int round = 0; round < rounds; round++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        to[me] = 0.5f * (from[me] + from[me ^ 1]);
        local float *old = from; from = to; to = old;
    }
    x[get_global_id(0)] = from[me];
}

// The root is rounded, since devices differ in its last bits.
// runs 2 : [5]=5 5 -> x=7
kernel void push(global float *x, int n) {
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
        float3 force = (float3)(1.0f, 2.0f, 3.0f);
        force.x += x[i];
        x[i] = round(length(force));
    }
}

// ---- Names, attributes and unset values

// runs 3 : [3]=7 -> x=0
__attribute__((overloadable)) float twice(float a) { return a + a; }
kernel void clear(global float *x) { x[get_global_id(0)] = 0; }

// runs 3 : [3]=7 -> cl_pixels=3.5
kernel void dim(global float *cl_pixels) { cl_pixels[get_global_id(0)] *= 0.5f; }

// runs 3 : [3]=201;4;103 [1] -> found=0
// runs 3 : [3]=201;4;102 [1] -> found=1
kernel void large_even(global const int *keys, global int *found) {
    int key = keys[get_global_id(0)], half_of;
    if (key % 2 == 0) half_of = key / 2;
    if (half_of > 50 && key % 2 == 0) *found = 1;
}

// ---- Groups

// runs 8/4 : [8] -> x=1
kernel void settle(global float *x) {
    x[get_global_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE + CLK_GLOBAL_MEM_FENCE);
}

// Each gets an equal share, whatever the device's size for a sub-group.
// needs __opencl_c_subgroups
// options -cl-std=CL3.0
// runs 4/4 : [4]=2 -> x=1
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
kernel void share(global float *x) {
    size_t i = get_global_id(0);
    x[i] = x[i] * sub_group_reduce_add(1.0f) / sub_group_reduce_add(x[i]);
}

// needs __opencl_c_work_group_collective_functions
// options -cl-std=CL3.0
// runs 8/4 : [8]=16;8;17;3;2;1;3;0 -> x=1;0;1;0;1;0;1;0
kernel void halve(global int *x) {
    int v = x[get_global_id(0)];
    while (work_group_any(v > 1)) { v /= 2; barrier(CLK_LOCAL_MEM_FENCE); }
    x[get_global_id(0)] = v;
}

// ---- Constants, initialisers and overloads

// runs 1 : [8] 1 -> o=38470;333333;3216;57;24;5;65;27
#define FIX(x) ((int)((x) * 65536 + 0.5))
constant float PI = 3.14159f;
constant int TABLE[] = { FIX(0.299), FIX(0.587), 1e6 / 3, (int)(M_PI_F * 1024), 180 / PI };
constant char JOINED[] = "ab" "cd", ESCAPED[] = "\x041\e";
enum { BITS = FLT_MANT_DIG };
kernel void k(global int *o, int n) {
    for (int i = 0; i < 4; i++) o[i] = TABLE[n + i];
    o[4] = BITS, o[5] = sizeof JOINED, o[6] = ESCAPED[0], o[7] = ESCAPED[1];
}

// runs 1 : [8] 5 -> o=7;5;6;0;4;9;0;3
typedef struct { struct { int a, b, c; } p; int list[3]; union { float real; int whole; }; } Nested;
kernel void k(global int *o, int n) {
    Nested s = { .p.b = n, 6, .list[1] = 4, 9, .whole = 3, .p.a = 7 };
    int grid[2][2] = { [1][1] = 2 };
    o[0] = s.p.a, o[1] = s.p.b, o[2] = s.p.c, o[3] = s.list[0], o[4] = s.list[1], o[5] = s.list[2];
    o[6] = grid[1][0] + grid[1][1] - 2, o[7] = s.whole;
}

// runs 1 : [2]=1;2 -> x=2;1
#define SWAP(a, b) { __typeof__(a) old = a; a = b; b = old; }
kernel void k(global float *x) {
    float a = x[0], b = x[1];
    _Static_assert(sizeof(__typeof__(a * b)) == 4, "a product of floats");
    SWAP(a, b)
    x[0] = a, x[1] = b;
}

// runs 1 : [3] -> o=2;1;4
int __attribute__((overloadable)) f(const volatile global int *p) { return 1; }
int __attribute__((overloadable)) f(const global int *p) { return 2; }
int __attribute__((overloadable)) g(int x) { return 1; }
int early(void) { return g(1.5f); }
int __attribute__((overloadable)) g(float x) { return 4; }
kernel void k(global int *o) { o[0] = f(o), o[1] = early(), o[2] = g(1.5f); }

// needs images
// runs 1 : [2] 4x4 2x2 -> o=4;-2
int __attribute__((overloadable)) width(read_only image2d_t image) { return get_image_width(image); }
int __attribute__((overloadable)) width(write_only image2d_t image) { return -get_image_width(image); }
kernel void k(global int *o, image2d_t from, write_only image2d_t to) { o[0] = width(from), o[1] = width(to); }
