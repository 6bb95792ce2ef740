// One step of a language model's attention, with a work-group for each head. `position` grows with each token.
kernel void attention(global const float *query, global const float *keys, global const float *values,
                      global float *scores, global float *out, local float *shared,
                      int layer, int position, int length, int heads, int key_heads, int width) {
    int head = get_group_id(0), id = get_local_id(0), size = get_local_size(0);
    int stride = key_heads * width, first = layer * length * stride + head / (heads / key_heads) * width;
    global float *weights = scores + head * length;

    float most = -1e30f;
    for (int t = id; t <= position; t += size) {
        float product = 0;
        for (int i = 0; i < width; i++) product += query[head * width + i] * keys[first + t * stride + i];
        weights[t] = product / sqrt((float)width);
        most = fmax(most, weights[t]);
    }
    shared[id] = most;
    for (int step = size / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < step) shared[id] = fmax(shared[id], shared[id + step]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    most = shared[0];
    barrier(CLK_LOCAL_MEM_FENCE);

    float sum = 0;
    for (int t = id; t <= position; t += size) sum += weights[t] = exp(weights[t] - most);
    shared[id] = sum;
    for (int step = size / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < step) shared[id] += shared[id + step];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    for (int i = id; i < width; i += size) {
        float value = 0;
        for (int t = 0; t <= position; t++) value += weights[t] * values[first + t * stride + i];
        out[head * width + i] = value / shared[0];
    }
}
