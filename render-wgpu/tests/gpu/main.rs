//! Tests that need a GPU adapter, of which a software one will do. `WGPU_BACKEND` chooses among them.

mod cpu_lighting;
mod fields;
mod hardware;
mod images;
mod lighting;
mod meshes;
mod objects;
mod parts;
mod rig;
mod scenes;
mod targets;
mod voxels;
mod voxels4;

use libtest_mimic::{Arguments, Trial};
use rig::Rig;

type Outcome = Result<(), Box<dyn std::error::Error>>;
type Test = (&'static str, fn(&mut Rig) -> Outcome);

/// Lists a module's tests by their names.
macro_rules! tests {
    ($($name:ident),* $(,)?) => {
        pub(crate) const TESTS: &[$crate::Test] = &[$((concat!(module_path!(), "::", stringify!($name)), $name)),*];
    };
}
use tests;

const NO_ADAPTER: &str = "no GPU adapter: install mesa-vulkan-drivers and libvulkan1";

fn main() -> std::process::ExitCode {
    // One renderer serves all the tests in turn, which also shows that no frame changes the next.
    let rig = Rig::open().map(|rig| std::sync::Arc::new(std::sync::Mutex::new(rig)));
    let is_ignored = rig.is_none() && std::env::var("CI").as_deref() != Ok("true");
    if is_ignored {
        eprintln!("{NO_ADAPTER}");
    }
    let modules = [
        fields::TESTS,
        objects::TESTS,
        parts::TESTS,
        meshes::TESTS,
        voxels::TESTS,
        voxels4::TESTS,
        lighting::TESTS,
        targets::TESTS,
        cpu_lighting::TESTS,
        hardware::TESTS,
        images::TESTS,
    ];
    let trial = |(name, test): Test| {
        let rig = rig.clone();
        let run = move || {
            let rig = rig.ok_or(NO_ADAPTER)?;
            let mut rig = rig.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
            Ok(test(&mut rig)?)
        };
        Trial::test(name.trim_start_matches("gpu::"), run).with_ignored_flag(is_ignored)
    };
    libtest_mimic::run(&Arguments::from_args(), modules.concat().into_iter().map(trial).collect())
        .exit_code()
}
