//! A crude reading of OpenCL C: kernels' names and parameters. Macros and conditionals are not expanded.

pub const GLOBAL: u32 = 0x119B;
pub const LOCAL: u32 = 0x119C;
const CONSTANT: u32 = 0x119D;
pub const PRIVATE: u32 = 0x119E;

#[derive(Clone, Default)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub type_name: String,
    pub address_space: u32,
    pub access: u32,
    pub qualifiers: u64,
}

impl Parameter {
    /// The size of a built-in scalar or vector.
    pub fn size(&self) -> Option<usize> {
        let scalar = self.type_name.trim_end_matches(|c: char| c.is_ascii_digit());
        let lanes = self.type_name[scalar.len()..].parse().map_or(1, usize::next_power_of_two);
        match scalar {
            "char" | "uchar" => Some(lanes),
            "short" | "ushort" | "half" => Some(2 * lanes),
            "int" | "uint" | "float" => Some(4 * lanes),
            "long" | "ulong" | "double" => Some(8 * lanes),
            _ => None,
        }
    }
}

/// The log of a failed build, if the source holds `#error`.
pub fn errors(source: &str) -> Option<String> {
    let lines = source.lines().zip(1..).filter_map(|(line, number)| {
        Some(format!("<source>:{number}:2: error: {}\n", line.split_once("#error")?.1.trim()))
    });
    Some(lines.collect::<String>()).filter(|log| !log.is_empty())
}

pub fn kernels(source: &str) -> Vec<Signature> {
    let tokens = without_attributes(tokens(source));
    let signature = |rest: &[&str]| match rest {
        ["kernel" | "__kernel", "void", name, "(", rest @ ..] => {
            let list = rest.split(|&token| token == ")").next()?;
            let parameters = list.split(|&token| token == ",").filter_map(parameter).collect();
            Some(Signature { name: name.to_string(), parameters })
        }
        _ => None,
    };
    (0..tokens.len()).filter_map(|start| signature(&tokens[start..])).collect()
}

fn tokens(mut rest: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let comment =
            [("//", "\n"), ("/*", "*/")].into_iter().find(|(open, _)| rest.starts_with(open));
        if let Some((_, close)) = comment {
            rest = rest[2..].split_once(close).map_or("", |(_, after)| after);
            continue;
        }
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let (token, after) = rest.split_at(word.max(first.len_utf8()));
        tokens.extend(Some(token).filter(|_| !first.is_whitespace()));
        rest = after;
    }
    tokens
}

fn without_attributes(mut tokens: Vec<&str>) -> Vec<&str> {
    let mut depth = None;
    tokens.retain(|&token| {
        let keep = depth.is_none() && token != "__attribute__";
        depth = match (token, depth) {
            ("__attribute__", None) => Some(0),
            ("(", Some(open)) => Some(open + 1),
            (")", Some(open)) => Some(open - 1).filter(|&open| open > 0),
            _ => depth,
        };
        keep
    });
    tokens
}

fn parameter(tokens: &[&str]) -> Option<Parameter> {
    let (name, words) = tokens.split_last().filter(|(_, words)| !words.is_empty())?;
    let (mut type_name, mut address_space, mut access, mut qualifiers) =
        (String::new(), PRIVATE, None, 0);
    for word in words {
        match word.trim_start_matches("__") {
            "global" => address_space = GLOBAL,
            "local" => address_space = LOCAL,
            "constant" => (address_space, qualifiers) = (CONSTANT, qualifiers | 1),
            "read_only" => access = Some(0x11A0),
            "write_only" => access = Some(0x11A1),
            "read_write" => access = Some(0x11A2),
            "const" if words.contains(&"*") && !type_name.ends_with('*') => qualifiers |= 1,
            "restrict" => qualifiers |= 2,
            "volatile" => qualifiers |= 4,
            "pipe" => qualifiers |= 8,
            "private" | "const" | "signed" => {}
            "unsigned" => type_name.push('u'),
            "struct" | "union" | "enum" => type_name += &format!("{word} "),
            _ => type_name += word,
        }
    }
    let opaque = type_name.starts_with("image") || qualifiers & 8 != 0;
    Some(Parameter {
        name: name.to_string(),
        type_name,
        address_space: if opaque { GLOBAL } else { address_space },
        access: access.unwrap_or(if opaque { 0x11A0 } else { 0x11A3 }),
        qualifiers,
    })
}
