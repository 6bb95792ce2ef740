//! Seeded properties of the parser.

use super::*;
use clhpp::info::{DeviceInfo as D, Value};
use clhpp::{ErrorKind, Platform, Status};
use harness::Random;
use serde_json::json;

/// One answer, as the two forms of report print it and as `{:#}` shows it, or its status.
struct Printed {
    query: D,
    raw: String,
    json: String,
    expected: std::result::Result<String, i32>,
}

fn random_answers(random: &mut Random) -> Vec<Printed> {
    let mut all = Vec::new();
    let mut add = |query, raw, json, expected| all.push(Printed { query, raw, json, expected });
    let words =
        ["GPU", "Édition", "[x/0]", "\"quoted\"", "a\\b", "CL_DEVICE_NAME", "#DEVICES", "|", "{"];
    let name = Vec::from_iter((0..random.range(0..5)).map(|_| *random.pick(&words))).join(" ");
    add(D::Name, name.clone(), json!(name).to_string(), Ok(name));
    let size = (random.u64() >> random.range(0..64)).to_string();
    add(D::GlobalMemSize, size.clone(), size.clone(), Ok(size));
    let id = random.u64() as u32;
    add(D::VendorId, format!("{id:#x}"), id.to_string(), Ok(id.to_string()));
    let yes = random.one_in(2);
    let constant = if yes { "CL_TRUE" } else { "CL_FALSE" };
    add(D::ImageSupport, constant.into(), yes.to_string(), Ok(u8::from(yes).to_string()));

    let sizes = Vec::from_iter((0..random.range(0..50)).map(|_| random.range(0..4096).to_string()));
    add(
        D::MaxWorkItemSizes,
        sizes.join(" "),
        format!("[{} ]", sizes.join(", ")),
        Ok(sizes.join(" ")),
    );

    let bits = random.u64() >> random.range(0..64);
    let named = ["COARSE_GRAIN_BUFFER", "FINE_GRAIN_BUFFER", "FINE_GRAIN_SYSTEM", "ATOMICS"];
    let set = named.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
    let unnamed = (bits > 15).then(|| format!("{:#x}", bits & !15));
    let flags = Vec::from_iter(set.map(|(_, name)| format!("CL_DEVICE_SVM_{name}")).chain(unnamed));
    let object = json!({ "raw": bits, "capabilities": flags }).to_string();
    add(D::SvmCapabilities, flags.join(" | "), object, Ok(bits.to_string()));

    let names = ["OpenCL C", "SPIR-V", "raw", "count", "__opencl_c_images"];
    let items = Vec::from_iter(
        (0..random.range(0..9)).map(|_| (*random.pick(&names), random.u64() as u32)),
    );
    let list =
        |show: fn(&(&str, u32)) -> String, by| Vec::from_iter(items.iter().map(show)).join(by);
    add(
        D::IlsWithVersion,
        list(|(name, version)| format!("{name}:{version:#x}"), " "),
        format!(
            "{{{} }}",
            list(|(name, raw)| format!("\"{name}\" : {}", json!({ "raw": raw })), ", ")
        ),
        Ok(list(|(name, version)| format!("{name}:{version}"), " ")),
    );

    let (query, status) =
        (*random.pick(&[D::Uuid, D::Vendor, D::Type]), -(random.range(1..70) as i32));
    let failure = format!("<printDeviceInfo:9: get {} : error {status}>", query.describe().name());
    add(query, failure.clone(), json!(failure).to_string(), Err(status));
    all
}

