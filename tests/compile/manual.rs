//! The docs' links: to the specification, and between the manual's pages both as files and in rustdoc.

use std::fs;
use std::path::{Path, PathBuf};

const SPECIFICATION: &str = "https://registry.khronos.org/OpenCL/";

fn read(path: impl AsRef<Path>) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn files(folder: impl AsRef<Path>, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            found.extend(files(path, extension));
        } else if path.extension().is_some_and(|it| it == extension) {
            found.push(path);
        }
    }
    found
}

/// Each piece of `text` that stands between `open` and `close`.
fn between<'a>(text: &'a str, open: &'a str, close: char) -> impl Iterator<Item = &'a str> {
    text.split(open).skip(1).filter_map(move |rest| Some(rest.split_once(close)?.0))
}

fn without_examples(text: &str) -> String {
    text.split("```").step_by(2).collect()
}

fn is_c_call(name: &&str) -> bool {
    name.strip_prefix("cl").is_some_and(|rest| rest.starts_with(char::is_uppercase))
        && name.chars().all(char::is_alphanumeric)
}

/// The doc comment and the attributes of each item that is `pub` or has an alias.
fn public_docs(source: &str) -> Vec<(String, String)> {
    let (mut found, mut doc, mut attributes) = (Vec::new(), String::new(), String::new());
    for line in source.lines().map(str::trim) {
        if let Some(text) = line.strip_prefix("///") {
            doc += &format!("{text}\n");
        } else if line.starts_with("#[") || !(attributes.is_empty() || attributes.ends_with(']')) {
            attributes += line;
        } else {
            let item = (std::mem::take(&mut doc), std::mem::take(&mut attributes));
            if !item.0.is_empty() && (line.starts_with("pub ") || item.1.contains("doc(alias")) {
                found.push(item);
            }
        }
    }
    found
}

#[test]
fn public_items_link_to_their_c_calls() {
    let (mut wrong, mut links) = (Vec::new(), 0);
    for path in files("src", "rs") {
        for (doc, attributes) in public_docs(&read(&path)) {
            let doc = without_examples(&doc);
            let calls = Vec::from_iter(doc.split('`').skip(1).step_by(2).filter(is_c_call));
            if let (Some(alias), []) = (attributes.split('"').find(is_c_call), &calls[..]) {
                wrong.push(format!("{}: the docs do not name `{alias}`", path.display()));
            }
            for call in calls {
                let start = format!("[`{call}`]: {SPECIFICATION}");
                let page = between(&doc, &start, '\n').next().unwrap_or_default();
                // The specification has no anchors for these two, which that call replaced.
                let anchor = call.replace("GLTexture2D", "GLTexture");
                let anchor = anchor.replace("GLTexture3D", "GLTexture");
                let api = format!("specs/unified/html/OpenCL_API.html#{anchor}");
                links += 1;
                if page != api && !page.starts_with("extensions/") {
                    wrong.push(format!("{}: add [`{call}`]: {SPECIFICATION}{api}", path.display()));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(links > 0, "no doc comment was recognised");
}

/// The anchor that both GitHub and rustdoc give to a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
}

#[test]
fn the_manuals_links_work_in_the_repository_and_in_rustdoc() {
    let (modules, rustdoc_links) = (read("src/manual/mod.rs"), read("src/manual/links.md"));
    let mut wrong = Vec::new();
    for path in files("docs", "md") {
        let (name, text) = (path.file_name().unwrap().display(), without_examples(&read(&path)));
        if !modules.contains(&format!("\"{name}\"")) {
            wrong.push(format!("src/manual/mod.rs lacks {name}"));
        }
        for target in between(&text, "](", ')') {
            if !target.starts_with("https://") && !target.starts_with('#') {
                wrong
                    .push(format!("{name}: write [text][{target}], so that rustdoc can follow it"));
            }
        }
        for target in between(&text, "][", ']').filter(|target| target.contains(".md")) {
            let (file, heading) = target.split_once('#').unwrap_or((target, ""));
            let page = without_examples(&read(Path::new("docs").join(file)));
            let mut headings = page.lines().filter(|line| line.starts_with('#')).map(anchor);
            if !heading.is_empty() && !headings.any(|it| it == heading) {
                wrong.push(format!("{name}: {target} is no heading"));
            }
            let definition = format!("[{target}]: {target}");
            if !text.lines().any(|line| line == definition) {
                wrong.push(format!("{name}: add {definition}"));
            }
            let module = file.trim_end_matches(".md").replace('-', "_");
            let definition =
                format!("[{target}]: crate::manual::{module}{}", &target[file.len()..]);
            if !rustdoc_links.lines().any(|line| line == definition) {
                wrong.push(format!("src/manual/links.md: add {definition}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
