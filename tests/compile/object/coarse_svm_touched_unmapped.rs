fn touch(svm: &mut clhpp::Svm<u8, clhpp::grain::Coarse>) {
    svm[0] = 1; //~ E0608
    let _: &[u8] = svm; //~ E0308
}
