//! Cross-builds `gusset.exe`, and runs the tests of `tests/e2e/windows` against it under Wine.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::Command,
    thread::{self, JoinHandle},
};

use anyhow::{Context, Result, ensure};
use gusset_programs::{install::Need, installed, tools_folder};
use zip::ZipArchive;

use crate::{
    setup::{self, in_venv, meet},
    shell::{cargo_at, command, e2e_ignored, executable_of, run},
};

/// Stands in the name of each of those tests.
pub const TESTS: &str = "windows::";
const COMPILER: &str = "x86_64-w64-mingw32-gcc";
const SOURCES: &str = "tests/e2e/windows/programs";
const GMSH_VERSION: &str = "4.15.2";
const GMSH_LIBRARY: &str = "gmsh-4.15.dll";

const WINE: Need = Need {
    title: "Wine and MinGW",
    is_met: || ["wine", "wineserver", COMPILER].iter().all(|name| which::which(name).is_ok()),
    environment: "",
    conda: &[],
    // Without the preloader, one start in 4,000 finds its heap at an address that Wine needs.
    apt: &["wine", "wine64", "wine64-preloader", "gcc-mingw-w64-x86-64"],
};

/// conda-forge has no standard library for MinGW, so it is built from its source.
const RUST_SOURCE: Need = Need {
    title: "Rust with its library's source",
    is_met: || tools_folder().join("rust/lib/rustlib/src/rust/library").is_dir(),
    environment: "rust",
    conda: &["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0", "rust-src=1.96.0"],
    apt: &[],
};

pub fn test(names: &[String]) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "Wine is used only on Linux. Run `cargo xtask test` here");
    setup::for_tests()?;
    meet(&setup::OLD_PYTHON)?;
    let gusset = executable_of(&mut cross_build("0")?, "gusset")?;
    let folder = tempfile::tempdir()?;
    gather_programs(&gusset, &folder.path().join("programs"))?;
    let prefix = folder.path().join("prefix");
    let in_prefix = |mut command: Command| {
        // The overrides keep Wine from fetching Mono and Gecko, and out of the user's menus.
        command.env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=");
        run(command.env("WINEPREFIX", &prefix).env("WINEDEBUG", "-all"))
    };
    in_prefix(command("wine", &["wineboot", "--init"]))?;
    let mut tests = e2e_ignored(&format!("{TESTS}{}", names.join("::")));
    tests.env("GUSSET_TEST_WINE", folder.path());
    let tested = in_prefix(tests);
    // It ends what still runs in this prefix, and fails if nothing does.
    in_prefix(command("wineserver", &["--kill"])).ok();
    tested
}

/// Builds `gusset.exe` for a later [`test`], in the time that other work leaves idle.
pub fn build_ahead() -> Result<JoinHandle<Result<PathBuf>>> {
    let mut build = cross_build("19")?;
    Ok(thread::spawn(move || executable_of(build.arg("--quiet"), "gusset")))
}

/// All but Rust's source, which joins a toolchain that a build may be using.
pub fn install() -> Result<()> {
    meet(&WINE)?;
    gmsh_wheel().map(drop)
}

/// Installs the tools, and gives the command.
fn cross_build(niceness: &str) -> Result<Command> {
    install()?;
    meet(&RUST_SOURCE)?;
    let tool = |name| installed("rust", name).with_context(|| format!("{name} is missing"));
    let mut build = cargo_at("nice", &["-n", niceness]);
    build.arg(tool("cargo")?).args(["build", "--package=gusset"]);
    build.args(["--target=x86_64-pc-windows-gnu", "-Zbuild-std=std,panic_unwind"]);
    build.env("RUSTC", tool("rustc")?).env("RUSTC_BOOTSTRAP", "1");
    Ok(build)
}

/// All that the tests find on `PATH` under Wine.
fn gather_programs(gusset: &Path, folder: &Path) -> Result<()> {
    fs::create_dir(folder)?;
    fs::copy(gusset, folder.join("gusset.exe"))?;
    let gmsh = folder.join(GMSH_LIBRARY);
    unpack_gmsh(&gmsh)?;
    for (output, extra) in [
        ("client.exe", None),
        ("solver.exe", None),
        ("gmsh.exe", Some(gmsh.as_os_str())),
        ("bcryptprimitives.dll", Some("-shared".as_ref())),
    ] {
        let mut compile = command(COMPILER, &["-Wall", "-Werror", "-o"]);
        compile.arg(folder.join(output)).arg(Path::new(SOURCES).join(output).with_extension("c"));
        run(compile.args(extra))?;
    }
    Ok(())
}

/// The one that Gmsh's authors build for Windows.
fn gmsh_wheel() -> Result<PathBuf> {
    let wheels = tools_folder().join("wheels");
    let wheel = wheels.join(format!("gmsh-{GMSH_VERSION}-py2.py3-none-win_amd64.whl"));
    if !wheel.exists() {
        eprintln!("Downloading Gmsh for Windows from PyPI into {}", wheels.display());
        let mut pip = command(in_venv("python")?, &["-m", "pip", "download", "--quiet"]);
        pip.args(["--no-deps", "--only-binary=:all:", "--platform=win_amd64", "--dest"]);
        run(pip.arg(wheels).arg(format!("gmsh=={GMSH_VERSION}")))?;
    }
    Ok(wheel)
}

fn unpack_gmsh(library: &Path) -> Result<()> {
    let mut archive = ZipArchive::new(File::open(gmsh_wheel()?)?)?;
    let inside = format!("gmsh-{GMSH_VERSION}.data/data/lib/{GMSH_LIBRARY}");
    io::copy(&mut archive.by_name(&inside)?, &mut File::create(library)?)?;
    Ok(())
}
