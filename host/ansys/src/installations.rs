//! Finds installed releases of Mechanical, where Ansys's own tools look for them.

use std::{
    cmp::Reverse,
    collections::HashSet,
    env, fs,
    path::{Path, PathBuf},
};

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Installation {
    /// `261` is 2026 R1. Unknown for a listed executable outside a release folder.
    pub release: Option<u16>,
    pub executable: PathBuf,
    /// Whether it can be kept from listening to the network, and can use WNUA or mTLS.
    pub secure_transport: bool,
}

/// The installed releases, newest first.
pub fn installations() -> Vec<Installation> {
    discover(cfg!(windows), release_folders(), saved_choice())
}

/// The folder of each release of Ansys, newest first, whatever products it holds.
pub fn release_folders() -> Vec<(u16, PathBuf)> {
    let roots: Vec<PathBuf> = if cfg!(windows) {
        env::var_os("PROGRAMFILES").iter().map(|base| Path::new(base).join("ANSYS Inc")).collect()
    } else {
        let system = ["/usr", "/", "/install", "/opt"].map(PathBuf::from);
        system.into_iter().chain(dirs::home_dir()).map(|base| base.join("ansys_inc")).collect()
    };
    let variables = env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, PathBuf::from(value))));
    folders_among(variables, &roots)
}

/// The executable that `ansys-tools-path` was told to use.
fn saved_choice() -> Option<PathBuf> {
    let folder = dirs::data_local_dir()?.join(if cfg!(windows) { "Ansys" } else { "" });
    let text = fs::read(folder.join("ansys_tools_path").join("config.txt")).ok()?;
    let config: serde_json::Value = serde_json::from_slice(&text).ok()?;
    config["mechanical"].as_str().map(PathBuf::from)
}

fn folders_among(
    variables: impl Iterator<Item = (String, PathBuf)>,
    roots: &[PathBuf],
) -> Vec<(u16, PathBuf)> {
    let named = variables.filter_map(|(name, folder)| {
        Some((parse_release(name.to_uppercase().strip_prefix("AWP_ROOT")?)?, folder))
    });
    let usual = (roots.iter().flat_map(|root| [root.clone(), root.join("ANSYS Student")]))
        .filter_map(|root| fs::read_dir(root).ok())
        .flat_map(|entries| entries.flatten().map(|entry| entry.path()))
        .filter_map(|folder| Some((release_of(&folder)?, folder)));
    let mut seen = HashSet::new();
    let is_new =
        |(_, folder): &(u16, PathBuf)| fs::canonicalize(folder).is_ok_and(|f| seen.insert(f));
    let mut folders: Vec<_> = named.chain(usual).filter(is_new).collect();
    folders.sort_by_key(|(release, _)| Reverse(*release));
    folders
}

fn discover(
    windows: bool,
    folders: Vec<(u16, PathBuf)>,
    saved: Option<PathBuf>,
) -> Vec<Installation> {
    let below: PathBuf = match windows {
        true => ["aisol", "bin", "winx64", "AnsysWBU.exe"].iter().collect(),
        false => ["aisol", ".workbench"].iter().collect(),
    };
    let mut found: Vec<_> = (folders.into_iter())
        .map(|(release, folder)| Installation::new(Some(release), folder.join(&below)))
        .collect();
    if let Some(saved) = saved.filter(|saved| found.iter().all(|known| known.executable != *saved))
    {
        found.push(Installation::at(saved));
    }
    found.retain(|installation| installation.executable.is_file());
    found.sort_by_key(|installation| Reverse(installation.release));
    found
}

impl Installation {
    /// An executable whose release only its path can tell.
    pub(crate) fn at(executable: PathBuf) -> Self {
        Self::new(release_folder(&executable).and_then(release_of), executable)
    }

    fn new(release: Option<u16>, executable: PathBuf) -> Self {
        // An unknown release is given the secure arguments, and fails if it lacks them.
        let secure_transport = (release.zip(release_folder(&executable)))
            .is_none_or(|(release, folder)| has_secure_transport(release, folder));
        Self { release, executable, secure_transport }
    }
}

