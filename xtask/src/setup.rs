//! Installs what a checkout needs.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Error, Result};
use gusset_programs::{
    CHROMIUM, NODE, PYTHON2, WASM_TARGET,
    install::{Need, SOLVERS},
    installed, tools_folder, wasm_cargo,
};

use crate::shell::{command, run, succeeds};

const WASM_LIBRARY: Need = Need {
    title: "Rust's WASM standard library",
    is_met: || wasm_cargo().is_ok(),
    environment: "rust",
    conda: &["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"],
    apt: &[],
};

pub const OLD_PYTHON: Need = Need {
    title: "Python 2.7",
    // A version manager's shim can be on PATH and still not run.
    is_met: || {
        PYTHON2.find().is_ok_and(|python| succeeds(&mut command(python, &["-c", "unicode"])))
    },
    environment: "python2",
    conda: &["python=2.7"],
    apt: &["python2.7"],
};

const PYTHON: Need = Need {
    title: "Python 3.11 or later",
    is_met: || python_from(11).is_some(),
    environment: "python3",
    conda: &["python=3.12"],
    apt: &["python3-venv"],
};

const PEER_PYTHON: Need = Need {
    title: "Python 3.12 or later, for PyMechanical",
    is_met: || python_from(12).is_some(),
    apt: &[],
    ..PYTHON
};

/// The peer of the job tools needs a newer Python than Ansys's packages allow.
const MOCK_PYTHON: Need = Need {
    title: "Python 3.14, for mock-gkn-hpc",
    is_met: || installed("mock", "python").is_some(),
    environment: "mock",
    conda: &["python=3.14", "pip"],
    apt: &[],
};

const VIEWER_NODE: Need = Need {
    title: "Node.js 20 or later",
    is_met: || has_node_from(20),
    environment: NODE.environment,
    conda: &["nodejs>=22"],
    apt: &["nodejs", "npm"],
};

const PEER_NODE: Need = Need {
    title: "Node.js 22 or later, for the MCP conformance suite",
    is_met: || has_node_from(22),
    apt: &[],
    ..VIEWER_NODE
};

const BROWSER: Need = Need {
    title: CHROMIUM.title,
    is_met: || CHROMIUM.find().is_ok(),
    environment: CHROMIUM.environment,
    conda: &[],
    apt: &["chromium", "fonts-dejavu-core"],
};

/// Has the viewer's linters and browser tests.
pub const VIEWER_CHECKS: &str = "tests/viewer";
const TEST_REQUIREMENTS: &str = "tests/requirements";

pub fn for_building() -> Result<()> {
    if let Err(error) = meet(&WASM_LIBRARY) {
        eprintln!("{error}\nInstalling it with rustup instead");
        run(&mut command("rustup", &["target", "add", WASM_TARGET]))?;
    }
    Ok(())
}

pub fn for_running() -> Result<()> {
    for_building()?;
    meet(&SOLVERS)
}

pub fn for_tests() -> Result<()> {
    for_running()?;
    meet(&BROWSER)?;
    npm_packages(VIEWER_CHECKS)?;
    // Where the peers' Python can be had, their packages need not be installed twice.
    let minor = if PEER_PYTHON.meet().is_ok() { 12 } else { meet(&PYTHON).map(|()| 11)? };
    install_python_packages(TEST_REQUIREMENTS, minor)
}

pub fn for_peers() -> Result<()> {
    python_packages(TEST_REQUIREMENTS)?;
    job_mock()?;
    npm_program("conformance", "@modelcontextprotocol/conformance@0.1.16")?;
    for_tests()
}

pub fn meet(need: &Need) -> Result<()> {
    need.meet().map_err(Error::msg)
}

/// Installs what the `.txt` files of a folder list, into an environment of our own.
pub fn python_packages(folder: &str) -> Result<()> {
    meet(&PEER_PYTHON)?;
    install_python_packages(folder, 12)
}

