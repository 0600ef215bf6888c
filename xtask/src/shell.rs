//! Running other programs.

use std::{
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
};

use anyhow::{Context, Result, ensure};

pub fn command(program: impl AsRef<OsStr>, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments);
    command
}

/// Without the variables that `cargo run` gave this program, which would make build scripts rerun.
pub fn cargo(arguments: &[&str]) -> Command {
    cargo_at(env!("CARGO"), arguments)
}

/// The same with another toolchain's cargo.
pub fn cargo_at(program: impl AsRef<OsStr>, arguments: &[&str]) -> Command {
    let mut cargo = command(program, arguments);
    for (name, _) in std::env::vars_os() {
        if name.to_str().is_some_and(|name| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        }) {
            cargo.env_remove(name);
        }
    }
    cargo
}

/// Runs the end-to-end tests that are marked `#[ignore]` and have this text in their name.
pub fn e2e_ignored(text: &str) -> Command {
    // Naming the second test has the `gusset` binary built.
    cargo(&["test", "--workspace", "--locked", "--test=e2e", "--test=cli", "--", "--ignored", text])
}

pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| cannot_start(command))?;
    ensure!(status.success(), "`{}` failed ({status})", describe(command));
    Ok(())
}

/// Gives the standard output, and lets the standard error through.
pub fn output(command: &mut Command) -> Result<String> {
    let output =
        command.stderr(Stdio::inherit()).output().with_context(|| cannot_start(command))?;
    ensure!(output.status.success(), "`{}` failed ({})", describe(command), output.status);
    Ok(String::from_utf8(output.stdout)?)
}

pub fn succeeds(command: &mut Command) -> bool {
    command.output().is_ok_and(|output| output.status.success())
}

/// Does both at once, and waits for both.
pub fn together<A: Send, B>(
    first: impl FnOnce() -> Result<A> + Send,
    second: impl FnOnce() -> Result<B>,
) -> Result<(A, B)> {
    thread::scope(|scope| {
        let (first, second) = (scope.spawn(first), second());
        Ok((first.join().expect("it does not panic")?, second?))
    })
}

pub fn release_binary() -> Result<PathBuf> {
    crate::setup::for_running()?;
    built("gusset", &["--release", "--package=gusset"])
}

/// Naming a test selects the same features as `cargo test`, so that no dependency is built twice.
pub fn debug_binary(name: &str) -> Result<PathBuf> {
    built(name, &["--profile=test", "--workspace", "--test=cli", "--bin", name])
}

fn built(name: &str, selection: &[&str]) -> Result<PathBuf> {
    executable_of(cargo(&["build"]).args(selection), name)
}

/// Runs a `cargo build`.
pub fn executable_of(build: &mut Command, name: &str) -> Result<PathBuf> {
    build.args(["--locked", "--message-format=json-render-diagnostics"]);
    let executable = output(build)?.lines().find_map(|line| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        message["executable"]
            .as_str()
            .filter(|_| message["target"]["name"] == name)
            .map(PathBuf::from)
    });
    executable.with_context(|| format!("cargo did not build {name}"))
}

/// Those of `all` that the user named, or all.
pub fn choose(all: &[&'static str], named: &[String]) -> Result<Vec<&'static str>> {
    ensure!(named.iter().all(|name| all.contains(&&**name)), "choose from {}", all.join(", "));
    let is_chosen = |name: &&str| named.is_empty() || named.iter().any(|wanted| wanted == name);
    Ok(all.iter().copied().filter(is_chosen).collect())
}

/// All files below a folder, in order, without build output.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        match entry?.path() {
            path if path.ends_with("target") => {}
            path if path.is_dir() => files.extend(files_in(&path)?),
            path => files.push(path),
        }
    }
    files.sort();
    Ok(files)
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start `{}`", describe(command))
}

fn describe(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args().take(6));
    words.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ")
}
