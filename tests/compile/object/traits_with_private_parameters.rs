struct Mine;

// Each lacks a method whose parameter has a type that cannot be named here.
impl clhpp::Target for Mine {
    type Output = ();
}

impl clhpp::KernelArg for Mine {}

impl clhpp::KernelParam for Mine {}

impl clhpp::info::decode::Decode<u8> for Mine {}

fn main() {}
