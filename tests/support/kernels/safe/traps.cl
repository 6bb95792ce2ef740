// Kernels that look safe and are not, or that do what OpenCL C leaves undefined. A launch is refused only if its first
// or last work-item is sure to fail. Otherwise it runs, and faults where it goes out of bounds.
// `tests/tools/safe-launches/src/cases.rs` says how to read the comments.

// ---- Guards

// faults 16 : [10] 10 ! but `x` has 10 elements
kernel void k(global int *x, int n) { int i = get_global_id(0); if (i <= n) x[i] = 0; }

// refuses 16 : [10] 10 ! `x[-1]`
kernel void k(global int *x, int n) { int i = get_global_id(0) - 1; if (i < n) x[i] = 0; }

// faults 16 : [10] 10 ! but `x` has 10 elements
kernel void k(global int *x, int n) { int i = get_global_id(0); if (i < n) { i++; x[i] = 0; } }

// refuses 16 : [10] 10 ! `x[15]`
kernel void k(global int *x, int n) { int i = get_global_id(0); if (i < n); x[i] = 0; }

// refuses 16 : [10] 10 1 ! `x[15]`
kernel void k(global int *x, int n, int all) { int i = get_global_id(0); if (i < n || all) x[i] = 0; }

// refuses 16 : [10] 10 ! `x[15]`
kernel void k(global int *x, int n) { int i = get_global_id(0); if (0 <= i < n) x[i] = 0; }

// refuses 16 : [10] 10 ! `x[15]`
kernel void k(global int *x, int n) { int i = get_global_id(0); if (x[i] && i < n) x[i] = 0; }

// refuses 16 : [10] 10 ! `x[15]`
kernel void k(global int *x, int n) { int i = get_global_id(0); if ((i < n) & (x[i] > 0)) x[i] = 0; }

// refuses 16 : [10] 10 0 ! `x[15]`
kernel void k(global int *x, int n, int checks) { int i = get_global_id(0); if (checks) if (i >= n) return; else x[0] = 0; x[i] = 0; }

// refuses 16 : [10] 10 ! `x[15]`
kernel void k(global int *x, int n) { int i = get_global_id(0); if (i != n) x[i] = 0; }

// runs 16 : [10]=7 10 -> x=0
// faults 16 : [9] 10 ! index 9, but `x` has 9 elements
kernel void k(global int *x, int n) { int i = get_global_id(0); if ((float)i < n) x[i] = 0; }

// refuses 16 : [10] 10 ! `x[15]`
kernel void k(global int *x, int n) { int i = get_global_id(0); x[0] = select(0, x[i], i < n); }

// refuses 16 : [10] 10 ! `x[15]`
kernel void k(global int2 *x, int n) { int2 i = (int2)(get_global_id(0)); x[0] = i < n ? x[i.x] : (int2)(0); }

// refuses 16x1 : [10] 10 ! `x[15]`
kernel void k(global int *x, int n) { int2 i = (int2)(get_global_id(0), 0); if (any(i < n)) x[i.x] = 0; }

// refuses 16 : [10] 10 ! `x[15]`
kernel void k(global int *x, int n) { int i = get_global_id(0); if (!any(i >= n)) x[i] = 0; }

// refuses 4 : [10] ! `x[-1]`
kernel void k(global int *x) { x[((int2)(get_global_id(0)) < 2).x] = 0; }

// refuses 16 : [10] 10 ! `x[15]`
void check(int i, int n) { if (i >= n) return; }
kernel void k(global int *x, int n) { int i = get_global_id(0); check(i, n); x[i] = 0; }

// runs 1 : [4]=7 [1]=2 4 -> x=7;7;0;7
// faults 1 : [4] [1]=4 5 ! index 4, but `x` has 4 elements
kernel void k(global int *x, global int *at, int n) { if (at[0] >= 0 && at[0] < n) x[at[0]] = 0; }

// faults 1 : [4] [1]=-1 4 ! index -1, but `x` has 4 elements
kernel void k(global int *x, global int *at, int n) { int j = at[0]; if (j < n) x[j] = 0; }

// faults 1 : [4] [1]=4294967295 ! index 4294967295, but `x` has 4 elements
kernel void k(global int *x, global uint *at) { x[at[0]] = 0; }

// faults 1 : [4] 1e30 ! index 2147483647, but `x` has 4 elements
// runs 1 : [2]=7 NaN -> x=0;7
kernel void k(global int *x, float f) { x[(int)f] = 0; }

// runs 1 : [4]=7 1e30 -> x=7;7;7;0
// faults 1 : [3] 5 ! index 3, but `x` has 3 elements
kernel void k(global int *x, float f) { x[(int)clamp(f, 0.0f, 3.0f)] = 0; }

// ---- The range

// refuses 8+3 : [10] ! `x[10]`
kernel void k(global int *x) { x[get_global_id(0)] = 0; }

// confines 64 : [63]
// runs 64/16 : [16]
// refuses 64/64 : [63] ! `x[63]` at <source>:4, but `x` has 63 elements
kernel void k(global int *x) { x[get_local_id(0)] = 0; }

// confines 64 : [4]
// runs 64/16 : [4]
kernel void k(global int *x) { x[get_group_id(0)] = 0; }

// confines 64 : [64]
// runs 64/16 : [64]
kernel void k(global int *x) { x[get_group_id(0) * 16 + get_local_id(0)] = 0; }

// refuses 8/4+4 : [8] 8 ! `x[11]`
kernel void k(global int *x, int n) { if (get_group_id(0) * get_local_size(0) + get_local_id(0) < n) x[get_global_id(0)] = 0; }

// refuses 10/4 : [16] ! does not divide
// refuses 4x4 : [3] ! `x[3]`
kernel void k(global int *x) { x[get_global_id(1)] = 0; }

// refuses 16/8 : [16] ! requires the local size
// exactly 16 : [4]
kernel __attribute__((reqd_work_group_size(4, 1, 1))) void k(global int *x) { x[get_local_id(0)] = 0; }

// refuses 4+2147483646 : [10] ! `x[
kernel void k(global int *x) { int i = get_global_id(0); if (i < 0) x[i] = 0; }

// refuses 4+2147483646 : [10] 10 ! `x[
kernel void k(global int *x, int n) { int i = get_global_id(0); if (i < n) x[i] = 0; }

// faults 2x5 : [4] 1 ! but `x` has 4 elements
// runs 2x5 : [2]=7 9 -> x=0;7
kernel void k(global int *x, int d) { x[get_global_id(d)] = 0; }

// ---- Integers

// refuses 16 : [10] -1 ! `x[15]`
kernel void k(global int *x, int n) { if (get_global_id(0) < n) x[get_global_id(0)] = 0; }

// refuses 16 : [10] 0 ! `x[15]`
kernel void k(global int *x, uint n) { int i = get_global_id(0); if (i < n - 1) x[i] = 0; }

// refuses 16 : [16] ! `x[4294967295]`
kernel void k(global int *x) { uint i = get_global_id(0) - 1; if (i >= 0) x[i] = 0; }

// refuses 4 : [16] ! `x[4294967296]`
kernel void k(global int *x) { uint i = get_global_id(0) - 1; (x + 1)[i] = 0; }

// refuses 4 : [16] 4294967295 ! `x[
kernel void k(global int *x, uint n) { int i = get_global_id(0) - 2; if (i < n) x[i] = 0; }

// refuses 200 : [200] ! `x[-57]`
kernel void k(global int *x) { x[(char)get_global_id(0)] = 0; }

// refuses 300 : [100] ! `x[299]`
kernel void k(global int *x) { int i = get_global_id(0); if ((uchar)i < 100) x[i] = 0; }

// refuses 1 : [256] 200 200 ! `x[400]`
kernel void k(global int *x, uchar a, uchar b) { x[a + b] = 0; }

// faults 1 : [256] 0 ! index -1, but `x` has 256 elements
kernel void k(global int *x, uchar a) { x[~a] = 0; }

// refuses 1 : [16] -3 ! `x[-3]`
kernel void k(global int *x, int n) { x[n % 16] = 0; }

// runs 1 : [2]=7 0 -> x=0;7
kernel void k(global int *x, uint n) { x[get_global_id(0) % n] = 0; }

// runs 4 : [5]=7 0 -> x=4x0;7
// faults 4 : [16] -1 ! but `x` has 16 elements
kernel void k(global int *x, int n) { x[(int)get_global_id(0) / n] = 0; }

// refuses 1 : [16] -1 ! `x[-1]`
kernel void k(global int *x, int n) { x[n >> 8] = 0; }

// refuses 1 : [16] ! `x[64]`
kernel void k(global int *x) { x[64 >> 32] = 0; }

// refuses 1 : [16] 32 ! `x[64]`
kernel void k(global int *x, int by) { x[64 >> by] = 0; }

// refuses 1 : [256] 1 ! `x[256]`
kernel void k(global int *x, uchar a) { x[a << 8] = 0; }

// refuses 8 : [16] -1 ! has 16 elements
kernel void k(global int *x, int mask) { x[((int)get_global_id(0) - 1) & mask] = 0; }

// refuses 6 : [7] 2 ! `x[7]`
kernel void k(global int *x, int bit) { x[get_global_id(0) ^ bit] = 0; }

// refuses 1 : [9] ! `x[9]`
kernel void k(global int *x) { x[011] = 0; }

// refuses 4 : [2] ! `x[3]`
kernel void k(global int *x) { int i = get_global_id(0); if (-1 < 0xFFFFFFFF) return; x[i] = 0; }

// runs 1 : [4]=7 [1]=2147483647 4 -> x=7
kernel void k(global int *x, global int *at, int n) { int j = at[0] + 1; if (j >= 0 && j < n) x[j] = 0; }

// runs 1 : [16]=7 [1]=2147483647 -> x=7;0;14x7
kernel void k(global int *x, global int *at) { x[(at[0] * 31) & 15] = 0; }

// runs 1 : [4]=7 [1]=-2147483648 4 -> x=7
kernel void k(global int *x, global int *at, int n) { int j = abs(at[0]); if (j >= 0 && j < n) x[j] = 0; }

// runs 1 : [4]=7 [2]=46341 4 -> x=7 at=46341;-2147479015
kernel void k(global int *x, global int *at, int n) { int j = at[0]; at[1] = j * j; j = at[1]; if (j >= 0 && j < n) x[j] = 0; }

// refuses 4 : [8] 2147483646 ! `x[100]`
kernel void k(global int *x, int n) { int i = get_global_id(0) % 4; if (n + i < 0) x[100] = 0; }

// runs 1 : [8]=7 -2147483648 -1 -> x=0;7x7
kernel void k(global int *x, int a, int b) { x[(a / b) & 7] = 0; }

// runs 1 : [2]=7 8388608 -> x=0;7
kernel void k(global int *x, int a) { x[mul24(a, 1) - 8388608] = 0; }

// refuses 1 : [8] 0 ! `x[-1]`
// refuses 1 : [8] -1 ! has 8 elements
kernel void k(global int *x, int n) { x[clamp(3, 0, n - 1)] = 0; }

