//! The `demo` program.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    demo::cli::run()
}

#[cfg(target_arch = "wasm32")]
fn main() {
    demo::web::run();
}
