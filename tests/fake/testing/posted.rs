//! Reports as people post them: pasted, interrupted by drivers, or cut.

use super::*;
use crate::rig::{assert_fails, assert_says};
use clhpp::ErrorKind;

#[track_caller]
fn assert_refused(text: &str, line: usize, words: &str) {
    let error = Machine::from_clinfo(text).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidInput);
    assert_says(&error, words);
    assert_says(error.to_string().replace(',', " "), &format!("line {line} "));
}

fn line_of(text: &str, part: &str) -> usize {
    1 + text[..text.find(part).unwrap()].matches('\n').count()
}

/// From the line that holds `first`, up to the next line that holds `end`.
fn piece(text: &str, first: &str, end: &str) -> String {
    let lines = text.split_inclusive('\n').skip(line_of(text, first) - 1);
    lines.take_while(|line| !line.contains(end)).collect()
}

#[test]
fn a_pasted_report_gives_the_same_machine() -> Result<()> {
    let merged = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ") + "\n";
    for report in [VENDORS, PLAIN, AMD] {
        for pasted in [
            report.replace('\n', "\r\n"),
            report.replace('\n', "\r"),
            format!("\u{feff}{report}"),
            format!("\u{feff}[ana@box ~]$ clinfo\n{report}[ana@box ~]$ "),
            format!("Here it is:\n\n```\n{report}```\nThanks"),
            format!("```{}```", report.trim_end()),
            format!("Name: Ana\nDevice Name  is odd\n{report}\nName: Bo\nMax compute units  9"),
            report.replace('\n', "\n\n    "),
            report.replace('\n', "\n> "),
            report.replace('\n', "\u{1b}[0m\n\u{1b}[1;32m"),
            report.replace(' ', "\u{a0}"),
            report.lines().map(merged).collect(),
        ] {
            assert_eq!(Machine::from_clinfo(&pasted)?, Machine::from_clinfo(report)?, "{pasted}");
        }
    }
    for empty in ["#PLATFORMS  0\n", r#"{ "platforms" : [ ] }"#, "Number of platforms   0"] {
        assert_eq!(contents(&Machine::from_clinfo(empty)?), "");
    }
    Ok(())
}

#[test]
fn a_banner_or_a_build_log_makes_no_difference() -> Result<()> {
    const LOG: &str = "=== CL_PROGRAM_BUILD_LOG ===\n<built-in>:1:10: fatal error: no {file}\n\
        int i = get_global_id(0);\n1 error generated.\n";
    let noise = ["arm_release_ver: g13p0-01eac0, rk_so_ver: 10\n", "[CLVK] WARN: slow\n", LOG];
    for (report, labels) in [
        (VENDORS, ["CL_PLATFORM_VERSION", "#DEVICES", "CL_DEVICE_NAME", "CL_KERNEL_PREF"]),
        (PLAIN, ["Platform Version", "Number of devices", "Device Name", "size multiple"]),
        (AMD, ["Platform Version", "Number of devices", "Device Type", "size multiple"]),
    ] {
        for noise in noise {
            let interrupt = |line: &str| match labels.iter().any(|label| line.contains(label)) {
                true => format!("{noise}{line}"),
                false => line.to_owned(),
            };
            let noisy: String = report.split_inclusive('\n').map(interrupt).collect();
            assert_eq!(Machine::from_clinfo(&noisy)?, Machine::from_clinfo(report)?, "{noisy}");
        }
    }
    let json = r#"{ "platforms" : [ { } ], "devices" : [ { "online" : [ { "CL_DEVICE_NAME" : "A"@,
        "CL_DEVICE_AVAILABLE" : true } ] } ] }"#;
    let kernel = format!("{LOG}, \"CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE\" : \"<error>\"");
    let noisy = format!("{{ banner }} {} {{ prompt }}", json.replace('@', &kernel));
    assert_eq!(Machine::from_clinfo(&noisy)?, Machine::from_clinfo(&json.replace('@', ""))?);
    assert_refused(&noisy.replace("true", "7"), 6, "CL_DEVICE_AVAILABLE");
    Ok(())
}

#[test]
fn a_piece_gives_its_whole_devices() -> Result<()> {
    for (text, expected) in [
        (piece(VENDORS, "#PLATFORMS", "Green Large"), "Green: Green Small"),
        (piece(VENDORS, "#PLATFORMS", "25769803776"), "Green: Green Small"),
        (piece(VENDORS, "CL_DEVICE_WARP_SIZE_NV", "[MESA/"), "?: Green Large; Red: gfx1030"),
        (
            piece(PLAIN, "Number of platforms", "Accelerator"),
            "Red: gfx1030; Empty: ; Green: Green Small",
        ),
        (piece(PLAIN, "gfx1030", "offine"), "?: gfx1030"),
        (piece(PLAIN, "Max compute units", "NULL"), "Empty: ; Green: Green Small, Green Large"),
        (piece(PLAIN, "Green Large", "ICD"), "?: Green Large"),
        (piece(AMD, "Number of platforms", "Of two types"), "Red: gfx1030"),
        (piece(AMD, "Max compute units", "the end"), "?: Of two types; Blue: Blue Card"),
        (piece(AMD, "EMBEDDED_PROFILE", "the end"), "Red: gfx1030, Of two types; Blue: Blue Card"),
    ] {
        assert_eq!(contents(&Machine::from_clinfo(&text)?), expected, "{text}");
    }
    let headless = Machine::from_clinfo(&piece(PLAIN, "gfx1030", "offine"))?;
    assert_eq!(devices(&headless)[0].get_info::<device::LocalMemSize>()?, 65536);
    Ok(())
}

#[test]
fn a_report_that_would_be_misread_is_refused_with_its_line() {
    for (report, first, last) in [
        (VENDORS, "Green Small", "49152"),
        (PLAIN, "gfx1030", "65536"),
        (AMD, "Device Type", "65536"),
    ] {
        let cut = &report[..report.find(last).unwrap()];
        assert_refused(cut, line_of(report, first), "cut short");
        assert_refused(&report.repeat(2), report.lines().count() + 1, "a second report");
        let line = line_of(report, "cl_khr_gl_sharing") + 1;
        assert_refused(&report.replace("gl_sharing", "gl_sha\nring"), line, "a wrapped line");
        assert_refused(&report.replace(" cl_khr_gl_sh", "\ncl_khr_gl_sh"), line, "a wrapped line");
    }
    for report in [PLAIN, AMD] {
        let words = "is no value of CL_DEVICE_LOCAL_MEM_SIZE";
        assert_refused(&report.replace("65536", "64 KiB"), line_of(report, "65536"), words);
        let utf16 = Vec::from_iter(report.encode_utf16().flat_map(u16::to_le_bytes));
        assert_refused(&String::from_utf8_lossy(&utf16), 1, "UTF-16");
    }
    assert_refused("$ clinfo\nNumber of platforms     1\n  Platform Name   X", 2, "cut short");
    assert_refused("{ \"platforms\": [{\n\"CL_PLATFORM_NAME\": \"A\nB\" }] }", 2, "bad JSON");
}

#[test]
fn a_text_past_the_limit_is_refused() -> Result<()> {
    let at_limit = PLAIN.to_owned() + &"-".repeat((4 << 20) - PLAIN.len());
    assert_eq!(Machine::from_clinfo(&at_limit)?, Machine::from_clinfo(PLAIN)?);
    assert_fails(
        Machine::from_clinfo(&(at_limit + "-")),
        ErrorKind::InvalidInput,
        "limit of 4 MiB",
    );
    Ok(())
}