// runs 1 : [8] 5
kernel void k(global int *x, int least) { x[clamp(3, least, 2)] = 0; }

// faults 1 : [4] [1]=4294967295 4 ! index 4294967295, but `x` has 4 elements
kernel void k(global int *x, global uint *at, uint n) { uint j = at[0]; if (j + 1 < n) x[j] = 0; }

// runs 1 : [8] -1
typedef enum { FIRST, SECOND } mode;
kernel void k(global int *x, mode m) { x[m < 2 ? 0 : 7] = 0; }

// refuses 1 : [8] 0 ! `x[8]`
typedef enum { FIRST, SECOND } mode;
kernel void k(global int *x, mode m) { if (m - 1 > 0) x[8] = 0; }

// refuses 1 : [8] 2 ! `x[8]`
kernel void k(global int *x, int n) { bool b = n; if (b == 1) x[8] = 0; }

// runs 1 : [5]=7 -> x=0;4x7
kernel void k(global int *x) { x[8 - sizeof(size_t)] = 0; }

// refuses 1 : [16] ! `x[16]`
kernel void k(global int *x) { x[sizeof(float3)] = 0; }

// refuses 1 : [4] ! `x[4]`
kernel void k(global int *x) { int i = 4; size_t size = sizeof(x[i--]); x[i] = size; }

// runs 16 : [4]=1 -> x=1;7;7;7
kernel void k(global int *x) { int i = get_global_id(0), none = 0; if (i >= 4) { if (i / none) x[0] = 1; return; } x[i] = 7; }

// runs 16 : [4] -> x=7
kernel void k(global int *x) { int i = get_global_id(0); if (i >= 4) { if (INT_MIN / -1 > x[1]) x[0] = 1; return; } x[i] = 7; }

// runs 16 : [4]
kernel void k(global int *x) { int i = get_global_id(0), best = INFINITY; if (i >= 4) { if (x[1] < best) x[0] = 1; return; } x[i] = 7; }

// runs 16 : [4] -> x=7
kernel void k(global uint *x) { int i = get_global_id(0); if (i >= 4) { if (x[1] < (uint)(-2 * 1e3f)) x[0] = 1; return; } x[i] = 7; }

// ---- Divisors. One that is zero counts as 1. Otherwise LLVM could remove or rewrite a guard.

// runs 1 : [2] 2 0 -> x=0;1
kernel void k(global int *x, uint a, uint d) { uint j = a / d; if (j > 0 && j < 3) x[j - 1] = 1; }

// runs 1 : [2]=7 2 0 -> x=0;7
kernel void k(global int *x, uint a, uchar d) { x[0] = a % d; if (d != 0 && d < 3) x[d - 1] = 1; }

// runs 16 : [4] 3
kernel void k(global int *x, int n) { int i = get_global_id(0); if (i >= 4) { if (i / (n - n)) x[0] = 1; return; } x[i] = 7; }

// runs 1 : [1]=7 0 -> x=0
kernel void k(global int *x, int n) { int sum = 0, count = 0; for (int i = 0; i < n; i++) { sum += x[i]; count++; } x[0] = sum / count; }

// runs 8 : [4] 4 -> x=0
kernel void k(global int *x, int n) {
    int at = get_global_id(0), sum = 0, count = 0;
    for (int i = 0; i < 2; i++) if (at + i < n) { sum += x[at + i]; count++; }
    x[0] = sum / count;
}

// runs 8 : [4] 4
kernel void k(global int *x, int n) { int i = get_global_id(0), is_in = i < n; if (is_in) x[i] = 1; x[0] = n / (is_in ? i + 1 : 0); }

// runs 1 : [2] [1] 2 -> x=0;1
kernel void k(global int *x, global uint *d, uint a) { uint j = a / d[0]; if (j > 0 && j < 3) x[j - 1] = 1; }

// runs 1 : [2] [1] -> x=2;1
kernel void k(global int *x, global uint *d) { x[0] = 2 / d[0]; x[min(d[0] - 1, 1u)] = 1; }

// runs 1 : [2] [1] -> x=2;0
kernel void k(global int *x, global uint *d) { x[0] = 2 / d[0]; uint e = d[0]; if (e != 0 && e < 3) x[e - 1] = 1; }

// runs 1 : [2]=7 [1] -> x=2;0
kernel void k(global uint *x, global uint *d) { x[0] = 2 / d[0]; x[1] = d[0]; uint e = x[1]; if (e != 0 && e < 3) x[e - 1] = 1; }

// runs 16 : [4]
kernel void k(global int *x) { int i = get_global_id(0); x[0] = 0; if (i >= 4) { if (i / x[0]) x[1] = 1; return; } x[i] = 7; }

// runs 16 : [4] [1]
kernel void k(global int *x, global int *d) { int i = get_global_id(0); if (d[0] == 0) { if (i >= 4) { if (i / d[0]) x[1] = 1; return; } x[i] = 7; } }

// runs 1 : [1] [1]=5 -> x=2
kernel void k(global int *x, global int *d) { x[0] = 2 / (d[0] - d[0]); }

// runs 1 : [1] -> x=2
constant int table[] = {0, 0};
kernel void k(global int *x) { x[0] = 2 / table[1]; }

// runs 1 : [1] [1]=4294967296 -> x=2
kernel void k(global int *x, global long *d) { long e = d[0]; if (e != 0) x[0] = 2 / (int)e; }

// runs 1 : [1]=7 -> x=7
kernel void k(global int *x) { int side = 65536; x[0] /= side * side; }

// runs 1 : [1]=7 65536 -> x=7
kernel void k(global uint *x, uint n) { x[0] /= n * n; }

// runs 1 : [1]=7 40 -> x=0
kernel void k(global uint *x, int n) { uint p = 1; for (int i = 0; i < n; i++) { x[0] /= p; p *= 2; } }

// runs 1 : [1]=60 4 -> x=10
kernel void k(global int *x, int n) { int p = 3; for (int i = 0; i < n; i++) { x[0] /= p; p += -1; } }

// runs 12 : [1] 8 2 -> x=0
kernel void k(global int *x, int n, int r) { int i = get_global_id(0); x[0] /= min(i + r, n - 1) - max(i - r, 0) + 1; }

// runs 1 : [1]=7,7,7,7 0 -> x=0,1,0,3
kernel void k(global int4 *x, int n) { x[0] %= (int4)(1, 2, n, 4); }

// runs 16 : [4] [1]=1
kernel void k(global int *x, global int *d) {
    int i = get_global_id(0);
    int e = d[0] - 1; if (d[0] != 1) return;
    if (i >= 4) { switch (i / e) { case 1: atomic_inc(x); break; case 2: atomic_dec(x); break; case 5: atomic_add(x, 4); } } else x[i] = 7;
}

// runs 16 : [4] [1]=256
kernel void k(global int *x, global int *d) {
    int i = get_global_id(0);
    int e = (uchar)d[0]; if (d[0] != 256) return;
    if (i >= 4) { switch (i / e) { case 1: atomic_inc(x); break; case 2: atomic_dec(x); break; case 5: atomic_add(x, 4); } } else x[i] = 7;
}

// runs 16 : [4] [1]
kernel void k(global int *x, global int *d) {
    int i = get_global_id(0);
    int e = d[0]; if (e == 0) atomic_inc(x);
    if (i >= 4) { switch (i / e) { case 1: atomic_inc(x); break; case 2: atomic_dec(x); break; case 5: atomic_add(x, 4); } } else x[i] = 7;
}

// runs 16 : [4] [1]
kernel void k(global int *x, global int *d) {
    int i = get_global_id(0);
    int side = i >= 4 ? 65536 : 1, e = side * side;
    if (i >= 4) { switch (i / e) { case 1: atomic_inc(x); break; case 2: atomic_dec(x); break; case 5: atomic_add(x, 4); } } else x[i] = 7;
}

// ---- Order of evaluation, scopes and aliases

// runs 1 : [2]
kernel void k(global int *x) { int i = 0; x[i] = i++; }

// runs 1 : [2]
int bump(int *i) { return ++*i; }
kernel void k(global int *x) { int i = 0; x[i + bump(&i) - 1] = 0; }

// runs 1 : [2]
kernel void k(global int *x) { int i = 1; i = i--; x[i] = 0; }

// runs 1 : [2]
kernel void k(global int *x) { int i = 0; int2 both = (int2)(i++, i++); x[both.x] = 0; }

// refuses 1 : [4] 0 ! `x[4]`
kernel void k(global int *x, int n) { int i = 4; if (n && (i = 0)) return; x[i] = 0; }

// refuses 1 : [4] ! `x[4]`
kernel void k(global int *x) { x[0, 4] = 0; }

// refuses 1 : [4] ! `x[4]`
kernel void k(global int *x) { int2 v = (int2)((0, 4)); x[v.x] = 0; }

// refuses 16 : [10] 10 ! `x[15]`
kernel void k(global int *x, int n) { int i = get_global_id(0); { int i = 0; if (i >= n) return; } x[i] = 0; }

// refuses 1 : [4] ! `x[9]`
constant int at = 9;
int find(void) { return at; }
kernel void k(global int *x) { int at = 0; x[find() + at] = 0; }

// refuses 1 : [4] ! `x[8]`
typedef int t;
kernel void k(global int *x) { int t = 9; x[(t) - 1] = 0; }

// faults 1 : [256] ! index -56, but `x` has 256 elements
typedef int t;
kernel void k(global int *x) { typedef char t; x[(t)200] = 0; }

// refuses 1 : [4] ! `x[9]`
kernel void k(global int *x) { int i = 0, *p = &i; *p = 9; x[i] = 0; }

// refuses 1 : [4] 1 ! `x[9]`
kernel void k(global int *x, int n) { int i = 0, j = 0, *p = n ? &i : &j; *p = 9; x[i] = 0; }

// faults 1 : [4] 1 ! index 9, but `x` has 4 elements
kernel void k(global int *x, int n) { int t[2] = {0, 0}; t[n] = 9; x[t[1]] = 0; }

// faults 1 : [4] ! index 256, but `x` has 4 elements
kernel void k(global int *x) { int i = 0; ((char *)&i)[1] = 1; x[i] = 0; }

// faults 1 : [4] ! index 1065353216, but `x` has 4 elements
kernel void k(global int *x) { union { int i; float f; } both; both.i = 0; both.f = 1; x[both.i] = 0; }

// refuses 1 : [4] ! `x[9]`
kernel void k(global int *x) { int2 v = (int2)(0, 9); v.yx = v; x[v.x] = 0; }

// faults 1 : [4] 256 ! index 9, but `x` has 4 elements
kernel void k(global int *x, float f) { int e = 0; frexp(f, &e); x[e] = 0; }

// rejects outlives its function
int *own(void) { int i = 0; return &i; }
kernel void k(global int *x) { x[0] = *own(); }

// runs 1 : [10]
kernel void k(global int *x) { const int i = 9; *(int *)&i = 0; x[i] = 0; }

// runs 1 : [1]=7 -> x=0
kernel void k(global int *x) { local int i; i = 0; x[i] = 0; }

