//! Finds what could make a build depend on more than its text.
//!
//! A miss would serve stale code and a false alarm costs one build, so this does not decide what is a
//! comment, a string or a dead branch. Compilers differ on those.

use crate::error::{Result, ensure};

/// `include` also stands for `include_next`.
const DIRECTIVES: [&str; 3] = ["include", "import", "embed"];
const HASH_SIGNS: [&str; 3] = ["#", "%:", "??="];
const WORDS: [&str; 6] =
    ["__has_include", "__has_embed", ".incbin", "__DATE__", "__TIME__", "__TIMESTAMP__"];
/// How the options begin that are known to name no file.
const PLAIN_OPTIONS: [&str; 7] = ["-D", "-U", "-cl-", "-O", "-w", "-W", "-g"];

#[inline]
pub(super) fn ensure_none_in_source(source: &str) -> Result<()> {
    let (text, splices) = join_continued_lines(source);
    for word in WORDS {
        ensure!(!text.contains(word), Unsupported, "the cache cannot see what {word} stands for");
    }
    let could_start_line = |before: &str| {
        let code = before.trim_end_matches(is_space);
        let next_splice = splices.get(splices.partition_point(|&splice| splice < code.len()));
        code.is_empty()
            || code.ends_with(['\n', '\r'])
            || code.ends_with("*/")
            // Compilers differ on which line continuations they join.
            || next_splice.is_some_and(|&splice| splice <= before.len())
    };
    for name in DIRECTIVES {
        for (at, _) in text.match_indices(name) {
            let before = text[..at].trim_end_matches(is_space);
            let is_directive = before.ends_with("*/")
                || HASH_SIGNS.iter().filter_map(|s| before.strip_suffix(s)).any(could_start_line);
            ensure!(!is_directive, Unsupported, "the cache cannot see the file of an #{name}");
        }
    }
    Ok(())
}

#[inline]
pub(super) fn ensure_none_in_options(options: &str) -> Result<()> {
    for word in options.replace(['"', '\'', '\\'], "").split_whitespace() {
        let plain = PLAIN_OPTIONS.iter().any(|start| word.starts_with(start))
            // `-Wp,` and its kin pass other options on.
            && !(word.starts_with("-W") && word.contains(','));
        let harmless = plain || !word.starts_with(['-', '@']);
        ensure!(
            harmless,
            Unsupported,
            "the option {word} may read a file that the cache cannot see"
        );
    }
    ensure_none_in_source(options)
}

/// Clang passes over Unicode's spaces too.
#[inline]
fn is_space(c: char) -> bool {
    !c.is_ascii_graphic() && c != '\n' && c != '\r'
}

/// `source` without the line ends that follow a backslash, and the offsets at which they were.
#[inline]
fn join_continued_lines(source: &str) -> (String, Vec<usize>) {
    let source = source.replace("??/", "\\");
    let mut pieces = source.split('\\');
    let (mut text, mut splices) = (String::from(pieces.next().unwrap_or_default()), Vec::new());
    for piece in pieces {
        let rest = piece.trim_start_matches(is_space);
        match ["\r\n", "\n\r", "\n", "\r"].iter().find_map(|end| rest.strip_prefix(end)) {
            Some(next_line) => {
                splices.push(text.len());
                text += next_line;
            }
            None => text.extend(["\\", piece]),
        }
    }
    (text, splices)
}
