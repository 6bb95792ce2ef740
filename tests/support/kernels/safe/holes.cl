// Kernels that write out of bounds, crash or give a wrong result on some driver if it gets them as they are written.
// The sizes are those at which that happens. `tests/tools/safe-launches/src/cases.rs` says how to read the comments.

// ---- What OpenCL C leaves undefined. An optimiser takes the path to be unreachable, and drops its guard.

// The least integer divided by -1 is itself.
// runs 1024/64 : [10]=7 [1024] 10 -> x=0 out=10x-7;1014x-2147483648
kernel void k(global int *x, global int *out, int n) {
    int i = get_global_id(0), v = INT_MIN;
    if (i < n) { v = x[i]; x[i] = 0; }
    out[i] = min(v / -1, 255);
}

// This divisor is zero whatever is loaded. Such a quotient is the dividend.
// runs 1024/64 : [10]=7 [1024] 10 -> x=0 out=10x7;1014x100
kernel void k(global int *x, global int *out, int n) {
    int i = get_global_id(0), v;
    if (i < n) { v = x[i]; x[i] = 0; }
    else v = (i + 100) / (uchar)((out[i] | 255) + 1);
    out[i] = min(v, 100);
}

// A lane that does not fit saturates. Otherwise the clamp, the mask and the test all go.
// runs 256/64 : [256]=1.5,2,3,1 [256] -> x=255x0;768
kernel void k(global const float4 *pixels, global int *x) {
    uchar4 c = convert_uchar4(pixels[get_global_id(0)] * 255.0f);
    atomic_inc(&x[clamp((int)c.x, 0, 255)]);
    atomic_inc(&x[c.y & 255]);
    if (c.z < 256) atomic_inc(&x[c.z]);
}

// The mean of no elements is NaN, which becomes the integer 0.
// runs 1024/64 : [10]=7.5 [1024]=9 10 -> x=0 out=10x7;1014x0
kernel void k(global float *x, global int *out, int n) {
    int i = get_global_id(0);
    float sum = 0, weight = 0;
    if (i < n) { sum += x[i]; weight += 1; x[i] = 0; }
    out[i] = clamp((int)(sum / weight), 0, 255);
}

// Local memory that nothing stores to may hold anything, but it holds something.
// runs 1024/64 : [10]=7 [1024] 10 -> x=0
kernel void k(global int *x, global int *out, int n) {
    int i = get_global_id(0);
    local int border[64];
    int v = border[0];
    if (i < n) { v = x[i]; x[i] = 0; }
    out[i] = min(v, 255);
}

// Intel tests the racing `*count` once for a group, and loads it again in each work-item.
// confines 1024/256 : [1000] [1]=990 1000
kernel void k(global int *x, global int *count, int capacity) {
    int j = *count;
    if (j < 0 || j >= capacity) return;
    x[j] = get_global_id(0);
    atomic_inc(count);
}

// PoCL's library converts the argument to an integer, which is undefined for a NaN that the compiler can see.
// runs 1 : [3]=7 -> x=1;0;7
kernel void k(global int *x) { x[0] = 1; x[1] = convert_int_rte(NAN); if (floor(NAN) > 0) x[2] = 1; }

// ---- Names of the C library

// A compiler turns the loop into a call of `memset`.
// runs 1 : [200]=7 200 -> x=0
kernel void memset(global int *x, int v) { x[get_global_id(0)] = v; }
kernel void k(global int *x, int n) { for (int j = 0; j < n; j++) x[j] = 0; }

// runs 4 : [4]=8;-8 -> x=9;-7
int ffs(int a) { return a + 2; }
long labs(long a) { return a - 1; }
kernel void k(global int *x) { size_t i = get_global_id(0); x[i] = labs(ffs(x[i])); }

// ---- Well-defined kernels that a driver miscompiles

// Intel runs what the guard excludes if the bound is 2^63 or more.
// runs 1024 : [1]=7 18446744073709551615 -> x=7
kernel void k(global int *x, ulong first) {
    size_t i = get_global_id(0);
    if (i >= first) x[i] = 1;
}

// PoCL 7.1 loses a guard between a conditional barrier and a loop.
// runs 128/64 : [100]=1 100 1 -> x=65
kernel void k(global int *x, int n, int rounds) {
    int i = get_global_id(0);
    if (rounds) barrier(CLK_LOCAL_MEM_FENCE);
    if (i >= n) return;
    for (int s = 0; s < rounds + 3; s++) x[i] += s * x[i] + 1;
}

