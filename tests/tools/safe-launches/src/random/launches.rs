//! Ranges and arguments for a random kernel.

use harness::Random;

const LAUNCHES: usize = 8;
const WILD_INTEGERS: [i64; 8] = [-1, -3, 255, 256, 900, 65536, i32::MAX as i64, i32::MIN as i64];
const WILD_REALS: [&str; 9] =
    ["NaN", "inf", "-inf", "1e30", "-1e30", "-1.5", "300.5", "2147483648", "4294967296"];

/// The local size. A kernel has only one, since PoCL compiles it again for each.
#[derive(Clone, Copy)]
pub struct Group {
    pub width: usize,
    pub height: usize,
}

impl Group {
    pub fn new(random: &mut Random) -> Self {
        let sizes = [(1, 1), (3, 1), (4, 1), (8, 1), (16, 1), (1, 4), (64, 1), (4, 2), (8, 4)];
        let (width, height) = *random.pick(&sizes);
        Self { width, height }
    }

    pub fn size(self) -> usize {
        self.width * self.height
    }
}

/// The first half are tame: their buffers are long enough, and their data are valid indices.
pub fn launches(group: Group, random: &mut Random) -> Vec<String> {
    (0..LAUNCHES).map(|index| launch(group, index < LAUNCHES / 2, random)).collect()
}

fn launch(group: Group, is_tame: bool, random: &mut Random) -> String {
    let Group { width, height } = group;
    let columns = width * random.range(1..if group.size() > 16 { 3 } else { 5 });
    let n = random.range(if is_tame { 8 } else { 1 }..25);
    let [data, reals] = [false, true].map(|is_real| {
        let is_wild = !is_tame && !random.one_in(3);
        let values = (0..n).map(|_| match (is_wild && random.one_in(4), is_real) {
            (true, true) => random.pick(&WILD_REALS).to_string(),
            (true, false) if random.one_in(3) => n.to_string(),
            (true, false) => random.pick(&WILD_INTEGERS).to_string(),
            (false, true) => (random.range(0..2 * n) as f32 / 2.0).to_string(),
            (false, false) => random.range(0..n).to_string(),
        });
        Vec::from_iter(values).join(";")
    });
    let mut lengths: [usize; 6] = [columns * height, n, n, n, n, n];
    if !is_tame && random.one_in(3) {
        let length: &mut usize = &mut lengths[random.range(0..6)];
        *length = if random.one_in(4) { 0 } else { *length - 1 };
    }
    let [out, own, marks, sums, data_length, reals_length] = lengths;
    let (tile, m) = (group.size(), random.range(0..5));
    let wide: i64 = *random.pick(&[0, 1, 5, -1, i64::MIN, i64::MAX, 1 << 32, i32::MAX.into()]);
    let edge: i64 = if is_tame { random.range(0..4) as i64 } else { *random.pick(&WILD_INTEGERS) };
    format!(
        "{columns}x{height}/{width}x{height} : [{out}] [{own}]=3 [{marks}] [{sums}] \
         [{data_length}]={data} [{reals_length}]={reals} [{tile}] {n} {m} {edge} {wide}"
    )
}
