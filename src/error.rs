//! The one error type.

use crate::values::Status;
use std::fmt::{self, Display, Formatter, Write};

/// The statuses of a call that the crate keeps from the driver. No driver returns them.
pub(crate) const FORKED: i32 = i32::MIN;
pub(crate) const EXITING: i32 = i32::MIN + 1;

/// The result of anything that can fail in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The error of a failed call. Its message names the C call, the status code and the details.
///
/// ```
/// use clhpp::{Context, Program, Status};
///
/// let program = Program::from_source(Context::get_default()?, "kernel void k() { oops; }")?;
/// let error = program.build("").unwrap_err();
/// assert_eq!(error.call(), Some("clBuildProgram"));
/// assert_eq!(error.status(), Some(Status::BUILD_PROGRAM_FAILURE));
/// assert!(error.to_string().contains("oops"));
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    call: Option<&'static str>,
    status: Option<Status>,
    message: String,
    reports: Vec<DeviceReport>,
}

static_assertions::assert_eq_size!(Result<()>, usize);
static_assertions::assert_impl_all!(Error: Send, Sync, std::panic::UnwindSafe);

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No OpenCL library could be loaded.
    NoLibrary,
    /// No device meets the requirements.
    NoDevice,
    /// The driver refused a call, or a command failed. [`Error::status`] returns the status code,
    /// if the call has one. Queries are always passed to the driver, so a query that the driver
    /// does not know also gives this kind.
    Driver,
    /// The driver lacks a version, capability or extension that the call needs, so the call was not
    /// made.
    Unsupported,
    /// An argument is invalid. It was not passed to the driver.
    InvalidInput,
    /// The driver returned something that the specification does not allow.
    BadReply,
    /// The operating system could not provide memory, a thread or a file.
    System,
    /// A limit that the caller set, such as the size of a buffer pool, has been reached.
    Exhausted,
    /// A kernel of a safe launch failed a check as it ran, such as with an index that was out of
    /// bounds. What it wrote is not valid. The context, its queues and its buffers stay usable.
    KernelFault,
}

/// What one device reported about a program that failed to load, build, compile or link.
///
/// ```
/// let program = clhpp::Program::from_source(clhpp::Context::get_default()?, "#error no")?;
/// for report in program.build("").unwrap_err().reports() {
///     println!("{}: {}", report.device_name, report.log);
/// }
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceReport {
    /// The device's name.
    pub device_name: String,
    /// The status of loading the device's binary. It is `None` for a build, compile or link.
    pub binary_status: Option<Status>,
    /// The device's build log, or the reason why the log could not be read. If the source starts
    /// with `#line`, the locations in the log follow those directives even if the driver ignores
    /// them.
    pub log: String,
}

impl Error {
    /// Creates the error for a C function that returned `status`. Use it for the functions of an
    /// extension that this crate does not wrap.
    ///
    /// ```
    /// let error = clhpp::Error::from_status("clAcme", clhpp::Status::INVALID_VALUE);
    /// assert_eq!(error.to_string(), "clAcme failed with CL_INVALID_VALUE (-30)");
    /// ```
    pub fn from_status(call: &'static str, status: Status) -> Self {
        Self::driver(call, status.as_raw())
    }

    /// Returns the broad cause of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Returns the driver's status code, if the driver gave one.
    pub fn status(&self) -> Option<Status> {
        self.0.status
    }

