struct Mine;

// Each lacks a method whose parameter has a type that cannot be named here.
impl clhpp::Target for Mine { //~ E0046 `submit`
    type Output = ();
}

impl clhpp::KernelArg for Mine {} //~ E0046 `set` ... `push_values`

impl clhpp::KernelParam for Mine {} //~ E0046 `describe`

impl clhpp::info::decode::Decode<u8> for Mine {} //~ E0046 `decode`
