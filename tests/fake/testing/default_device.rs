//! The default device is the one that a user would pick, in whichever order the drivers load.

use super::*;

/// A platform's name, and the answers of its one device, with `;` between them.
type Offer = (&'static str, String);

const ROCM: &str = "AMD Accelerated Parallel Processing";
const POCL: &str = "Portable Computing Language";

fn device(platform: &'static str, kind: &str, units: u32, mebibytes: u64, more: &str) -> Offer {
    let memory = mebibytes << 20;
    let answers = format!(
        "NAME Chip; TYPE CL_DEVICE_TYPE_{kind}; VERSION OpenCL 1.2; MAX_COMPUTE_UNITS {units}; \
         MAX_CLOCK_FREQUENCY 2000; GLOBAL_MEM_SIZE {memory}; AVAILABLE CL_TRUE; EXTENSIONS; {more}"
    );
    (platform, answers)
}

fn at_bus(bus: u32) -> String {
    format!("EXTENSIONS cl_khr_pci_bus_info; PCI_BUS_INFO_KHR PCI-E, 0000:{bus:02x}:00.0")
}

fn radeon(platform: &'static str, units: u32, mebibytes: u64, more: &str) -> Offer {
    device(platform, "GPU", units, mebibytes, &format!("VENDOR_ID 0x1002; {more}"))
}

fn machine(offers: &[&Offer]) -> Machine {
    let mut report = String::new();
    for (platform, answers) in offers {
        report += &format!("[P/*] CL_PLATFORM_NAME {platform}\n");
        let answers = answers.split(';').map(str::trim).filter(|answer| !answer.is_empty());
        report.extend(answers.map(|answer| format!("[P/0] CL_DEVICE_{answer}\n")));
    }
    Machine::from_clinfo(&report).unwrap()
}

/// Asserts that `offers` are in the order of the ranking, and that the first is the default.
#[track_caller]
fn assert_order(offers: &[Offer]) {
    let platform_name = |found: &Device| {
        found.get_info::<device::Platform>().unwrap().get_info::<platform::Name>().unwrap()
    };
    let expected: Vec<&str> = offers.iter().map(|offer| offer.0).collect();
    for listed in [Vec::from_iter(offers), Vec::from_iter(offers.iter().rev())] {
        let machine = machine(&listed);
        let ranked = machine.run(|| clhpp::engine::DeviceSelector::new().ranked()).unwrap();
        assert_eq!(Vec::from_iter(ranked.iter().map(platform_name)), expected);
        assert_eq!(machine.run(|| platform_name(Device::get_default().unwrap())), expected[0]);
    }
}

fn without_override(body: impl FnOnce()) {
    harness::isolated(&[("CLHPP_DEVICE", None)], body);
}

#[test]
fn one_gpu_under_several_drivers_goes_to_its_vendors() {
    without_override(|| {
        // Mesa counts twice the compute units, and calls an integrated GPU discrete.
        let integrated = "HOST_UNIFIED_MEMORY CL_TRUE; EXTENSIONS cl_amd_device_attribute_query; \
            TOPOLOGY_AMD PCI-E, 0000:05:00.0";
        assert_order(&[
            radeon(ROCM, 16, 16_000, integrated),
            radeon("rusticl", 32, 512, &at_bus(5)),
            radeon("Clover", 32, 16_384, ""),
            device(POCL, "CPU", 64, 65_536, ""),
        ]);
        assert_order(&[radeon(ROCM, 16, 16_000, ""), radeon("OpenCLOn12", 1, 16_384, "")]);
        assert_order(&[radeon("rusticl", 32, 2048, ""), radeon("Clover", 32, 16_384, "")]);
    });
}

#[test]
fn a_discrete_gpu_that_only_mesa_offers_beats_an_integrated_one() {
    without_override(|| {
        let unified = "HOST_UNIFIED_MEMORY CL_TRUE";
        let intel = device("Intel", "GPU", 96, 30_000, &format!("VENDOR_ID 0x8086; {unified}"));
        assert_order(&[radeon("rusticl", 32, 8192, ""), intel]);
        let other_radeon = radeon(ROCM, 6, 16_384, &format!("{unified}; {}", at_bus(5)));
        assert_order(&[radeon("rusticl", 32, 8192, &at_bus(3)), other_radeon]);
    });
}

#[test]
fn compute_units_do_not_count_between_drivers() {
    without_override(|| {
        let nvidia = device("NVIDIA CUDA", "GPU", 82, 24_576, "VENDOR_ID 0x10de");
        assert_order(&[nvidia, device("Intel", "GPU", 128, 6144, "VENDOR_ID 0x8086")]);
    });
}

#[test]
fn an_emulator_and_a_device_with_no_compiler_come_after_the_processor() {
    without_override(|| {
        for (platform, kind, name) in [
            ("Intel FPGA Emulation", "ACCELERATOR", "Intel(R) FPGA Emulation Device"),
            ("Oclgrind", "GPU | CL_DEVICE_TYPE_CPU", "Oclgrind Simulator"),
            ("OpenCLOn12", "GPU", "Microsoft Basic Render Driver"),
            ("rusticl", "CPU", "llvmpipe (LLVM 15.0.6, 256 bits)"),
            ("clvk", "GPU", "SwiftShader Device (Subzero)"),
        ] {
            assert_order(&[
                device(POCL, "CPU", 4, 8192, ""),
                device(platform, kind, 32, 65_536, &format!("NAME {name}")),
                device("Board", "ACCELERATOR", 64, 65_536, "COMPILER_AVAILABLE CL_FALSE"),
            ]);
        }
    });
}