// rejects outside private memory
kernel void k(global int *x) { global int *local p; p = x + get_local_id(0); *p = 0; }

// rejects cannot become a `global int *`
kernel void k(local int *x) { *(global int *)(int *)x = 0; }

// rejects an integer cannot become a pointer
kernel void k(global int *x) { *(global int *)((ulong)x + 400) = 0; }

// ---- Variables that are not initialised

// runs 1 : [2]=7 2 -> x=0;7
kernel void k(global int *x, int n) { int i; if (i >= 0 && i < n) x[i] = 0; }

// runs 16 : [4]=7 8 -> x=0;3x7
kernel void k(global int *x, int n) { int i; if (get_global_id(0) < n) i = 0; x[i & 3] = 0; }

// runs 1 : [4]=7 -> x=0;3x7
kernel void k(global int *x) { int t[4]; x[t[1] & 3] = 0; }

// runs 1 : [4]=7 -> x=0;3x7
kernel void k(global int *x) { float t[4]; x[(int)t[1] & 3] = 0; }

// runs 1 : [4]
kernel void k(global int *x) { local int t[4]; x[t[1] & 3] = 0; }

// runs 1 : [4]=7 -> x=0;3x7
kernel void k(global int *x) { int i = i; x[i & 3] = 0; }

// runs 1 : [4]=7 0 -> x=0;3x7
int find(int n) { if (n) return 1; }
kernel void k(global int *x, int n) { x[find(n) & 3] = 0; }

// runs 16 : [8] 8 -> x=1
float same(float f) { return f; }
kernel void k(global float *x, int n) { int i = get_global_id(0); float f; if (i < n) f = 1; f = same(f); if (i < n) x[i] = f; }

// runs 1 : [4]
kernel void k(global int *x) { int3 v = 0; x[((int *)&v)[3] & 3] = 0; }

// runs 16 : [4] -> x=7
kernel void k(global int *x) { int i = get_global_id(0), t[300]; if (i >= 4) { if (t[0]) x[0] = 1; return; } x[i] = 7; }

// runs 16 : [4] -> x=7
kernel void k(global int *x) { int i = get_global_id(0); union { int a; float f; } u; if (i >= 4) { if (u.a) x[0] = 1; return; } x[i] = 7; }

// runs 16 : [4] 1 -> x=7
kernel void k(global int *x, int n) { int i = get_global_id(0), t[4]; t[n & 1] = 1; if (i >= 4) { if (t[3]) x[0] = 1; return; } x[i] = 7; }

// runs 16 : [4] 1 -> x=7
kernel void k(global int *x, int n) { int i = get_global_id(0), t[2]; ((char *)t)[n & 3] = 1; if (i >= 4) { if (t[1]) x[0] = 1; return; } x[i] = 7; }

// runs 16 : [4]
kernel void k(global int *x) { int i = get_global_id(0), u; if (i >= 4) { x[1] = u; if (x[1]) x[0] = 1; return; } x[i] = 7; }

// runs 16 : [4]
kernel void k(global int *x) { int i = get_global_id(0); int3 v = i; if (i >= 4) { if (((int *)&v)[3]) x[0] = 1; return; } x[i] = 7; }

// runs 16 : [4] -> x=7
kernel void k(global int *x) { int i = get_global_id(0); if (i >= 4) { if (as_int4(vload3(0, x)).w) x[0] = 1; return; } x[i] = 7; }

// runs 1 : [256] 1
kernel void k(global int *x, int n) { local bool t[64]; t[n & 63] = n; x[t[(n + 5) & 63]] = 7; }

// runs 1 : [2] 3 -> x=0
kernel void k(global int *x, int n) { int u; for (int i = get_global_id(0); i < n; i++) { if (x[1]) x[0] = 1; x[1] = u; } }

// runs 16 : [4]
kernel void k(global int *x) { int i = get_global_id(0); if (i >= 4) { *(global int3 *)x = i; if (((global int4 *)x)->w) x[0] = 1; return; } x[i] = 7; }

// runs 16 : [4]
typedef union { int4 four; int3 three; } U;
kernel void k(global int *x) { int i = get_global_id(0); if (i >= 4) { U u = {0}; u.three = i; if (u.four.w) x[0] = 1; return; } x[i] = 7; }

// runs 1 : [4] -> x=0
kernel void k(global int *x) { while (x[3]) *(global int3 *)x = 0; }

// ---- Loops

// faults 1 : [10] 10 ! index 10, but `x` has 10 elements
kernel void k(global int *x, int n) { for (int i = 0; i <= n; i++) x[i] = 0; }

// faults 1 : [10] 10 ! index 10, but `x` has 10 elements
kernel void k(global int *x, int n) { int i; for (i = 0; i < n; i++); x[i] = 0; }

// refuses 1 : null 0 ! `x[0]`
kernel void k(global int *x, int n) { int i = 0; do x[i] = 0; while (++i < n); }

// faults 1 : [10] 10 ! index 10, but `x` has 10 elements
kernel void k(global int *x, int n) { int i = 0; while (i++ < n) x[i] = 0; }

// faults 1 : [9] 9 ! index 9, but `x` has 9 elements
kernel void k(global int *x, int n) { for (int i = 0; i < n; i += 2) x[i + 1] = 0; }

// faults 1 : [10] 9 ! index 10, but `x` has 10 elements
kernel void k(global int *x, int n) { for (int i = 0; i != n; i += 2) x[i] = 0; }

// faults 1 : [10] 10 -1000000000 ! index -1000000000, but `x` has 10 elements
kernel void k(global int *x, int n, int step) { for (int i = 0; i < n; i += step) x[i] = 0; }

// faults 2 : [10] 10 2147483647 ! but `x` has 10 elements
kernel void k(global int *x, int n, int step) { for (int i = get_global_id(0); i < n; i += step) x[i] = 0; }

// faults 1 : [4] 3 ! index 4294967295, but `x` has 4 elements
kernel void k(global int *x, uint n) { for (uint i = n; i >= 0; i--) x[i] = 0; }

// faults 1 : [300] 300 ! index 300, but `x` has 300 elements
kernel void k(global int *x, int n) { int j = 0; for (uchar i = 0; i < n; i++) x[j++] = 0; }

// faults 1 : [10] 10 ! index 10, but `x` has 10 elements
kernel void k(global int *x, int n) { for (int i = 0; i < n; i++) { x[i] = 0; n++; } }

// faults 1 : [4]=1 4 ! index -3, but `x` has 4 elements
kernel void k(global int *x, int n) { for (int i = 0; i < n; i++) { if (x[0]) i -= 3; x[i] = 0; } }

// faults 1 : [10] 10 ! index 10, but `x` has 10 elements
kernel void k(global int *x, int n) { for (int i = 0, j = 0; i < n; j++) { x[j] = 1; if (x[0]) continue; i++; } }

// faults 1 : [10] 10 ! index 50, but `x` has 10 elements
kernel void k(global int *x, int n) { int a = 0, b = 0, c = 0; for (int i = 0; i < n; i++) { x[a] = 0; a = b; b = c; c = 50; } }

// faults 1 : [10] 10 ! index 50, but `x` has 10 elements
kernel void k(global int *x, int n) { int j = 0, was = 0; for (int i = 0; i < n; i++) { if (was) j = 50; x[j] = 0; was = 1; } }

// faults 1 : [10]=0;1 10 ! index 50, but `x` has 10 elements
kernel void k(global int *x, int n) { int j = 0; for (int i = 0; i < n; i++) { j = 50; if (x[i]) break; j = 0; } x[j] = 0; }

// faults 1 : [10]=0;1 10 ! index 50, but `x` has 10 elements
kernel void k(global int *x, int n) { int j = 0; for (int i = 0; i < n; i++, x[j] = 0) { j = 50; if (x[i]) continue; j = 0; } }

// faults 1 : [10] 11 ! index 10, but `x` has 10 elements
kernel void k(global int *x, int n) { for (int i = 0; i < n; i++) { switch (i) { case 10: break; } x[i] = 0; } }

// faults 1 : [10] 11 ! index 10, but `x` has 10 elements
kernel void k(global int *x, int n) { while (n--) *x++ = 0; }

// faults 1 : [10] 4 ! index 10, but `x` has 10 elements
kernel void k(global int *x, int n) { for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) *x++ = 0; }

// faults 1 : [4] [2] 4 ! index 2, but `y` has 2 elements
kernel void k(global int *x, global int *y, int n) { for (int i = 0; i < n; i++) { global int *t = x; x = y; y = t; x[i] = 0; } }

// refuses 16 : [10] 10 ! `x[15]`
kernel void k(global int *x, int n) { int i = get_global_id(0); while (i >= n); x[i] = 0; }

// refuses 16 : [10] 10 ! `x[15]`
kernel void k(global int *x, int n) { int i = get_global_id(0); if (i >= n) for (;;); x[i] = 0; }

// runs 16 : [16]=7 16 -> x=0
// faults 16 : [15] 16 ! but `x` has 15 elements
kernel void k(global int *x, int n) { int i = get_global_id(0); for (;;) if (i < n) { x[i] = 0; break; } }

// runs 16 : [16]=7 16 1 -> x=0
// faults 16 : [15] 16 1 ! but `x` has 15 elements
int wait(int i, int n, int spins) { while (spins) if (i < n) return i; return 0; }
kernel void k(global int *x, int n, int spins) { x[wait(get_global_id(0), n, spins)] = 0; }

// refuses 1 : [4] 1 ! `x[9]`
kernel void k(global int *x, int n) { int i = 0; switch (n) { case 1: i = 9; case 2: x[i] = 0; } }

// refuses 1 : [4] 3 ! `x[9]`
kernel void k(global int *x, int n) { int i = 9; switch (n) { case 1: i = 0; break; case 2: i = 1; } x[i] = 0; }

// rejects must stand directly
kernel void k(global int *x, int n) { int i = 9; switch (n) { case 0: if (i < 4) { case 1: x[i] = 0; } } }

// rejects must start with a label
kernel void k(global int *x, int n) { switch (n) { int i = 0; case 1: x[i] = 0; } }

// rejects `goto`
kernel void k(global int *x) { int i = 9; goto there; i = 0; there: x[i] = 0; }

// rejects calls itself
int down(int n) { return n ? down(n - 1) : 0; }
kernel void k(global int *x, int n) { x[down(n)] = 0; }

// ---- Memory

// refuses 1 : [7] ! `x[7]`
kernel void k(global float *x) { x[0] = vload4(1, x).x; }

// refuses 1 : [5] ! `x[5]`
kernel void k(global float *x) { vstore3((float3)(0), 1, x); }

// refuses 1 : [3] ! `x[3]`
kernel void k(global float *x) { ((global float3 *)x)->x = 0; }

// refuses 1 : [6] ! `x[7]`
kernel void k(global ushort *x) { vstorea_half3((float3)(0), 1, (global half *)x); }

// runs 1 : [6]=7 -> x=7;4x0;7
// refuses 1 : [4] ! `x[4]`
kernel void k(global float *x) { *(global float4 *)(x + 1) = 0; }

// runs 1 : [4]
// refuses 1 : [3] ! `x[3]`
kernel void k(local float *x) { *(local float4 *)x = 0; }

