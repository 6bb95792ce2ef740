//! Turns a kernel's comment into documentation.

/// The comment's text as Markdown that shows it as written. Only code in backticks keeps its meaning,
/// so nothing in a comment can become a link, a tag or a doctest.
pub fn to_markdown(comment: &str) -> String {
    let lines = comment.lines().map(|line| {
        let text = line.trim().trim_end_matches("*/").trim_start_matches(['/', '*', '!']);
        let is_rule = !text.chars().any(char::is_alphanumeric);
        if is_rule { String::new() } else { escape(text.trim_end_matches('*').trim()) }
    });
    lines.collect::<Vec<_>>().join("\n").trim().to_owned()
}

fn escape(line: &str) -> String {
    let backticks_pair = line.matches('`').count().is_multiple_of(2) && !line.contains("``");
    let (mut escaped, mut in_code) = (String::new(), false);
    for character in line.chars() {
        if character == '`' && backticks_pair {
            in_code = !in_code;
        } else if !in_code && "\\`*_[]<>#~|&:".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    // In a list item, an indented text would be a block of code.
    escaped.split_whitespace().collect::<Vec<_>>().join(" ")
}
