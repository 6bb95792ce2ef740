#ifdef __clang__
#pragma clang diagnostic ignored "-Weverything"
#endif
#if __OPENCL_C_VERSION__ >= 120
#define CLHPP_STATIC static inline
#else
#define CLHPP_STATIC
#endif
#ifdef CLHPP_NO_INLINING
#define CLHPP_FUNCTION __attribute__((noinline))
#define CLHPP_INLINE CLHPP_FUNCTION
#elif defined CLHPP_ALL_INLINED
#define CLHPP_FUNCTION CLHPP_STATIC __attribute__((always_inline))
#define CLHPP_INLINE CLHPP_FUNCTION
#else
#define CLHPP_FUNCTION CLHPP_STATIC
#define CLHPP_INLINE CLHPP_STATIC __attribute__((always_inline))
#endif

// Undoes the swap of a launch's first axis with another. AXES puts three sizes or ids into the driver's order.
#ifdef CLHPP_FIRST_AXIS
#define CLHPP_AXIS(axis) (axis == 0 ? CLHPP_FIRST_AXIS : axis == CLHPP_FIRST_AXIS ? 0 : axis)
#define get_global_id(axis) get_global_id(CLHPP_AXIS(axis))
#define get_local_id(axis) get_local_id(CLHPP_AXIS(axis))
#define get_group_id(axis) get_group_id(CLHPP_AXIS(axis))
#define get_global_size(axis) get_global_size(CLHPP_AXIS(axis))
#define get_local_size(axis) get_local_size(CLHPP_AXIS(axis))
#define get_enqueued_local_size(axis) get_enqueued_local_size(CLHPP_AXIS(axis))
#define get_num_groups(axis) get_num_groups(CLHPP_AXIS(axis))
#define get_global_offset(axis) get_global_offset(CLHPP_AXIS(axis))
#define CLHPP_PLACE(axis) (get_global_id(axis) - get_global_offset(axis))
#define get_global_linear_id() \
    ((CLHPP_PLACE(2) * get_global_size(1) + CLHPP_PLACE(1)) * get_global_size(0) + CLHPP_PLACE(0))
#endif
#ifndef CLHPP_FIRST_AXIS
#define CLHPP_AXES(x, y, z) x, y, z
#elif CLHPP_FIRST_AXIS == 1
#define CLHPP_AXES(x, y, z) y, x, z
#else
#define CLHPP_AXES(x, y, z) z, y, x
#endif

// PIN makes a `query`, whose value is not `never`, and uses it at no cost. PINNED gives the value. `queries.rs` has
// the reason.
#ifdef CLHPP_HIDE_UNIFORM_LOOPS
#define CLHPP_PIN(name, query, never) size_t name = query; __builtin_assume(name != (size_t)never);
#define CLHPP_PINNED(name, query) name
#else
#define CLHPP_PIN(name, query, never)
#define CLHPP_PINNED(name, query) query
#endif

// Starts a loop. No work-item has so large an id, but the driver must assume that some skip the loop. Each
// use tests another bit, or the optimiser would copy the code between two of them, with its branch to a barrier.
#ifdef CLHPP_HIDE_UNIFORM_LOOPS
#define CLHPP_NEVER ((get_local_id(0) & 1U << (20 + __COUNTER__ % 12)) != 0)
#define CLHPP_LOOP if (!CLHPP_NEVER)
#else
#define CLHPP_LOOP
#endif

// Starts a round of a loop. With a second exit, which no work-item takes, the driver keeps each one's values.
#ifdef CLHPP_SECOND_EXIT
#define CLHPP_ROUND if (clhpp->zero) break;
#else
#define CLHPP_ROUND
#endif

// Makes the `step` of a `counter`. PoCL 5 and 6 note the address of one that counts from 0 as uniform, and then free
// it. A value that gets the same address is not kept for each work-item at a barrier. No square is 5, but the
// compiler knows that only for constants, so it can still unroll a loop fully.
#ifdef CLHPP_HIDE_COUNTERS
#define CLHPP_COUNT(counter, step) (counter ^= (uint)counter * (uint)counter == 5, step)
#else
#define CLHPP_COUNT(counter, step) step
#endif