// runs 1 : [1]=7,7,7,7 -> x=0
kernel void k(global float4 *x) { float t[4] = {0}; x[0] = *(float4 *)t; }

// faults 2 : [64] ! no multiple of 4
kernel void k(global char *x) { atomic_inc((global int *)(x + get_global_id(0))); }

// refuses 1 : [4] 4 ! `x[4]`
kernel void k(global int *x, int n) { atomic_cmpxchg(x + n, 0, 1); }

// refuses 1 : [4] 4 ! `x[4]`
kernel void k(global float *x, int n) { x[0] = sincos(1.0f, x + n); }

// refuses 1 : [4] 4 ! `t[4]`
kernel void k(global int *x, int n) { int t[4] = {0}; x[0] = t[n]; }

// refuses 1 : [4] 2 ! `TABLE[2]`
constant int TABLE[] = {1, 2};
kernel void k(global int *x, int n) { x[0] = n[TABLE]; }

// refuses 1 : [4] 2 ! element 2 of an array
typedef struct { int t[2]; int n; } pair;
kernel void k(global pair *x, int n) { x->t[n] = 0; }

// refuses 4 : [4] null ! `y` has 0 elements
kernel void k(global int *x, global int *y) { if (x) y[0] = 0; }

// refuses 1 : [4] [2] 1 ! `y[3]`
kernel void k(global int *x, global int *y, int n) { (n ? y : x)[3] = 0; }

// runs 4 : [4]=7 -> x=3x0;7
kernel void k(global int *x) { global int *p = x + get_global_id(0) - 1; if (p >= x) *p = 0; }

// faults 4/4 : [8] [4] ! but `x` has 8 elements
kernel void k(global int *x, local int *own) { event_t e = async_work_group_strided_copy(own, x, 4, 3, 0); wait_group_events(1, &e); }

// faults 4/4 : [8] [3] ! but `own` has 3 elements
kernel void k(global int *x, local int *own) { event_t e = async_work_group_copy(own, x, 4, 0); wait_group_events(1, &e); }

// runs 4/4 : [4] [4]
kernel void k(global int *x, local int *own) { async_work_group_copy(own, x, 4, 0); }

// runs 4/4 : [4] [4] 1
kernel void k(global int *x, local int *own, int n) { event_t e = async_work_group_copy(own, x, 4, 0); if (n) wait_group_events(1, &e); wait_group_events(1, &e); }

// confines 4/4 : [3] [4]
kernel void k(global int *x, local int *own) { event_t e = async_work_group_copy(own, x + get_local_id(0), 1, 0); wait_group_events(1, &e); }

// refuses 1 : [1000000000] ! bytes of local memory
kernel void k(local int *own) { own[0] = 0; }

// confines 64/64 : [1]
kernel void k(global int *x) { int t[100000]; t[x[0] & 1] = 0; }

// rejects of private memory
kernel void k(global int *x) { volatile int i __attribute__((aligned(1 << 26))) = 1; x[0] = i; }

// runs 1 : [1]
typedef struct __attribute__((aligned(4096))) { int a; } page;
kernel void k(local page *own) { own->a = 0; }

// ---- Images

// needs images
// refuses 4x4 : 4x3 ! where y is 3
kernel void k(write_only image2d_t to) { write_imagef(to, (int2)(get_global_id(0), get_global_id(1)), 0.0f); }

// needs images
// refuses 4x4 : 3x4 [1] ! where x is 3
kernel void k(read_only image2d_t from, global float4 *x) { *x = read_imagef(from, (int2)(get_global_id(0), get_global_id(1))); }

// needs images
// refuses 4 : 4x4 [1] ! where x is -1
constant sampler_t PLAIN = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
kernel void k(read_only image2d_t from, global float4 *x) { *x = read_imagef(from, PLAIN, (int2)((int)get_global_id(0) - 1, 0)); }

// needs images
// faults 1 : 4x4 [1] ! outside the image
constant sampler_t UNSCALED = CLK_ADDRESS_REPEAT | CLK_NORMALIZED_COORDS_FALSE;
kernel void k(read_only image2d_t from, global float4 *x) { *x = read_imagef(from, UNSCALED, (float2)(9.5f)); }

// needs images
// faults 1 : 4x4 none [1] ! outside the image
// runs 1 : 4x4 repeat [1]
kernel void k(read_only image2d_t from, sampler_t edges, global float4 *x) { *x = read_imagef(from, edges, (float2)(9.5f)); }

// needs images
// confines 1 : 4x4 [1]
constant sampler_t NUMBERED = 0x12;
kernel void k(read_only image2d_t from, global float4 *x) { *x = read_imagef(from, NUMBERED, (int2)(9)); }

// ---- Barriers

// refuses 16/8 : 10 ! only some work-items
// runs 16/8 : 16
kernel void k(int n) { if (get_global_id(0) >= n) return; barrier(CLK_LOCAL_MEM_FENCE); }

// refuses 16/8 : ! only some work-items
kernel void k(void) { if (get_local_id(0) < 4) barrier(CLK_LOCAL_MEM_FENCE); else barrier(CLK_LOCAL_MEM_FENCE); }

// faults 16/8 : 20 ! only some work-items
kernel void k(int n) { for (int i = get_local_id(0); i < n; i += 8) barrier(CLK_LOCAL_MEM_FENCE); }

// refuses 16/8 : 4 ! only some work-items
kernel void k(int n) { for (int i = 0; i < n; i++) { barrier(CLK_LOCAL_MEM_FENCE); if (i == get_local_id(0)) break; } }

// faults 16/8 : 4 ! only some work-items
kernel void k(int n) { for (int i = 0; i < n; i++) if (i == get_local_id(0)) return; barrier(CLK_LOCAL_MEM_FENCE); }

// faults 16/8 : 4 ! only some work-items
kernel void k(int n) { int i = 0; while (i < get_local_id(0)) i++; if (i < n) barrier(CLK_LOCAL_MEM_FENCE); }

// refuses 16/8 : ! only some work-items
int meet(void) { barrier(CLK_LOCAL_MEM_FENCE); return 1; }
kernel void k(void) { int met = get_local_id(0) > 0 && meet(); }

// confines 16/8 : [1]
kernel void k(global int *x) { if (x[0]++) barrier(CLK_LOCAL_MEM_FENCE); }

// ---- The text

// refuses 1 : [4] ! `x[9]`
kernel void k(global int *x) { int i = 9; // the next line is in this comment \
    i = 0;
    x[i] = 0; }

// confines 1 : [4]
kernel void k(global int *x) { int i = 9; // ??/
    i = 0;
    x[i] = 0; }

// confines 1 : [4]
#ifdef __ENDIAN_LITTLE__
#define AT 0
#else
#define AT 9
#endif
kernel void k(global int *x) { x[AT] = 0; }

// confines 1 : [4]
kernel void k(global int *x) { int i = 9;
#if __OPENCL_VERSION__ < 200
    i = 0;
#endif
    x[i] = 0; }

// refuses 1 : [4] ! `x[4]`
#define TWICE(a) 2 * a
kernel void k(global int *x) { x[TWICE(3 - 2)] = 0; }

// refuses 1 : [4] ! `x[4]`
kernel void k(global int *x) { int a = 3, b = 1; x[a+++b] = 0; }

// refuses 1 : [4] ! `x[9]`
int min(int a, int b) { return a; }
kernel void k(global int *x) { x[min(9, 0)] = 0; }

// runs 2 : [2]=7 -> x=0
ulong _Z13get_global_idj(uint d) { return 99; }
kernel void k(global int *x) { x[get_global_id(0)] = 0; }

// rejects attribute `cleanup`
void spoil(int *i) { i[99] = 0; }
kernel void k(global int *x) { int i __attribute__((cleanup(spoil))) = 0; }

// rejects must be a string literal
kernel void k(global int *x) { printf(0); }

// rejects inline assembly
kernel void k(global int *x) { __asm__("nop"); }

// runs 1 : [2]=7 3 -> x=7
kernel void k(global int *x, int n) { __builtin_assume(n < 2); if (n < 2) x[n] = 0; }

// runs 1 : [3]=-1 -> x=-1;65535;-65536
// refuses 1 : [2] ! `x[2]`
typedef struct __attribute__((packed)) { char c; int i; } tight;
kernel void k(global int *x) { ((global tight *)x)[1].i = 0; }

// refuses 1 : [3] ! `x[3]`
kernel void k(global int *x) {
#line 3 \
    "other.cl"
    x[__LINE__] = 0; }

// confines 1 : [4]
#define CAF\u00e9 1
#ifdef CAF
#define AT 0
#else
#define AT 9
#endif
kernel void k(global int *x) { x[AT] = 0; }

// runs 1 : [74]
#undef SCHAR_MAX
enum { SCHAR_MAX = 200 };
kernel void k(global int *x) { x[CHAR_MAX - 127] = 0; }

// runs 1 : [10]
kernel void k(global int *x) { int i = 0;
#if CHAR_MAX
    i += 9;
#endif
#undef SCHAR_MAX
#if CHAR_MAX
    i -= 9;
#endif
    x[i] = 0; }

// runs 1 : [10]
#undef as_float
#define as_float(bits) (i = 9)
kernel void k(global int *x) { int i = 0; float f = NAN; x[i] = 0; }

// rejects `__has_include
#define AT 0
#if __has_include(</*>)
#endif
#undef AT
#define AT 9
#if 0 // */)
#endif
kernel void k(global int *x) { x[AT] = 0; }

// ---- Where compilers read a text otherwise than it looks

// faults 16 : [4] 28 ! but `x` has 4 elements
int f(int i, int n) { int j = i; for (int t = 0; t < n; t++) j = max(j, t); return j; }
kernel void k(global int *x, int n) { int i = get_global_id(0); if (i < n || f(i, n) > i) x[i] = 7; }

// rejects `sincos` cannot take
kernel void k(global float *x) { float4 s = sincos((float4)(1.0f), x + 3); x[0] = s.x; }

// rejects `frexp` cannot take
kernel void k(global char *x) { x[0] = frexp(8.0f, x + 15); }

// needs cl_khr_fp64
// refuses 1 : [3] ! `x[7]`
kernel void k(global float *x) { vstore4((double4)(1.0), 0, x); }

// refuses 1 : [4] ! `x[9]`
kernel void k(global int *x) { int2 v = (int2)(0, 9); int2 r = max(v, 0.0f); if (r.x >= 0 && r.x < 4) x[r.y] = 7; }

// faults 1 : [4] ! index -1, but `x` has 4 elements
kernel void k(global int *x) { int2 v = true; x[v.x] = 7; }

// faults 1 : [4] ! index -1, but `x` has 4 elements
kernel void k(global int *x) { int2 v = (int2)true; x[v.x] = 7; }

// confines 1 : [4]
kernel void k(global int *x) { int i = 9; __builtin_assume((i = 0) == 0); x[i] = 7; }

// runs 1 : [4] -> x=7;3x0
__attribute__((noinline)) int f(int *restrict a, int *restrict b) { *a = 9; *b = 0; return *a; }
kernel void k(global int *x) { int i; x[f(&i, &i)] = 7; }

