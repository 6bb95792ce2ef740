//! The crate's tables against the specification's.

use crate::rig::*;
use clhpp::info::{self, *};
use clhpp::{ErrorKind, Status, Version};
use harness::Reply;
use harness::spec::{self, Since};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Getters of objects and layers that the crate does not wrap.
const UNWRAPPED: [&str; 3] =
    ["clGetAcceleratorInfoINTEL", "clGetDeviceImageInfoQCOM", "clGetLayerInfo"];

#[test]
fn all_411_queries_match_the_specification() {
    let ours: Vec<_> = info::all_queries().collect();
    let names: BTreeSet<_> = ours.iter().map(|query| query.name()).collect();
    let wanted = spec::queries().iter().filter(|row| !UNWRAPPED.contains(&row.getter));
    assert_eq!(names, wanted.map(|row| row.name).collect());
    assert_eq!((ours.len(), names.len()), (411, 411));

    let differences = ours.iter().filter_map(|query| {
        let row = spec::query(query.name());
        let since = match row.since {
            Since::Core(major, minor) => format!("{major}.{minor}"),
            Since::Extension(name) => name.into(),
        };
        // The driver sends as many sizes as it is asked for, and the crate asks for three.
        let size = match row.name {
            "CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT" => Some(3 * row.element_size()),
            _ => row.size(),
        };
        let short = |version: Version| format!("{}.{}", version.major(), version.minor());
        let origin = query.since().map(short).or(query.extension().map(String::from)).unwrap();
        let deprecated = query.deprecated().map(short);
        let found = (query.id(), query.getter(), &*origin, deprecated.as_deref(), query.size());
        let expected = (row.id, row.getter, &*since, row.deprecated, size);
        assert_eq!(query.extension().is_none(), row.since.is_core(), "{}", row.name);
        (found != expected).then(|| format!("{}: {found:?}, not {expected:?}", row.name))
    });
    assert_eq!(differences.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_marker_is_its_c_name_less_the_family_prefix_in_camel_case() {
    fn expected(c_name: &str, family: &str) -> String {
        let name = c_name.strip_prefix("CL_").unwrap();
        let rest = family.split('|').find_map(|prefix| name.strip_prefix(&format!("{prefix}_")));
        let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..].to_lowercase();
        rest.unwrap_or(name).split('_').map(capitalised).collect()
    }
    let mut markers = Vec::new();
    macro_rules! families {
        ($($info:ident: $family:literal,)*) => {$(
            let named = |it: &$info| (format!("{it:?}"), expected(it.describe().name(), $family));
            markers.extend($info::ALL.iter().map(named));
        )*};
    }
    families! {
        ArgInfo: "KERNEL_ARG", BuildInfo: "PROGRAM_BUILD|PROGRAM", CommandBufferInfo: "COMMAND_BUFFER",
        ContextInfo: "CONTEXT", DeviceInfo: "DEVICE", EventInfo: "EVENT", GlContextInfo: "GL",
        GlTextureInfo: "GL", ImageInfo: "IMAGE", ImageRequirementsInfo: "IMAGE_REQUIREMENTS",
        KernelInfo: "KERNEL", LoaderInfo: "ICDL", MemInfo: "MEM",
        MutableCommandInfo: "MUTABLE_COMMAND|MUTABLE", PipeInfo: "PIPE", PlatformInfo: "PLATFORM",
        ProfilingInfo: "PROFILING", ProgramInfo: "PROGRAM", QueueInfo: "QUEUE", SamplerInfo: "SAMPLER",
        SemaphoreInfo: "SEMAPHORE", SubGroupInfo: "KERNEL", UsmInfo: "MEM_ALLOC", WorkGroupInfo: "KERNEL",
    }
    assert_eq!(markers.len(), 411);
    markers.retain(|(found, expected)| found != expected);
    assert_eq!(markers, []);
}

/// The text of every file under `folder`.
fn sources(folder: &Path) -> String {
    let read = |path: &Path| match path.is_dir() {
        true => sources(path),
        false => std::fs::read_to_string(path).unwrap(),
    };
    folder.read_dir().unwrap().map(|entry| read(&entry.unwrap().path())).collect()
}

#[test]
fn all_111_status_codes_have_their_names() {
    assert_eq!(spec::errors().len(), 111);
    let declared = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/values"));
    for row in spec::errors() {
        // Where two names share a value, the KHR one is printed and the other is only a constant.
        let printed = Status::from_raw(row.code).name().expect(row.name);
        if printed != row.name {
            assert!(printed.ends_with("_KHR") && spec::status(printed) == row.code, "{}", row.name);
            assert!(declared.contains(&format!("{} as {}", row.name, row.code)), "{}", row.name);
        }
        assert!(declared.contains(&format!(" {} = {}", &row.name[3..], row.name)), "{}", row.name);
    }
}

#[test]
fn all_115_core_functions_are_doc_aliases() {
    let text = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    // `getters!` makes an alias of the name that it is given.
    let attributes = text.split("#[doc(alias").skip(1).map(|rest| rest.split(']').next().unwrap());
    let getters = text.split("getters!(").skip(1).map(|rest| rest.split('|').next().unwrap());
    let aliases: BTreeSet<_> = attributes.chain(getters).flat_map(|list| list.split('"')).collect();

    let core = spec::functions().iter().filter(|row| row.since.is_core()).map(|row| row.name);
    assert_eq!(core.clone().count(), 115);
    assert_eq!(core.filter(|name| !aliases.contains(name)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn another_crate_declares_a_vendor_query() {
    clhpp::param_traits! {
        unsafe impl Param<clhpp::Device> {
            CL_DEVICE_FANS_ACME = 0x7F00 => Fans: u32, "cl_acme_cooling";
            CL_DEVICE_COOLANT_ACME = 0x7F01 => Coolant: String, "cl_acme_cooling", deprecated "3.0";
            CL_DEVICE_SPEEDS_ACME = 0x7F02 => Speeds: Vec<u64>, "cl_acme_cooling";
        }
    }
    with_rig(|Rig { driver, device, .. }| {
        let unknown = device.get_info::<Fans>();
        assert_fails(unknown, ErrorKind::Driver, "CL_DEVICE_FANS_ACME: it needs cl_acme_cooling");

        driver.reply_to_id("clGetDeviceInfo", 0x7F00, Reply::u32(3));
        driver.reply_to_id("clGetDeviceInfo", 0x7F01, Reply::text("water"));
        driver.reply_to_id("clGetDeviceInfo", 0x7F02, Reply::words(&[900, 1200]));
        assert_eq!(device.get_info::<Fans>()?, 3);
        assert_eq!(device.get_info::<Coolant>()?, "water");
        assert_eq!(device.get_info::<Speeds>()?, [900, 1200]);
        assert_eq!(Coolant::QUERY.deprecated(), Some(Version::V3_0));
        Ok(())
    });
}

#[test]
fn constants_that_are_spelled_out_match_the_specification() {
    /// Apple's own, and a key of `cl_khr_semaphore` 0.9.0.
    const UNREGISTERED: [&str; 2] =
        ["CL_CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE", "CL_DEVICE_HANDLE_LIST_KHR"];
    fn number(text: &str) -> u64 {
        match (text.split_once(" << "), text.strip_prefix("0x")) {
            (Some((base, shift)), _) => number(base) << number(shift),
            (_, Some(digits)) => u64::from_str_radix(&digits.replace('_', ""), 16).unwrap(),
            _ if text == "u64::MAX" => u64::MAX,
            _ => text.parse::<i128>().expect(text) as u64,
        }
    }
    let rows = include_str!("../../support/spec/constants.tsv").lines().skip(1);
    let table = BTreeMap::from_iter(rows.map(|row| row.split_once('\t').unwrap()));
    let (text, mut seen) =
        (sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")), BTreeSet::new());
    for line in text.lines().map(|line| line.trim().trim_end_matches([',', ';'])) {
        let constant = line
            .strip_prefix("const ")
            .and_then(|rest| Some((rest.split_once(':')?.0, rest.split_once(" = ")?.1)));
        let row = line.split_once(" = ").and_then(|(_, rest)| rest.split_once(" as "));
        if let Some((name, value)) = constant.or(row)
            && name.starts_with("CL_")
            && !value.contains(['"', '$', '\''])
            && !UNREGISTERED.contains(&name)
            && spec::errors().iter().all(|status| status.name != name)
        {
            assert_eq!(number(value), number(table.get(name).expect(name)), "{name}");
            seen.insert(name);
        }
    }
    assert_eq!(seen, table.into_keys().collect());
}
