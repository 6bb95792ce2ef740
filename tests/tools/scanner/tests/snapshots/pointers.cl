typedef struct { global float *at; int step; } View;

global float *item(View *view, int index) { return view->at + index * view->step; }

kernel void strided(global float *x, global const uchar *bytes, int step) {
    View view = { x, step };
    *item(&view, get_global_id(0)) = *(global const float *)(bytes + 1);
}
