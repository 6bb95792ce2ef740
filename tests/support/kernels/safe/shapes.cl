// Kernels of the usual shapes. Each must launch on the smallest buffers that fit, and on none smaller.
// `tests/tools/safe-launches/src/cases.rs` says how to read the comments.

// exactly 110 : 3 [110] [110]
// exactly 110/10+7 : 3 [117] [117]
// refuses 110 : 3 [100] [110] ! kernel `k` could read `x[109]` at <source>:5, but `x` has 100 elements
// refuses 1 : 3 null [1] ! `x` has 0 elements
kernel void k(float a, global const float *x, global float *y) { size_t i = get_global_id(0); y[i] += a * x[i]; }

// exactly 128/32 : [100] 100
// exactly 64 : [64] 100
// runs 64 : null 0
// runs 64 : null -5
kernel void k(global float *x, int n) { int i = get_global_id(0); if (i < n) x[i] = 0; }

// exactly 128/32 : [100] 100
kernel void k(global float *x, uint n) { if (get_global_id(0) >= n) return; x[get_global_id(0)] = 0; }

// exactly 32x16/8x8 : [30*11] 30 11
// exactly 32x16 : [30*11] 30 11
kernel void k(global float *x, int w, int h) {
    int i = get_global_id(0), j = get_global_id(1), at = j * w + i;
    if (i >= w || j >= h) return;
    x[at] = 1;
}

// exactly 8x8+4x2 : [5*12+12] 12 6
kernel void k(global float *x, int w, int h) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (all(at < (int2)(w, h))) x[mad24(at.y, w, at.x)] = 1;
}

// exactly 8x4x4 : [7*3*2] 7,3,2
kernel void k(global float *x, int4 size) {
    int i = get_global_id(0), j = get_global_id(1), l = get_global_id(2);
    if ((i < size.x) & (j < size.y) & (l < size.z)) x[(l * size.y + j) * size.x + i] = 1;
}

// exactly 16+100 : [16]
kernel void k(global int *x) { x[get_global_id(0) - get_global_offset(0)] = 1; }

// exactly 16 : [1000] 1000
// exactly 64 : [10] 10
kernel void k(global float *x, int n) { for (int i = get_global_id(0); i < n; i += get_global_size(0)) x[i] = 0; }

// exactly 16/4 : [999*3+3] 1000 3 2
kernel void k(global float *x, ulong n, uint step, uint start) {
    for (size_t i = get_group_id(0) * get_local_size(0) + get_local_id(0); i < n; i += get_num_groups(0) * get_local_size(0))
        x[start + i * step] = 0;
}

// exactly 64 : [64]
// exactly 64/16 : [64]
kernel void k(global float *x) { x[get_group_id(0) * get_local_size(0) + get_local_id(0)] = 0; }

// exactly 64 : [50] [49] 50
kernel void k(global const float *x, global float *y, int n) {
    int i = get_global_id(0);
    if (i > 0 && i < n - 1) y[i] = x[i - 1] + x[i] + x[i + 1];
}

// exactly 64 : [50] 50
kernel void k(global float *x, uint n) { uint i = get_global_id(0) - 3; if (i < n) x[i] = 0; }

// exactly 16x16 : [10*12] [10*11+-1] 10 12
kernel void k(global const float *x, global float *y, int w, int h) {
    int i = get_global_id(0), j = get_global_id(1);
    if (i < 1 || j < 1 || i >= w - 1 || j >= h - 1) return;
    float sum = 0;
    for (int dj = -1; dj <= 1; dj++)
        for (int di = -1; di <= 1; di++) sum += x[(j + dj) * w + i + di];
    y[j * w + i] = sum;
}

// exactly 10x12 : [120] [120] [25] 10 12 2
kernel void k(global const float *x, global float *y, constant float *weights, int w, int h, int r) {
    int i = get_global_id(0), j = get_global_id(1);
    float sum = 0;
    for (int dj = -r; dj <= r; dj++)
        for (int di = -r; di <= r; di++)
            sum += weights[(dj + r) * (2 * r + 1) + di + r] * x[clamp(j + dj, 0, h - 1) * w + min(max(i + di, 0), w - 1)];
    y[j * w + i] = sum;
}

