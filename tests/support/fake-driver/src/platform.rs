//! The description of a platform.

use crate::spec::{self, Since};

/// A platform for the driver to offer. The default is OpenCL 3.1 with every extension and one GPU.
#[derive(Clone, Debug)]
pub struct Platform {
    pub(crate) version_text: String,
    pub(crate) version: (u32, u32),
    pub(crate) extensions: Vec<(String, [u32; 3])>,
    pub(crate) device_types: Vec<u64>,
    pub(crate) icd_suffix: String,
    pub(crate) device_list_status: Option<i32>,
    pub(crate) of_first_driver: bool,
}

const GPU: u64 = 4;

impl Default for Platform {
    fn default() -> Self {
        Self::version("OpenCL 3.1 fake").all_extensions()
    }
}

impl Platform {
    /// A platform with one GPU and no extension but `cl_khr_icd`, whose version text, and its devices', is `text`.
    ///
    /// It offers the functions and queries of that version, or of 1.0 if the text is nonsense.
    pub fn version(text: &str) -> Self {
        let parse = || {
            let (major, minor) =
                text.strip_prefix("OpenCL ")?.split(' ').next()?.split_once('.')?;
            Some((major.parse().ok()?, minor.parse().ok()?))
        };
        Self {
            version_text: text.into(),
            version: parse().unwrap_or_default().max((1, 0)),
            extensions: vec![("cl_khr_icd".into(), [1, 0, 0])],
            device_types: vec![GPU],
            icd_suffix: "FAKE".into(),
            device_list_status: None,
            of_first_driver: false,
        }
    }

    /// Lists an extension, on the platform and its devices, at this major, minor and patch version.
    #[must_use]
    pub fn extension(self, name: &str, version: [u32; 3]) -> Self {
        let mut platform = self.without_extension(name);
        platform.extensions.push((name.into(), version));
        platform
    }

    /// Lists these extensions, each at version 1.0.0.
    #[must_use]
    pub fn extensions<'a>(self, names: impl IntoIterator<Item = &'a str>) -> Self {
        names.into_iter().fold(self, |platform, name| platform.extension(name, [1, 0, 0]))
    }

    /// Lists every extension that the specification's tables name, and those for the usual external handle types.
    #[must_use]
    pub fn all_extensions(self) -> Self {
        let origins = spec::queries()
            .iter()
            .map(|row| row.since)
            .chain(spec::functions().iter().map(|row| row.since));
        let names = origins.filter_map(|since| match since {
            Since::Extension(name) if !name.starts_with("cl_loader") => Some(name),
            _ => None,
        });
        self.extensions(names)
            .extensions([
                "cl_khr_fp64",
                "cl_khr_external_semaphore_opaque_fd",
                "cl_khr_external_semaphore_win32",
            ])
            .extensions(["cl_khr_external_memory_opaque_fd", "cl_khr_external_memory_dma_buf"])
            .extensions(["cl_khr_external_memory_win32"])
            .extension("cl_ext_buffer_device_address", [1, 0, 2])
    }

    /// Takes an extension off the list.
    #[must_use]
    pub fn without_extension(mut self, name: &str) -> Self {
        self.extensions.retain(|extension| extension.0 != name);
        self
    }

    /// Gives the platform this many GPUs, which may be none.
    #[must_use]
    pub fn devices(self, count: usize) -> Self {
        self.device_types(&vec![GPU; count])
    }

    /// Gives the platform one device of each of these `cl_device_type`s.
    #[must_use]
    pub fn device_types(self, types: &[u64]) -> Self {
        Self { device_types: types.into(), ..self }
    }

    /// Makes `clGetDeviceIDs` and `clCreateContextFromType` fail on this platform, with the count left unwritten.
    #[must_use]
    pub fn failing(self, status: i32) -> Self {
        Self { device_list_status: Some(status), ..self }
    }

    /// Sets the suffix by which the loader routes `clGetExtensionFunctionAddress`. It is `FAKE` at first.
    #[must_use]
    pub fn icd_suffix(self, suffix: &str) -> Self {
        Self { icd_suffix: suffix.into(), ..self }
    }

    /// Gives the platform the first one's dispatch table, as if one library offered both.
    #[must_use]
    pub fn of_first_driver(self) -> Self {
        Self { of_first_driver: true, ..self }
    }

    pub(crate) fn extension_version(&self, name: &str) -> Option<[u32; 3]> {
        self.extensions.iter().find(|extension| extension.0 == name).map(|extension| extension.1)
    }

    pub(crate) fn offers(&self, since: Since) -> bool {
        match since {
            Since::Core(major, minor) => self.version >= (major, minor),
            Since::Extension(name) => self.extension_version(name).is_some(),
        }
    }
}
