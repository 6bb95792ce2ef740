//! What the driver remembers of a call.

use std::ops::Index;

/// One recorded argument.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Arg {
    /// A null pointer or handle.
    Null,
    /// A number. Signed ones are sign-extended.
    Int(u64),
    /// A handle, a callback, or a pointer whose contents are not recorded.
    Address(usize),
    /// A string.
    Text(String),
    /// Untyped contents: a kernel argument's value, a fill pattern, a binary.
    Bytes(Vec<u8>),
    /// An array, the fields of a struct in order, or a property list with its terminator.
    List(Vec<Arg>),
}

impl Arg {
    pub(crate) fn pointer(address: usize) -> Self {
        if address == 0 { Self::Null } else { Self::Address(address) }
    }

    /// Whether the caller passed null.
    pub fn is_null(&self) -> bool {
        *self == Self::Null
    }

    /// The number, or the address of a handle or pointer; 0 for null. Panics on anything else.
    #[track_caller]
    pub fn int(&self) -> u64 {
        match *self {
            Self::Null => 0,
            Self::Int(number) => number,
            Self::Address(address) => address as u64,
            _ => panic!("{self:?} is not a number"),
        }
    }

    /// The elements of a list. Panics on anything else, null included.
    #[track_caller]
    pub fn list(&self) -> &[Arg] {
        let Self::List(items) = self else { panic!("{self:?} is not a list") };
        items
    }

    /// The elements of a list, each as by [`int`](Self::int).
    #[track_caller]
    pub fn ints(&self) -> Vec<u64> {
        self.list().iter().map(Self::int).collect()
    }

    /// The string. Panics on anything else.
    #[track_caller]
    pub fn text(&self) -> &str {
        let Self::Text(text) = self else { panic!("{self:?} is not a string") };
        text
    }

    /// The untyped contents. Panics on anything else.
    #[track_caller]
    pub fn bytes(&self) -> &[u8] {
        let Self::Bytes(bytes) = self else { panic!("{self:?} is not bytes") };
        bytes
    }
}

/// One recorded call. Index it by a parameter's name in the specification, `call["flags"]`, or by position, `call[1]`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Call {
    /// The function's C name.
    pub function: &'static str,
    /// The arguments with their names, all but `errcode_ret`.
    pub args: Vec<(&'static str, Arg)>,
    /// The status that the call gave.
    pub status: i32,
    /// The handle or pointer that the call returned, or the event that it handed out; otherwise 0.
    pub returned: usize,
    /// The index of the platform whose extension pointer was called; `None` for a call through the dispatch table.
    pub via_platform: Option<usize>,
}

impl Call {
    /// Records, in place of an array of pointers, what they point to.
    pub(crate) fn show_contents(
        &mut self,
        parameter: &str,
        contents: impl IntoIterator<Item = Arg>,
    ) {
        if let Some(arg) = self.args.iter_mut().find(|arg| arg.0 == parameter) {
            arg.1 = Arg::List(contents.into_iter().collect());
        }
    }
}

impl Index<&str> for Call {
    type Output = Arg;

    #[track_caller]
    fn index(&self, name: &str) -> &Arg {
        let Some((_, arg)) = self.args.iter().find(|arg| arg.0 == name) else {
            panic!("no `{name}` in {self:?}")
        };
        arg
    }
}

impl Index<usize> for Call {
    type Output = Arg;

    #[track_caller]
    fn index(&self, position: usize) -> &Arg {
        &self.args[position].1
    }
}