// exactly 40 : [40] [7] 40 3
kernel void k(global float *x, global const float *weights, int n, int r) {
    int i = get_global_id(0);
    for (int j = max(i - r, 0); j <= min(i + r, n - 1); j++) x[j] += weights[j - i + r];
}

// exactly 16x16 : [90] 10 9
kernel void k(global float *x, int w, int h) {
    for (int dj = -1; dj <= 1; dj++)
        for (int di = -1; di <= 1; di++) {
            int i = get_global_id(0) + di, j = get_global_id(1) + dj;
            if (i < 0 || i >= w || j < 0 || j >= h) continue;
            x[j * w + i] = 0;
        }
}

// exactly 60 : [60] [6] [10] 10
// exactly 55 : [55] [6] [10] 10
kernel void k(global float *x, global float *rows, global float *columns, int w) {
    int i = get_global_id(0), row = i / w, column = i % w;
    x[row * w + column] = rows[row] + columns[i - i / w * w];
}

// exactly 8 : [8] [8]=3 [8]=3 [8]=3
kernel void k(global int *x, global int *a, global short *b, global uint *c) {
    int i = get_global_id(0);
    a[i] = 100 / a[i];
    x[i] /= b[i];
    if (c[i] != 0) x[i] += 7 % c[i];
}

// exactly 8 : [8] [8]=3 [16]=3
kernel void k(global int *x, global int *b, global int *weights) {
    int i = get_global_id(0), sum = x[i] / (b[i] + 1);
    for (int j = 0; j < 2; j++) if (weights[2 * i + j] > 0) sum += i / weights[2 * i + j];
    x[i] = sum > 255 ? 255 : sum;
}

// exactly 8 : [8] [8]=3 -2
kernel void k(global int *x, global int *d, int n) {
    int i = get_global_id(0), e = d[i], square = (uint)e * (uint)e, safe = square;
    if (safe == 0) safe = 1;
    x[i] = i / n + i / safe + i / max(square, 1) + (square ? i / square : 0);
    if (e > 0 && e < 8) x[e] = i % e;
    if (i != n + 5) x[i] /= i - (n + 5);
}

// exactly 8 : [8] [8] 8 2
kernel void k(global int *mean, global int *x, int n, int radius) {
    int i = get_global_id(0), sum = 0, count = 0;
    for (int j = i - radius; j <= i + radius; j++) if (j >= 0 && j < n) { sum += x[j]; count++; }
    mean[i] = sum / max(count, 1) + (count > 0 ? sum % count : 0);
}

// exactly 8x6 : [48] [48] 8 6 2
kernel void k(global int *mean, global int *x, int w, int h, int radius) {
    int i = get_global_id(0), left = max(i - radius, 0), right = min(i + radius, w - 1);
    int j = get_global_id(1), top = max(j - radius, 0), bottom = min(j + radius, h - 1), sum = 0;
    for (int row = top; row <= bottom; row++) for (int at = left; at <= right; at++) sum += x[row * w + at];
    mean[j * w + i] = sum / ((right - left + 1) * (bottom - top + 1));
}

// exactly 8 : [8] 3
kernel void k(global int *x, int digits) {
    int i = get_global_id(0), found = 0;
    for (int factor = 2; factor * factor <= i; factor++) found += i % factor == 0;
    for (int digit = 0, power = 1; digit < digits; digit++, power *= 10) found += i / power % 10;
    x[i] = found;
}

// exactly 1 : [1] 12 18
kernel void k(global uint *x, uint a, uint b) {
    for (int i = 0; i < 64 && b != 0; i++) { uint rest = a % b; a = b; b = rest; }
    x[0] = a;
}

