kernel void pick(read_only image2d_t image, sampler_t sampler, int2 at, global float4 *out)
{
    *out = read_imagef(image, sampler, at);
}
