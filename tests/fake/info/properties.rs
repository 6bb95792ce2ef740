//! Seeded random replies and version texts against a model.

use super::model;
use crate::rig::*;
use clhpp::info::{build, device};
use clhpp::{ErrorKind, Version};
use harness::{Random, Reply};

/// Bytes that are rich in what decoders treat specially, often about as long as their first buffer.
fn payload(random: &mut Random) -> Vec<u8> {
    let length = if random.one_in(2) { random.range(0..20) } else { random.range(240..600) };
    let rarity = random.range(2..200);
    let byte = |random: &mut Random| match random.one_in(rarity) {
        true => *random.pick(b"\0\0  \t\n;\xFF\xC3\xA9"),
        false => random.range(33..127) as u8,
    };
    (0..length).map(|_| byte(random)).collect()
}

#[test]
fn random_replies_decode_as_the_model_says() {
    with_rig(|rig @ Rig { driver, device, .. }| {
        driver.stop_recording();
        let (mut random, program) = (Random::new(3), rig.program("")?);
        for _ in 0..rounds(5000) {
            let bytes = payload(&mut random);
            let reply = Reply::bytes(&bytes);
            let reply = if random.one_in(2) { reply.short_buffer_succeeds() } else { reply };
            driver.clear_replies();
            for query in ["NAME", "MAX_WORK_ITEM_SIZES", "ILS_WITH_VERSION", "GLOBAL_MEM_SIZE"] {
                driver.reply(&format!("CL_DEVICE_{query}"), reply.clone());
            }
            driver.reply("CL_PROGRAM_BUILD_LOG", reply);

            assert_eq!(device.get_info::<device::Name>()?, model::name(&bytes));
            assert_eq!(device.get_info::<device::MaxWorkItemSizes>()?, model::words(&bytes));
            let listed = device.get_info::<device::IlsWithVersion>()?;
            let listed = listed.iter().map(|it| (it.name().to_owned(), it.version().as_raw()));
            assert_eq!(Vec::from_iter(listed), model::name_versions(&bytes));
            let log = program.get_build_info::<build::Log>(device)?;
            assert_eq!(log, String::from_utf8_lossy(&bytes).trim_end_matches('\0'));
            if bytes.len() <= 8 {
                let padded = model::words(&[&bytes[..], &[0; 8]].concat())[0];
                assert_eq!(device.get_info::<device::GlobalMemSize>()?, padded as u64);
            }
        }
        Ok(())
    });
}

#[test]
fn random_false_sizes_give_a_part_of_the_reply_or_an_error_in_few_calls() {
    with_rig(|Rig { driver, device, .. }| {
        driver.stop_recording();
        let mut random = Random::new(4);
        for _ in 0..rounds(20_000) {
            let bytes = payload(&mut random);
            let claim = if random.one_in(5) { random.u64() as usize } else { random.range(0..700) };
            let reply = Reply::bytes(&bytes);
            let reply = match random.range(0..4) {
                0 => reply.claiming_size(claim),
                1 => reply.claiming_size_without_buffer(claim),
                2 => reply.claiming_size(claim).short_buffer_succeeds(),
                _ => reply.size_unwritten(),
            };
            driver.clear_replies();
            driver.reply("CL_DEVICE_MAX_WORK_ITEM_SIZES", reply);
            driver.clear_calls();
            match device.get_info::<device::MaxWorkItemSizes>() {
                Ok(words) if words.iter().all(|&word| word == 0) => {}
                Ok(words) => {
                    assert_eq!(words, model::words(&[bytes, vec![0; 700]].concat())[..words.len()])
                }
                Err(error) => {
                    assert!([ErrorKind::BadReply, ErrorKind::Driver].contains(&error.kind()))
                }
            }
            assert!(driver.total_calls() <= 9);
        }
        Ok(())
    });
}

#[test]
fn version_text_made_at_random_parses_as_the_model_says() {
    let pieces = [
        "OpenCL ", "C ", " ", "\t", ".", ".", ".", "0", "1", "2", "3", "10", "1023", "1024", "+",
        "-", "é", "٣", "x",
    ];
    let (mut random, mut valid) = (Random::new(5), 0);
    for _ in 0..200_000 {
        let start = if random.one_in(8) { "" } else { "OpenCL " };
        let rest: String = (0..random.range(0..8)).map(|_| *random.pick(&pieces)).collect();
        valid += usize::from(model::check_version(&format!("{start}{rest}")));
    }
    assert!(valid > 2000, "only {valid} texts were versions");
}

#[test]
fn packed_versions_keep_their_parts_and_their_order() {
    let mut random = Random::new(6);
    for _ in 0..20_000 {
        let parts = [(); 2].map(|()| {
            [1024, 1024, 4096].map(|end| (random.range(0..end) >> random.range(0..12)) as u32)
        });
        let [a, b] = parts.map(|[major, minor, patch]| Version::new(major, minor, patch));
        assert_eq!([a.major(), a.minor(), a.patch()], parts[0]);
        assert_eq!(a.cmp(&b), parts[0].cmp(&parts[1]));
    }
}
