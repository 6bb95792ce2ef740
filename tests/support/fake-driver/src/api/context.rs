//! Contexts.

use super::device::devices_of_type;
use crate::entry::prelude::*;
use std::sync::Arc;

pub fn add_destructor(d: &mut State, object: usize, notify: Notify2, user_data: usize) -> Outcome {
    let notify = notify.ok_or(INVALID_VALUE)?;
    d[object].contents.destructors.push(Arc::new(move || notify(object, user_data)));
    Ok(())
}

fn create(
    d: &mut State,
    properties: Properties,
    devices: &[usize],
    notify: Notify4,
    data: usize,
) -> Outcome<usize> {
    require(!devices.is_empty() && (notify.is_some() || data == 0), INVALID_VALUE)?;
    let distinct =
        devices.iter().enumerate().filter(|(index, device)| !devices[..*index].contains(device));
    let devices: Vec<usize> = distinct.map(|(_, &device)| device).collect();
    let facts = facts![
        CL_CONTEXT_DEVICES: &devices[..],
        CL_CONTEXT_NUM_DEVICES: devices.len(),
        CL_CONTEXT_PROPERTIES: &properties.words[..],
    ];
    let context = d.create(Kind::Context, &devices, facts);
    d.error_callbacks.extend(notify.map(|notify| (context, (notify, data))));
    Ok(context)
}

counted!(clRetainContext, clReleaseContext, context: Context);

creators! { d;
    fn clCreateContext(
        properties: Props, num_devices: u32, devices: In<Device>[num_devices], pfn_notify: Notify4, user_data: Address
    ) {
        create(d, properties, &devices, pfn_notify, user_data)
    }

    fn clCreateContextFromType(properties: Props, device_type: u64, pfn_notify: Notify4, user_data: Address) {
        let devices = devices_of_type(d, device_type)?;
        create(d, properties, &devices, pfn_notify, user_data)
    }
}

getters! { d;
    fn clGetContextInfo(context: Context, param_name: u32) { d.recall(context, param_name) }
}

calls! { d;
    fn clSetContextDestructorCallback(context: Context, pfn_notify: Notify2, user_data: Address) {
        add_destructor(d, context, pfn_notify, user_data)
    }
}
