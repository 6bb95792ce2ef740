//! Each of these would overflow the stack or run for years if its limit were missing.

use clhpp_front::limits::{SOURCE_BYTES, TREE_DEPTH};
use clhpp_front::scan;

use super::includes::project;
use super::{prototypes, reads, refuses, request_is_refused};

/// `line` for each `n` from 1 to `count`, with `@` as `n` and `<` as the number before.
fn chain(count: usize, line: &str) -> String {
    (1..=count)
        .map(|n| line.replace('@', &n.to_string()).replace('<', &(n - 1).to_string()) + "\n")
        .collect()
}

#[test]
fn deep_nesting_is_refused() {
    let deep = |text: &str| text.repeat(2_000);
    for (source, things) in [
        (deep("#if 1\n") + &deep("#endif\n"), "conditionals"),
        (format!("#if {}1{}\n#endif", deep("("), deep(")")), "expressions"),
        (format!("#if {}1\n#endif", deep("!")), "expressions"),
        (format!("#if {}1\n#endif", deep("1 ? 1 : ")), "expressions"),
        (chain(2_000, "#define M@ M<") + "M2000", "macros"),
        (format!("#define F(x) x\n{}1{}", "F(".repeat(200), ")".repeat(200)), "macros"),
        (format!("kernel void k(int {}x{}) {{}}", deep("("), deep(")")), "declarators"),
        (format!("kernel void k(int x{}) {{}}", deep("[1]")), "declarators"),
        (
            format!(
                "typedef int t0; {} kernel void k(global t2000 *x) {{}}",
                chain(2_000, "typedef t< t@[1];")
            ),
            "typedefs",
        ),
        (
            format!(
                "struct s0 {{ int a; }}; {} kernel void k(struct s2000 x) {{}}",
                chain(2_000, "struct s@ { struct s< a; };")
            ),
            "structs",
        ),
        (
            format!(
                "struct s {{ {}int a;{} }}; kernel void k(struct s x) {{}}",
                deep("struct {"),
                deep("} a;")
            ),
            "structs",
        ),
    ] {
        let refusal = scan(&scanner::inline(&source)).expect_err(things)[0].to_string();
        assert!(refusal.contains("nest more than"), "{things}: {refusal}");
    }
}

#[test]
fn a_body_may_nest_and_expand_as_it_likes() {
    let doubling = chain(60, "#define M@ M< M<");
    reads(
        &format!("{doubling}kernel void k() {}M60{}", "{".repeat(10_000), "}".repeat(10_000)),
        &["k(void)"],
    );
}

#[test]
fn exponential_growth_is_refused() {
    refuses(&(chain(60, "#define M@ M< M<") + "M60"), &["test.cl:61", "too many tokens"]);
    let pasting =
        format!("#define C(x) x ## x\n#define D(x) C(x)\n{}a{}", "D(".repeat(50), ")".repeat(50));
    refuses(&pasting, &["too many tokens"]);
    let fanning: Vec<_> = (0..40)
        .map(|n| (format!("{n}.h"), format!("#include \"{}.h\"\n", n + 1).repeat(2)))
        .chain([("40.h".into(), String::new())])
        .collect();
    request_is_refused(&project(&fanning).0, &["more than 10000 includes"]);
}

#[test]
fn a_long_expression_is_evaluated_once_however_often_it_is_used() {
    let (length, uses) = ("1 * ".repeat(20_000), "global row *, ".repeat(20_000));
    let source = format!("typedef int row[{length}1]; kernel void k({uses}int n) {{}}");
    assert_eq!(scan(&scanner::inline(&source)).unwrap().kernels[0].parameters.len(), 20_001);
}

/// Bodies that are as deep as `depth` in each way in which they can be.
fn deep_bodies(depth: usize) -> [String; 8] {
    let deep = |text: &str| text.repeat(depth);
    [
        format!("*x = n{};", deep(" + n")),
        format!("*x = {}n{};", deep("("), deep(")")),
        format!("*x = {}n;", deep("~")),
        format!("*x = {}n;", deep("n ? 1 : ")),
        format!("*x = {}0{};", "x[".repeat(depth / 2), "]".repeat(depth / 2)),
        format!("{}*x = n;{}", deep("{"), deep("}")),
        format!("{}*x = n;", deep("if (n) ")),
        format!("{}*x = n;", deep("while (n--) ")),
    ]
}

#[test]
fn a_small_stack_is_enough_for_any_depth() {
    let compile = |body: &str| {
        let source = format!("kernel void k(global int *x, int n) {{ {body} }}");
        scanner::compile_all(&scan(&scanner::inline(&source))?).map(drop)
    };
    let test = move || {
        for body in deep_bodies(TREE_DEPTH - 10) {
            assert_eq!(compile(&body), Ok(()), "{body}");
        }
        for body in deep_bodies(100_000) {
            let refusal = compile(&body).unwrap_err().remove(0);
            assert!(refusal.message.contains("nest more than 400 deep"), "{refusal}");
        }
    };
    std::thread::Builder::new().stack_size(64 << 10).spawn(test).unwrap().join().unwrap();
}

#[test]
fn shared_definitions_are_worked_out_once() {
    let constants = chain(2_000, "enum { C@ = C< + C< - 1 };");
    reads(
        &format!("enum {{ C0 = 1 }};{constants}kernel void k(global int (*x)[C2000]) {{}}"),
        &["k(global int (*x)[1])"],
    );
    let unions = chain(60, "union u@ { union u< a, b; };");
    let mut request =
        scanner::inline(&format!("union u0 {{ int a; }};{unions}kernel void k(union u60 x) {{}}"));
    request.mapped.push("u60".into());
    assert_eq!(prototypes(&request), ["k(union u60 x)"]);
}

#[test]
fn too_much_source_is_refused() {
    let deep: Vec<_> =
        (0..200).map(|n| (format!("{n}.h"), format!("#include \"{}.h\"", n + 1))).collect();
    request_is_refused(&project(&deep).0, &["includes nest more than 128 deep"]);
    request_is_refused(
        &project(&[("big.cl", " ".repeat(SOURCE_BYTES + 1))]).0,
        &["big.cl", "larger than 16 MiB"],
    );
    let repeated = [("main.cl", "#include \"a.h\"\n".repeat(200)), ("a.h", " ".repeat(100_000))];
    request_is_refused(&project(&repeated).0, &["larger than 16 MiB"]);
}
