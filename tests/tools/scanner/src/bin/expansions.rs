//! `expansions COUNT SEED`: holds the preprocessor against Clang's on random macros and conditions.
//!
//! `CLANG` names the compiler. Prints each program on which they differ, and then exits with 1.

use std::process::ExitCode;

use clhpp_front::{expand, scan};
use harness::Random;
use scanner::clang;

const MACROS: [&str; 6] = ["A", "B", "F(x)", "G(x, y)", "H()", "V(x, ...)"];
// These make only programs whose meaning C defines: no overflow, no bad paste, no division by zero.
const TEXT: &str = "A B F G H V F( G( V( H() F(A) G(B,F) V(F,G,1) ( ) ) , 1 + < = e \\\n /*\n*/";
const BODY: &str = "x x y y (x) e##1 A##B #x __VA_ARGS__";
const OPERANDS: &str = "0 1 2 -1 7 63 0x7f A Z defined(A) defined(Z)";
const OPERATORS: &str = "+ - * < > <= >= == != & | ^ && || /3+ %5- >>2&";

fn word<'a>(words: &'a str, random: &mut Random) -> &'a str {
    random.pick::<&str>(&Vec::from_iter(words.split(' ')))
}

fn tokens(words: &str, most: usize, random: &mut Random) -> String {
    Vec::from_iter((0..random.range(0..most)).map(|_| word(words, random))).join(" ")
}

fn expression(depth: usize, random: &mut Random) -> String {
    let choice = if depth == 0 { 0 } else { random.range(0..6) };
    let (operator, sign) = (word(OPERATORS, random), word("- ~ ! +", random));
    let mut part = || expression(depth - 1, random);
    match choice {
        0 => word(OPERANDS, random).into(),
        1 => format!("{sign} {}", part()),
        2 => format!("({} ? {} : {})", part(), part(), part()),
        3 => format!("({} {operator} {})", part(), part()),
        _ => format!("{} {operator} {}", part(), part()),
    }
}

fn program(random: &mut Random) -> String {
    if random.one_in(3) {
        return format!("#define A 3 - 1\n#if {}\nyes\n#else\nno\n#endif\n", expression(3, random));
    }
    let body =
        |head: &str| if head.contains('x') { format!("{TEXT} {BODY} {BODY}") } else { TEXT.into() };
    let definitions =
        MACROS.map(|head| format!("#define {head} {}\n", tokens(&body(head), 5, random)));
    definitions.concat() + &tokens(TEXT, 10, random) + " ;\n"
}

fn main() -> ExitCode {
    let mut numbers = std::env::args().skip(1).map(|text| text.parse().expect("a number"));
    let (count, seed): (u64, u64) =
        numbers.next().zip(numbers.next()).expect("usage: expansions COUNT SEED");
    let mut random = Random::new(seed);
    let accepted = (0..count).map(|_| program(&mut random)).filter_map(|text| {
        let all = expand(&scan(&scanner::inline(&text)).ok()?).ok()?;
        Some((text, Vec::from_iter(all.iter().map(|text| clang::compact(text)))))
    });
    let accepted: Vec<_> = accepted.collect();
    // One run of Clang for all, since it takes longer to start than to expand.
    let reset: String = MACROS.iter().map(|head| format!("#undef {}\n", &head[..1])).collect();
    let whole: String =
        accepted.iter().map(|(text, _)| format!("{reset}#line 1\n{text}@\n")).collect();
    let (output, errors) = clang::preprocessed(&whole);
    let results: Vec<&str> = output.split('@').collect();
    assert_eq!(results.len(), accepted.len() + 1, "{errors}");
    let differing = accepted
        .iter()
        .zip(results)
        .filter(|((_, ours), theirs)| !ours.iter().any(|one| one == theirs));
    let differences = differing
        .inspect(|((text, ours), theirs)| println!("{text}gives {ours:?}, not {theirs:?}\n"))
        .count();
    println!("{} of {count} programs accepted; {differences} differ from Clang", accepted.len());
    ExitCode::from(u8::from(differences > 0))
}