// exactly 64 : [60] 10 6
kernel void k(global float *x, int w, int h) { int i = get_global_id(0); if (i / w < h) x[i] = 0; }

// exactly 20 : [20] 20
kernel void k(global float *x, int n) { int i = get_global_id(0); x[(i + n - 1) % n] = x[(i + 1) % n]; }

// exactly 20 : [20] 20
kernel void k(global float *x, int n) { int i = get_global_id(0); x[i == 0 ? n - 1 : i - 1] = x[i + 1 < n ? i + 1 : 0]; }

// exactly 64 : [64]=-1 [256]
kernel void k(global const int *data, global uint *bins) { atomic_inc(&bins[data[get_global_id(0)] & 255]); }

// exactly 64/16 : [64]=255 [256] [256]
kernel void k(global const uchar *data, global int *bins, local int *own) {
    for (int i = get_local_id(0); i < 256; i += get_local_size(0)) own[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(own + data[get_global_id(0)], 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_local_id(0); i < 256; i += get_local_size(0)) atomic_add(bins + i, own[i]);
}

// exactly 8 : [8]=1e30 [10] 10
kernel void k(global const float *x, global int *bins, int n) { atomic_inc(bins + clamp((int)(x[get_global_id(0)] * n), 0, n - 1)); }

// exactly 8 : [8]=29 [30] [8] 30
kernel void k(global const int *at, global const float *x, global float *y, int n) {
    int i = get_global_id(0), j = at[i];
    y[i] = j >= 0 && j < n ? x[j] : 0;
}

// exactly 8 : [8]=29 [30] 30
kernel void k(global const int *at, global float *x, uint n) { int j = at[get_global_id(0)]; if (j < n) x[j] = 0; }

// exactly 8 : [8]=29 [120] 30
kernel void k(global const uint *at, global float *x, uint n) { uint j = at[get_global_id(0)]; if (j < n) x[4 * j + 3] = 0; }

// exactly 8 : [9]=0;5;10;15;20;25;30;35;40 [40]=49 [40] [50] [8] 40 50
kernel void k(global const int *starts, global const int *columns, global const float *values, global const float *x,
              global float *y, int count, int n) {
    int row = get_global_id(0), end = min(starts[row + 1], count);
    for (int j = max(starts[row], 0); j < end; j++) {
        int column = columns[j];
        if (column >= 0 && column < n) y[row] += values[j] * x[column];
    }
}

// exactly 4 : [100] [4] 100 0.5
kernel void k(global const float *sorted, global int *found, int n, float key) {
    int low = 0, high = n;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (sorted[middle] < key) low = middle + 1; else high = middle;
    }
    found[get_global_id(0)] = low;
}

// exactly 1 : [20] 20
kernel void k(global float *x, int n) {
    int best = 0;
    for (int i = 1; i < n; i++) if (x[i] > x[best]) best = i;
    x[best] = 0;
}

// exactly 64/16 : [64] [4] [16]
kernel void k(global const float *x, global float *sums, local float *scratch) {
    int id = get_local_id(0);
    scratch[id] = x[get_global_id(0)];
    for (int step = get_local_size(0) / 2; step > 0; step >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < step) scratch[id] += scratch[id + step];
    }
    if (id == 0) sums[get_group_id(0)] = scratch[0];
}

// exactly 64/16 : [16]
kernel void k(local float *scratch) {
    uint id = get_local_id(0), size = get_local_size(0);
    for (uint step = 1; step < size; step *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id % (2 * step) == 0 && id + step < size) scratch[id] += scratch[id + step];
    }
}

// exactly 32/16 : [32]
// refuses 32/32 : [32] ! `scratch[31]`
kernel void k(global float *x) {
    local float scratch[16];
    int id = get_local_id(0);
    scratch[id] = x[get_global_id(0)];
    for (int step = 1; step < 16; step <<= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        float before = id >= step ? scratch[id - step] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        scratch[id] += before;
    }
}

// exactly 32 : [32] 8
kernel void k(global int *x, int bit) { int i = get_global_id(0), j = i ^ bit; if (j > i) x[j] = x[i]; }

