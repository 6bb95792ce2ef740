#ifdef __clang__
#pragma clang diagnostic ignored "-Weverything"
#endif
#if __OPENCL_C_VERSION__ >= 120
#define CLHPP_FUNCTION static inline
#else
#define CLHPP_FUNCTION
#endif
#define CLHPP_INLINE CLHPP_FUNCTION __attribute__((always_inline))

// Starts a loop. No work-item has this id, but the driver must assume that some skip the loop.
#ifdef CLHPP_HIDE_UNIFORM_LOOPS
#define CLHPP_LOOP if (get_local_id(0) != (size_t)-1)
#else
#define CLHPP_LOOP
#endif

// What a work-item keeps for its checks. A failed access goes to `zeros` or to a `sink`.
typedef struct {
    uint site, turn, has_stopped;
    ulong index, zero;
    global ulong *record;
    global uchar *global_zeros, *global_sink;
    local uchar *local_sink;
    uchar *private_zeros, *private_sink;
    volatile local ulong *ballots;
} clhpp_state;

// Notes the first failure. It has no branch, so it neither costs a loop its unrolling nor can be lost.
CLHPP_INLINE bool clhpp_check(clhpp_state *clhpp, bool holds, uint site, ulong index) {
    bool is_first = !holds & (clhpp->site == 0);
    clhpp->site = is_first ? site : clhpp->site;
    clhpp->index = is_first ? index : clhpp->index;
    return holds;
}

CLHPP_INLINE ulong clhpp_subscript(clhpp_state *clhpp, ulong index, ulong length, uint site) {
    return clhpp_check(clhpp, index < length, site, index) ? index : 0;
}

// A pointer is the start of its object, an offset that may be anywhere, and the object's size and number.
#define CLHPP_POINTER(name, space) \
    typedef struct { space uchar *base; ulong at, size; uint object; } name; \
    CLHPP_INLINE name name##_new(space uchar *base, ulong size, uint object) { \
        name p = { base, 0, size, object }; \
        return p; \
    } \
    CLHPP_INLINE name name##_move(name p, ulong count, ulong unit, ulong zero) { \
        p.at += count * unit; \
        p.size += zero; \
        return p; \
    } \
    CLHPP_INLINE name name##_leap(name p, ulong count, ulong unit, ulong zero) { \
        p.size = count + LONG_MAX / unit <= LONG_MAX / unit * 2 ? p.size : 0; \
        return name##_move(p, count, unit, zero); \
    } \
    CLHPP_INLINE space uchar *name##_unchecked(name p) { return p.base + p.at; } \
    CLHPP_INLINE ulong name##_address(name p) { return (size_t)p.base + p.at; } \
    CLHPP_INLINE space uchar *name##_element( \
        clhpp_state *clhpp, name p, ulong index, ulong unit, space uchar *spare, uint site) { \
        bool holds = clhpp_check(clhpp, index < p.size / unit, site | p.object << 16, index); \
        return (holds ? p.base : spare) + (holds ? index : 0) * unit; \
    } \
    CLHPP_INLINE space uchar *name##_reach( \
        clhpp_state *clhpp, name p, ulong bytes, space uchar *spare, uint site) { \
        ulong end = p.size >= bytes ? p.size - bytes + 1 : 0; \
        bool holds = clhpp_check(clhpp, p.at < end, site | p.object << 16, p.at); \
        return (holds ? p.base : spare) + (holds ? p.at : 0); \
    } \
    CLHPP_INLINE name name##_align(clhpp_state *clhpp, name p, ulong align, uint site) { \
        p.size = clhpp_check(clhpp, name##_address(p) % align == 0, site, 0) ? p.size : 0; \
        return p; \
    }
CLHPP_POINTER(clhpp_global, global)
CLHPP_POINTER(clhpp_constant, constant)
CLHPP_POINTER(clhpp_local, local)
CLHPP_POINTER(clhpp_private, )

CLHPP_INLINE bool clhpp_is_recorded(clhpp_state *clhpp) {
    return *(volatile global uint *)clhpp->record != 0;
}

CLHPP_INLINE void clhpp_finish(clhpp_state *clhpp, uint cut_short) {
#ifdef CLHPP_WATCH_LOOPS
    // Once the driver has ended a loop early, it gives every later one a single round.
    uint rounds = 0;
    for (ulong round = 0; round < 2 + clhpp->zero; round++)
        rounds += 1 + *(volatile global uchar *)clhpp->global_zeros;
    clhpp->site = rounds == 2 ? clhpp->site : cut_short;
#endif
    if (clhpp->site && !clhpp_is_recorded(clhpp)
        && atomic_cmpxchg((volatile global uint *)clhpp->record, 0, clhpp->site) == 0) {
        clhpp->record[1] = clhpp->index;
        clhpp->record[2] = get_global_id(0);
        clhpp->record[3] = get_global_id(1);
        clhpp->record[4] = get_global_id(2);
    }
}

// The source follows.
