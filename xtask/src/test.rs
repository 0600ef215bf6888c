//! The linters and the tests, as CI runs them.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use gusset_programs::{GMSH, PYTHON2};

use crate::{
    setup::{self, VIEWER_CHECKS, in_node, in_venv},
    shell::{self, cargo, command, e2e_ignored},
    slurm, windows,
};

const CORPUS: &str = "../shared/corpus";
/// Stands in the name of each test that [`peers`] runs.
const PEER_TESTS: &str = "conda_peer";
const DENY_WARNINGS: [&str; 3] = ["--", "-D", "warnings"];
/// The fuzz targets, and plugins that are built as a third party's would be.
const OUTSIDE_WORKSPACE: [&str; 5] = [
    "fuzz",
    "plugins/examples/cantilever",
    "plugins/examples/weld_check",
    "tests/plugins/unruly",
    "tests/conformance/fixtures",
];

/// What some tests need, and this machine lacks. They are marked `#[ignore]`.
struct Lack {
    /// Stands in the name of each of those tests.
    word: &'static str,
    what: String,
}

/// With `--all`, a test that would be ignored is a failure. Those against conda-forge's peers and
/// those under Wine have their own commands. CI runs them next, so `--all` prepares for them meanwhile.
pub fn run(options: &[String]) -> Result<()> {
    let needs_all = match options {
        [] => false,
        [option] if option == "--all" => true,
        _ => bail!("the only option is --all"),
    };
    let (cluster, old_python) = lint_and(|| {
        if needs_all {
            setup::for_peers()?;
            windows::install()?;
        }
        Ok((slurm::start()?, setup::OLD_PYTHON.meet()))
    })?;
    let mut lacks = Vec::new();
    if let Err(why) = &cluster {
        lacks.push(Lack { word: "slurm", what: format!("Slurm ({why})") });
    }
    if !Path::new(CORPUS).is_dir() {
        lacks.push(Lack { word: "corpus", what: format!("the public corpus ({CORPUS})") });
    }
    if !shell::succeeds(&mut command("unshare", &["-Urm", "true"])) {
        lacks.push(Lack { word: "namespace", what: "user namespaces (unshare -Urm)".into() });
    }
    if !has_recent_gmsh()? {
        lacks.push(Lack { word: "recent_gmsh", what: "Gmsh 4.15 or later".into() });
    }
    // The stand-in Mechanical runs on Python 3 too, which is further from Mechanical's IronPython.
    let mut python3 = None;
    if let Err(why) = old_python {
        python3 = Some((PYTHON2.variable, in_venv("python")?));
        lacks.push(Lack { word: "python2", what: format!("Python 2.7 ({why})") });
    }
    let lacking = Vec::from_iter(lacks.iter().map(|lack| &*lack.what)).join(" and ");
    ensure!(!needs_all || lacks.is_empty(), "tests would be ignored for lack of {lacking}");

    let tests = || cargo(&["test", "--workspace", "--locked", "--no-fail-fast", "--"]);
    let words = lacks.iter().map(|lack| lack.word).chain([PEER_TESTS, windows::TESTS]);
    let skips = words.flat_map(|word| ["--skip", word]);
    let variable = cluster.iter().map(slurm::Cluster::variable);
    let cross_build = needs_all.then(windows::build_ahead).transpose()?;
    let tested =
        shell::run(tests().arg("--include-ignored").args(skips).envs(variable).envs(python3));
    let built = cross_build.map(|build| build.join().expect("it does not panic"));
    tested?;
    built.transpose()?;
    if !lacks.is_empty() {
        // The runner lists the marked ones as ignored, and runs any other with such a name.
        shell::run(tests().args(lacks.iter().map(|lack| lack.word)))?;
        eprintln!("The tests above that say `ignored` did not run, for lack of {lacking}");
    }
    Ok(())
}

fn has_recent_gmsh() -> Result<bool> {
    let printed = command(GMSH.find().map_err(anyhow::Error::msg)?, &["--version"]).output()?;
    // Older ones print it as an error.
    let version = String::from_utf8([printed.stdout, printed.stderr].concat())?;
    let numbers = version.trim().split('.').map_while(|part| part.parse::<u32>().ok());
    Ok(numbers.ge([4, 15]))
}

/// The checks against PyMechanical, `mock-gkn-hpc` and the MCP conformance suite.
pub fn peers() -> Result<()> {
    setup::for_peers()?;
    setup::meet(&setup::OLD_PYTHON)?;
    shell::run(&mut e2e_ignored(PEER_TESTS))
}

pub fn lint() -> Result<()> {
    lint_and(|| Ok(()))
}

/// Clippy takes minutes, in which the other tools are installed and `prepare` is run.
fn lint_and<T>(prepare: impl FnOnce() -> Result<T>) -> Result<T> {
    setup::for_building()?;
    let others = || {
        setup::for_tests()?;
        lint_python()?;
        lint_viewer()?;
        prepare()
    };
    Ok(shell::together(lint_rust, others)?.1)
}

fn lint_python() -> Result<()> {
    shell::run(&mut command(in_venv("ruff")?, &["format", "--check", "--quiet"]))?;
    shell::run(&mut command(in_venv("ruff")?, &["check"]))?;
    let mut sources = Vec::new();
    for folder in ["host", "libs", "plugins", "xtask"] {
        sources.extend(shell::files_in(Path::new(folder))?);
    }
    // The Python SDK and its examples import generated bindings, so their own test runs mypy on them.
    sources.retain(|path| {
        path.extension() == Some("py".as_ref())
            && !["plugins/examples", "plugins/sdk-python"].iter().any(|own| path.starts_with(own))
    });
    shell::run(command(in_venv("mypy")?, &["--strict", "--cache-dir", "target/mypy"]).args(sources))
}

fn lint_rust() -> Result<()> {
    shell::run(&mut cargo(&["fmt", "--all", "--check"]))?;
    let mut clippy = cargo(&["clippy", "--workspace", "--all-targets", "--locked"]);
    shell::run(clippy.args(DENY_WARNINGS))?;
    for folder in OUTSIDE_WORKSPACE {
        let manifest = format!("--manifest-path={folder}/Cargo.toml");
        shell::run(&mut cargo(&["fmt", "--check", &manifest]))?;
        shell::run(cargo(&["clippy", &manifest, "--target-dir=target"]).args(DENY_WARNINGS))?;
    }
    Ok(())
}

fn lint_viewer() -> Result<()> {
    let run = |program: &str, arguments: &[&str]| {
        let script = format!("{VIEWER_CHECKS}/node_modules/{program}");
        shell::run(in_node("node")?.arg(script).args(arguments))
    };
    let (page, rules) = ("plugins/postprocess/viewer", format!("{VIEWER_CHECKS}/eslint.config.js"));
    run("eslint/bin/eslint.js", &["--max-warnings=0", "--config", &rules, page, VIEWER_CHECKS])?;
    run("typescript/bin/tsc", &["--project", VIEWER_CHECKS])
}