// exactly 16x12/4x4 : [14*10] [14*10] 14 10
#define TILE 4
kernel void k(global const float *from, global float *to, int w, int h) {
    local float tile[TILE][TILE + 1];
    int x = get_global_id(0), y = get_global_id(1), i = get_local_id(0), j = get_local_id(1);
    if (x < w && y < h) tile[j][i] = from[y * w + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    x = get_group_id(1) * TILE + i;
    y = get_group_id(0) * TILE + j;
    if (x < h && y < w) to[y * h + x] = tile[i][j];
}

// exactly 8x8 : [5*7] [7*6] [5*6] 5 6 7
kernel void k(global const float *a, global const float *b, global float *c, int m, int n, int depth) {
    int row = get_global_id(1), column = get_global_id(0);
    if (row >= m || column >= n) return;
    float sum = 0;
    for (int i = 0; i < depth; i++) sum += a[row * depth + i] * b[i * n + column];
    c[row * n + column] = sum;
}

// exactly 8x12/4x4 : [12*16] [16*8] [12*8] 8 16
kernel void k(global const float *a, global const float *b, global float *c, int n, int depth) {
    local float left[4][4], right[4][4];
    int i = get_local_id(0), j = get_local_id(1), column = get_group_id(0) * 4 + i, row = get_group_id(1) * 4 + j;
    float sum = 0;
    for (int t = 0; t < depth / 4; t++) {
        left[j][i] = a[row * depth + t * 4 + i];
        right[j][i] = b[(t * 4 + j) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int e = 0; e < 4; e++) sum += left[j][e] * right[e][i];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}

// exactly 8x12/4x4 : [10*13] [13*7] [10*7] 10 7 13
kernel void k(global const float *a, global const float *b, global float *c, int m, int n, int depth) {
    local float left[4][4], right[4][4];
    int i = get_local_id(0), j = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int t = 0; t < depth; t += 4) {
        left[j][i] = row < m && t + i < depth ? a[row * depth + t + i] : 0;
        right[j][i] = t + j < depth && column < n ? b[(t + j) * n + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int e = 0; e < 4; e++) sum += left[j][e] * right[e][i];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < m && column < n) c[row * n + column] = sum;
}

// exactly 8x8/4x4 : [8*12] [12*8] 12 8
kernel void k(global const float *a, global const float *b, int wa, int wb) {
    int first = wa * 4 * get_group_id(1), x = get_local_id(0), y = get_local_id(1);
    local float tile[16];
    for (int i = first, j = 4 * get_group_id(0); i <= first + wa - 1; i += 4, j += 4 * wb) {
        tile[y * 4 + x] = a[i + wa * y + x] + b[j + wb * y + x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

// exactly 10 : [40] [30]
kernel void k(global const float *x, global float *y) { int i = get_global_id(0); vstore3(vload4(i, x).xyz, i, y); }

// exactly 1 : [23] 23
kernel void k(global float *x, int n) {
    int i = 0;
    for (; i + 4 <= n; i += 4) vstore4((float4)(0), 0, x + i);
    for (; i < n; i++) x[i] = 0;
}

// exactly 10 : [10*7] 10 7
kernel void k(global float *x, int w, int h) {
    global float *p = x + get_global_id(0);
    for (int j = 0; j < h; j++, p += w) *p = 0;
}

// exactly 4 : [4*9] 9
kernel void k(global float *x, int w) {
    for (global float *p = x + get_global_id(0) * w, *end = p + w; p < end;) *p++ = 0;
}

// exactly 4 : [4*9] 9
kernel void k(global float *x, int w) {
    for (global float *p = x + get_global_id(0) * w, *end = p + w; p != end; ++p) *p = 0;
}

// exactly 1 : [9] 9
kernel void k(global float *x, uint n) { while (n--) *x++ = 0; }

// exactly 1 : [9] 9
kernel void k(global float *x, int n) { for (int i = n - 1; i >= 0; i--) x[i] = 0; }

// exactly 1 : [9] 9
kernel void k(global float *x, int n) { int i = 0; do x[i] = 0; while (++i < n); }

// exactly 5x3 : [2+2*8+5] 8 32
// runs 5x3 : [100] 8 30
kernel void k(global float *x, int start, int pitch) {
    global float *row = (global float *)((global char *)x + start + get_global_id(1) * pitch);
    row[get_global_id(0)] = 0;
}

// exactly 8 : [32]
kernel void k(global void *x) { ((global float *)x)[get_global_id(0)] = 0; }

// exactly 8x8 : [30] 6 5
#define AT(x, y) ((y) * w + (x))
bool inside(int x, int limit) { if (x < 0) return false; return x < limit; }
void place(int *x, int *y) { *x = get_global_id(0); *y = get_global_id(1); }
void put(global float *to, int at) { to[at] = 1; }
kernel void k(global float *image, int w, int h) {
    int x, y;
    place(&x, &y);
    if (inside(x, w) && inside(y, h)) put(image, AT(x, y));
}

// exactly 16 : [10+9*3+1] 10,3,10
typedef struct { int start; short step; uint count; } span;
kernel void k(global float *x, span s) { if (get_global_id(0) < s.count) x[s.start + s.step * get_global_id(0)] = 0; }

// exactly 6 : [6]
typedef struct { float4 at; float mass[3]; } body;
kernel void k(global body *all) { global body *own = all + get_global_id(0); for (int i = 0; i < 3; i++) own->mass[i] = own->at.x; }

// exactly 8 : [8+2]
constant int NEIGHBOURS[] = {-1, 0, 1};
kernel void k(global float *x) { for (int i = 0; i < 3; i++) x[get_global_id(0) + 1 + NEIGHBOURS[i]] = 0; }

// exactly 8 : [8] 0
// exactly 8 : [16] 1
// exactly 8 : [1] 7
kernel void k(global float *x, int mode) {
    int i = get_global_id(0);
    switch (mode) { case 1: i = 2 * i + 1; case 0: break; default: i = 0; }
    x[i] = 0;
}

// runs 8 : [8] null
// exactly 8 : [8] [8]
kernel void k(global float *x, global const float *bias) { int i = get_global_id(0); x[i] = bias ? bias[i] : 0; }

// exactly 16/4 : [16] [4]
kernel void k(global const float *x, local float *own) {
    event_t done = async_work_group_copy(own, x + get_group_id(0) * get_local_size(0), get_local_size(0), 0);
    wait_group_events(1, &done);
}

// needs images
// runs 8x8 : 3x3 clamp 7x6 7 6
// runs 8x8 : 8x7 none 7x6 7 6
// faults 8x8 : 7x7 none 7x6 7 6 ! where x is 7
// faults 8x8 : 3x3 clamp 7x5 7 6 ! y is 5, outside the image
kernel void k(read_only image2d_t from, sampler_t edges, write_only image2d_t to, int w, int h) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (at.x < w && at.y < h) write_imagef(to, at, read_imagef(from, edges, at + 1));
}

// needs images
// runs 8x8 : 5x3
kernel void k(write_only image2d_t to) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (any(at >= get_image_dim(to))) return;
    write_imagef(to, at, 0.0f);
}

// exactly 4 : [4]=1,1,1 [4]
typedef union { float4 four; float3 three; float lanes[4]; } lanes;
typedef struct { int least, most; } span;
typedef struct { float3 at; span spans[2]; } body;
int width(span *s) { return s->most - s->least; }
kernel void k(global float3 *at, global int *x) {
    size_t i = get_global_id(0);
    lanes own = {0};
    own.three = at[i];
    at[i] *= 2;
    body b = {at[i], {{0, 1}, {2, 3}}};
    if (own.lanes[2] > 0 && at[i].x > 0) x[i * width(&b.spans[1])] = b.spans[i & 1].most;
}
