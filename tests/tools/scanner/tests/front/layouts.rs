use clhpp_front::{Help, Mapping, Request, scan};

use super::request_is_refused;

fn mapped(declarations: &str) -> Request {
    let mut request = scanner::inline(&format!("{declarations}\nkernel void k(global S *s) {{}}"));
    request.mapped.push("S".into());
    request
}

#[test]
fn layouts_follow_opencl_c() {
    let cases: [(&str, u64, u64, &[u64]); 11] = [
        ("typedef struct { char a; float3 b; short c, d[3]; } S;", 48, 16, &[0, 16, 32, 34]),
        ("typedef struct s S; struct s { char a; long b; };", 16, 8, &[0, 8]),
        (
            "struct in { char a; int b; }; typedef struct { char a; struct in b[2]; } S;",
            20,
            4,
            &[0, 4],
        ),
        (
            "typedef struct { char a; union { int b; double c; }; enum { X } d; } S;",
            24,
            8,
            &[0, 8, 16],
        ),
        ("typedef struct __attribute__((packed)) { char a; int b; } S;", 5, 1, &[0, 1]),
        (
            "typedef struct { char a; int b __attribute__((packed)); } __attribute__((aligned(8))) S;",
            8,
            8,
            &[0, 1],
        ),
        (
            "typedef struct { char a; __attribute__((__aligned__(2 * 8))) int b; } S;",
            32,
            16,
            &[0, 16],
        ),
        (
            "typedef int wide __attribute__((aligned(8))); typedef struct { char a; wide b; } S;",
            16,
            8,
            &[0, 8],
        ),
        (
            "#pragma pack(push, 2)\ntypedef struct { char a; long b; } S;\n#pragma pack(pop)",
            10,
            2,
            &[0, 2],
        ),
        (
            "#pragma pack(push, 1)\n#pragma pack(pop)\ntypedef struct { char a; long b; } S;",
            16,
            8,
            &[0, 8],
        ),
        (
            "enum { A = 2, B, C = B * 2 }; typedef struct { char a[C][sizeof(short)]; char b; } S;",
            13,
            1,
            &[0, 12],
        ),
    ];
    for (source, size, align, offsets) in cases {
        let module = scan(&mapped(source)).unwrap_or_else(|refusals| panic!("{}", refusals[0]));
        let record = module.records.last().unwrap();
        let found: Vec<u64> = record.fields.iter().flatten().map(|field| field.offset).collect();
        assert_eq!((record.size, record.align, &found[..]), (size, align, offsets), "in: {source}");
    }
}

#[test]
fn a_length_is_the_same_in_a_parameter_and_in_a_body() {
    for (length, bytes) in [
        ("((0u - 1) >> 31) % 7 + 1", 2),
        ("sizeof(real)", 8),
        ("(char)257 + (-1 < 0u)", 1),
        ("sizeof(struct { char a; real b; }) / vec_step(float3)", 4),
    ] {
        let members = format!("{{ char a[{length}]; }}");
        let module = scan(&mapped(&format!("typedef long real; typedef struct {members} S;")));
        assert_eq!(module.expect(length).records[0].size, bytes, "{length}");
        let body = format!(
            "typedef long real; kernel void k(global ulong *n) {{ struct {members} s; *n = sizeof s; }}"
        );
        let module = scan(&scanner::inline(&body)).expect(length);
        let text = clhpp_front::print(&module, &scanner::all_kernels(&module)).expect(length);
        assert!(text.contains(&format!("= {bytes}UL;")), "{text}");
    }
}

#[test]
fn an_address_has_64_bits_if_the_driver_confirms_it() {
    for (member, size) in
        [("size_t n;", 16), ("global int *p[2];", 24), ("global int (*p)[2];", 16)]
    {
        let request = mapped(&format!("typedef struct {{ char c; {member} }} S;"));
        let module = scan(&request).unwrap();
        assert_eq!(module.records[0].size, size);
        assert!(module.source.contains("[sizeof(size_t) == 8 ? 1 : -1]"));
    }
}

#[test]
fn a_layout_that_is_not_certain_is_refused() {
    for (members, cause) in [
        ("int a : 3;", "bit-fields"),
        ("int a[];", "left open"),
        ("int a[N];", "`N` is not declared"),
        ("int a __attribute__((aligned));", "left open"),
        ("struct s inner;", "contains itself"),
        ("int a[1 << 20][1 << 20];", "larger than 1 GiB"),
    ] {
        let request = mapped(&format!("typedef struct s {{ {members} }} S;"));
        let help = request_is_refused(&request, &["test.cl:1", cause]);
        assert_eq!(help, Some(Help::DeclareType("S".into())));
    }
}

#[test]
fn only_a_struct_is_mapped_and_only_once() {
    request_is_refused(&mapped("typedef int S;"), &["not a struct or union"]);
    let mut request = mapped("typedef struct s { int a; } S;");
    request.mapped.push("s".into());
    request_is_refused(&request, &["is mapped already"]);
    request.mapped = vec!["Typo".into()];
    request_is_refused(&request, &["`Typo`", "never mentions it"]);
    assert_eq!(scan(&mapped("")).unwrap().mappings, [Mapping::Supplied]);
}
