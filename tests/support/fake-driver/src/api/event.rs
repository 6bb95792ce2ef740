//! Events.

use crate::entry::prelude::*;
use crate::schedule::{COMPLETE, SUBMITTED};
use crate::state::Callbacks;
use std::sync::Arc;

const USER: u32 = 0x1204;

counted!(clRetainEvent, clReleaseEvent, event: Event);

creators! { d;
    fn clCreateUserEvent(context: Context) { Ok(d.new_event(context, 0, USER, SUBMITTED)) }
}

getters! { d;
    fn clGetEventInfo(event: Event, param_name: u32) { d.recall(event, param_name) }

    fn clGetEventProfilingInfo(event: Event, param_name: u32) {
        d.answer(event, param_name, |d, name| {
            require(d.status(event) == COMPLETE && d[event].fact(name).is_some(), PROFILING_INFO_NOT_AVAILABLE)?;
            Ok(None)
        })
    }
}

calls! { d;
    fn clWaitForEvents(num_events: u32, event_list: In<Event>[num_events]) {
        require(!event_list.is_empty(), INVALID_VALUE)?;
        d.current.blocking = true;
        event_list.iter().for_each(|&event| d.wait_for(event));
        Ok(())
    }

    fn clSetUserEventStatus(event: Event, execution_status: i32) {
        require(d[event].number("CL_EVENT_COMMAND_TYPE") == USER as usize, INVALID_EVENT)?;
        require(execution_status <= COMPLETE, INVALID_VALUE)?;
        require(d.status(event) == SUBMITTED, INVALID_OPERATION)?;
        d.set_status(event, execution_status);
        Ok(())
    }

    fn clSetEventCallback(event: Event, command_exec_callback_type: i32, pfn_notify: NotifyEvent, user_data: Address) {
        let notify = pfn_notify.ok_or(INVALID_VALUE)?;
        require((COMPLETE..=SUBMITTED).contains(&command_exec_callback_type), INVALID_VALUE)?;
        let listener = Arc::new(move |status| notify(event, status, user_data));
        d[event].contents.listeners.push((command_exec_callback_type, listener));
        d.set_status(event, d.status(event));
        if d.script.callbacks == Callbacks::InsideRegistration {
            d.allow(event);
        }
        Ok(())
    }
}
