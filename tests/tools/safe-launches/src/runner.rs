//! Runs launches on the default device, and watches for accesses outside their memory.

use clhpp::{CommandQueue, Context, ErrorKind, Kernel, Program, SafeKernel, SafeProgram};

use crate::Result;
use crate::arguments::Arguments;
use crate::launch::Launch;
use crate::oclgrind::Log;
use crate::source::Source;

/// How a safe launch ended.
#[derive(Debug, PartialEq)]
pub enum Outcome {
    /// It ran, and left these [contents](Arguments::contents).
    Ran(Vec<Vec<u8>>),
    /// It was not enqueued, for this reason.
    Refused(String),
    /// It ran, and reported this fault.
    Faulted(String),
}

/// Under Oclgrind it watches the log. On other drivers it puts each buffer between margins.
pub struct Runner {
    context: &'static Context,
    queue: &'static CommandQueue,
    log: Option<Log>,
}

impl Runner {
    /// On the default device.
    pub fn new() -> Result<Self> {
        let (context, queue) = (Context::get_default()?, CommandQueue::get_default()?);
        Ok(Self { context, queue, log: Log::open()? })
    }

    /// Whether it watches Oclgrind's log.
    pub fn is_on_oclgrind(&self) -> bool {
        self.log.is_some()
    }

    fn with_options(&self, source: &Source) -> Source {
        let mut source = source.clone();
        source.options.push("-w".into());
        // An optimiser would remove bad accesses, and Oclgrind lacks some intrinsics that it makes.
        source.options.extend(self.log.as_ref().map(|_| "-cl-opt-disable".into()));
        source
    }

    /// Builds `source` for [`run`](Self::run).
    pub fn build(&self, source: &Source) -> clhpp::Result<SafeProgram> {
        self.with_options(source).build_safe(self.context)
    }

    /// Builds `source` for [`run_unchecked`](Self::run_unchecked).
    pub fn build_unchecked(&self, source: &Source) -> clhpp::Result<Program> {
        self.with_options(source).build_plain(self.context)
    }

    /// Runs `launch` to its end. An access outside its memory is an error.
    pub fn run(&mut self, kernel: &SafeKernel, launch: &Launch) -> Result<Outcome> {
        // Oclgrind checks a sub-buffer only against the bounds of its parent.
        let arguments = Arguments::new(self.context, launch, self.log.is_none())?;
        let outcome = match kernel.launch(launch.range(self.queue), &arguments.list()?) {
            Err(error) if error.kind() == ErrorKind::InvalidInput => {
                Outcome::Refused(error.to_string())
            }
            Err(error) => return Err(error.into()),
            Ok(()) => match self.queue.finish() {
                Ok(()) => Outcome::Ran(arguments.contents(self.queue)?),
                Err(error) if error.kind() == ErrorKind::KernelFault => {
                    Outcome::Faulted(error.to_string())
                }
                Err(error) => return Err(error.into()),
            },
        };
        if let Some(report) = self.log.as_mut().map(Log::news).transpose()?.flatten() {
            return Err(format!("Oclgrind reports: {report}").into());
        }
        if !arguments.margins_are_untouched(self.queue)? {
            return Err("a margin was written".into());
        }
        Ok(outcome)
    }

    /// Runs a plain kernel under Oclgrind. It gives the contents, or else what Oclgrind reported.
    pub fn run_unchecked(
        &mut self,
        kernel: &Kernel,
        launch: &Launch,
    ) -> Result<std::result::Result<Vec<Vec<u8>>, String>> {
        let log = self.log.as_mut().ok_or("only Oclgrind may run a kernel that is not checked")?;
        let arguments = Arguments::new(self.context, launch, false)?;
        // SAFETY: the arguments were made for this kernel's parameters. Oclgrind interprets the
        // kernel, and reports a bad access in place of making it.
        unsafe {
            kernel.set_args(&arguments.list()?)?;
            kernel.launch(launch.range(self.queue))?;
        }
        let contents = arguments.contents(self.queue)?;
        Ok(log.news()?.map_or(Ok(contents), Err))
    }
}
