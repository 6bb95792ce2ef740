//! The instruction counts as a picture.

use crate::contender::COMPARED;
use crate::field::{Cell, LIBRARIES, baseline};

const COLORS: [&str; 4] = ["#0b6e4f", "#8a8fa3", "#d9a441", "#b5533c"];
const LEFT: f64 = 220.0;
const PER_MULTIPLE: f64 = 50.0;
/// Longer bars are cut; their labels still tell the truth.
const LONGEST: f64 = 8.0;
const BAR: usize = 12;
const GROUP: usize = 4 * BAR + 12;

pub fn draw(cells: &[Cell]) -> String {
    let (top, bottom) = (56, 56 + COMPARED.len() * GROUP);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='700' height='{bottom}' font-family='sans-serif' font-size='12'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='10' y='20' font-size='14'>Instructions, as a multiple of C's (dashed). Shorter is better.</text>\n"
    );
    for (column, (library, color)) in LIBRARIES[1..].iter().zip(COLORS).enumerate() {
        let x = LEFT + 100.0 * column as f64;
        svg += &format!("<rect x='{x}' y='32' width='10' height='10' fill='{color}'/>");
        svg += &format!("<text x='{}' y='41'>{library}</text>\n", x + 14.0);
        for cell in cells.iter().filter(|cell| {
            cell.library == *library && cell.variant.is_empty() && cell.operation < COMPARED.len()
        }) {
            let ratio = cell.value / baseline(cells, cell.operation);
            let (y, width) =
                (top + cell.operation * GROUP + column * BAR, ratio.min(LONGEST) * PER_MULTIPLE);
            let cut = if ratio > LONGEST { " (cut)" } else { "" };
            svg += &format!(
                "<rect x='{LEFT}' y='{y}' width='{width:.1}' height='{}' fill='{color}'/>",
                BAR - 1
            );
            svg += &format!(
                "<text x='{:.1}' y='{}' font-size='10'>{ratio:.2}{cut}</text>\n",
                LEFT + width + 4.0,
                y + 9
            );
        }
    }
    for (row, (_, title, _)) in COMPARED.iter().enumerate() {
        let (x, y) = (LEFT - 8.0, top + row * GROUP + 2 * BAR + 4);
        svg += &format!("<text x='{x}' y='{y}' text-anchor='end'>{title}</text>\n");
    }
    let x = LEFT + PER_MULTIPLE;
    svg + &format!(
        "<path d='M{x} {top}V{bottom}' stroke='black' stroke-dasharray='2 3'/>\n</svg>\n"
    )
}