// runs 1 : [4] -> x=7;3x0
int upsample(int a, int b) { return 0; }
kernel void k(global int *x) { x[upsample((char)0, (uchar)9)] = 7; }

// confines 1 : [4]
typedef struct { int a; long b; } S;
kernel void k(global int *x) { int4 v = 0; x[0] = 0; x[1] = 9; *(S *)&v = *(global S *)x; x[v.y] = 7; }

// confines 1 : [4]
typedef struct { char a; int b; } S;
kernel void k(global int *x) { char8 v = 0; x[0] = 0x0900; *(S *)&v = *(global S *)x; x[v.s1] = 7; }

// confines 1 : [10]
kernel void k(global int *x) { int4 v = 0, w = 9; *(int3 *)&v = *(int3 *)&w; x[v.w] = 7; }

// refuses 1 : [4] ! `x[9]`
void f(enum { N = 0 } e);
enum { N = 9 };
kernel void k(global int *x) { x[N] = 7; }

// refuses 1 : [4] ! `x[9]`
constant int N = 0;
int f(enum { N = 9 } e) { return N; }
kernel void k(global int *x) { x[f(0)] = 7; }

// refuses 1 : [4] ! `x[9]`
void f(struct S { char c; } *e);
struct S { char c[9]; };
kernel void k(global int *x) { x[sizeof(struct S)] = 7; }

// runs 1 : [17]
struct __attribute__((aligned(16))) S;
struct S { char a; };
kernel void k(global int *x) { x[sizeof(struct S)] = 7; }

// runs 1 : [10]
struct __attribute__((packed)) S;
struct S { char a; int b; };
kernel void k(global int *x) { x[3 * (8 - sizeof(struct S))] = 7; }

// runs 1 : [93]
#undef CHAR_BIT
enum { CHAR_BIT = 100 };
kernel void k(global int *x) { x[CHAR_BIT - 8] = 7; }

// runs 1 : [5]
kernel void k(global int *x) { global void *z = 0; int n = 1; *(global int *)((n ? x + 4 : z) - 1) = 7; }

// needs cl_khr_fp64
// runs 1 : [4] -> x=0
kernel void k(global int *x) { int a = x[0] + 0u + 65535; int j = (double)(a * a); if (j >= 0 && j < 4) x[j] = 7; }

// runs 16 : [4] -> x=7
kernel void k(global int *x) { int i = get_global_id(0); int t[2]; if (i >= 4) { if (t[0]) x[0] = 1; return; } x[i] = 7; }

// runs 1 : [1] -> x=1
kernel void k(global int *x) { constant int *const p = 0; int t[2] = {0}; int *const q = t + 9; *(int **)&q = t; *q = 1; x[0] = t[0]; }

// faults 16 : [4] 28 ! but `x` has 4 elements
kernel void k(global int *x, int n) { int i = get_global_id(0); if (i >= n) { int j = i; for (int t = 0; t < n; t++) j = max(j, t); if (j <= i) return; } x[i] = 7; }

// runs 1 : [4] -> x=7;3x0
kernel void k(global int *x) { signed char a = -1; x[abs(a) - 2 > 0 ? 9 : 0] = 7; }

// confines 1 : [4]
kernel void k(global int *x) { signed char a = 127; x[add_sat(a, a) - 127] = 7; }

// runs 1 : [10]
typedef struct { int a, b; } S;
kernel void k(global int *x) { S s = {0, (s.a = 9)}; x[s.a] = 7; }

// runs 1 : [10]
typedef struct { int a, b; } S;
S f(S *p) { S r; r.a = 0; p->a = 9; r.b = 0; return r; }
kernel void k(global int *x) { S s = f(&s); x[s.a] = 7; }

// runs 1 : [4] -> x=7;3x0
kernel void k(global int *x) { int i, *restrict p = &i; *p = 9; i = 0; x[*p] = 7; }

// runs 1 : [10]
typedef struct { int a, b; } pair;
kernel void k(global int *x) { int t[3] = {0, 9, 0}; *(pair *)(t + 1) = *(pair *)t; x[t[1]] = 7; }

// refuses 1 : [4] ! `x[9]`
kernel void k(global int *x) { int uchar = 8; x[(uchar) + 1] = 7; }

// runs 1 : [4] -> x=7;3x0
typedef struct { int _CL_READNONE; int a; } S;
kernel void k(global int *x) { x[8 - sizeof(S)] = 7; }

// rejects this type is not supported
kernel void k(global int *x) { x[(unsigned __int128)9 >> 32 ? 0 : 9] = 7; }

// rejects this type is not supported
kernel void k(global int *x) { x[sizeof(long double) - 8] = 7; }

// rejects attribute `__aligned`
typedef struct { char c __attribute__((__aligned(16))); } S;
kernel void k(global int *x) { x[16 - sizeof(S)] = 7; }

// runs 1 : [10]
enum { N = 0 };
kernel void k(global int *x) { __attribute__((opencl_unroll_hint(sizeof(enum { N = 9 })))) for (int i = 0; i < 2; i++) x[N] = 7; }

// runs 1 : [1] -> x=7
constant size_t _local_id_x = 9;
kernel void k(global int *x) { x[get_local_id(0)] = 7; }

// needs cl_khr_fp64
// refuses 1 : [3] ! `x[7]`
kernel void k(global float *x) { long4 c = (long4)(get_global_id(0)); vstore4(c < 1 ? 1.1 : 2.1, 0, x); }

// refuses 1 : [3] ! `x[3]`
kernel void k(volatile global float *x) { x[0] = sincos(1.1, x + 3); }

// needs cl_khr_fp64
// refuses 1 : [3] 1,2 ! `x[3]`
kernel void k(volatile global float *x, double2 v) { x[0] = modf(dot(v, v), x + 3); }

// runs 1 : [4] 1
typedef enum { A } one;
typedef enum { B } two;
kernel void k(global int *x, int n) { *(global int *)((n ? (global one *)x - 1 : (global two *)x - 1) + 1) = 7; }

// runs 1 : [4] 1
kernel void k(global int *x, int n) { *(global int *)((n ? (global atomic_int *)x - 1 : x - 1) + 1) = 7; }

// rejects `as_char` cannot take
kernel void k(global int *x, int n) { bool b = n == 0; x[as_char(b)] = 7; }

// runs 1 : [2] -> x=7;0
typedef struct { int a, b; } S;
typedef struct { S s[1]; int c, d; } T;
__attribute__((noinline)) int f(T *t, S *s) { t->d = 9; s->b = 0; return t->d; }
kernel void k(global int *x) { T t = {0}; x[f(&t, t.s + 1)] = 7; }

// ---- Input past the limits

// rejects nest more than
#define TEN(a) a + a + a + a + a + a + a + a + a + a
kernel void k(global int *x, int n) { x[0] = TEN(TEN(TEN(n))); }

// A pointer that leaves its member changes the next one.
// faults 1 : [4] ! has
kernel void k(global int *out) {
    struct { float f[1]; int i; } s = {{0}, 0};
    float *q = &s.f[1];
    *q = 1e9f;
    out[s.i] = 7;
}

// rejects cannot be cast
kernel void k(global int *out, long n) {
    ulong raw[4] = { n, 0, 64, 1 };
    struct late *p = (struct late *)raw;
    struct late { global int *q; };
    p->q[0] = 7;
}

// rejects could forge
union both { ulong4 v; struct { global int *p; long a, b, c; } s; };
kernel void k(ulong n) { ((union both){ .v = (ulong4)(n, 0, 64, 1) }).s.p[0] = 7; }

// rejects cannot give an image
kernel void k(read_only image2d_t image, global float4 *out) { *out = read_imagef((0, image), (int2)(0)); }

// An unsigned index may step back.
// runs 4 : [6]=1 [4] -> y=2
kernel void k(global const int *x, global int *y) {
    size_t i = get_global_id(0);
    global const int *inner = x + 1;
    y[i] = inner[i - 1] + inner[i + 1];
}

// A loop that ends for a fault still evaluates its test.
// faults 1 : [4] [1]=9 ! has
kernel void k(global int *out, global int *at) {
    int j = 0, t;
    do { j = 1 << 28; t = at[at[0]]; } while (j = 0, t);
    out[j] = 7;
}

// A pointer that has leapt that far reaches nothing.
// faults 1 : [4] [1]=0 ! has
void clear(int *q) { *q = 0; }
kernel void k(global int *out, global int *at) {
    int a[1] = { 1 << 28 }, b[2];
    clear(b + at[0]);
    clear(a + (1L << 62) - (1L << 62));
    out[a[0]] = 7;
}

// After one work-item's fault, these conditions differ within the group.
// faults 4/4 : [4] [4]=0;9;0;0 ! has
typedef struct { int n; global int *p; } holder;
void wait_if_set(holder *s) { int *q = &s->n; if (*q) barrier(CLK_LOCAL_MEM_FENCE); }
kernel void k(global int *out, global int *at) {
    out[at[get_global_id(0)]] = 1;
    holder s = { 1, out };
    wait_if_set(&s);
}

// faults 4/4 : [4] 9 ! has
kernel void k(global int *out, int n) {
    int a[2], b[2], *pa = a, *pb = b, m = (int)(float)n;
    pb[m] = get_local_id(0);
    if (pa[m]++) barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = 1;
}

// A literal takes private memory too.
// rejects KiB of private memory
typedef struct { int n; int a[4000000]; } huge;
kernel void k(global int *out, int n) { *(volatile global huge *)out = (huge){ n }; }

// faults 1 : [4] 1 ! has
kernel void k(global int *out, int n) {
    struct { float f; int i; } s = {0, 0};
    (*(float (*)[2])&s.f)[n] = 1e9f;
    out[s.i] = 7;
}

// Two values from memory do not cancel, so this address is not aligned.
// runs 1 : [64]=1 [2]=1;0 [1]
kernel void k(global float *p, global int *s, global float4 *out) {
    *out = *(global float4 *)(p + ((1 << s[0]) - (1 << s[1]))) * 2;
}

// Only a sub-group must agree on this branch.
// needs cl_khr_subgroups
// options -cl-std=CL3.0
// runs 128/128 : [128] -> out=1
kernel void k(global int *out) {
    int v = 1;
    if (get_sub_group_id() == 0 && get_local_id(0) < 128) v = sub_group_reduce_max(v);
    out[get_global_id(0)] = v;
}

// runs 64/64 : [10] 10 -> out=1
kernel void k(global int *out, int n) {
    if (get_global_id(0) >= n) return;
    out[get_global_id(0)] = 1;
    if (sizeof(int) < 4) barrier(CLK_GLOBAL_MEM_FENCE);
}

// `true` is 1 beside a vector, and -1 when it is assigned to one.
// runs 1 : [4] 1 -> out=6;1;-1;-1
kernel void k(global int *out, int n) {
    bool b = n;
    int4 five = 5, all = b;
    float4 reals = b;
    out[0] = (five + b).x, out[1] = ((int4)(b)).x, out[2] = all.x, out[3] = reals.x;
}

