constant float WEIGHTS[5] = {1, 4, 6, 4, 1};

// A Gaussian blur of 5 by 5 pixels. The sampler decides what lies past the edges.
kernel void blur(read_only image2d_t source, sampler_t edges, write_only image2d_t target) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0;
    for (int y = 0; y < 5; y++) {
        for (int x = 0; x < 5; x++) {
            sum += WEIGHTS[x] * WEIGHTS[y] * read_imagef(source, edges, at + (int2)(x - 2, y - 2));
        }
    }
    write_imagef(target, at, sum / 256);
}
