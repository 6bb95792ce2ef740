//! What a safe module refuses, and how it says so.

use clhpp_front::{Diagnostic, Help, scan};

fn refusals(source: &str) -> Vec<Diagnostic> {
    let module = scan(&scanner::inline(source)).unwrap_or_else(|all| panic!("{}", all[0]));
    scanner::compile_all(&module).expect_err(source)
}

fn refusal_of_body(before: &str, body: &str) -> Diagnostic {
    refusals(&format!("{before}\nkernel void k(global int *x, int n) {{\n{body}\n}}")).remove(0)
}

#[test]
fn what_has_no_safe_meaning_is_named_with_a_way_out() {
    for (before, body, cause) in [
        ("", "goto end; end: ;", "`goto`"),
        ("", "__asm__(\"nop\");", "inline assembly"),
        ("int f(int n) { return f(n); }", "f(n);", "calls itself"),
        ("", "*(global int *)(size_t)n = 0;", "an integer cannot become a pointer"),
        ("", "union { global int *p; ulong n; } u; u.n = 8; *u.p = 0;", "could forge the pointer"),
        ("", "global int *p = x; *(ulong *)&p = 8; *p = 0;", "holds pointers cannot be cast"),
        ("struct s { global int *p; };", "*((global struct s *)x)->p = 0;", "has no bounds"),
        ("int *f(void) { int a = 0; return &a; }", "*x = *f();", "outlives its function"),
        ("global int count;", "count++;", "`constant`"),
        ("", "int a[1 << 20]; *x = a[n];", "KiB of private memory"),
        ("", "int a __attribute__((cleanup(f)));", "the attribute `cleanup`"),
    ] {
        let refusal = refusal_of_body(before, body);
        assert!(refusal.message.contains(cause), "{cause:?} is not in: {refusal}");
        assert!(refusal.message.starts_with("kernel `k` cannot be launched safely"), "{refusal}");
        assert_eq!(refusal.help, Some(Help::Unchecked { kernel: "k".into(), branch: None }));
    }
}

#[test]
fn a_mistake_reads_as_one_and_has_its_place() {
    for (body, column, message) in [
        ("x[0] = m;", 8, "`m` is not declared"),
        ("get_local_sise(0);", 15, "`get_local_sise` is not declared"),
        ("x[0] = 1 x[1] = 2;", 10, "expected `;`"),
        ("printf(\"%s\", n);", 7, "`%s`"),
        ("printf(\"%d %d\", n);", 7, "printf"),
    ] {
        let refusal = refusal_of_body("", body);
        assert!(refusal.message.contains(message), "{message:?} is not in: {refusal}");
        assert!(refusal.message.starts_with("in kernel `k`: "), "{refusal}");
        assert_eq!(
            (&*refusal.file, refusal.line, refusal.column),
            ("test.cl", 3, column),
            "{refusal}"
        );
    }
}

#[test]
fn a_vendors_branch_is_named() {
    let refusal = refusal_of_body("", "#ifdef __NV_CL_C_VERSION\nasm(\"exit;\");\n#endif");
    let branch = Some("__NV_CL_C_VERSION".into());
    assert_eq!(refusal.help, Some(Help::Unchecked { kernel: "k".into(), branch }));
}

#[test]
fn only_the_kernels_that_need_a_refused_helper_are_refused() {
    let source = "void bad(void) { goto end; end: ; }
                  kernel void a() { bad(); } kernel void b() { } kernel void c() { bad(); }";
    let kernels = refusals(source).into_iter().map(|refusal| match refusal.help {
        Some(Help::Unchecked { kernel, .. }) => kernel,
        _ => panic!("{refusal}"),
    });
    assert_eq!(Vec::from_iter(kernels), ["a", "c"]);
}
