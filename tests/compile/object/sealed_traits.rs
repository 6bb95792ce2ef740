struct Mine;

impl clhpp::Completion for Mine {}

impl clhpp::grain::Grain for Mine {}

impl clhpp::info::Subject for Mine {
    const GETTER: &'static str = "clGetMine";
}

impl clhpp::image_kind::ImageKind for Mine {
    type Coords = [usize; 1];
    const TYPE: clhpp::MemObjectType = clhpp::MemObjectType::BUFFER;
    const CL_NAME: &'static str = "mine";
}

impl clhpp::ArgFor<Mine> for i32 {}

fn main() {}