fn release_folder(executable: &Path) -> Option<&Path> {
    let is_aisol = |folder: &&Path| folder.file_name().is_some_and(|name| name == "aisol");
    executable.ancestors().find(is_aisol)?.parent()
}

fn release_of(folder: &Path) -> Option<u16> {
    parse_release(folder.file_name()?.to_str()?)
}

/// Reads `261`, `v261`, `26.1`, `2026 R1` and `2026R1`.
pub fn parse_release(text: &str) -> Option<u16> {
    let text = text.to_lowercase().replace(' ', "");
    let digits = match text.trim_start_matches('v').split_once(['r', '.']) {
        Some((year, half)) if year.len() == 4 => format!("{}{half}", year.strip_prefix("20")?),
        Some((year, half)) if year.len() == 2 => format!("{year}{half}"),
        Some(_) => return None,
        None => text.trim_start_matches('v').to_owned(),
    };
    digits.parse().ok().filter(|release| (100..1000).contains(release))
}

pub fn has_secure_transport(release: u16, release_folder: &Path) -> bool {
    let build = fs::read(release_folder.join("builddate.txt")).unwrap_or_default();
    is_secure(release, &String::from_utf8_lossy(&build))
}

/// `build` is the text of `builddate.txt`, whose first two lines name the service pack.
fn is_secure(release: u16, build: &str) -> bool {
    let needed = match release {
        261.. => return true,
        252 => 3,
        251 => 4,
        242 => 5,
        _ => return false,
    };
    let head = build.lines().take(2).collect::<String>().to_uppercase();
    (needed..20).any(|pack| head.contains(&format!("SP{pack:02}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn touch(root: &Path, file: &str, text: &str) -> PathBuf {
        let path = root.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    #[test]
    fn finds_each_layout_once_and_newest_first() {
        for (windows, below) in
            [(true, "aisol/bin/winx64/AnsysWBU.exe"), (false, "aisol/.workbench")]
        {
            let disk = tempfile::tempdir().unwrap();
            let install = |folder: &str| touch(disk.path(), &format!("{folder}/{below}"), "");
            let saved = install("inc/v242");
            for folder in ["inc/2025R2", "inc/ANSYS Student/v251", "elsewhere"] {
                install(folder);
            }
            touch(disk.path(), "inc/2025R2/builddate.txt", "Unified Package\r\nR252sp03\r\n");
            touch(disk.path(), "inc/v241/fluent/readme", "");
            let variables = [
                ("AWP_ROOT261", "elsewhere"),
                ("AWP_ROOT242", "inc/v242"),
                ("AWP_ROOT232", "gone"),
            ]
            .map(|(name, folder)| (name.to_owned(), disk.path().join(folder)));
            let roots = [disk.path().join("inc")];
            let found =
                discover(windows, folders_among(variables.into_iter(), &roots), Some(saved));
            let found: Vec<_> = found
                .iter()
                .map(|found| (found.release.unwrap(), found.secure_transport))
                .collect();
            assert_eq!(found, [(261, true), (252, true), (251, false), (242, false)]);
        }
    }

    #[test]
    fn reads_a_release_as_people_write_it() {
        for text in ["261", "v261", "26.1", "2026 R1", "2026r1", " 2026.1 "] {
            assert_eq!(parse_release(text), Some(261), "{text}");
        }
        for text in ["", "26", "2.61", "2026", "latest", "Shared Files", "é026r1"] {
            assert_eq!(parse_release(text), None, "{text}");
        }
    }

    #[test]
    fn secure_transport_needs_the_service_pack() {
        assert!(is_secure(251, "R251 SP04") && is_secure(242, "x\nSP10"));
        assert!(
            !is_secure(251, "R251RC2P03") && !is_secure(242, "SP04") && !is_secure(241, "SP09")
        );
    }
}
