//! Blurs a PNG with an image and a sampler, and checks the result against the CPU.
//!
//! `blur INPUT OUTPUT`. With no arguments, it draws its own input in the folder for temporary files.

#![forbid(unsafe_code)]

use clhpp::{AddressingMode, ChannelOrder, ChannelType, CommandQueue, Context, EnqueueArgs};
use clhpp::{FilterMode, Image2D, ImageFormat, Sampler};
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

clhpp::kernels! { safe mod filters = "examples/kernels/blur.cl"; }

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The most pixels on a side. A device may have a lower limit of its own.
const MAX_SIDE: u32 = 16384;

/// Rows of RGBA pixels.
struct Picture {
    size: [usize; 2],
    pixels: Vec<[u8; 4]>,
}

fn main() -> Result<()> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [input, output] = match paths.try_into() {
        Ok(both) => both,
        Err(none) if Vec::is_empty(&none) => {
            let folder = tempfile::Builder::new().prefix("clhpp-blur-").tempdir()?.keep();
            write_png(&folder.join("sharp.png"), &checkerboard())?;
            [folder.join("sharp.png"), folder.join("blurred.png")]
        }
        Err(_) => return Err("usage: blur [INPUT.png OUTPUT.png]".into()),
    };
    let sharp =
        read_png(&input).map_err(|why| format!("cannot read {}: {why}", input.display()))?;
    let blurred = blur_on_device(&sharp)?;
    for (index, pixel) in blurred.pixels.iter().enumerate() {
        let expected = blur_on_cpu(&sharp, index);
        // Devices may round either way.
        if pixel.iter().zip(expected).any(|(got, wanted)| got.abs_diff(wanted) > 1) {
            return Err(format!("pixel {index} is {pixel:?}, not {expected:?}").into());
        }
    }
    write_png(&output, &blurred)
        .map_err(|why| format!("cannot write {}: {why}", output.display()))?;
    println!("{} pixels match the CPU, and are in {}", blurred.pixels.len(), output.display());
    Ok(())
}

fn blur_on_device(sharp: &Picture) -> Result<Picture> {
    let (context, queue) = (Context::get_default()?, CommandQueue::get_default()?);
    let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNORM_INT8);
    let source = Image2D::from_slice(context, format, sharp.size, &sharp.pixels)?;
    let target = Image2D::zeroed(context, format, sharp.size)?;
    let edges = Sampler::new(context, false, AddressingMode::CLAMP_TO_EDGE, FilterMode::NEAREST)?;
    let kernels = filters::Kernels::build(context)?;
    kernels.blur(EnqueueArgs::new(queue, sharp.size), &source, &edges, &target)?;
    let mut pixels = vec![[0; 4]; sharp.pixels.len()];
    target.read(queue, target.whole(), &mut pixels)?;
    Ok(Picture { size: sharp.size, pixels })
}

fn blur_on_cpu(sharp: &Picture, index: usize) -> [u8; 4] {
    let ([width, height], mut sums) = (sharp.size, [0; 4]);
    let taps = |centre: usize, length: usize| {
        let clamp = move |step: usize| (centre + step).saturating_sub(2).min(length - 1);
        (0..5).map(clamp).zip([1, 4, 6, 4, 1])
    };
    for (y, down) in taps(index / width, height) {
        for (x, across) in taps(index % width, width) {
            for (sum, channel) in sums.iter_mut().zip(sharp.pixels[y * width + x]) {
                *sum += down * across * u32::from(channel);
            }
        }
    }
    sums.map(|sum: u32| ((sum + 128) / 256) as u8)
}

fn checkerboard() -> Picture {
    let pixel = |x: u8, y: u8| [x, y, if (x ^ y) & 16 == 0 { 0 } else { 255 }, 255];
    let pixels = (0..192).flat_map(|y| (0..=255).map(move |x| pixel(x, y))).collect();
    Picture { size: [256, 192], pixels }
}

fn read_png(path: &Path) -> Result<Picture> {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(path)?));
    // This leaves two kinds of pixel: RGBA, and grey with alpha.
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let mut reader = decoder.read_info()?;
    let (width, height) = reader.info().size();
    if width.max(height) > MAX_SIDE {
        return Err(format!("{width} by {height} pixels are more than {MAX_SIDE} a side").into());
    }
    let mut bytes = vec![0; reader.output_buffer_size().ok_or("the picture is too large")?];
    let frame = reader.next_frame(&mut bytes)?;
    let pixels = match frame.color_type {
        png::ColorType::GrayscaleAlpha => {
            bytes.chunks(2).map(|p| [p[0], p[0], p[0], p[1]]).collect()
        }
        _ => bytemuck::cast_slice(&bytes).to_vec(),
    };
    Ok(Picture { size: [width as usize, height as usize], pixels })
}

fn write_png(path: &Path, picture: &Picture) -> Result<()> {
    let [width, height] = picture.size.map(|side| side as u32);
    let mut encoder = png::Encoder::new(File::create(path)?, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(picture.pixels.as_flattened())?;
    Ok(writer.finish()?)
}
