//! Takes one defence out of the printed text, to show that the random kernels notice its loss.

use clhpp::{Context, SafeProgram};
use safe_launches::Result;
use safe_launches::source::Source;

const UNCONFINED: (&str, &str) = ("if (!CLHPP_CONFINES(known)) return index;", "return index;");

/// Each has a name, and what replaces each of some pieces of the text.
const DEFENCES: &[(&str, &[(&str, &str)])] = &[
    // A failed check is recorded, but the access is made.
    (
        "bounds",
        &[
            (
                "return clhpp_note(clhpp, holds, site, index, known);",
                "return clhpp_note(clhpp, holds, site, index, known) | 1;",
            ),
            UNCONFINED,
        ],
    ),
    ("confinement", &[UNCONFINED]),
    ("record", &[("if (clhpp->has_failed && !clhpp_is_recorded(clhpp)", "if (false")]),
    ("division", &[("return a / (", "return a / b; ("), ("return a % (", "return a % b; (")]),
    ("saturation", &[(" inside = ", " inside = x, unused = ")]),
    ("zeros", &[("_unset = ", "_unset; (void)"), ("clhpp_result = (int)0", "clhpp_result")]),
    ("local", &[("*(volatile local uchar *)&", "(void)&")]),
    ("votes", &[("return first;", "return own;")]),
    ("uniform-loops", &[("#define CLHPP_LOOP if", "#define CLHPP_LOOP //")]),
    ("decoy-loop", &[("#ifdef CLHPP_DECOY_LOOP", "#if 0")]),
    ("copies", &[("#define CLHPP_COPIED volatile", "#define CLHPP_COPIED")]),
    ("parted-paths", &[("#if defined CLHPP_HIDE_UNIFORM_LOOPS &&", "#if 0 &&")]),
    ("early-joins", &[("#ifdef CLHPP_JOIN_BEFORE_BARRIERS", "#if 0")]),
    ("hidden-counters", &[("#ifdef CLHPP_HIDE_COUNTERS", "#if 0")]),
    (
        "pins",
        &[("#define CLHPP_PINNED(name, query) name", "#define CLHPP_PINNED(name, query) query")],
    ),
    ("uses", &[("#define CLHPP_USE(name) (", "#define CLHPP_USE(name) //")]),
    ("any-variable", &[("(CLHPP_CONFINES(known) ? (__typeof__", "(0 ? (__typeof__")]),
    ("any-index", &[("#define CLHPP_ANY_INDEX(x) (", "#define CLHPP_ANY_INDEX(x) x //")]),
    ("hidden-ids", &[("#ifdef CLHPP_HIDE_IDS", "#if 0")]),
    ("shortcuts", &[("(jump) if (", "(jump) //"), ("(unused, x) (", "(unused, x) x //")]),
    ("distinct-tests", &[("#define CLHPP_DISTINCT(x) (", "#define CLHPP_DISTINCT(x) x //")]),
    (
        "nested-arrays",
        &[("#ifdef CLHPP_HIDE_IDS\n#define CLHPP_NESTED", "#if 0\n#define CLHPP_NESTED")],
    ),
    ("varied-tests", &[("#define CLHPP_TEST(x) (", "#define CLHPP_TEST(x) x //")]),
    ("inlining", &[("#elif defined CLHPP_ALL_INLINED", "#elif 0")]),
    ("landings", &[("CLHPP_TESTED uint", "uint"), ("volatile uchar clhpp_pad = 0;", "")]),
    ("bytewise", &[("CLHPP_BYTEWISE_LOCAL)", "0)"), ("CLHPP_BYTEWISE_PRIVATE)", "0)")]),
    ("disguised-copies", &[("#ifdef CLHPP_DISGUISE_COPIES", "#if 0")]),
    ("branches-before-copies", &[("#ifdef CLHPP_BRANCH_BEFORE_COPIES", "#if 0")]),
    ("no-fences", &[("#ifdef CLHPP_NO_FENCES", "#if 0")]),
    ("second-exit", &[("#ifdef CLHPP_SECOND_EXIT", "#if 0")]),
    ("wide-integers", &[("#ifdef CLHPP_WIDEN_INTEGERS", "#if 0")]),
    ("hidden-floats", &[("#ifdef CLHPP_HIDE_FLOATS", "#if 0")]),
    ("hidden-widening", &[("#ifdef CLHPP_HIDE_WIDENING", "#if 0")]),
];

/// `names` are parted by commas, since one defence can stand in for another.
pub fn build_without(names: &str, source: &Source) -> Result<SafeProgram> {
    let mut edits: Vec<(&str, &str)> = Vec::new();
    for name in names.split(',') {
        let Some(&(_, own)) = DEFENCES.iter().find(|defence| defence.0 == name) else {
            let known = Vec::from_iter(DEFENCES.iter().map(|defence| defence.0));
            return Err(format!("the defences are {}", known.join(", ")).into());
        };
        edits.extend(own);
    }
    let edit = move |text: &str| {
        edits.iter().fold(text.to_owned(), |text, (piece, other)| text.replace(piece, other))
    };
    // SAFETY: this does not hold, on purpose. A stray access lands in a margin, or spoils only this child
    // process, which the supervisor then reports.
    Ok(unsafe { SafeProgram::build_edited(Context::get_default()?, &source.text, "-w", edit) }?)
}
