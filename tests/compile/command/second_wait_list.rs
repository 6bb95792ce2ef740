fn wait(queue: &clhpp::CommandQueue, a: &clhpp::Event, b: &clhpp::Event) {
    let _ = queue.after(a).after(b).marker(); //~ E0599 `after`
}
