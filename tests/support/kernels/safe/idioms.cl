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