// Makes a `call` that holds a barrier. PoCL 5 crashes if, in a loop, nested branches all join right at one.
// With a branch between them, which no work-item takes, they join earlier.
#ifdef CLHPP_JOIN_BEFORE_BARRIERS
#define CLHPP_JOINED(call) (({ if (CLHPP_NEVER) { CLHPP_PAD } }), call)
#else
#define CLHPP_JOINED(call) call
#endif

// PoCL's usual method for barriers fails where paths join right at one, or where a loop has no exit.
// - ARM is a label of a `switch` that holds a barrier. Falling through it passes none.
// - MEET comes before a loop that holds one, and after such a `switch`.
// - PAD joins the paths at the end of such a branch or body.
// - TEST makes the test of a branch that holds no barrier seem to differ among work-items.
// - TESTED qualifies what the compiler must not see through: the test of a loop without a step, which it
//   could find endless, the kind of a jump that has landed, and the value of an operator that skips a barrier.
#if defined CLHPP_HIDE_UNIFORM_LOOPS && !defined CLHPP_DECOY_LOOP
#define CLHPP_ARM(label) if (0) { label: CLHPP_MEET CLHPP_PAD }
#define CLHPP_MEET CLHPP_JOINED(barrier(CLK_LOCAL_MEM_FENCE));
#define CLHPP_PAD volatile uchar clhpp_pad = 0;
#define CLHPP_TEST(x) (x | CLHPP_NEVER)
#define CLHPP_TESTED volatile
#else
#define CLHPP_ARM(label) label:
#define CLHPP_MEET
#define CLHPP_PAD
#define CLHPP_TEST(x) x
#define CLHPP_TESTED
#endif

// Starts a kernel that has barriers. PoCL 7 has two ways to compile those, and its usual one gets many
// wrong. It takes the other if a loop with a barrier has two exits. No work-group enters this one.
// That way loses a variable whose only use in such a loop is to be copied, unless the copy is `volatile`. It gives
// all work-items one copy of a variable that is named on only one side of a barrier, although a pointer may cross.
// So USE, which costs nothing, names it on both.
#ifdef CLHPP_DECOY_LOOP
#define CLHPP_BARRIERS if (get_group_id(0) >= get_num_groups(0)) for (volatile bool stays = true; stays;) { \
    barrier(CLK_LOCAL_MEM_FENCE); if (!stays) break; barrier(CLK_LOCAL_MEM_FENCE); }
#define CLHPP_COPIED volatile
#define CLHPP_USE(name) (void)__builtin_assume_aligned((void *)&name, 1, 0);
#else
#define CLHPP_BARRIERS
#define CLHPP_COPIED
#define CLHPP_USE(name)
#endif

// Hides the value of `x` from the compiler. A group's id is always less than the number of groups. The factor
// of 1 is for PoCL 7 with AVX-512, which gets `floor` wrong for a float that comes from an integer operation.
#ifdef CLHPP_HIDE_FLOATS
#define CLHPP_GROUP_ZERO ((uint)get_group_id(0) - min((uint)get_group_id(0), (uint)get_num_groups(0)))
#define CLHPP_HIDE(x, real, bits) \
    x = as_##real((bits)(as_##bits((real)(x)) ^ (bits)CLHPP_GROUP_ZERO)) * (real)(1 - (int)CLHPP_GROUP_ZERO)
#else
#define CLHPP_HIDE(x, real, bits)
#endif

// An integer that becomes a float, or saturates. No range has four dimensions, but the driver cannot tell how wide the sum is.
#ifdef CLHPP_WIDEN_INTEGERS
#define CLHPP_WHOLE(x) (x + (int)(get_work_dim() >> 2))
#else
#define CLHPP_WHOLE(x) x
#endif