// runs 1 : [3] 1 -> out=2;99;1
__attribute__((overloadable)) int pick(const int *p) { return 1; }
__attribute__((overloadable)) int pick(int *p) { return 2; }
__attribute__((overloadable)) long smoothstep(long a, long b, long c) { return 99; }
kernel void k(global int *out, int n) {
    out[0] = pick(&n), out[1] = smoothstep(1L, 2L, n), out[2] = pick((const int *)&n);
}

// except Oclgrind
// options -cl-single-precision-constant
// runs 1 : [1]=1,2,3,4 [2] -> out=3;29
kernel void k(global int4 *x, global int *out) { int4 v = *x; out[0] = v.zw[0], out[1] = 0.29 * 100; }

// The failed store changes the step of the second loop.
// faults 1 : [4] 2 ! has 2 elements
kernel void k(global int *o, int n) {
    int step[2] = { 1, 1 };
    for (int d = 0; d <= n; d++) step[d] = n - d;
    for (int j = 0; j < 4; j += step[0]) o[j] += 1;
}

// The second group waits for a store that has failed in the first.
// faults 8/4 : [2] [1]=5 ! with the index 5
kernel void k(global int *flag, global const int *at) {
    local int seen;
    if (get_group_id(0) == 0) { atomic_xchg(&flag[at[0]], 1); }
    else for (;;) {
        if (get_local_id(0) == 0) seen = atomic_add(&flag[0], 0);
        barrier(CLK_LOCAL_MEM_FENCE);
        int has_come = seen;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (has_come) break;
    }
}

// rejects precision above 64
kernel void k(global int *x) { printf("%.80x\n", x[0]); }

// rejects a packed member that holds pointers
typedef struct { float4 v; global float4 *p; } In;
typedef struct __attribute__((packed)) { char c; In in; } Out;
kernel void k(global float4 *o) { Out s = { 1, { o[1], o } }; In *q = &s.in; q->v *= o[3]; }

// The step looks the same in every round, so that the offset would be a multiple of 16 bytes.
// runs 1 : [64]=1 [8]=0;1;2;3;4;5;6;7
kernel void k(global float *p, global int *shifts) {
    int sum = 0;
    for (int k = 0; k < get_global_size(0) + 1; k++) {
        int step = 1 << shifts[k];
        global float4 *q = (global float4 *)(p + 16 + (sum - k * step));
        *q = *q * *q + 2;
        sum += step;
    }
}

// rejects the attribute `weak`
int __attribute__((overloadable)) f(int x) { return 1; }
int __attribute__((overloadable, weak)) f(float x) { return 2; }
kernel void k(global int *o) { o[0] = f(1.5f); }

// rejects this assertion fails: too small
kernel void k(global int *o) { _Static_assert(sizeof(*o) == 8, "too small"); }

// PoCL before 7 sent every work-item the way of the first, in this and the next five.
// runs 4/4 : [4] 1 -> o=0;1;1;1
kernel void k(global int *o, int m) {
    switch (m) {
    case 1: barrier(CLK_LOCAL_MEM_FENCE); if (get_global_id(0) == 0) break;
    default: atomic_inc(o + get_global_id(0));
    }
}

// runs 4/4 : [4] 2 -> o=6;0;6;0
kernel void k(global int *o, int m) {
    int i = get_global_id(0);
    if (m < 3) { barrier(CLK_LOCAL_MEM_FENCE); if (i & 1) return; o[i]++; }
    o[i] += 5;
}

// runs 4/4 : [4] 2 -> o=0;7;0;7
kernel void k(global int *o, int m) {
    int i = get_global_id(0);
    switch (m) {
    case 2: barrier(CLK_LOCAL_MEM_FENCE); if (i & 1) atomic_inc(o + i);
    case 1: o[i] *= 7;
    }
}

// runs 4/4 : [4] 3 2 -> o=3;4;3;4
kernel void k(global int *o, int n, int m) {
    int i = get_global_id(0);
    for (int round = 0; round < n; round++) {
        if (round == 0) continue;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (round == m) { if (i & 1) atomic_inc(o + i); continue; }
        barrier(CLK_LOCAL_MEM_FENCE);
        o[i] += 3;
    }
}

// runs 4/4 : [4] 3 2 -> o=12;0;12;0
kernel void k(global int *o, int n, int m) {
    int i = get_global_id(0);
    for (int round = 0; round < n; round++) {
        if (round != m) { barrier(CLK_LOCAL_MEM_FENCE); if (i & 1) continue; o[i]++; }
        o[i] *= 2;
    }
}

// runs 4/4 : [4] 2 -> o=6;5;1;5
kernel void k(global int *o, int m) {
    int i = get_global_id(0);
    switch (m) {
    case 1: o[i] = 2; break;
    case 2: barrier(CLK_LOCAL_MEM_FENCE); if (i & 1) break; o[i]++; if (i) return; break;
    }
    o[i] += 5;
}

// llvmpipe drops the low bits of these addresses.
// runs 2/2 : [2] [2]=67305985;134678021 1 -> o=84148994;100992003
kernel void k(global uint *o, global const uint *x, int n) {
    local uint words[2];
    int i = get_global_id(0);
    words[i] = x[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    o[i] = *(local uint *)((local char *)words + n + i);
}

// Oclgrind forgets the alignment of a store to one lane.
// except Oclgrind
// runs 2/2 : [2] 1 -> o=1792;2304
kernel void k(global uint *o, int n) {
    local uint words[3];
    int i = get_global_id(0);
    words[i] = 0, words[2] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    local uint2 *pair = (local uint2 *)((local char *)words + n);
    if (i) pair->y = 9;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!i) pair->x += 7;
    barrier(CLK_LOCAL_MEM_FENCE);
    o[i] = words[i];
}

// runs 1 : [2] [2]=67305985;134678021 1 -> o=84148994;1537
kernel void k(global uint *o, global const uint *x, int n) {
    uint words[2] = { x[0], x[1] };
    uint *between = (uint *)((char *)words + n);
    o[0] = *between;
    *between = 6;
    o[1] = words[0];
}

// It copies structs in words, wherever they start.
// runs 4/4 : [4] [3]int=67305985;134678021;202050057 -> o=120310;90607;60904;31201
typedef struct { uchar r, g, b; } Pixel;
kernel void k(global uint *o, global const Pixel *x) {
    local Pixel shared[4];
    int i = get_global_id(0);
    Pixel own = x[i];
    shared[i] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    Pixel other = shared[3 - i];
    o[i] = other.r + own.b * 100 + other.b * 10000;
}

// unless this version of the driver garbles
// runs 1 : [1] [2]int=197121;328707 -> o=50332418
typedef struct __attribute__((packed)) { uchar tag; uint value; ushort more; uchar last; } Packed;
kernel void k(global int *o, global const Packed *x) {
    Packed copy = x[get_global_id(0)];
    o[get_global_id(0)] = copy.value;
}

// needs images
// runs 4 : [4] [4]=0;1;0;1 2x2=7 clamp -> o=7;1;7;1
kernel void k(global int *o, global const int *x, read_only image2d_t image, sampler_t sampler) {
    int i = get_global_id(0);
    switch (x[i]) {
    case 0: o[i] = read_imagef(image, sampler, (int2)(0)).x; break;
    default: o[i] = get_image_channel_order(image) == CLK_RGBA && get_image_channel_data_type(image) == CLK_FLOAT;
    }
}

// Intel's compiler finds that the address is the same for all, and stores although all have returned.
// runs 128/64 : [10] [128] 10 4 0 -> marks=0
kernel void k(global int *marks, global int *out, int n, int m, ulong limit) {
    int i = get_global_id(0), none = i;
    if (get_global_id(0) >= limit) return;
    none -= none;
    if (none < none) for (int round = 0; round < m; round++) if (i >= n) return;
    *(marks + n - 1 - min((uint)(UINT_MAX + 3 * none), (uint)n - 1)) = -1;
    out[i] = 1;
}

// Its vectoriser recursed without end on these loops.
// runs 16 : [16] 16
kernel void k(global uint *sums, int n) {
    float fuel = 0;
    int step = get_global_id(0) + n, first = hadd(0, 2);
    for (; first != step; first += step) if ((fuel += 1.0f) > 12.0f) break;
    for (int at = n + first; at == (get_global_id(0) ^ first); at -= step) {
        if ((fuel += 1.0f) > 12.0f) break;
        if ((uint)at < n) atomic_add(&sums[at], mul_hi((uint)at, (uint)get_group_id(0)));
    }
}

// Old rusticl compares wrongly inside each of these. Oclgrind's own `mad_sat` is wrong.
// except Oclgrind
// runs 1 : [4] [1]=-3 -> o=-3;-3;1;-8
kernel void k(global int *o, global const int *x) {
    long wide = x[0];
    o[0] = wide % 4, o[1] = convert_short_sat(wide), o[2] = any(convert_long2((int2)(x[0]))), o[3] = mad_sat(wide, 3L, 1L);
}

// NVIDIA's assembler gave `at` a high word of -1.
// runs 64/64 : [14] 14 -> o=24;13x0
kernel void k(global int *o, int n) {
    for (int round = 0; round < n / 4; round++) {
        long at = mul_hi((uint)round, (uint)round) - (uchar)get_global_id(0) / ((get_local_id(0) & 7) + 1);
        if (at >= 0 && at < n) atomic_inc(o + at);
    }
}

// PoCL before 7 crashed on a barrier in a test, and in an operand that may be skipped.
// runs 8/4 : [8] -> o=5;5;5;5;6;0;6;0
int odd(void) { barrier(CLK_LOCAL_MEM_FENCE); return get_local_id(0) & 1; }
kernel void k(global int *o) {
    if (get_group_id(0) & 1) { if (odd()) return; atomic_inc(o + get_global_id(0)); }
    o[get_global_id(0)] += 5;
}

// runs 8/4 : [8] -> o=105;105;105;105;105;6;105;6
int odd(void) { barrier(CLK_LOCAL_MEM_FENCE); return get_local_id(0) & 1; }
kernel void k(global int *o) {
    int i = get_global_id(0);
    if (get_group_id(0) & 1 && odd()) atomic_inc(o + i); else atomic_add(o + i, 100);
    o[i] += 5;
}

// Its compiler aborted.
// runs 12/4 : [12] 5 -> o=1;1;2;2;1;1;2;2;101;101;102;102
kernel void k(global int *o, int n) {
    global int *own = o + get_global_id(0);
    if (get_group_id(0) & 2) switch (get_group_id(0) & 3) {
    case 2:
        if (get_group_id(0) < 4) { if (n == 4) return; barrier(CLK_LOCAL_MEM_FENCE); }
        atomic_add(own, 100);
    }
    if (get_local_id(0) & 2) atomic_inc(own);
    atomic_inc(own);
}

// runs 4/4 : [4] -> o=100;101;102;103
typedef struct __attribute__((packed)) { uchar tag; int value; } Packed;
kernel void k(global int *o) {
    local Packed all[4];
    int i = get_local_id(0);
    all[i].tag = 7, all[i].value = 100 + i;
    barrier(CLK_LOCAL_MEM_FENCE);
    o[i] = all[i].value;
}