fn install_python_packages(folder: &str, minor: u8) -> Result<()> {
    let environment = tools_folder().join("venv");
    if !installed("venv", "python").is_some_and(|python| is_python_from(&python, minor)) {
        let python = python_from(minor).context("Python is missing")?;
        run(command(python, &["-m", "venv", "--clear"]).arg(&environment))?;
    }
    let mut lists: Vec<_> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    lists.sort();
    let wanted = lists.iter().map(fs::read_to_string).collect::<Result<String, _>>()?;
    let record = environment.join(format!("{}.installed", folder.replace('/', "-")));
    if fs::read_to_string(&record).is_ok_and(|done| done == wanted) {
        return Ok(());
    }
    eprintln!("Installing the PyPI packages of {folder} into {}", environment.display());
    let mut pip = command(in_venv("python")?, &["-m", "pip", "install", "--quiet"]);
    for list in &lists {
        pip.arg("--requirement").arg(list);
    }
    run(&mut pip)?;
    Ok(fs::write(record, wanted)?)
}

/// The mock job server, which tests and benchmarks compare with.
pub fn job_mock() -> Result<PathBuf> {
    const PACKAGE: &str = "mock-gkn-hpc==0.6.1";
    if installed("mock", "mock-gkn-hpc").is_none() {
        meet(&MOCK_PYTHON)?;
        eprintln!("Installing {PACKAGE} from PyPI");
        let python = installed("mock", "python").expect("just met");
        run(&mut command(python, &["-m", "pip", "install", "--quiet", PACKAGE]))?;
    }
    installed("mock", "mock-gkn-hpc").context("mock-gkn-hpc is missing")
}

/// A command for a program from npm, which is installed if it is missing.
pub fn npm_program(program: &str, package: &str) -> Result<Command> {
    meet(&PEER_NODE)?;
    if installed("node", program).is_none() {
        let folder = tools_folder().join("node");
        eprintln!("Installing {package} from npm into {}", folder.display());
        run(in_node("npm")?
            .args(["install", "--silent", "--global", package, "--prefix"])
            .arg(folder))?;
    }
    in_node(program)
}

/// Installs what a folder's lock file lists, beside it.
fn npm_packages(folder: &str) -> Result<()> {
    meet(&VIEWER_NODE)?;
    let wanted = fs::read_to_string(format!("{folder}/package-lock.json"))?;
    let record = format!("{folder}/node_modules/.installed");
    if fs::read_to_string(&record).is_ok_and(|done| done == wanted) {
        return Ok(());
    }
    eprintln!("Installing the npm packages of {folder}");
    run(in_node("npm")?
        .args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"])
        .current_dir(folder))?;
    Ok(fs::write(record, wanted)?)
}

/// A command that finds our Node.js first.
pub fn in_node(program: &str) -> Result<Command> {
    let found = installed("node", program).or_else(|| which::which(program).ok());
    let found = found.with_context(|| format!("{program} is missing"))?;
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = found.parent().map(PathBuf::from).into_iter().chain(env::split_paths(&path));
    let mut command = Command::new(&found);
    command.env("PATH", env::join_paths(folders)?);
    Ok(command)
}

pub fn in_venv(program: &str) -> Result<PathBuf> {
    installed("venv", program)
        .with_context(|| format!("{program} is missing from the tools folder"))
}

/// A Python 3 of that minor version or a later one.
fn python_from(minor: u8) -> Option<PathBuf> {
    let on_path =
        ["python3.12", "python3.13", "python3", "python"].map(|name| which::which(name).ok());
    let mut candidates = on_path.into_iter().chain([installed("python3", "python")]).flatten();
    candidates.find(|python| is_python_from(python, minor))
}

fn is_python_from(python: &Path, minor: u8) -> bool {
    let check = format!("import ensurepip, sys; assert sys.version_info >= (3, {minor})");
    succeeds(&mut command(python, &["-c", &check]))
}

fn has_node_from(major: u8) -> bool {
    let check = format!("process.exit(parseInt(process.versions.node) >= {major} ? 0 : 1)");
    NODE.find().is_ok_and(|node| succeeds(&mut command(node, &["-e", &check])))
        && in_node("npm").is_ok()
}