// LONG is an integer that has just become 64 bits wide, which the driver then cannot tell. WIDE_TEST compares two
// such numbers. LLVM 15 aborts if the test itself chooses between two `int`s from before a barrier, to be widened.
#ifdef CLHPP_HIDE_WIDENING
#define CLHPP_LONG(x) (x ^ (get_work_dim() >> 2))
#define CLHPP_WIDE_TEST(x) (x ^ (int)(get_work_dim() >> 2))
#else
#define CLHPP_LONG(x) x
#define CLHPP_WIDE_TEST(x) x
#endif

// `b`, or `one` where it `is_bad`. `mask` has all bits set there.
#ifdef CLHPP_MASK_DIVISORS
#define CLHPP_DIVISOR(b, one, is_bad, mask) (b ^ ((b ^ one) & mask))
#else
#define CLHPP_DIVISOR(b, one, is_bad, mask) (is_bad ? one : b)
#endif

// Intel's vectoriser cannot see through `max`, which is inlined after it.
// - ID hides how an integer depends on the work-item's id.
// - OWN_ZERO seems to differ among work-items, and so do APART, a place that is written, and VARIED, a value
//   that is stored. The vectoriser may use an address that they share even if a guard excludes them all.
// - FACTOR is a constant factor, since the vectoriser can give `(id + 1) * 3` a wrong stride.
// - SINK is the address of a local variable, which it always chooses if that is a constant.
#ifdef CLHPP_HIDE_IDS
#define CLHPP_ID(x) max((ulong)(x), 0UL)
#define CLHPP_ALL_IDS (get_local_id(0) + get_local_id(1) + get_local_id(2))
#define CLHPP_OWN_ZERO (CLHPP_ID(CLHPP_ALL_IDS) - CLHPP_ALL_IDS)
#define CLHPP_APART(type, place) (*((type *)&place + CLHPP_OWN_ZERO))
#define CLHPP_VARIED(type, x) (CLHPP_OWN_ZERO == 0 ? x : (type)(101))
#define CLHPP_FACTOR(x) max(x, x)
#define CLHPP_SINK(address) ((local uchar *)address + clhpp_zero)
#else
#define CLHPP_ID(x) (x)
#define CLHPP_OWN_ZERO 0
#define CLHPP_APART(type, place) (place)
#define CLHPP_VARIED(type, x) x
#define CLHPP_FACTOR(x) (x)
#define CLHPP_SINK(address) ((local uchar *)address)
#endif

// Edges that no work-item takes, for which `shortcuts.rs` has the reason.
// - SHORTCUT comes before a statement, and CHOSEN is an operand of `?:`.
// - DISTINCT is a test that the optimiser cannot relate to another, so it does not merge their branches.
// - SWITCH tests for one case at a time, so that each test is next to a shortcut, and then takes the value
//   `other`, which has no case.
// - BYPASS comes before a loop. UNSPLIT puts a call into one, so that the optimiser does not copy the loop into
//   the arms of a branch of its own.
// Where these may keep dead code alive, they use UNKNOWN, which stays a zero that the compiler cannot know. It can
// make a loop endless if it finds only after vectorising that no work-item gets there.
#ifdef CLHPP_HIDE_IDS
#define CLHPP_UNKNOWN ((get_work_dim() + __COUNTER__) >> 24)
#define CLHPP_SHORTCUT(jump) if (CLHPP_OWN_ZERO != 0) { jump } else
#define CLHPP_CHOSEN(unused, x) (CLHPP_OWN_ZERO != 0 ? unused : x)
#define CLHPP_DISTINCT(x) (max(!!(x) + CLHPP_UNKNOWN, 0U) != 0)
#define CLHPP_SWITCH(type, x, tests, other) { type subject = x; tests } switch (other)
#define CLHPP_GO_TO_CASE(value, entry) if (CLHPP_DISTINCT(subject == value)) goto entry;
#define CLHPP_ENTRY(entry) entry:
#define CLHPP_BYPASS if (CLHPP_OWN_ZERO == CLHPP_UNKNOWN)
#define CLHPP_UNSPLIT if (max(CLHPP_UNKNOWN, 0U)) break;
#else
#define CLHPP_SHORTCUT(jump)
#define CLHPP_CHOSEN(unused, x) x
#define CLHPP_DISTINCT(x) x
#define CLHPP_SWITCH(type, x, tests, other) switch (x)
#define CLHPP_ENTRY(entry)
#define CLHPP_BYPASS
#define CLHPP_UNSPLIT
#endif

