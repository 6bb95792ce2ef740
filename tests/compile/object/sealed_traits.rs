struct Mine;

impl clhpp::Completion for Mine {} //~ E0277 Completion

impl clhpp::grain::Grain for Mine {} //~ E0277 Sealed

impl clhpp::info::Subject for Mine { //~ E0277 Sealed
    const GETTER: &'static str = "clGetMine";
}

impl clhpp::image_kind::ImageKind for Mine { //~ E0277 Sealed
    type Coords = [usize; 1];
    const TYPE: clhpp::MemObjectType = clhpp::MemObjectType::BUFFER;
    const CL_NAME: &'static str = "mine";
}

impl clhpp::ArgFor<Mine> for i32 {} //~ E0046 `SEAL`
