//! Command queues, markers and barriers.

use crate::entry::prelude::*;
use crate::raw::List;
use crate::schedule::{BARRIER, MARKER};

const ON_DEVICE: u64 = 4;
const ON_DEVICE_DEFAULT: u64 = 8;

fn create(d: &mut State, context: usize, device: usize, flags: u64) -> Outcome<usize> {
    require(d[context].numbers("CL_CONTEXT_DEVICES").contains(&device), INVALID_DEVICE)?;
    require(flags < 16, INVALID_VALUE)?;
    if flags & ON_DEVICE != 0 {
        d.demand(device, "CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES", 1)?;
    }
    let facts =
        facts![CL_QUEUE_CONTEXT: context, CL_QUEUE_DEVICE: device, CL_QUEUE_PROPERTIES: flags];
    let queue = d.create(Kind::Queue, &[context, device], facts);
    if flags & ON_DEVICE_DEFAULT != 0 {
        d[context].learn(facts![CL_QUEUE_DEVICE_DEFAULT: queue]);
    }
    Ok(queue)
}

pub fn create_with_properties(
    d: &mut State,
    context: usize,
    device: usize,
    list: Properties,
) -> Outcome<usize> {
    let queue = create(d, context, device, list.get(0x1093).unwrap_or(0))?;
    d[queue].learn(facts![CL_QUEUE_PROPERTIES_ARRAY: &list.words[..], CL_QUEUE_SIZE: list.get(0x1094).unwrap_or(16384)]);
    Ok(queue)
}

creators! { d;
    fn clCreateCommandQueue(context: Context, device: Device, properties: u64) {
        require(properties < ON_DEVICE, INVALID_VALUE)?;
        create(d, context, device, properties)
    }

    fn clCreateCommandQueueWithProperties(context: Context, device: Device, properties: Props) {
        create_with_properties(d, context, device, properties)
    }
}

getters! { d;
    fn clGetCommandQueueInfo(command_queue: Queue, param_name: u32) {
        d.answer(command_queue, param_name, |d, name| match name {
            "CL_QUEUE_SIZE" if d[command_queue].number("CL_QUEUE_PROPERTIES") as u64 & ON_DEVICE == 0 => {
                Err(INVALID_COMMAND_QUEUE)
            }
            "CL_QUEUE_DEVICE_DEFAULT" => {
                let default = d[d[command_queue].context].number(name);
                Ok((default != 0 && d[default].entry.is_alive()).then(|| default.into()))
            }
            _ => Ok(None),
        })
    }
}

calls! { d;
    fn clRetainCommandQueue(command_queue: Queue) { d.retain(command_queue) }

    fn clReleaseCommandQueue(command_queue: Queue) {
        d.flush(command_queue);
        d.release(command_queue)
    }

    fn clSetCommandQueueProperty(command_queue: Queue, properties: u64, enable: u32, old_properties: Out<u64>) {
        let old = d[command_queue].number("CL_QUEUE_PROPERTIES") as u64;
        old_properties.set(old);
        d[command_queue].learn(facts![CL_QUEUE_PROPERTIES: if enable == 0 { old & !properties } else { old | properties }]);
        Ok(())
    }

    fn clSetDefaultDeviceCommandQueue(context: Context, device: Device, command_queue: Queue) {
        require(d[command_queue].number("CL_QUEUE_PROPERTIES") as u64 & ON_DEVICE != 0, INVALID_COMMAND_QUEUE)?;
        d[context].learn(facts![CL_QUEUE_DEVICE_DEFAULT: command_queue]);
        Ok(())
    }

    fn clFlush(command_queue: Queue) {
        d.flush(command_queue);
        Ok(())
    }

    fn clFinish(command_queue: Queue) {
        d.flush(command_queue);
        d.events_in(command_queue).into_iter().for_each(|event| d.wait_for(event));
        Ok(())
    }

    fn clEnqueueMarker(command_queue: Queue, event: Out<usize>) {
        require(!event.is_null(), INVALID_VALUE)?;
        d.enqueue(command_queue, MARKER, (0, &List(None)), event, Work::Nothing)
    }

    fn clEnqueueBarrier(command_queue: Queue) {
        d.enqueue(command_queue, BARRIER, (0, &List(None)), Out(std::ptr::null_mut()), Work::Nothing)
    }

    fn clEnqueueWaitForEvents(command_queue: Queue, num_events: u32, event_list: In<Event>[num_events]) {
        require(!event_list.is_empty(), INVALID_VALUE)?;
        d.enqueue(command_queue, BARRIER, (num_events, &event_list), Out(std::ptr::null_mut()), Work::Nothing)
    }
}

commands! { d;
    fn clEnqueueMarkerWithWaitList() as MARKER { Work::Nothing }

    fn clEnqueueBarrierWithWaitList() as BARRIER { Work::Nothing }
}
