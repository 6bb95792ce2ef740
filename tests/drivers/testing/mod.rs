//! A machine that is simulated from this driver's `clinfo` report answers as the driver does.

// Under Wine, qemu or 32 bits, the installed clinfo sees another driver than the test does.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use clhpp::info::{DeviceInfo, PlatformInfo, Query, Value, device};
use clhpp::testing::Machine;
use clhpp::*;
use std::collections::BTreeSet;
use std::process::{Command, Output};

type Answer = std::result::Result<Value, Option<Status>>;

/// Every query of every platform and device, with its answer or its status.
fn all_answers() -> Result<Vec<(&'static Query, Answer)>> {
    let mut answers = Vec::new();
    for platform in Platform::all()? {
        let ask = |&info: &PlatformInfo| (info.describe(), platform.query(info));
        answers.extend(PlatformInfo::ALL.iter().map(ask));
        for device in platform.devices(DeviceType::ALL)? {
            assert_eq!(device.get_info::<device::Platform>()?, platform);
            let others = DeviceInfo::ALL.iter().filter(|&&info| info != DeviceInfo::Platform);
            answers.extend(others.map(|&info| (info.describe(), device.query(info))));
        }
    }
    Ok(Vec::from_iter(answers.into_iter().map(|(query, got)| (query, got.map_err(|e| e.status())))))
}

/// The bits that `clinfo --raw` leaves out of a query, though `--json` has them.
fn bits_not_printed(query: &Query) -> i128 {
    match query.name() {
        "CL_DEVICE_DOUBLE_FP_CONFIG" | "CL_DEVICE_HALF_FP_CONFIG" => {
            FpConfig::CORRECTLY_ROUNDED_DIVIDE_SQRT.bits().into()
        }
        name if name.ends_with("_FP_ATOMIC_CAPABILITIES_EXT") => !0b111,
        _ => 0,
    }
}

/// Compares the answers of the machine in `report` with `real`, and returns how many clinfo printed.
fn compare(form: &str, report: &str, real: &[(&'static Query, Answer)]) -> Result<usize> {
    let simulated = Machine::from_clinfo(report)?.run(all_answers)?;
    assert_eq!(simulated.len(), real.len(), "the numbers of platforms and devices differ");
    let printed_names = Vec::from_iter(report.split([' ', '"']).filter(|w| w.starts_with("CL_")));
    let (mut compared, mut differences, mut has_luid) = (0, Vec::new(), false);
    for ((query, expected), (_, answer)) in real.iter().zip(&simulated) {
        let name = query.name();
        // clinfo may print a query for some devices only.
        let asked = real.iter().filter(|(other, _)| other == query).count();
        let printed = printed_names.iter().filter(|&&word| word == name).count() >= asked;
        compared += usize::from(printed);
        if name.starts_with("CL_DEVICE_LUID_VALID") {
            has_luid = *expected == Ok(Value::Bool(true));
        }
        let agrees = match (expected, answer) {
            (_, Err(Some(Status::INVALID_VALUE))) if !printed => true,
            // The bytes of a LUID that is not valid are undefined.
            (Ok(Value::Bytes(_)), Ok(_)) if name.starts_with("CL_DEVICE_LUID") && !has_luid => true,
            (Ok(Value::Named { number: all, .. }), Ok(Value::Named { number, .. }))
                if form == "--raw" =>
            {
                *number == all & !bits_not_printed(query)
            }
            _ => answer == expected,
        };
        differences.extend((!agrees).then(|| format!("{name}: {answer:?}, not {expected:?}")));
    }
    assert!(differences.is_empty(), "from {form}: {differences:#?}");
    Ok(compared)
}

/// Checks that each answer from a report for people is the driver's or is missing, and returns the
/// names of the queries that it answers.
fn answered(report: &str, real: &[(&'static Query, Answer)]) -> Result<BTreeSet<&'static str>> {
    let simulated = Machine::from_clinfo(report)?.run(all_answers)?;
    assert_eq!(simulated.len(), real.len(), "the numbers of platforms and devices differ");
    let (mut names, mut differences) = (BTreeSet::new(), Vec::new());
    for ((query, expected), (_, answer)) in real.iter().zip(&simulated) {
        let name = query.name();
        let agrees = match (expected, answer) {
            (_, Err(Some(Status::INVALID_VALUE))) => true,
            (Ok(Value::Bytes(_)), Ok(_)) if name.starts_with("CL_DEVICE_LUID") => true,
            (Ok(Value::Named { number: all, .. }), Ok(Value::Named { number, .. })) => {
                *number == all & !bits_not_printed(query)
            }
            _ => answer == expected,
        };
        differences.extend((!agrees).then(|| format!("{name}: {answer:?}, not {expected:?}")));
        names.extend(answer.is_ok().then_some(name));
    }
    assert!(differences.is_empty(), "{differences:#?} from:\n{report}");
    Ok(names)
}

/// `CLHPP_TEST_AMD_CLINFO` may name AMD's program, whose report is then compared too.
#[test]
fn a_report_for_people_has_the_drivers_answers() {
    /// Parts of the names of queries that only `--raw` prints in full.
    const LEFT_OUT: [&str; 6] = [
        "ATOMIC_CAPABILITIES_EXT",
        "HALF_FP_CONFIG",
        "DOUBLE_FP_CONFIG",
        "QUEUE_FAMILY",
        "PLANAR_YUV",
        "DEVICE_SIMULTANEOUS",
    ];
    crate::rig::alone(|| {
        let forms: [&[&str]; 3] = [&["--raw"], &[], &["-A"]];
        let [Ok(raw), Ok(plain), Ok(all)] =
            forms.map(|it| Command::new("clinfo").args(it).output())
        else {
            harness::skip("clinfo is not installed");
            return Ok(());
        };
        let amd = std::env::var_os("CLHPP_TEST_AMD_CLINFO").map(|it| Command::new(it).output());
        let real = all_answers()?;
        let names = |output: Output| answered(&String::from_utf8_lossy(&output.stdout), &real);
        let raw = names(raw)?;
        for (form, output) in [("clinfo", plain), ("clinfo -A", all)] {
            let names = names(output)?;
            println!("{form}: {} answers, and {} from --raw", names.len(), raw.len());
            let is_lost = |name: &&&str| !LEFT_OUT.iter().any(|part| name.contains(part));
            let lost = Vec::from_iter(raw.difference(&names).filter(is_lost));
            assert!(names.len() >= 70 && lost.is_empty(), "{form} lacks {lost:?}");
        }
        if let Some(output) = amd {
            let count = names(output.unwrap())?.len();
            println!("AMD's clinfo: {count} answers");
            assert!(count >= 50);
        }
        Ok(())
    });
}

#[test]
fn every_query_that_clinfo_printed_has_the_drivers_answer() {
    // clinfo goes first: Khronos' loader cuts `OCL_ICD_FILENAMES` short in the process that loads it.
    crate::rig::alone(|| {
        let forms = ["--raw", "--json"];
        let [Ok(raw), Ok(json)] = forms.map(|form| Command::new("clinfo").arg(form).output())
        else {
            harness::skip("clinfo is not installed");
            return Ok(());
        };
        let real = all_answers()?;
        for (form, output) in forms.into_iter().zip([raw, json]) {
            let report = String::from_utf8(output.stdout).unwrap();
            let compared = compare(form, &report, &real)?;
            println!("{form}: {compared} queries compared");
            assert!(compared >= 70, "only {compared} queries are in:\n{report}");
        }
        Ok(())
    });
}
