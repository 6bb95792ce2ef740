use harness::Random;
use scanner::mutate::{mutant, seeds};

use super::reads;

#[test]
fn damaged_source_gives_kernels_or_a_refusal_that_names_a_place() {
    let seeds = seeds([scanner::samples()]);
    let mut accepted = 0;
    for seed in 0..3_000 {
        let text = mutant(&seeds, &mut Random::new(seed));
        let outcome = std::panic::catch_unwind(|| {
            let module = clhpp_front::scan(&scanner::inline(&text));
            drop(module.as_ref().ok().filter(|_| seed % 4 == 0).map(scanner::compile_all));
            module
        });
        match outcome.unwrap_or_else(|_| panic!("seed {seed}:\n{text}")) {
            Ok(_) => accepted += 1,
            Err(refusals) => {
                let message = refusals[0].to_string();
                assert!(
                    ["test.cl:", "include/", "declare:"]
                        .iter()
                        .any(|file| message.starts_with(file)),
                    "{message}"
                );
            }
        }
    }
    assert!(
        (300..2_700).contains(&accepted),
        "the mutants should go both ways, but {accepted} were accepted"
    );
}

/// Each type's plain name, and its other spellings.
const TYPES: [(&str, &[&str]); 10] = [
    ("char", &["char"]),
    ("signed char", &["signed char"]),
    ("uchar", &["uchar", "unsigned char"]),
    ("short", &["short", "short int", "signed short", "signed short int"]),
    ("ushort", &["ushort", "unsigned short", "unsigned short int"]),
    ("int", &["int", "signed", "signed int"]),
    ("uint", &["uint", "unsigned", "unsigned int"]),
    ("long", &["long", "long int", "signed long int"]),
    ("ulong", &["ulong", "unsigned long", "unsigned long int"]),
    ("double16", &["double16"]),
];
const GAPS: [&str; 8] =
    [" ", "\t", "\n", "\r\n", " \\\n", "/* ) { */", " // , int x\n", "\n#if 0\n, int x\n#endif\n"];

fn shuffle(words: &mut [String], random: &mut Random) {
    for last in (1..words.len()).rev() {
        words.swap(last, random.range(0..last + 1));
    }
}

/// A parameter's words in some legal spelling, and its plain form. May add to `preamble`.
fn parameter(index: usize, preamble: &mut String, random: &mut Random) -> (Vec<String>, String) {
    let (plain, spellings) = *random.pick(&TYPES);
    let spelling = random.pick(spellings);
    let mut words: Vec<String> = vec![format!("t{index}")];
    match random.range(0..4) {
        0 => *preamble += &format!("typedef {spelling} t{index};\n"),
        1 => {
            *preamble += &format!(
                "#ifdef NO\n#define t{index} void\n#else\n#define t{index} {spelling}\n#endif\n"
            )
        }
        _ => words = spelling.split(' ').map(String::from).collect(),
    }
    let is_const = random.one_in(2);
    words.extend(is_const.then(|| "const".into()));
    let space = *random.pick(&["", "global", "constant", "local"]);
    words.extend((!space.is_empty()).then(|| format!("{}{space}", random.pick(&["", "__"]))));
    words.extend(random.one_in(5).then(|| "__attribute__((unused))".into()));
    shuffle(&mut words, random);
    if space.is_empty() {
        words.push(format!("p{index}"));
        return (words, format!("{plain} p{index}"));
    }
    words.push(
        random
            .pick(&["*@", "* restrict @", "*const @", "@[]", "(*@)"])
            .replace('@', &format!("p{index}")),
    );
    (words, format!("{space} {}{plain} *p{index}", if is_const { "const " } else { "" }))
}

#[test]
fn every_spelling_of_a_signature_reads_the_same() {
    for seed in 0..2_000 {
        let random = &mut Random::new(seed);
        let (mut source, mut plain) = (String::new(), Vec::new());
        let mut words = vec![(*random.pick(&["kernel", "__kernel"])).to_owned(), "void".into()];
        shuffle(&mut words, random);
        words.extend(["k".into(), "(".into()]);
        for index in 0..random.range(1..6) {
            let (written, read) = parameter(index, &mut source, random);
            words.extend((index > 0).then(|| ",".into()).into_iter().chain(written));
            plain.push(read);
        }
        for word in words {
            source.extend([&word, *random.pick(&GAPS)]);
        }
        reads(&(source + ") { }"), &[&format!("k({})", plain.join(", "))]);
    }
}
