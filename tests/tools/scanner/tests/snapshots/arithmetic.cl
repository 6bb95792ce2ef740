// Each line is undefined in OpenCL C for some operands.
kernel void undefined(global int *out, int a, int b, float x) {
    int unset;
    out[0] = a * b + 1;
    out[1] = a / b + a % 8;
    out[2] = (int)x;
    out[3] = unset;
    out[4] = abs(a);
    while (a != b) a += 2;
}
