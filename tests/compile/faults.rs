//! The page of the workarounds lists the faults of drivers that the crate's table has, and no others.

const TABLE: &str = include_str!("../../src/workarounds/table.rs");
const PAGE: &str = include_str!("../../src/workarounds/README.md");

/// `Pocl 0..7` as the page says it.
fn in_words(driver: &str) -> String {
    let (name, versions) = driver.trim().split_once(' ').expect("a driver and its versions");
    let name = match name {
        "Pocl" => "PoCL",
        "Rusticl" => "rusticl",
        "Nvidia" => "NVIDIA",
        "IntelCpu" => "Intel CPU",
        "IntelGpu" => "Intel GPU",
        "Rocm" => "ROCm",
        "Clvk" => "clvk",
        "Untested" => "untested drivers",
        other => other,
    };
    match versions.split_once("..").expect("a range") {
        ("0", "NOW") => name.into(),
        ("0", end) => format!("{name} before {end}"),
        (start, "NOW") => format!("{name} from {start}"),
        (start, end) => format!("{name} from {start} and before {end}"),
    }
}

#[test]
fn the_page_lists_each_fault_with_its_drivers() {
    let rows =
        TABLE.split_once("\nfaults! {").and_then(|(_, rest)| rest.split_once("\n}")).unwrap().0;
    let rows = Vec::from_iter(rows.lines().map(str::trim).filter(|line| !line.starts_with("//")))
        .join(" ");
    let expected = Vec::from_iter(rows.split_terminator("\";").map(|row| {
        let (drivers, sentence) =
            row.split_once(':').and_then(|(_, rest)| rest.split_once("=>")).unwrap();
        let drivers = Vec::from_iter(drivers.split(',').map(in_words)).join(", ");
        format!("| {drivers} | {} |", sentence.trim().trim_start_matches('"').replace("\\\"", "\""))
    }));
    let listed =
        PAGE.lines().skip_while(|line| !line.starts_with("| Drivers | The driver |")).skip(2);
    let listed = Vec::from_iter(listed.take_while(|line| line.starts_with('|')));
    let missing = expected.iter().filter(|row| !listed.iter().any(|line| line.starts_with(*row)));
    let missing = Vec::from_iter(missing.map(String::as_str));
    assert!(missing.is_empty(), "src/workarounds/README.md lacks:\n{}", missing.join("\n"));
    assert_eq!(
        listed.len(),
        expected.len(),
        "src/workarounds/README.md lists a fault that the table lacks"
    );
}
