//! Tests that need something installed: ignored without it, but failing under `CI=true`.

use libtest_mimic::{Arguments, Trial};

/// The package to install, unless there is a GPU adapter.
pub(crate) fn missing_adapter() -> Option<&'static str> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    pollster::block_on(instance.request_adapter(&Default::default()))
        .is_err()
        .then_some("mesa-vulkan-drivers")
}

/// Runs the tests one at a time, since a software adapter takes every core.
pub(crate) fn run(missing: Option<&'static str>, tests: &[(&str, fn())]) -> ! {
    let is_ci = std::env::var("CI").is_ok_and(|value| value == "true");
    let trials = tests.iter().map(|&(name, test)| match missing {
        None => Trial::test(name, move || {
            test();
            Ok(())
        }),
        Some(packages) => {
            let name = format!("{name} (install {packages})");
            Trial::test(name, move || Err(format!("install {packages}").into()))
                .with_ignored_flag(!is_ci)
        }
    });
    libtest_mimic::run(
        &Arguments { test_threads: Some(1), ..Arguments::from_args() },
        trials.collect(),
    )
    .exit()
}

/// Functions with their names.
macro_rules! named {
    ($($test:ident),+ $(,)?) => {
        &[$((stringify!($test), $test as fn())),+]
    };
}
pub(crate) use named;
