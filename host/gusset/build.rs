//! Builds the built-in plugins for WASM, and records each one's component, hash and manifest.
//! A release also gets their machine code, so that its first call waits for no compiler.
//! Lists the files of the SDKs, which `gusset plugin new` hands out.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use gusset_programs::{WASM_TARGET, wasm_cargo};
use sha2::{Digest, Sha256};

fn main() -> Result<()> {
    let root = Path::new("../..");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let names = tool_sets(root)?;
    // A new tool set shows in the lock file.
    let sources = names.iter().map(|name| format!("plugins/{name}"));
    let shared =
        ["host/precompile", "libs", "plugins/libs", "plugins/sdk-python", "wit", "Cargo.lock"];
    for input in sources.chain(shared.map(String::from)) {
        println!("cargo::rerun-if-changed={}", root.join(input).display());
    }
    fs::write(out.join("sdk.rs"), sdk_files(root)?)?;
    let is_release = env::var("PROFILE")? == "release";
    let modules = build(root, &out, &names, if is_release { "plugin" } else { "plugin-dev" })?;
    let mut list = String::new();
    for name in &names {
        let module = fs::read(modules.join(format!("gusset_{name}.wasm")))?;
        let component = wit_component::ComponentEncoder::default().module(&module)?.encode()?;
        fs::write(out.join(format!("{name}.wasm")), &component)?;
        fs::write(out.join(format!("{name}.json")), manifest(&module)?)?;
        fs::write(out.join(format!("{name}.compiled")), [])?;
        let sha256 = Sha256::digest(&component);
        list += &format!("built_in!({name:?}, \"{sha256:x}\"),\n");
    }
    // Cranelift is built with its host's architecture only.
    if is_release && env::var("CARGO_CFG_TARGET_ARCH")? == env::consts::ARCH {
        precompile(root, &out, &names)?;
    }
    if is_release {
        order_functions()?;
    }
    Ok(fs::write(out.join("built_in.rs"), format!("[{list}]"))?)
}

/// Puts the code that a start runs side by side. A linker of the user's choice may not read the script.
fn order_functions() -> Result<()> {
    let has_default_linker =
        env::var_os("RUSTC_LINKER").is_none() && env::var("CARGO_ENCODED_RUSTFLAGS")?.is_empty();
    if has_default_linker && env::var("TARGET")?.ends_with("linux-gnu") {
        let script = std::path::absolute("link_order.ld")?;
        println!("cargo::rerun-if-changed={}", script.display());
        println!("cargo::rustc-link-arg-bins=-T{}", script.display());
    }
    Ok(())
}

/// Each crate directly under `plugins/` is a tool set.
fn tool_sets(root: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(root.join("plugins"))? {
        let entry = entry?;
        if entry.path().join("Cargo.toml").exists() {
            names.push(entry.file_name().to_string_lossy().into_owned());
        }
    }
    names.sort();
    Ok(names)
}

/// The contract, both SDKs and the crates that they depend on, as a list of `embedded!` paths.
fn sdk_files(root: &Path) -> Result<String> {
    let folders = [
        "libs/model",
        "plugins/libs/sdk",
        "plugins/libs/sdk-macros",
        "plugins/sdk-python",
        "wit",
        "LICENSE",
    ];
    let mut pending = folders.map(String::from).to_vec();
    let mut list = String::new();
    while let Some(path) = pending.pop() {
        if root.join(&path).is_file() {
            list += &format!("embedded!({path:?}),\n");
            continue;
        }
        for entry in fs::read_dir(root.join(&path))? {
            pending.push(format!("{path}/{}", entry?.file_name().display()));
        }
    }
    Ok(format!("[{list}]"))
}

/// Gives the folder of the built modules.
fn build(root: &Path, out: &Path, names: &[String], profile: &str) -> Result<PathBuf> {
    let mut cargo = inner_cargo(root, out)?;
    cargo
        .args(["build", "--locked", "--target", WASM_TARGET, "--profile", profile])
        .args(names.iter().map(|name| format!("--package=gusset-{name}")));
    ensure!(cargo.status()?.success(), "the built-in plugins did not compile");
    Ok(inner_folder(out)?.join(WASM_TARGET).join(profile))
}

fn precompile(root: &Path, out: &Path, names: &[String]) -> Result<()> {
    let mut cargo = inner_cargo(root, out)?;
    cargo
        .args(["run", "--locked", "--profile=precompile", "--package=gusset-precompile", "--"])
        .arg(env::var("TARGET")?)
        .args(names.iter().map(|name| out.join(format!("{name}.wasm"))));
    ensure!(cargo.status()?.success(), "the built-in plugins did not compile to machine code");
    Ok(())
}

fn inner_cargo(root: &Path, out: &Path) -> Result<Command> {
    let (mut cargo, folder) = (wasm_cargo().map_err(anyhow::Error::msg)?, inner_folder(out)?);
    cargo.env("CARGO_TARGET_DIR", &folder).env("CARGO_BUILD_BUILD_DIR", &folder).current_dir(root);
    Ok(cargo)
}

/// Beside the outer build's profile folder, whose lock is taken, so that check, test, clippy
/// and cross builds share it. The last have one more level, named after their target.
fn inner_folder(out: &Path) -> Result<PathBuf> {
    let triple = env::var("TARGET")?;
    let target = out.ancestors().skip(4).find(|folder| !folder.ends_with(&triple));
    Ok(target.context("OUT_DIR has an unknown layout")?.join("plugins"))
}

/// Calls `describe` in an interpreter, which builds in a fraction of wasmtime's time.
fn manifest(module: &[u8]) -> Result<Vec<u8>> {
    let engine = wasmi::Engine::default();
    let module = wasmi::Module::new(&engine, module)?;
    let mut store = wasmi::Store::new(&engine, ());
    let mut linker = wasmi::Linker::new(&engine);
    linker.allow_shadowing(true);
    for import in module.imports() {
        let signature = import.ty().func().context("a plugin imports only functions")?.clone();
        linker.func_new(import.module(), import.name(), signature, |_, _, _| {
            Err(wasmi::Error::new("describe must not call the host"))
        })?;
    }
    let instance = linker.instantiate_and_start(&mut store, &module)?;
    let result = instance.get_typed_func::<(), u32>(&store, "describe")?.call(&mut store, ())?;
    let memory = instance.get_memory(&store, "memory").context("a plugin exports its memory")?;
    // The canonical ABI returns a string as the address of its pointer and length.
    let (words, _) = memory.data(&store)[result as usize..].as_chunks::<4>();
    let [start, length] = [words[0], words[1]].map(|word| u32::from_le_bytes(word) as usize);
    Ok(memory.data(&store)[start..start + length].to_vec())
}
