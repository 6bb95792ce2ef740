//! The declarations at file scope of a printed text. Kernels and variants share those that are equal.

use std::collections::{BTreeSet, HashMap};

use clhpp_check::protocol::WANTED_PREFIX;

/// In the text of an item, this stands for its own name.
pub const OWN_NAME: char = '\0';

/// A set of the variants of a source, with a bit for each.
pub type VariantSet = u64;

struct Item {
    name: String,
    text: String,
    variants: VariantSet,
    kernels: BTreeSet<usize>,
}

#[derive(Default)]
pub struct Items {
    /// Each comes after those that it uses.
    all: Vec<Item>,
    by_text: HashMap<String, usize>,
    pub bytes: usize,
}

/// A name that no other has, and that means nothing to a driver or to the C library.
pub fn numbered(letter: char, number: usize, name: &str) -> String {
    let is_numbered = |start: &str| {
        start.strip_prefix(['g', 'm', 'v']).is_some_and(|digits| digits.parse::<usize>().is_ok())
    };
    let stem =
        name.split_once('_').filter(|parts| is_numbered(parts.0)).map_or(name, |parts| parts.1);
    let plain = stem.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_');
    format!("{letter}{number}_{}", plain.take(40).collect::<String>())
}

impl Items {
    /// The number and the name of the item with this text.
    pub fn intern(&mut self, hint: &str, text: String) -> (usize, &str) {
        let next = self.all.len();
        let number = *self.by_text.entry(text).or_insert_with_key(|text| {
            let name = numbered('g', next, hint);
            let text = text.replace(OWN_NAME, &name);
            self.bytes += text.len();
            self.all.push(Item { name, text, variants: 0, kernels: BTreeSet::new() });
            next
        });
        (number, &self.all[number].name)
    }

    /// Notes that the kernel with this index needs `items` in these variants.
    pub fn require(&mut self, items: &BTreeSet<usize>, kernel: usize, variants: VariantSet) {
        for &number in items {
            self.all[number].variants |= variants;
            self.all[number].kernels.insert(kernel);
        }
    }

    /// The items that are required. With the names of the kernels, a macro selects each.
    pub fn text(&self, every_variant: VariantSet, selectable: Option<&[&str]>) -> String {
        let condition = |item: &Item| {
            let variants = (item.variants != every_variant)
                .then(|| format!("({:#x}UL >> CLHPP_VARIANT & 1)", item.variants));
            let kernels = selectable.map(|names| {
                let each =
                    item.kernels.iter().map(|&it| format!("defined {WANTED_PREFIX}{}", names[it]));
                format!("({})", each.collect::<Vec<String>>().join(" || "))
            });
            variants.into_iter().chain(kernels).collect::<Vec<String>>().join(" && ")
        };
        let required = self.all.iter().filter(|item| item.variants != 0);
        let required: Vec<(String, &str)> =
            required.map(|item| (condition(item), &*item.text)).collect();
        let runs = required.chunk_by(|a, b| a.0 == b.0).map(|run| {
            let text: String = run.iter().flat_map(|item| [item.1, "\n"]).collect();
            if run[0].0.is_empty() { text } else { format!("#if {}\n{text}#endif\n", run[0].0) }
        });
        runs.collect()
    }
}
