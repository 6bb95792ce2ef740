//! `chart-times < TIMES > CHART.svg` draws what `kernel-times` printed.

const LEFT: f64 = 200.0;
const PER_MULTIPLE: f64 = 180.0;
const TOP: usize = 36;
const ROW: usize = 14;

fn main() -> std::io::Result<()> {
    let times: String = std::io::read_to_string(std::io::stdin())?;
    let (mut rows, mut y) = (String::new(), TOP);
    for line in times.lines().take_while(|line| !line.starts_with("host")) {
        match line.split_whitespace().collect::<Vec<&str>>()[..] {
            [group, "plain,", ..] => {
                y += ROW / 2;
                rows += &format!("<text x='10' y='{}' font-weight='bold'>{group}</text>\n", y + 10);
            }
            [name, _, _, ratio, ..] if !line.contains([',', ':']) => {
                let ratio: f64 = ratio.parse().map_err(std::io::Error::other)?;
                let (width, base) = (ratio * PER_MULTIPLE, y + 10);
                rows += &format!(
                    "<text x='{}' y='{base}' text-anchor='end'>{name}</text>\
                     <rect x='{LEFT}' y='{y}' width='{width:.1}' height='11' fill='#0b6e4f'/>\
                     <text x='{:.1}' y='{base}'>{ratio:.2}</text>\n",
                    LEFT - 6.0,
                    LEFT + width.max(PER_MULTIPLE) + 4.0
                );
            }
            _ => continue,
        }
        y += ROW;
    }
    println!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='700' height='{}' font-family='sans-serif' font-size='11'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='10' y='20' font-size='14'>Time of a safe kernel, as a multiple of the unchecked one's (dashed).</text>\n\
         {rows}<path d='M{} {TOP}V{y}' stroke='black' stroke-dasharray='2 3'/>\n</svg>",
        y + ROW,
        LEFT + PER_MULTIPLE
    );
    Ok(())
}