/// Both reports of a machine, given the answers of each device of each platform.
fn print(platforms: &[Vec<Vec<Printed>>]) -> [String; 2] {
    let count = platforms.len();
    let mut raw = format!("#PLATFORMS  {count}\n{}", "  CL_PLATFORM_NAME  P\n\n".repeat(count));
    let mut lists = Vec::new();
    for devices in platforms {
        raw += &format!("[P/*]  CL_PLATFORM_NAME  P\n[P/*] #DEVICES  {}\n", devices.len());
        let mut objects = Vec::new();
        for (index, answers) in devices.iter().enumerate() {
            let mut fields = Vec::new();
            for Printed { query, raw: text, json, .. } in answers {
                raw += &format!("[P/{index}]  {:46}  {text}\n", query.describe().name());
                fields.push(format!("\"{}\" : {json}", query.describe().name()));
            }
            objects.push(format!("{{ {} }}", fields.join(",\n")));
        }
        lists.push(format!("{{ \"online\" : [ {} ] }}", objects.join(", ")));
    }
    let names = vec!["{ \"CL_PLATFORM_NAME\" : \"P\" }"; count].join(", ");
    [raw, format!("{{ \"platforms\" : [ {names} ], \"devices\" : [ {} ] }}", lists.join(", "))]
}

fn random_machine(random: &mut Random) -> Vec<Vec<Vec<Printed>>> {
    let devices = |random: &mut Random| {
        Vec::from_iter((0..random.range(0..4)).map(|_| random_answers(random)))
    };
    Vec::from_iter((0..random.range(0..4)).map(|_| devices(random)))
}

#[test]
fn both_reports_of_a_random_machine_give_its_answers() -> Result<()> {
    for seed in 0..crate::rig::rounds(300) as u64 {
        let platforms = random_machine(&mut Random::new(seed));
        let [raw, json] = print(&platforms);
        let machine = Machine::from_clinfo(&raw)?;
        for text in [&raw, &json] {
            let pasted = format!("\u{feff}$ clinfo\n\n{text}\n\n$ ").replace('\n', "\r\n");
            assert_eq!(Machine::from_clinfo(&pasted)?, machine, "seed {seed}:\n{text}");
        }
        let found = machine.run(Platform::all)?;
        assert_eq!(found.len(), platforms.len(), "seed {seed}");
        for (platform, expected) in found.iter().zip(&platforms) {
            let devices = platform.devices(DeviceType::ALL)?;
            assert_eq!(devices.len(), expected.len(), "seed {seed}");
            for (device, answers) in devices.iter().zip(expected) {
                for Printed { query, expected, .. } in answers {
                    let got = device.query(*query).map(|value: Value| format!("{value:#}"));
                    let got = got.map_err(|error| error.status().map_or(0, Status::as_raw));
                    assert_eq!(&got, expected, "seed {seed}, {query:?}");
                }
            }
        }
    }
    Ok(())
}

#[test]
fn a_damaged_report_is_read_or_refused_with_a_line_that_exists() {
    let (rounds, mut refused) = (crate::rig::rounds(1000), 0);
    for seed in 0..rounds as u64 {
        let random = &mut Random::new(seed);
        let [raw, json] = print(&random_machine(random));
        let reports: [&str; 5] = [&raw, &json, VENDORS, PLAIN, AMD];
        let mut text = Vec::from_iter(random.pick(&reports).chars());
        for _ in 0..random.range(1..4) {
            let start = random.range(0..text.len() + 1);
            let end = text.len().min(start + random.range(0..30));
            let pieces =
                ["", "\n", ":", "|", "é", "\0", "[", "]", "\"", "-", "99999999999999999999"];
            text.splice(start..end, random.pick(&pieces).chars());
        }
        let text = String::from_iter(text);
        match Machine::from_clinfo(&text) {
            Ok(machine) => {
                for device in devices(&machine) {
                    let errors = D::ALL.iter().filter_map(|&query| device.query(query).err());
                    errors.for_each(|error| {
                        assert_eq!(error.kind(), ErrorKind::Driver, "seed {seed}")
                    });
                }
            }
            Err(error) => {
                refused += 1;
                let message = error.to_string();
                let line: usize = message.split([' ', ',']).nth(1).unwrap().parse().unwrap();
                assert!((1..=text.lines().count() + 1).contains(&line), "seed {seed}: {error}");
            }
        }
    }
    assert!(refused > rounds / 8, "the damage was too mild: {refused} of {rounds} were refused");
}
