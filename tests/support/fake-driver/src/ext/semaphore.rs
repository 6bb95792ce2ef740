//! Binary semaphores. An imported one starts signalled, since there is nobody else to signal it.

use crate::entry::prelude::*;
use crate::reply::Reply;

const EXPORT_HANDLE_TYPES: u64 = 0x203F;
const FILE_DESCRIPTOR_TYPES: [u32; 2] = [0x2055, 0x2058];

counted!(clRetainSemaphoreKHR, clReleaseSemaphoreKHR, sema_object: Semaphore);

creators! { d;
    fn clCreateSemaphoreWithPropertiesKHR(context: Context, sema_props: Props) {
        let semaphore_type = sema_props.get(0x203D).ok_or(INVALID_VALUE)?;
        let exports = sema_props.values(EXPORT_HANDLE_TYPES).unwrap_or_default();
        let all_devices = d[context].numbers("CL_CONTEXT_DEVICES");
        let facts = facts![
            CL_SEMAPHORE_CONTEXT_KHR: context,
            CL_SEMAPHORE_PROPERTIES_KHR: &sema_props.words[..],
            CL_SEMAPHORE_TYPE_KHR: semaphore_type,
            CL_SEMAPHORE_PAYLOAD_KHR: sema_props.entries.iter().any(|entry| entry.0 >= 0x2055),
            CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR: exports,
            CL_SEMAPHORE_EXPORTABLE_KHR: !exports.is_empty(),
            CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR: sema_props.values(0x2053).map_or(Value::from(&all_devices[..]), Value::from),
        ];
        Ok(d.create(Kind::Semaphore, &[context], facts))
    }
}

getters! { d;
    fn clGetSemaphoreInfoKHR(sema_object: Semaphore, param_name: u32) { d.recall(sema_object, param_name) }
}

calls! { d;
    fn clGetSemaphoreHandleForTypeKHR(
        sema_object: Semaphore, device: Device<OR_NULL>, handle_type: u32, handle_size: usize, handle_ptr: Out<u8>,
        handle_size_ret: Out<usize>
    ) {
        let exports = d[sema_object].numbers("CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR");
        require(exports.contains(&(handle_type as usize)), INVALID_VALUE)?;
        // The caller owns an exported descriptor and will close it, so it has to be a real one.
        let handle = if !FILE_DESCRIPTOR_TYPES.contains(&handle_type) {
            sema_object.to_ne_bytes().to_vec()
        } else if handle_ptr.is_null() || handle_size < 4 {
            vec![0; 4]
        } else {
            new_descriptor()?.to_ne_bytes().to_vec()
        };
        Reply::default().deliver(Ok(handle), handle_size, handle_ptr, handle_size_ret)
    }

    fn clReImportSemaphoreSyncFdKHR(sema_object: Semaphore, reimport_props: Props, fd: i32) {
        d[sema_object].learn(facts![CL_SEMAPHORE_PAYLOAD_KHR: 1]);
        Ok(())
    }
}

fn new_descriptor() -> Outcome<i32> {
    #[cfg(unix)]
    return std::fs::File::open("/dev/null")
        .map(std::os::fd::IntoRawFd::into_raw_fd)
        .or(Err(OUT_OF_RESOURCES));
    #[cfg(not(unix))]
    Err(INVALID_VALUE)
}

commands! { d;
    fn clEnqueueWaitSemaphoresKHR(
        num_sema_objects: u32, sema_objects: In<Semaphore>[num_sema_objects], sema_payload_list: In<u64>[num_sema_objects]
    ) as 0x2042 {
        require(!sema_objects.is_empty(), INVALID_VALUE)?;
        Work::Consume(sema_objects.to_vec())
    }

    fn clEnqueueSignalSemaphoresKHR(
        num_sema_objects: u32, sema_objects: In<Semaphore>[num_sema_objects], sema_payload_list: In<u64>[num_sema_objects]
    ) as 0x2043 {
        require(!sema_objects.is_empty(), INVALID_VALUE)?;
        Work::Signal(sema_objects.to_vec())
    }
}