// An index whose high bits the compiler cannot know. With four work-items at a time, Intel's takes two indices for
// one if they are known to be small and come from `^`. It finds a `^` in `(i + 2) % 4` and `7 - min(i, 3U)` too.
#ifdef CLHPP_HIDE_IDS
#define CLHPP_ANY_INDEX(x) (x ^ -(int)CLHPP_UNKNOWN)
#else
#define CLHPP_ANY_INDEX(x) x
#endif

// Intel's vectoriser interleaves the private arrays of its work-items if their elements are scalars. A choice
// between two addresses in them then leads to the first work-item's element, and one between arrays in structs
// crashes it. It leaves arrays of arrays or structs alone. So such a variable is declared as NESTED, with its value
// between OPEN and CLOSE, and used as INNER.
#ifdef CLHPP_HIDE_IDS
#define CLHPP_NESTED(name) name[1]
#define CLHPP_INNER(name) name[0]
#define CLHPP_OPEN {
#define CLHPP_CLOSE }
#else
#define CLHPP_NESTED(name) name
#define CLHPP_INNER(name) name
#define CLHPP_OPEN
#define CLHPP_CLOSE
#endif

// The private memory that a confined access starts from. Intel's optimiser notes which variable each address
// belongs to, and keeps the note when it merges two accesses. It then drops the stores to the other variable.
#ifdef CLHPP_HIDE_IDS
#define CLHPP_ANY_VARIABLE(start, known) \
    (CLHPP_CONFINES(known) ? (__typeof__(&(start)[0]))((size_t)(start) + CLHPP_UNKNOWN) : (start))
#else
#define CLHPP_ANY_VARIABLE(start, known) start
#endif
#define CLHPP_SAME(start, known) start

// A counting loop whose end depends on data looks for a fault once in a strip of rounds. A test in every round
// would keep a compiler from overlapping their loads, but Intel's crashes on some strips. A loop that `waits`
// looks for the faults of other work-items too. STRIPS comes before the loop, and IN_STRIP is part of its test.
#ifdef CLHPP_HIDE_IDS
#define CLHPP_STRIPS(round, waits) for (uint round = 0, once = 1; once; once = 0)
#define CLHPP_IN_STRIP(round, waits) (!clhpp->has_failed && !(waits && clhpp_is_recorded(clhpp)))
#else
#define CLHPP_STRIPS(round, waits) \
    for (uint round = -1; round >= 1024 && !clhpp->has_failed && (!waits || round > 1024 || !clhpp_is_recorded(clhpp));)
#define CLHPP_IN_STRIP(round, waits) (round < 1024)
#endif

// Follows the name of a large variable. llvmpipe would take minutes to compile an initialiser.
#ifdef CLHPP_WATCH_LOOPS
#define CLHPP_CLEAR(start, type, count, zeros) ; for (uint at = 0; at < count; at++) ((type *)start)[at] = 0
#else
#define CLHPP_CLEAR(start, type, count, zeros) = zeros
#endif

// AFTER is the address that lies `bytes` after `base`. FIRST starts a list of values, which is then no
// constant that the compiler would copy as a whole. FIRST_BYTE declares a struct's first member, which the
// compiler would take for the target of a copy, and then copy in words.
#ifdef CLHPP_DISGUISE_COPIES
#define CLHPP_AFTER(space, base, bytes) ((space uchar *)((size_t)(base) + (bytes)))
#define CLHPP_FIRST(x) (get_work_dim(), x)
#define CLHPP_FIRST_BYTE(member) struct { member };
#else
#define CLHPP_AFTER(space, base, bytes) ((base) + (bytes))
#define CLHPP_FIRST(x) x
#define CLHPP_FIRST_BYTE(member) member
#endif

