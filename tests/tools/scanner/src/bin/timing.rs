//! Times the scanner on generated sources of 1 MB and 10 MB. Cargo builds macros without
//! optimisation, so run this without `--release`.

use std::time::{Duration, Instant};

/// Each `@` becomes a serial number.
const SHAPES: [(&str, &str); 4] = [
    (
        "kernels with bodies",
        "#define SCALE_@ 2.5f
/// Blurs one row, clamping at its ends.
kernel void blur_@(global const float4 *input, global float4 *output, const int width, const int radius)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width) return;
    float4 sum = (float4)(0.0f);
    for (int offset = -radius; offset <= radius; offset++) {
        // Neighbours count for less with distance.
        const float weight = native_exp(-(float)(offset * offset) / SCALE_@);
        sum += weight * input[y * width + clamp(x + offset, 0, width - 1)];
    }
    output[y * width + x] = sum / sum.w;
}
",
    ),
    ("signatures alone", "kernel void empty_@(global const float *input, global float *output, uint count) {}\n"),
    ("tables of numbers", "constant uchar table_@[]={1,2,3,4,5,6,7,8,9,0,1,2,3,4,5,6,7,8,9,0,1,2,3,4,5,6,7,8,9,0,1,2};\n"),
    ("directives alone", "#ifndef OPTION_@\n#define OPTION_@ (@ + 1)\n#endif\n"),
];

fn best_of_five(shape: &str, bytes: usize) -> Duration {
    let mut text = String::new();
    for serial in 0.. {
        text += &shape.replace('@', &serial.to_string());
        if text.len() >= bytes {
            break;
        }
    }
    let request = scanner::inline(&text);
    let time = |_| {
        let start = Instant::now();
        clhpp_front::scan(&request).expect("generated source is accepted");
        start.elapsed()
    };
    (0..5).map(time).min().expect("five times")
}

fn main() {
    println!("| Source | 1 MB | 10 MB | Ratio |\n|---|---|---|---|");
    for (name, shape) in SHAPES {
        let (small, large) = (best_of_five(shape, 1_000_000), best_of_five(shape, 10_000_000));
        println!("| {name} | {small:.0?} | {large:.2?} | {:.1} |", large.div_duration_f64(small));
    }
}
