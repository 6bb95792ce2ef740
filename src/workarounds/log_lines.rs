//! Makes a build log follow `#line` directives.

/// Rewrites each place `<kernel>:LINE:` in `log` as the `#line` before it says. It leaves the log alone
/// unless `source` starts with one, as that of `kernels!` does.
pub(crate) fn follow_directives(log: String, source: &str) -> String {
    if !source.starts_with("#line ") {
        return log;
    }
    let placed = |entry: &str| {
        let (line, message) = entry.strip_prefix("<kernel>:")?.split_once(':')?;
        let before = source.lines().take(line.parse::<usize>().ok()?.checked_sub(1)?);
        let (mut file, mut line) = ("", 0_u64);
        for text in before {
            let directive = text.strip_prefix("#line ").and_then(|rest| rest.split_once(' '));
            (file, line) = match directive {
                Some((number, name)) => {
                    (name.trim_matches('"'), number.parse::<u32>().ok()?.into())
                }
                None => (file, line + 1),
            };
        }
        Some(format!("{file}:{line}:{message}"))
    };
    log.split_inclusive('\n').map(|entry| placed(entry).unwrap_or_else(|| entry.into())).collect()
}