// A branch that no work-item takes, and that Mesa cannot remove.
#if defined CLHPP_BRANCH_BEFORE_COPIES || defined CLHPP_NO_FENCES
CLHPP_INLINE void clhpp_branch(void) {
    uchar pad[2];
    if (get_work_dim() >> 2) *(volatile uchar *)((size_t)pad + get_work_dim() % 2) = 0;
}
#endif

// Mesa does not count the copy of a struct as a read. So it drops a store before the copy if there is another after
// it, with no branch between them. STORED puts one before the copy of `x`, and AFTER_COPY follows a copy.
#ifdef CLHPP_BRANCH_BEFORE_COPIES
#define CLHPP_STORED(x) (clhpp_branch(), x)
#define CLHPP_AFTER_COPY clhpp_branch();
#else
#define CLHPP_STORED(x) x
#define CLHPP_AFTER_COPY
#endif

// Old llvmpipe takes a fence for a barrier, and ends a group once some of its work-items have ended. It runs a
// group on one thread, so a fence only has to keep the stores before it.
#ifdef CLHPP_NO_FENCES
#define mem_fence(flags) clhpp_branch()
#define read_mem_fence mem_fence
#define write_mem_fence mem_fence
#define atomic_work_item_fence(flags, order, scope) clhpp_branch()
#endif

// An image's channel order or type, as the driver or the host gives it.
#ifdef CLHPP_FORMAT_FROM_HOST
#define CLHPP_FORMAT(asked, flags) ((int)((flags) & 0xFFFF))
#else
#define CLHPP_FORMAT(asked, flags) (asked)
#endif

#ifndef CLHPP_BYTEWISE_LOCAL
#define CLHPP_BYTEWISE_LOCAL 0
#endif
#ifndef CLHPP_BYTEWISE_PRIVATE
#define CLHPP_BYTEWISE_PRIVATE 0
#endif

// Whether the driver's saturating conversions are known to be right for all but NaN.
#ifdef __NV_CL_C_VERSION
#define CLHPP_SATURATES 1
#else
#define CLHPP_SATURATES 0
#endif

// What a work-item keeps for its checks. A failed access goes to `zeros` or to a `sink`.
typedef struct {
    bool has_failed;
    // Once it has failed, these are the first fault's site and the halves of its index.
    uint site, low, high;
    uint turn, has_stopped;
    ulong zero;
    global ulong *record;
    global uchar *global_zeros, *global_sink;
    local uchar *local_sink;
    uchar *private_zeros, *private_sink;
    volatile local ulong *ballots;
} clhpp_state;

// What is known of an access: whether its address differs among work-items, whether its index is an
// `int` or a `uint`, and whether a launch that meets the proof stays inside, with its guards or without.
enum { CLHPP_VARIES = 1, CLHPP_INT = 2, CLHPP_UINT = 4, CLHPP_GUARDED = 8, CLHPP_PROVED = 16 };

// The flags that count in this build.
#ifdef CLHPP_MEETS_PROOF
#define CLHPP_TRUSTED (CLHPP_GUARDED | CLHPP_PROVED)
#else
#define CLHPP_TRUSTED 0
#endif

// With a zero that it cannot know added to a bound, a compiler cannot let a branch stand in for that bound.
#ifdef CLHPP_LOSES_GUARDS
#define CLHPP_CONFINES(known) (!((known) & CLHPP_TRUSTED & CLHPP_PROVED))
#define CLHPP_ZERO(known) ((known) & CLHPP_VARIES ? clhpp->zero : 0)
#else
#define CLHPP_CONFINES(known) 0
#define CLHPP_ZERO(known) 0
#endif

// Notes the first failure. A branch is quicker on a CPU, but Intel's vectoriser could miss its join, and on a
// GPU it would cost a loop its unrolling.
CLHPP_INLINE bool clhpp_note(clhpp_state *clhpp, bool holds, uint site, ulong index, uint known) {
#if defined CLHPP_LOSES_GUARDS && defined __clang__ && !defined CLHPP_HIDE_IDS
    if (__builtin_expect(holds, 1)) return true;
#endif
    bool keeps = clhpp->has_failed;
    clhpp->site = keeps ? clhpp->site : site;
    clhpp->low = keeps ? clhpp->low : (uint)index;
    if (!(known & (CLHPP_INT | CLHPP_UINT))) clhpp->high = keeps ? clhpp->high : (uint)(index >> 32);
    clhpp->has_failed = keeps | !holds;
    return holds;
}