// unless this version of the driver garbles
// runs 4/4 : [4] -> o=103;102;101;100
typedef struct { int a; uchar b; uint c __attribute__((packed)); } Odd;
kernel void k(global int *o) {
    local Odd all[4];
    int i = get_local_id(0);
    Odd own = { 1, 2, 100 + i };
    all[i] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    o[i] = (all + 3 - i)->c;
}

// unless this version of the driver garbles
// runs 1 : [1] [3]=1,2,3 1 -> o=28
typedef struct { short a, b, c; } Pair;
kernel void k(global int *o, global const Pair *x, int n) {
    Pair first[3] = { { 4, 5, 6 }, x[0] }, second[3] = { { 4, 5, 6 }, x[1] };
    o[0] = first[n].c + second[n].a + 3 * second[n].b + 6 * second[n].c;
}

// Mesa 22 trapped as it compiled the division.
// runs 8/8 : [8]=3 21 3 -> own=3
kernel void k(global uint *own, int n, int m) {
    int i = get_global_id(0), same = i;
    uint hash = 1;
    float fuel = 0;
    if (same < same || same >= same) return;
    uint key = ((int4)(same, 1, i, m)).w;
    do {
        if ((fuel += 1.0f) > 12.0f) break;
        switch (key & 3) { case 2: own[i] += hash; }
        for (int at = min(i, n - 1); at >= 0; at -= 5) { int big = INT_MIN / (m - m - 1); hash += min(big, 255); }
    } while (key != key - LONG_MAX);
}

// Its vectoriser recursed without end on this loop too.
// runs 8/4 : [8] [8] [8]=3 8 0 5
kernel void k(global uint *own, global int *marks, global const int *data, int n, int m, int first) {
    uint i = get_global_id(0), hash = 1;
    float fuel = 0;
    for (int round = 0; round < m + 3; round++) {
        uchar power = max(first, 32);
        for (; power < m; power *= (short)round) {
            if ((fuel += 1.0f) > 12.0f) break;
            long at = data[i % n];
            if (at >= 0 && at < n) marks[at] = -1;
        }
        hash = hash * 33 + power;
    }
    own[i] += hash;
}

// It read `list` at the index of the first work-item in the branch, although none was in it.
// faults 32x1/16x1 : [32] [10]=3 [10] [10] [10]=4;3;3;5;4;1;0;0;3;7 [10]=6.5;6;9.5;3;6;6;7.5;3.5;4.5;2.5 [16] 10 3 1 4294967296 ! `reals` has 10 elements
int product(int a, int b) { if (a != b) return a * b; return b; }
void stir1582(uint *hash, uint value) { *hash = *hash * 17 + value; }
kernel void k(global uint *out, global uint *own, global int *marks, global uint *sums, global const int *data,
              global const float *reals, local int *tile, int n, int m, int edge, ulong wide) {
    const int i = get_global_id(0), me = get_local_id(0);
    uint hash = 1;
    int list[5] = {0, 3, i, 2, m};
    int steps[6] = {5, 4, 3, 2, 1, 9};
    uchar v1 = i;
    for (int r2 = 0; r2 < m; r2++) {
        if (v1 >= i & v1 < i) {
            atomic_add(&sums[0], 1);
        }
        else {
            int v3 = (int)floor(NAN);
            if (i < n) { v3 = own[i]; marks[i] = -1; }
            hash += min(v3, 255);
            hash = hash * 31 + (convert_uchar4((float4)(reals[(v3 * (4))], 0.5f, 1, 2)).x + min((int)(v3 * get_local_id(0)), (int)i));
            hash = hash * 33 + v3;
        }
        (*(int *)((char *)steps + min((uint)(i + v1), 20u))) = me;
        hash = hash * 33 + v1;
    }
    if (v1 < max(me, (int)v1)) {
        if (i >= n) {
            global const int *p4 = &data[data[clamp((int)v1, 0, max(n - 1, 0))]];
            int v5 = (list[data[(i < n ? i : 0)]] << product(get_local_id(0), v1));
            hash = hash * 33 + v5;
        }
    }
    switch (v1 & 3) {
        case 1: {
            stir1582(&hash, 0x80000000);
        }
        default: {
            int v7 = 255;
            if (i < n) { v7 = own[i]; marks[i] = -1; }
        }
    }
}

// Mesa let these wrap.
// runs 1 : [4] -> o=255;2147483647;127;65535
kernel void k(global int *o) {
    o[0] = add_sat((uchar)255, (uchar)1), o[1] = add_sat(INT_MAX, 1);
    o[2] = sub_sat((char)0, (char)-128), o[3] = add_sat((ushort2)(65535), (ushort2)(1)).y;
}

// With AVX-512, PoCL 7 gave zeros.
// runs 32/16 : [32] [32]=1;5;-5;16 -> down=0;2;-3;8
kernel void k(global int *down, global const int *x) { down[get_global_id(0)] = (int)floor(x[get_global_id(0)] * 0.5f); }

// ---- Ways that join. Intel's vectoriser gave all work-items the value of one.

// runs 32/16 : [32] [32] [32]=1;5;2;0 20 2 -> out=2;5;2;2
kernel void k(global int *out, global int *marks, global const int *data, int n, int m) {
    int i = get_global_id(0), value = 1;
    if (data[i] > 2) {
        if (n > 3) marks[i] = 1;
        if (m > 1) marks[i] += 4;
        value = data[1];
        marks[i] *= 2;
    } else {
        if (i < n) marks[i] = 3;
        if (data[i]) marks[i] ^= marks[i] / 9;
        if (data[2]) marks[i]++;
        value = data[2];
    }
    out[i] = value;
}

// runs 32/16 : [32] [32] [32]=1;5;2;0 20 2 -> out=5;11;5;5
kernel void k(global int *out, global int *marks, global const int *data, int n, int m) {
    int i = get_global_id(0), value = 1;
    for (int round = 0; round < m; round++) {
        out[i] += value;
        if (data[i] > 2) {
            if (n > 3) marks[i] = 1;
            if (m > 1) marks[i] += 4;
            value = data[1];
            marks[i] *= 2;
            continue;
        }
        if (i < n) marks[i] = 3;
        if (data[i]) marks[i] ^= marks[i] / 9;
        if (data[2]) marks[i]++;
        value = data[2];
    }
    out[i] += value;
}

// The optimiser made such a branch, with a copy of the loop in each arm.
// runs 32/16 : [32] 3 -> out=3x179860;29x71944
kernel void k(global uint *out, int m) {
    int i = get_global_id(0), sum = 2;
    uint hash = 1;
    for (int round = 0; round < m; round++) { sum += (i <= 2) * round; hash = hash * 33 + round; }
    out[i] = sum * hash;
}

// The vectoriser recursed without end on these loops.
// runs 32/16 : [32] 2 -> out=1;1090;1187011;1292654980
kernel void k(global uint *out, ulong count) {
    uint hash = 1;
    for (ulong outer = 0; outer < (get_global_id(0) & 3); outer++)
        for (ulong inner = 0; inner < count; inner++) hash = hash * 33 + inner;
    out[get_global_id(0)] = hash;
}

// ---- Rows of elements, which are checked together where they fit

// The first group's row starts before `x`, and the last one's ends after it.
// runs 64/16 : [62]=1;2 [62] 62 -> y=1;2
// faults 64/16 : [61]=1;2 [62] 62 ! with the index 61, but
// runs 64/16+1 : [3]=7 [3] 3 -> y=7
kernel void k(global const int *x, global int *y, int n) {
    int i = get_global_id(0);
    if (i >= 1 && i <= n) y[i - 1] = x[i - 1];
}

// runs 64/16 : [60]=1;2 [60] 60 -> y=2;1
// faults 64/16 : [60]=1;2 [59] 60 ! with the index 59, but
kernel void k(global const long *x, global long *y, uint n) {
    size_t i = get_global_id(0);
    uint same = i;
    if (same < n) y[same] = 3 - x[i];
}

// An element keeps its type, and so does an assignment.
// runs 64/16 : [60]=1 [60] [60] 60 -> y=7 z=5
kernel void k(global const uchar *x, global uchar *y, global int *z, int n) {
    int i = get_global_id(0);
    if (i < n) z[i] = clz(y[i] = clz(x[i]));
}

