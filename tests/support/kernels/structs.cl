#define HISTORY 2

typedef struct {
    short low, high;
} range_t;

typedef struct particle {
    float3 position;
    uchar isAlive;
#ifdef TAGGED
    int tag;
#endif
    float mass;
    range_t ranges[HISTORY];
    enum { SOLID, LIQUID } phase;
} particle_t;

#pragma pack(push, 1)
struct header {
    uchar kind;
    uint length;
};
#pragma pack(pop)

union bits {
    float real;
    uint integer;
};

kernel void advance(global particle_t *particles, range_t step)
{
    global struct particle *p = &particles[get_global_id(0)];
    p->position.z += p->mass * p->isAlive;
    p->ranges[1] = step;
    p->phase = LIQUID;
}

kernel void measure(constant struct header *headers, global union bits *out)
{
    out->integer = headers[1].length;
}