    /// Returns the name of the C function that failed or was not available.
    pub fn call(&self) -> Option<&'static str> {
        self.0.call
    }

    /// Returns what each device reported about a program that failed. For any other error, the list
    /// is empty.
    pub fn reports(&self) -> &[DeviceReport] {
        &self.0.reports
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn new(kind: ErrorKind, message: fmt::Arguments<'_>) -> Self {
        let message = message.to_string();
        Self(Box::new(Details { kind, call: None, status: None, message, reports: Vec::new() }))
    }

    /// `call` returned `status`.
    #[cold]
    #[inline(never)]
    pub(crate) fn driver(call: &'static str, status: i32) -> Self {
        let refused = |why| Self::new(ErrorKind::System, format_args!("{call} was refused: {why}"));
        match status {
            FORKED => refused(
                "this process was forked after OpenCL had started, and lacks the driver's threads; \
                 fork first, or start a new program",
            ),
            EXITING => refused("the process is exiting"),
            _ => Self::with_status(format_args!("{call} failed"), status),
        }
        .in_call(call)
    }

    /// `what` happened with `status`.
    #[cold]
    pub(crate) fn with_status(what: fmt::Arguments<'_>, status: i32) -> Self {
        let code = Status::from_raw(status);
        let name = code.name().unwrap_or("an unknown status");
        let mut error = Self::new(ErrorKind::Driver, format_args!("{what} with {name} ({status})"));
        error.0.status = Some(code);
        error
    }

    #[cold]
    pub(crate) fn in_call(mut self, call: &'static str) -> Self {
        self.0.call = Some(call);
        self
    }

    /// Adds the particulars: which query, kernel or argument.
    #[cold]
    #[inline(never)]
    pub(crate) fn about(mut self, particulars: fmt::Arguments<'_>) -> Self {
        let _ = write!(self.0.message, ": {particulars}");
        self
    }

    /// Adds a second matter.
    #[cfg(feature = "macros")]
    #[cold]
    pub(crate) fn and(mut self, more: fmt::Arguments<'_>) -> Self {
        let _ = write!(self.0.message, "; {more}");
        self
    }

    /// If the status is one of `statuses`, adds the cause that `find` gets from the driver.
    pub(crate) fn explained(self, statuses: &[Status], find: &dyn Fn() -> Cause) -> Self {
        match self.status() {
            Some(status) if statuses.contains(&status) => self.with_cause(find()),
            _ => self,
        }
    }

    /// A search that found nothing, or failed itself, leaves the error as it is.
    pub(crate) fn with_cause(self, cause: Cause) -> Self {
        match cause {
            Ok(Some(cause)) => self.about(format_args!("{cause}")),
            _ => self,
        }
    }

    #[cold]
    pub(crate) fn with_reports(mut self, reports: Vec<DeviceReport>) -> Self {
        self.0.reports = reports;
        self
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)?;
        for report in &self.0.reports {
            write!(f, "\n--- {} ---", report.device_name)?;
            if let Some(status) = report.binary_status {
                write!(f, "\nbinary: {status}")?;
            }
            if !report.log.is_empty() {
                write!(f, "\n{}", report.log.trim_end())?;
            }
        }
        Ok(())
    }
}

// `main` and `unwrap` print errors with `Debug`, and a build log must stay readable there.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// An [`Error`] together with the value that the failed call had taken ownership of.
///
/// The `?` operator converts it to a plain `Error`, which is also its
/// [`source`](std::error::Error::source).
///
/// ```
/// use clhpp::{Buffer, CommandQueue, Context};
///
/// let buffer = Buffer::<u8>::zeroed(Context::get_default()?, 2)?;
/// let failed = buffer.write_owned(CommandQueue::get_default()?, 0, vec![1, 2, 3]).unwrap_err();
/// assert_eq!(failed.into_data(), Some(vec![1, 2, 3]));
/// # Ok::<(), clhpp::Error>(())
/// ```
pub struct Failed<T> {
    pub(crate) error: Error,
    pub(crate) data: Option<T>,
}

impl<T> Failed<T> {
    pub(crate) fn new(error: Error, data: T) -> Self {
        Self { error, data: Some(data) }
    }

    /// Returns the error.
    pub fn error(&self) -> &Error {
        &self.error
    }

    /// Returns the value that the call was given. It is `None` if the value had to be leaked
    /// because the driver could not say whether it still uses it.
    pub fn into_data(self) -> Option<T> {
        self.data
    }
}

impl<T> From<Failed<T>> for Error {
    fn from(failed: Failed<T>) -> Self {
        failed.error
    }
}

impl<T> Display for Failed<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.error, f)
    }
}

impl<T> fmt::Debug for Failed<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.error, f)
    }
}

impl<T> std::error::Error for Failed<T> {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.error)
    }
}

// SAFETY: a shared reference gives no access to the data. `anyhow` needs this of memory that is only
// `Send`.
unsafe impl<T> Sync for Failed<T> {}

/// Why a call failed, in words, if that could be found out.
pub(crate) type Cause = Result<Option<String>>;

/// `because!("format", ...)` returns a [`Cause`].
macro_rules! because {
    ($($message:tt)+) => {
        return Ok(Some(format!($($message)+)))
    };
}

/// `error!(Kind, "format", ...)` makes an [`Error`] out of line.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::error::Error::new($crate::error::ErrorKind::$kind, format_args!($($message)+))
    };
}

/// Returns `error!(Kind, ...)` unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($error:tt)+) => {
        if !$condition {
            return Err($crate::error::error!($($error)+).into());
        }
    };
}

pub(crate) use {because, ensure, error};