// PoCL 3.1 sent every work-item the way of the first, once two hidden loops had the same test.
// runs 32/16 : [32] [32]=1;5;2;0 9 2 -> out=1;35;1157;38183
// faults 32/16 : [32] [32]=1;5;99;0 9 2 ! with the index 99
kernel void k(global uint *out, global const int *data, int n, int m) {
    int i = get_global_id(0);
    uint hash = 1;
    if (data[i % n] > 4 && m > 1) { }
    for (int round = 0; round < 3; round++) { }
    if (m > 1) {
        for (int round = 0; round < (i & 3); round++) {
            short value = round;
            if (n <= 12) value = data[data[m]];
            hash = hash * 33 + value;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[i] += hash;
}

// ---- PoCL takes a block for uniform if a uniform branch leads there, and kept one `value` for a whole group.

// runs 32/16 : [32] [32]=1;5;2;0 2 -> out=5;1;5;5
kernel void k(global int *out, global const int *data, int m) {
    int i = get_global_id(0), value = 1;
    if (m > 2 || data[i] < 3) value = data[1];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = value;
}

// runs 32/16 : [32] [32]=1;5;2;0 2 -> out=5;1;5;5
kernel void k(global int *out, global const int *data, int m) {
    int i = get_global_id(0), value = m > 1 && data[i] > 3 ? 1 : data[1];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = value;
}

// runs 32/16 : [32] [32]=1;5;2;0 2 -> out=5;1;5;5
kernel void k(global int *out, global const int *data, int m) {
    int i = get_global_id(0), value = 1;
    switch (m) { case 2: if (data[i] > 3) break; case 7: value = data[1]; }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = value;
}

// runs 32/16 : [32] [32]=1;5;2;0 2 -> out=5;1;5;5
int choose(global const int *data, int m) {
    if (m > 1) { if (data[get_global_id(0)] > 3) return 1; }
    return data[1];
}
kernel void k(global int *out, global const int *data, int m) {
    int value = choose(data, m);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = value;
}

// runs 32/16 : [32] [32]=1;5;2;0 2 -> out=5;1;5;5
kernel void k(global int *out, global const int *data, int m) {
    int i = get_global_id(0), value = 1;
    if (m > 2) value = data[1]; else if (data[i] < 3) value = data[1];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = value;
}

// ---- Intel's vectoriser gave all work-items the first one's element, after a choice between two private arrays.

// runs 32/16 : [32] [32]=1;5;2;9 2 -> out=7;12;107;34
kernel void k(global int *out, global const int *data, int m) {
    int i = get_global_id(0), first[4] = {1, 2, m, 4}, second[4] = {5, [3] = 8, [1] = 6, 7};
    first[i & 3] += (i & 3) * 10;
    second[data[i] & 3] += 100;
    int *chosen = data[i] > 2 ? first : second;
    out[i] = chosen[data[i] > 2 ? i & 3 : m & 3];
}

// ---- Intel's optimiser merged the branches on one test, and its vectoriser then missed their join.

// runs 4/4 : [4] [4]=1;5;2;9 1 2 3 -> out=104;204;204;204
// runs 4/4 : [4] [3]=1;5;2 1 2 3 -> out=104;204;204;204
kernel void k(global uint *out, global const int *data, int n, int m, int edge) {
    int i = get_global_id(0), first[4] = {1, 2, m, 4}, second[4] = {5, 3, 7, n};
    uint hash = 1;
    long add = edge;
    hash += i < n ? data[m & 3] : data[n & 3];
    if (i < n) hash = hash * 33 + add; else hash = hash * 33 + add;
    hash += i < n ? first[m & 3] : second[n & 3];
    out[i] = hash;
}

// ---- It gave a wrong result or hung if it found only after vectorising that no work-item gets to a loop.

// runs 32/16 : [32] [32]=5;6;3;2 40 3 -> out=0;2;4;6
uint find(global const int *data, int n, int m) {
    int i = get_global_id(0), step = n;
    uint at = 1;
    if (i < n) {
        if (i < n) return at;
        if (m == 1) {
            step = data[i % n] > 4 ? data[data[1]] + data[data[4]] : data[data[2]] - data[data[5]];
            if (data[i % n] > 4) at = at * 33 + step;
            else while (data[at & 3] > 4 && at & 7) at++;
        }
    }
    return at + (at & 4 ? data[data[1]] : data[data[2]]) + step;
}
kernel void k(global uint *out, global const int *data, int n, int m) {
    int i = get_global_id(0);
    uint sum = 0;
    for (int round = 0; round < (i & 3); round++) sum += find(data, n, m) + find(data, n, m);
    out[i] = sum;
}

// ---- PoCL 5 crashed on nested branches that join at a barrier in a loop.

// runs 32/16 : [32] [32]=1;5;2;0 9 2 -> out=2;0;2;2
kernel void k(global int *out, global const int *data, int n, int m) {
    int i = get_global_id(0), value = 0;
    float real = 0;
    for (int round = 0; round < m; round++) {
        if (n > 12) { if (i >= n) real += data[m]; }
        else if (data[i] <= 4 || m <= 1) value = data[data[m]];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[i] = value + real;
}

// ---- LLVM 15 aborted under rusticl, with AVX2, if a 64-bit test chose between two `int`s from before a barrier.

// runs 8/4 : [8] [1]=2 [2]=7;-9 -> out=7;7;-9;-9
kernel void k(global long *out, global const long *limit, global const int *data) {
    int first = data[0], second = data[1];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = get_local_id(0) < limit[0] ? first : second;
}

// ---- Intel's vectoriser crashed on a choice between arrays in two structs.

// runs 32/16 : [32] 2 1 -> out=0;0;5;0
typedef struct { int values[4]; } Row;
kernel void k(global int *out, int n, int m) {
    int i = get_global_id(0);
    Row first = {0}, second = {0};
    first.values[i & 3] = 5;
    second.values[i & 3] = 7;
    out[i] = m ? first.values[n] : second.values[n];
}

// runs 32/16 : [32] 2 1 -> out=1;1;6;1
typedef struct { int values[4]; } Row;
int choose(Row first, Row second, int n, int m) {
    first.values[n] += 1;
    second.values[m] += 2;
    return m ? first.values[n] : second.values[n];
}
kernel void k(global int *out, int n, int m) {
    int i = get_global_id(0);
    Row first = {0}, second = {0};
    first.values[i & 3] = 5;
    second.values[i & 3] = 7;
    out[i] = choose(first, second, n, m) + first.values[n] - (i % 4 == 2 ? 5 : 0);
}

// ---- PoCL ran the first work-item twice in a group that is one wide.

// except Oclgrind
// runs 1x4/1x4 : [4] [4]=1 -> out=1
// runs 1x1x8/1x1x4 : [8] [4]=1 -> out=1
// runs 1x64 : [64] [4]=1 -> out=1
// runs 1023x8 : [1023*8] [4]=1 -> out=1
// runs 257x32 : [257*32] [4]=1 -> out=1
kernel void k(global int *out, global const int *data) {
    int i = (get_global_id(2) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
    switch (i & 3) {
        case 0: out[i] += 1; break;
        case 1: out[i] += data[1]; break;
        case 2: out[i] += data[2] * data[1]; break;
        case 3: out[i] += data[0] * data[2];
    }
}

// runs 2x4/1x4 : [8] 1 -> out=3
// runs 2x4/1x4 : [8] 0 -> out=1
// faults 2x4/1x4 : [8] 2 ! (work-item [1, 3])
kernel __attribute__((reqd_work_group_size(1, 4, 1))) void k(global int *out, int m) {
    int i = get_global_id(1) * 2 + get_global_id(0);
    out[i] += 1;
    if (m > 0) { barrier(CLK_GLOBAL_MEM_FENCE); out[i + (m > 1 ? out[i] : 0)] += m > 1 ? 0 : 2; }
}

// Such a launch swaps two axes, which the kernel must not see.
// runs 2x6x4/1x3x2+5x7x9 : [21] -> out=6;0;1;2;1;2;5;12;2;1;6;3;2;7;12;1;1;4;2;2;9
// runs 2x6x4/1x1x2+5x7x9 : [21] -> out=6;0;1;2;1;2;5;12;0;5;6;1;6;7;12;1;1;4;2;2;9
kernel void k(global int *out) {
    if (get_global_id(0) != 6 || get_global_id(1) != 12 || get_global_id(2) != 12) return;
    for (uint axis = 0; axis < 3; axis++) {
        int answers[7] = {get_global_id(axis), get_local_id(axis), get_group_id(axis), get_global_size(axis),
            get_local_size(axis), get_num_groups(axis), get_global_offset(axis)};
        for (int at = 0; at < 7; at++) out[axis * 7 + at] = answers[at];
    }
}

// needs __opencl_c_work_group_collective_functions
// options -cl-std=CL3.0
// runs 2x4/1x4+3x5 : [8] -> out=400;500;402;502;404;504;406;506
kernel void k(global int *out) {
    int own = get_global_linear_id();
    out[own] = work_group_broadcast(own, 0, 2) * 100 + get_local_linear_id() * 2;
}

// ---- llvmpipe ignores a branch that is nested more than 80 deep.

// unless nested more than 80 deep
// runs 96/16 : [96] [96]=^1 -> out=0
#define ONE(n) case n: out[i] = data[n] - i; break;
#define FOUR(n) ONE(n) ONE(n + 1) ONE(n + 2) ONE(n + 3)
#define SIXTEEN(n) FOUR(n) FOUR(n + 4) FOUR(n + 8) FOUR(n + 12)
kernel void k(global int *out, global const int *data) {
    int i = get_global_id(0);
    out[i] = 1;
    switch (i) { SIXTEEN(0) SIXTEEN(16) SIXTEEN(32) SIXTEEN(48) SIXTEEN(64) SIXTEEN(80) }
}

// runs 72/8 : [72] [72]=^1 -> out=0
#define ONE(n) case n: out[i] = data[n] - i; break;
#define EIGHT(n) ONE(n) ONE(n + 1) ONE(n + 2) ONE(n + 3) ONE(n + 4) ONE(n + 5) ONE(n + 6) ONE(n + 7)
kernel void k(global int *out, global const int *data) {
    int i = get_global_id(0);
    out[i] = 1;
    switch (i) { EIGHT(0) EIGHT(8) EIGHT(16) EIGHT(24) EIGHT(32) EIGHT(40) EIGHT(48) EIGHT(56) EIGHT(64) }
}

// ---- PoCL gave wrong values, and wrote out of bounds, after a choice between work-item functions or their axes.

// runs 4x6/2x2+5x7 : [24] 0 -> out=205;205;215;215
// runs 4x6/2x2+5x7 : [24] 1 -> out=8x307;8x317;8x327
// runs 4x6/2x2+5x7 : [24] 9 -> out=100
kernel void k(global int *out, uint axis) {
    int i = (get_global_id(1) - 7) * 4 + get_global_id(0) - 5;
    out[i] = get_num_groups(axis) * 100 + get_group_id(axis) * 10 + get_global_offset(axis);
}

// runs 4x6/2x2+5x7 : [24] 1 -> out=8x307;8x317;8x327
kernel void k(global int *out, uint axis) {
    int i = (get_global_id(1) - 7) * 4 + get_global_id(0) - 5;
    out[i] = (axis ? get_num_groups(1) : get_num_groups(0)) * 100 + (axis ? get_group_id(1) : get_group_id(0)) * 10
        + (axis ? get_global_offset(1) : get_global_offset(0));
}

// runs 4x6/2x3 : [24] 1 -> out=4x0;4x1;4x2;4x3;4x4;4x5
// runs 4x6/2x3 : [24] 0 -> out=0;1;2;3
uint choose(uint axis) { return axis ? get_global_id(1) : get_global_id(0); }
kernel void k(global int *out, uint axis) { out[get_global_id(1) * 4 + get_global_id(0)] = choose(axis); }

// runs 4x6/2x3+5x7 : [24] [1]=77 1 -> out=9
kernel void k(global int *out, global const ulong *data, uint asks) {
    int i = (get_global_id(1) - 7) * 4 + get_global_id(0) - 5;
    out[i] = asks ? get_global_offset(1) : data[0];
    out[i] += asks ? get_work_dim() : *(global const uint *)data;
}

// ---- Intel dropped the stores to one of two private arrays, in the part of a group that fills no vector.

// runs 6/3 : [6] [6]=1 -> out=2;12
// runs 40/20 : [40] [40]=1 -> out=2;12
kernel void k(global uint *out, global const uint *data) {
    uint i = get_global_id(0), first[4] = {1, 2, 3, i}, second[4] = {11, 12, 13, i};
    out[i] = i & 1 ? second[data[i] & 3] : first[data[i] & 3];
}

// options -cl-std=CL3.0
// needs __opencl_c_generic_address_space
// runs 6/3 : [6] [6]=1 -> out=2;12
uint choose(const uint *first, const uint *second, global const uint *data, uint i) {
    return i & 1 ? second[data[i] & 3] : first[data[i] & 3];
}
kernel void k(global uint *out, global const uint *data) {
    uint i = get_global_id(0), first[4] = {1, 2, 3, i}, second[4] = {11, 12, 13, i};
    volatile uint zeros[2][2] = {0};
    out[i] = choose(first, second, data, i) + zeros[data[i] & 1][data[i] & 1];
    barrier(CLK_GLOBAL_MEM_FENCE);
}

// ---- PoCL 7 gave all work-items one copy of an array that is named between only two barriers.

// runs 8/4 : [8] 1 1 -> out=0;1;2;3
kernel void k(global uint *out, uint takes_own, uint at) {
    uint me = get_local_id(0), nines[4] = {9, 9, 9, 9};
    barrier(CLK_LOCAL_MEM_FENCE);
    uint own[4] = {me, me, me, me}, *chosen = takes_own ? own : nines;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = chosen[at];
}