// PoCL 7.1 loses a guard between a loop and a last `if`.
// runs 8/4 : [7]=99 [9] 3 -> out=0;1;2;3;4;5;6 t=8x0;1
kernel void k(global uint *out, global uint *t, int n) {
    uint i = get_global_id(0), s = i, bad = 0;
    for (int k = 0; k < n; k++) { uint j = t[(s + k) & 7]; bad |= j >= 8; s += t[j & 7]; }
    if (i < 7) out[i] = s; else bad = 1;
    if (bad) t[8] = 1;
}

// PoCL 7.1 runs a work-item that does not exist, once its optimiser has made a loop without an exit.
// runs 4/4 : [4] 2 -> out=1
kernel void k(global uint *out, int m) {
    barrier(CLK_LOCAL_MEM_FENCE);
    ulong v = get_global_id(0);
    for (int round = 0; round < 3; round++) {
        while (m > 9 && v < -1);
        v -= 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = 1;
}

// It also does so after a barrier in two branches.
// runs 32/16 : [32] [18] 18 4 -> out=1 own=0
kernel void k(global uint *out, global uint *own, int n, int m) {
    int i = get_global_id(0), hash = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (m <= 1) {
        if (n != 2) {
            if (i < n) own[i] += m * i;
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        hash += i;
    }
    out[i] = hash;
}

// PoCL 7.1's other method for barriers loses the first value of `next`, which is only copied.
// runs 4/4 : [4] 2 -> x=6
kernel void k(global int *x, int rounds) {
    int i = get_global_id(0), step = 1, next = 5;
    for (int round = 0; round < rounds; round++) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        x[i] += step, step = next, next = x[i];
    }
}

// PoCL 3.1 aborts on a jump past a loop with a barrier.
// runs 1/1 : [1] 4 1 -> out=4
kernel void k(global int *out, int n, int m) {
    int hash = 0;
    for (int round = 0; round < n; round++) {
        if (get_num_groups(0) > 9) continue;
        for (int inner = 0; inner < m; inner++) barrier(CLK_LOCAL_MEM_FENCE);
        hash = hash * m + 1;
    }
    *out = hash;
}

// PoCL 3.1 runs only the first work-item of a branch that holds a loop without an exit.
// runs 9/3 : [9] 3 -> out=6x1;39;1327;1361
kernel void k(global uint *out, int m) {
    uint i = get_global_id(0), hash = 1;
    if (get_group_id(0) == 2) switch (i & 3) {
        default: while (m > 9); hash = hash * 33 + i;
        case 2: hash = hash * 33 + i;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = hash;
}

// PoCL 5 and 6 crash on a branch in a loop that holds only a barrier.
// runs 3/3 : [3] 3 -> out=0;1;2
kernel void k(global int *out, int n) {
    int v = out[get_global_id(0)];
    for (int round = 0; round < n; round++) {
        if (v <= 2U) barrier(CLK_LOCAL_MEM_FENCE); else v--;
    }
    out[get_global_id(0)] = get_global_id(0);
}

// Intel makes a store to one address although its guard excludes every work-item.
// runs 64/64 : [64] [1] 9 0 -> x=9x3;55x0 found=0
kernel void k(global int *x, global int *found, int n, int m) {
    int i = get_global_id(0);
    if (i < n) x[i] = 3;
    if (i < m) { *found = 1; x[i] = 7; }
}

// Intel's vectoriser gives a product of an id the wrong stride.
// runs 16/16 : [16] [16] -> x=0;6;12;18;24;30;36;42;48;54;60;66;72;78;84;90
// runs 16/16 : [16] [16] -> y=3;7;11;15;19;23;27;31;35;39;43;47;51;55;59;63
kernel void k(global uint *x, global uint *y) {
    int i = get_global_id(0);
    uint next = i + 1;
    if (i < get_global_id(0)) next = next * 31 + 7 * i;
    x[i] = get_local_id(0) * 0xffffffffUL + 7 * i, y[i] = next * 3 + i;
}

// Intel's compiler crashes once it has found that only one work-item goes on.
// runs 64/64 : [1] 0 -> x=1
kernel void k(global int *x, ulong first) {
    int i = get_global_id(0);
    if (i != 0) return;
    if (get_global_id(0) >= first) x[i] = 1;
}

// Mesa 22 is wrong about the order of a widened `int` and a constant.
// runs 16/16 : [4] 4 -3 -> x=0
// runs 16/16 : [4] 4 2 -> x=0;0;1;0
kernel void k(global int *x, int n, int at) { long j = at; if (j >= 0 && j < n) x[j] = j >= 3L ? 2 : 1; }

// PoCL gives all work-items one copy of a struct, and rusticl crashes on an index into one.
// runs 64/16 : 0 [64] [1] -> out=1
typedef struct { int a[4]; } counts;
kernel void k(counts s, global int *out, global int *at) { s.a[at[0]] += 1; out[get_global_id(0)] = s.a[0]; }

// PoCL keeps the address and the check of each access on its stack, for each work-item.
// except NVIDIA
// confines 4096/4096 : [8192] [1]
#define ONE(n) out[get_global_id(0) * m + n] += 1;
#define EIGHT(n) ONE(n) ONE(n + 1) ONE(n + 2) ONE(n + 3) ONE(n + 4) ONE(n + 5) ONE(n + 6) ONE(n + 7)
#define MANY(n) EIGHT(n) EIGHT(n + 8) EIGHT(n + 16) EIGHT(n + 24)
kernel void k(global int *out, global int *step) {
    int m = *step;
    for (int i = 0; i <= get_local_size(1); i++) { MANY(0) MANY(32) MANY(64) MANY(96) barrier(CLK_GLOBAL_MEM_FENCE); }
}

// Without its optimiser, PoCL keeps far more.
// options -cl-opt-disable
// confines 1024/1024 : [4096] [1]
#define ONE out[*first + get_global_id(0)] += 1;
#define EIGHT ONE ONE ONE ONE ONE ONE ONE ONE
kernel void k(global int *out, global int *first) {
    for (int i = 0; i < 2; i++) { EIGHT EIGHT EIGHT barrier(CLK_LOCAL_MEM_FENCE); }
}

// rusticl takes OpenCL C 2.0, and crashes on its generic pointers.
// except cpu-
// except NVIDIA
// except Oclgrind
// options -cl-std=CL2.0
// runs 1 : [1] [1] -> out=1
kernel void k(global int *out, global int *at) { int x[2] = {0}, *p = x; p[*at] = 1; *out = x[0]; }

// PoCL 7 runs a work-item that does not exist after this loop, though the kernel has no guard.
// runs 8 : [8] -> o=4
// runs 8/1 : [8] -> o=4
kernel void k(global int *o) { int i = 0; while (i < 5) { if (++i != 2) o[get_global_id(0)]++; } }

// rusticl 22 crashes on a copy of a struct at an address that was computed in bytes.
// runs 2 : [2]=1,2,3,4,5,6 [2] 1 -> o=12
typedef struct { float x, y, z; } V;
typedef struct { V pos, vel; } Body;
kernel void k(global Body *all, global float *o, int n) {
    Body own[2], *last = own + n;
    global Body *body = all + get_global_id(0);
    last->vel = body->vel;
    V v = last->vel;
    body->pos = v;
    o[get_global_id(0)] = v.y + v.z + n;
}

// llvmpipe takes minutes to compile the zeros of a long array of structs.
// runs 8/8 : [8] [1] -> o=1
typedef struct { int node; float distance; } Entry;
kernel void k(global int *o, global int *first) {
    Entry stack[512];
    stack[first[0] + get_global_id(0)].node = 1;
    o[get_global_id(0)] = stack[first[0] + get_global_id(0)].node + stack[500].node;
}

// rusticl 22 lets a function change the struct that its caller has passed, and every printed pointer is one.
// runs 1 : [4] 3 -> o=0;101;0;2
typedef struct { int a, b, c; } V;
void put(global int *p, int at, int value) { p += at; *p = value; }
int raised(V v) { v.a += 100; return v.a; }
kernel void k(global int *o, int n) {
    V v = { 1, 2, 3 };
    put(o, n, 1), put(o, n, 2);
    int more = raised(v);
    o[v.a] = more;
}

// Mesa 25 crashes on a function that takes an image, unless it is inlined.
// needs images
// runs 2 : [2] 2x2=1,2,3,4 -> o=4
float4 at(read_only image2d_t image, int2 place) { return read_imagef(image, place); }
kernel void k(global float *o, read_only image2d_t image) {
    int i = get_global_id(0);
    o[i] = at(image, (int2)(i, 0)).x + at(image, (int2)(0, i)).z;
}

// Intel sends every checked access to the sink, if the sink's address is a constant.
// runs 4/4 : [4] -> o=32;24;16;8
kernel void k(global int *o) {
    local int a[4], b[4];
    local int *from = a, *to = b;
    size_t me = get_local_id(0);
    from[me] = me + 1;
    for (int i = 0; i < 3; i++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        to[me] = from[3 - me] * 2;
        local int *spare = from;
        from = to, to = spare;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    o[me] = from[me];
}

// llvmpipe 22 gives a work-item that has left the loop the sum of a later round.
// runs 4/4 : [4] [4]=3;5;1;9 -> o=7;147;23893;428449
kernel void k(global uint *o, global const uint *seeds) {
    uint a = get_global_id(0), b = seeds[a], sum;
    do { sum = a + b; b ^= a; a = a * 9 + b + 1; } while (sum % 7 > 2);
    o[get_global_id(0)] = sum;
}

// rusticl 22 crashes on each of these constant lists, and on the copy of `NAME`.
// runs 4 : [4] [4]=3;1;2;0 -> o=8444;6222;7333;5111
typedef struct { char letters[4]; } Name;
typedef struct { int a, b, c, d, e; } Wide;
constant Name NAME = {{5, 6, 7, 8}};
int *element(int *all, int at) { return all + at; }
Wide *first(Wide *all) { return all; }
kernel void k(global int *o, global const int *which) {
    int at = which[get_global_id(0)];
    Name name = NAME;
    char small[4] = {1, 2, 3, 4};
    int rows[2][5] = {{1, 2, 3, 4, 5}, {at}};
    int hoisted[5] = {1, 2, 3, 4, 5};
    Wide unset[2];
    o[get_global_id(0)] = 1000 * name.letters[at] + 100 * small[at] + 10 * rows[0][at] + *element(hoisted, at) + first(unset)->e;
}

// PoCL 7 crashes on a `volatile` struct that stands for a pointer.
// runs 4 : [4] -> o=1
kernel void k(global int *o) { global int *volatile p = o; p[get_global_id(0)] = 1; }

// Mesa 22 to 25 takes each constant for a `half`, and converts its bits.
// runs 4/4 : [4] [4] [4]=0;1;2;3 -> o=1.5;2;1;0 lanes=0.5;2;2;2
kernel void k(global float *o, global float *lanes, global const short *x) {
    int i = get_global_id(0);
    o[i] = x[i] > 0 ? (float)x[3 - i] : 1.5f;
    lanes[i] = x[i] > 0 ? convert_float2_rte(vload2(1, x)).x : 0.5f;
}

// With four work-items at a time, Intel's compiler takes two small indices that come from `^` for one.
// runs 16/16 : [16] [4]=1;2;3;4 -> out=3;4;1;2
kernel void k(global int *out, global const int *data) { uint i = get_global_id(0); out[i] = data[(i + 2) % 4]; }

// runs 16/16 : [16] [8]=1;2;3;4;5;6;7;8 -> out=8;7;6;5;5;5;5;5;5;5;5;5;5;5;5;5
kernel void k(global int *out, global const int *data) { uint i = get_global_id(0); out[i] = data[7 - min(i, 3U)]; }

// runs 16x1/16x1 : [16] [4]=1;2;3;4 -> out=3;4;1;2
kernel void k(global int *out, global const int *data) {
    uint i = get_global_id(0), at = i + 2;
    at &= 3;
    out[i] = data[at + 4 * get_local_id(1)];
}

// Mesa drops a store that only the copy of a struct reads.
// runs 4/4 : [4] -> out=4;4;5;5
kernel void k(global uint *out) {
    struct { long first; int second; } pair = {1, 2}, other = pair;
    pair.second++;
    pair = get_local_id(0) < 2 ? other : pair;
    out[get_global_id(0)] = pair.second + other.first + 1;
}

// runs 1 : [2] [1] 5 -> out=5
typedef struct { long first; int second; } Pair;
kernel void k(global Pair *pairs, global long *out, int five) {
    pairs->first = five, pairs->second = 2;
    pairs[1] = *pairs;
    pairs->first = 7;
    *out = pairs[1].first;
}

// runs 1 : [2] [1] 5 -> out=5
typedef struct { long first; int second; } Pair;
kernel void k(global Pair *pairs, global long *out, int five) {
    for (int k = 0; k < 2; k++) pairs[k] = (Pair){five + k, 2};
    *out = pairs->first;
}

// runs 1 : [2] [2] -> x=5;0 y=0;6
typedef struct { global int *to; int at; } Cursor;
kernel void k(global int *x, global int *y) {
    Cursor one = {x, 0}, two = one;
    one.to = y, one.at = 1;
    two.to[two.at] = 5, one.to[one.at] = 6;
}

// runs 1 : [1] 5 -> out=5
kernel void k(global int *out, int five) {
    struct { char tag; int value; } one = {1, 2}, two = *(one.value = five, &one);
    one.value = 0;
    *out = two.value + one.value;
}

// Old llvmpipe takes a fence for a barrier, and ends a group when its first work-items have ended.
// runs 32/32 : [32] -> out=1
kernel void k(global int *out) {
    int i = get_global_id(0);
    for (int k = 0; k < i; k++) { mem_fence(CLK_GLOBAL_MEM_FENCE); read_mem_fence(CLK_LOCAL_MEM_FENCE); }
    out[i] = 1;
}