CLHPP_INLINE bool clhpp_check(clhpp_state *clhpp, bool holds, uint site, ulong index) {
    return clhpp_note(clhpp, holds, site, index, 0);
}

CLHPP_INLINE bool clhpp_is_below(clhpp_state *clhpp, ulong index, ulong end, uint site, uint known) {
    if (known & CLHPP_TRUSTED) return true;
    bool holds = known & CLHPP_INT ? (uint)index < (uint)min(end, 1UL << 31) : index < end;
    return clhpp_note(clhpp, holds, site, index, known);
}

// One operation ties the index to its bound, so it holds whichever branches a driver loses.
CLHPP_INLINE ulong clhpp_confine(clhpp_state *clhpp, ulong index, ulong last, uint known) {
    if (!CLHPP_CONFINES(known)) return index;
    last += CLHPP_ZERO(known);
    if (known & CLHPP_INT) return (int)min((uint)index, (uint)min(last, (ulong)INT_MAX));
    return min(index, last);
}

CLHPP_INLINE ulong clhpp_subscript(clhpp_state *clhpp, ulong index, ulong length, uint site, uint known) {
    ulong confined = clhpp_confine(clhpp, index, length - 1, known);
    ulong chosen = clhpp_is_below(clhpp, index, length, site, known) ? confined : 0;
    return CLHPP_CONFINES(known) ? chosen + CLHPP_OWN_ZERO : chosen;
}

// A pointer is the start of its object, an offset that may be anywhere, and the object's size and number.
// It has no padding, with which Mesa would copy it byte by byte.
#define CLHPP_POINTER(name, space, hide) \
    typedef struct { space uchar *base; ulong at, size, object; } name; \
    CLHPP_INLINE name name##_new(space uchar *base, ulong size, uint object) { \
        name p = { base, 0, size, object }; \
        return p; \
    } \
    CLHPP_INLINE name name##_move(name p, ulong count, ulong unit) { \
        p.at += count * unit; \
        return p; \
    } \
    CLHPP_INLINE name name##_leap(name p, ulong count, ulong unit) { \
        p.size = count + LONG_MAX / unit <= LONG_MAX / unit * 2 ? p.size : 0; \
        return name##_move(p, count, unit); \
    } \
    CLHPP_INLINE space uchar *name##_unchecked(name p) { return CLHPP_AFTER(space, p.base, p.at); } \
    CLHPP_INLINE ulong name##_address(name p) { return (size_t)p.base + p.at; } \
    CLHPP_INLINE space uchar *name##_choose( \
        clhpp_state *clhpp, name p, ulong index, ulong end, ulong unit, space uchar *spare, uint site, uint known) { \
        space uchar *base = end || !CLHPP_CONFINES(known) ? hide(p.base, known) : spare; \
        space uchar *address = CLHPP_AFTER(space, base, clhpp_confine(clhpp, index, end ? end - 1 : 0, known) * unit); \
        return clhpp_is_below(clhpp, index, end, site | (uint)p.object << 16, known) ? address : spare; \
    } \
    CLHPP_INLINE space uchar *name##_element( \
        clhpp_state *clhpp, name p, ulong index, ulong unit, space uchar *spare, uint site, uint known) { \
        return name##_choose(clhpp, p, index, p.size / unit, unit, spare, site, known); \
    } \
    CLHPP_INLINE space uchar *name##_reach( \
        clhpp_state *clhpp, name p, ulong bytes, ulong align, space uchar *spare, uint site, uint known) { \
        ulong end = p.size >= bytes ? p.size - bytes + 1 : 0; \
        if (known & CLHPP_TRUSTED & CLHPP_GUARDED && end) end = ((end - 1) & -align) + 1; \
        return name##_choose(clhpp, p, p.at, end, 1, spare, site, known); \
    } \
    CLHPP_INLINE name name##_align(clhpp_state *clhpp, name p, ulong align, uint site) { \
        p.size = clhpp_check(clhpp, name##_address(p) % align == 0, site, 0) ? p.size : 0; \
        return p; \
    }
