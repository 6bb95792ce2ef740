fn touch(svm: &mut clhpp::Svm<u8, clhpp::grain::Coarse>) {
    svm[0] = 1;
    let _: &[u8] = svm;
}

fn main() {}
