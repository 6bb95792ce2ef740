//! A machine that is simulated from this driver's `clinfo` report answers as the driver does.

use clhpp::info::{DeviceInfo, PlatformInfo, Query, Value, device};
use clhpp::testing::Machine;
use clhpp::*;
use std::process::Command;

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

#[test]
fn every_query_that_clinfo_printed_has_the_drivers_answer() -> Result<()> {
    let answers = all_answers()?;
    for form in ["--raw", "--json"] {
        let Ok(output) = Command::new("clinfo").arg(form).output() else {
            harness::skip("clinfo is not installed");
            return Ok(());
        };
        let report = String::from_utf8(output.stdout).unwrap();
        let simulated = Machine::from_clinfo(&report)?.run(all_answers)?;
        assert_eq!(simulated.len(), answers.len(), "the numbers of platforms and devices differ");
        let printed_names =
            Vec::from_iter(report.split([' ', '"']).filter(|w| w.starts_with("CL_")));
        let mut compared = 0;
        for ((query, real), (_, simulated)) in answers.iter().zip(&simulated) {
            let name = query.name();
            // clinfo may print a query for some devices only.
            let asked = answers.iter().filter(|(other, _)| other == query).count();
            let printed = printed_names.iter().filter(|&&word| word == name).count() >= asked;
            compared += usize::from(printed);
            match (real, simulated) {
                (_, Err(Some(Status::INVALID_VALUE))) if !printed => {}
                (Ok(Value::Named { number: real, .. }), Ok(Value::Named { number, .. }))
                    if form == "--raw" =>
                {
                    assert_eq!(*number, real & !bits_not_printed(query), "{name} from {form}");
                }
                _ => assert_eq!(simulated, real, "{name} from {form}"),
            }
        }
        println!("{form}: {compared} queries compared");
        assert!(compared >= 70, "only {compared} queries are in:\n{report}");
    }
    Ok(())
}
