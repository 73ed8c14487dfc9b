//! The `demo` program.

fn main() -> std::process::ExitCode {
    demo::cli::run()
}
