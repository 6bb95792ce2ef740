//! Damages kernel source at random.

use std::path::PathBuf;

use harness::Random;

const FRAGMENTS: &[&str] = &[
    "\n#if ",
    "\n#ifdef cl_khr_fp64\n",
    "\n#ifndef A\n#define A\n",
    "\n#elif ",
    "\n#else\n",
    "\n#endif\n",
    "\n#define A ",
    "\n#define B(x, y) ",
    "\n#define C(...) __VA_ARGS__ ",
    "\n#undef A\n",
    "\n#include ",
    "\n#include \"include/common.h\"\n",
    "\n#pragma once\n",
    "\n#pragma pack(push, 2)\n",
    "\n#pragma pack(pop)\n",
    "\n#error ",
    "\n#line 2147483647\n",
    "\n#if defined cl_a || __B > 1\n",
    "\n#include C(\"include/common.h\")\n",
    "R\"(",
    ")\"",
    "TEXT(",
    "_Pragma(\"pack(1)\")",
    "__LINE__",
    "<<=",
    "bool ",
    "\n#",
    " A ",
    " B(",
    " C(",
    " x ",
    " y ",
    " ## ",
    " # ",
    "defined",
    "kernel ",
    "kernel void k(",
    "kernel_exec(",
    "void ",
    "typedef ",
    "struct ",
    "union ",
    "enum ",
    "global ",
    "local ",
    "const ",
    "unsigned ",
    "long ",
    "pipe ",
    "float3 ",
    "image2d_t ",
    "sizeof(",
    "__attribute__((",
    "aligned(",
    "packed",
    "_Pragma(",
    "(",
    ")",
    "))",
    "[",
    "]",
    "{",
    "}",
    ";",
    ",",
    "*",
    "=",
    "?",
    ":",
    "-",
    "<<",
    "&&",
    "/",
    "%",
    "...",
    "0",
    "1",
    "0x7fffffffffffffff",
    "18446744073709551615u",
    "1073741824",
    "'",
    "\"",
    "\\",
    "\\\n",
    "\\ \n",
    "/*",
    "*/",
    "//",
    "\n",
    "\r",
    "\u{feff}",
    "\u{a0}",
    "é",
    "😀",
];

/// The text of each `.cl` file at or under `paths`.
pub fn seeds(paths: impl IntoIterator<Item = PathBuf>) -> Vec<Vec<u8>> {
    crate::kernel_files(paths)
        .iter()
        .map(|path| std::fs::read(path).expect("a seed file"))
        .collect()
}

/// One of `seeds`, or nothing, after a few random edits.
pub fn mutant(seeds: &[Vec<u8>], random: &mut Random) -> String {
    let from_nothing = random.one_in(8);
    let mut text = if from_nothing { Vec::new() } else { random.pick(seeds).clone() };
    for _ in 0..random.range(1..if from_nothing { 60 } else { 8 }) {
        let start = random.range(0..text.len() + 1);
        let end = (start + random.range(0..24)).min(text.len());
        let (end, replacement) = match random.range(0..10) {
            0 => (end, Vec::new()),
            1 => (end, random.bytes(1)),
            2 => (start, text[start..end].repeat(random.range(1..200))),
            3 => (start, random.pick(FRAGMENTS).repeat(random.range(1..200)).into_bytes()),
            4 | 5 => {
                let donor = random.pick(seeds);
                let from = random.range(0..donor.len() + 1);
                (end, donor[from..(from + random.range(0..200)).min(donor.len())].to_vec())
            }
            _ => (start, random.pick(FRAGMENTS).as_bytes().to_vec()),
        };
        text.splice(start..end, replacement);
    }
    String::from_utf8_lossy(&text).into_owned()
}
