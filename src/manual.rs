//! Makes the code in the README and in `docs/` run as doctests.

macro_rules! pages {
    ($($page:ident)*) => {$(
        #[doc = include_str!(concat!("../docs/", stringify!($page), ".md"))]
        mod $page {}
    )*};
}

pages! {
    architecture drivers engines errors extensions guide kernels memory performance porting queries
}

#[cfg(feature = "testing")]
pages! { testing }

#[doc = include_str!("../README.md")]
mod readme {}
