//! Samplers.

use crate::entry::prelude::*;

fn create(
    d: &mut State,
    context: usize,
    [normalized, addressing, filter]: [u64; 3],
    list: &[u64],
) -> Outcome<usize> {
    d.require_of_any(context, "CL_DEVICE_IMAGE_SUPPORT", 1)?;
    require(
        (0x1130..=0x1134).contains(&addressing) && (0x1140..=0x1141).contains(&filter),
        INVALID_VALUE,
    )?;
    let facts = facts![
        CL_SAMPLER_CONTEXT: context,
        CL_SAMPLER_NORMALIZED_COORDS: normalized,
        CL_SAMPLER_ADDRESSING_MODE: addressing,
        CL_SAMPLER_FILTER_MODE: filter,
        CL_SAMPLER_PROPERTIES: list,
    ];
    Ok(d.create(Kind::Sampler, &[context], facts))
}

counted!(clRetainSampler, clReleaseSampler, sampler: Sampler);

creators! { d;
    fn clCreateSampler(context: Context, normalized_coords: u32, addressing_mode: u32, filter_mode: u32) {
        create(d, context, [normalized_coords, addressing_mode, filter_mode].map(u64::from), &[])
    }

    fn clCreateSamplerWithProperties(context: Context, sampler_properties: Props) {
        let defaults = [(0x1152, 1), (0x1153, 0x1132), (0x1154, 0x1140)];
        let settings = defaults.map(|(key, default)| sampler_properties.get(key).unwrap_or(default));
        create(d, context, settings, &sampler_properties.words)
    }
}

getters! { d;
    fn clGetSamplerInfo(sampler: Sampler, param_name: u32) { d.recall(sampler, param_name) }
}