CLHPP_POINTER(clhpp_global, global, CLHPP_SAME)
CLHPP_POINTER(clhpp_constant, constant, CLHPP_SAME)
CLHPP_POINTER(clhpp_local, local, CLHPP_SAME)
CLHPP_POINTER(clhpp_private, , CLHPP_ANY_VARIABLE)

// An access whose index probably rises with the work-item's id. If the elements of its group's whole row are
// in the buffer, Intel's vectoriser keeps them together. The row's start is confined as an index is. The other
// path is `volatile`, or the compiler would join both into one gather.
#define CLHPP_ELEMENT(type, pointer, index, spare, site, known) \
    (*(global type *)clhpp_global_element(clhpp, pointer, index, sizeof(type), spare, site, known))
#ifdef CLHPP_HIDE_IDS
#define CLHPP_IN_ROW(type, pointer, index, spare, site, known, assignment) ({ \
    clhpp_global p = pointer; \
    ulong at = index, end = p.size / sizeof(type), own = get_local_id(0), width = get_local_size(0); \
    ulong start = (known) & CLHPP_INT ? (uint)at - (uint)own : at - own; \
    ulong last = min(end, (known) & CLHPP_INT ? INT_MAX : ULONG_MAX) - width; \
    (type)(!CLHPP_CONFINES(known) ? (CLHPP_ELEMENT(type, p, at, spare, site, known) assignment) \
        : end >= width && start <= last ? (((global type *)p.base + min(start, last + clhpp->zero))[own] assignment) \
        : (CLHPP_ELEMENT(volatile type, p, at, spare, site, known) assignment)); })
#define CLHPP_LOAD(type, pointer, index, spare, site, known) CLHPP_IN_ROW(type, pointer, index, spare, site, known, )
#define CLHPP_STORE(type, pointer, index, spare, site, known, x) \
    ({ type stored = x; CLHPP_IN_ROW(type, pointer, index, spare, site, known, = stored); })
#else
#define CLHPP_LOAD CLHPP_ELEMENT
#define CLHPP_STORE(type, pointer, index, spare, site, known, x) (CLHPP_ELEMENT(type, pointer, index, spare, site, known) = x)
#endif

CLHPP_INLINE bool clhpp_is_recorded(clhpp_state *clhpp) {
    return *(volatile global uint *)clhpp->record != 0;
}

// Whether the buffer of `printf` has room for `bytes` more. It holds at least 1 MiB, and starts with its length.
CLHPP_INLINE bool clhpp_may_print(clhpp_state *clhpp, uint bytes) {
#ifdef CLHPP_COUNT_PRINTED
    volatile global uint *printed = (volatile global uint *)(clhpp->record + 5);
    uint room = (1 << 20) - 64;
    return *printed <= room && atomic_add(printed, bytes) + bytes <= room;
#else
    return true;
#endif
}

CLHPP_INLINE void clhpp_finish(clhpp_state *clhpp, uint cut_short) {
#ifdef CLHPP_WATCH_LOOPS
    // Once the driver has ended a loop early, it gives every later one a single round.
    uint rounds = 0;
    for (ulong round = 0; round < 2 + clhpp->zero; round++)
        rounds += 1 + *(volatile global uchar *)clhpp->global_zeros;
    clhpp->site = rounds == 2 ? clhpp->site : cut_short;
    clhpp->has_failed |= rounds != 2;
#endif
    if (clhpp->has_failed && !clhpp_is_recorded(clhpp)
        && atomic_cmpxchg((volatile global uint *)clhpp->record, 0, clhpp->site) == 0) {
        clhpp->record[1] = (ulong)clhpp->high << 32 | clhpp->low;
        clhpp->record[2] = get_global_id(0);
        clhpp->record[3] = get_global_id(1);
        clhpp->record[4] = get_global_id(2);
    }
}

// The source follows.
