mod session;

use std::{
    fs,
    path::PathBuf,
    time::{Duration, Instant},
};

use gusset_mapdl_client::{Address, Installation, Launch, Mapdl, installations, instances};
use parking_lot::{Mutex, MutexGuard};
use serde_json::json;
use session::Session;

use super::{
    Answer, Frame,
    gusset::plugin::mapdl::{Host, LaunchOptions},
};
use crate::{
    caller::POLL,
    failure::{Result, failure, require},
    plugin::grants::{Access, Need},
    sandbox::Role,
    settings::Settings,
};

const START_TIME: Duration = Duration::from_secs(120);

#[derive(clap::Args, Clone, Debug)]
#[group(id = "mapdl")]
pub struct Options {
    /// How MAPDL is reached
    #[arg(long, global = true, env = "PYMAPDL_GRPC_TRANSPORT", default_value = "auto", ignore_case = true,
        value_parser = ["auto", "uds", "wnua", "mtls", "insecure"])]
    mapdl_transport: String,
    /// A MAPDL executable that may be launched although it was not discovered
    #[arg(long, global = true, env = "PYMAPDL_MAPDL_EXEC", value_name = "FILE")]
    mapdl_installation: Vec<PathBuf>,
}

impl Options {
    pub fn installations(&self) -> Vec<Installation> {
        let listed =
            self.mapdl_installation.iter().filter_map(|file| std::path::absolute(file).ok());
        // It is given the secure arguments, and fails if it lacks them.
        let unknown =
            |executable| Installation { release: None, executable, secure_transport: true };
        listed.map(unknown).chain(installations()).collect()
    }

    fn installation(&self, named: Option<&str>) -> Result<Installation> {
        let known = self.installations();
        require!(
            !known.is_empty(),
            "no MAPDL is installed where Gusset looks (AWP_ROOT variables and Ansys's usual \
             folders). The operator can name one with --mapdl-installation"
        );
        let wanted = named.map(|file| fs::canonicalize(file).unwrap_or_default());
        let fits = |found: &Installation| {
            wanted.is_none() || wanted == fs::canonicalize(&found.executable).ok()
        };
        let unknown = || {
            failure!(
                "exec_file is no discovered or listed installation. check_mapdl_installed lists them"
            )
        };
        known.into_iter().find(fits).ok_or_else(unknown)
    }
}

#[derive(Default)]
pub struct Service {
    session: Mutex<Option<Session>>,
}

impl Service {
    pub fn exit(&self) {
        if let Some(Err(failure)) = self
            .session
            .try_lock_for(Duration::from_secs(1))
            .and_then(|mut session| Some(session.as_mut()?.close()))
        {
            eprintln!("gusset: the MAPDL that was launched keeps running: {}", failure.message);
        }
    }
}

impl Frame {
    /// Waits for the calls before this one.
    fn mapdl_turn(&self, access: Access) -> Result<MutexGuard<'_, Option<Session>>> {
        self.need(Need::Mapdl(access))?;
        loop {
            if let Some(turn) = self.call.host.mapdl.session.try_lock_for(POLL) {
                return Ok(turn);
            }
            self.call.caller.still_waiting()?;
            require!(
                !self.call.caller.is_overdue_by(Duration::ZERO),
                "another call is using MAPDL. Try again"
            );
        }
    }

    fn with_mapdl<T>(
        &self,
        access: Access,
        work: impl FnOnce(&mut Session) -> Result<T>,
    ) -> Answer<T> {
        let mut turn = self.mapdl_turn(access)?;
        let absent =
            || failure!("no MAPDL is connected. Call launch_mapdl_session or connect_to_mapdl");
        Ok(work(turn.as_mut().ok_or_else(absent)?)?)
    }

    /// The current session stays if the new one does not answer.
    fn switch_mapdl(
        &self,
        access: Access,
        open: impl FnOnce(&Settings, &str) -> Result<Session>,
    ) -> Answer<String> {
        let mut turn = self.mapdl_turn(access)?;
        require!(
            !turn.as_ref().is_some_and(Session::is_ours),
            "the MAPDL that was launched earlier is still the session. Call disconnect_from_mapdl first"
        );
        let settings = &self.call.host.session.settings;
        let session = open(settings, &settings.mapdl.mapdl_transport.to_lowercase())?;
        Ok(turn.insert(session).describe().to_string())
    }

    fn run_folder(&self, named: Option<u32>, settings: &Settings) -> Result<PathBuf> {
        let Some(handle) = named else {
            let runs = std::path::absolute(settings.state_dir.join("mapdl"))?;
            fs::create_dir_all(&runs)?;
            return Ok(tempfile::Builder::new().prefix("run-").tempdir_in(runs)?.keep());
        };
        let folder = &self.handle(handle)?.file;
        require!(folder.role == Role::Folder, "MAPDL runs in a folder that the call named");
        Ok(folder.display.clone().into())
    }
}

impl Host for Frame {
    fn installations(&mut self) -> Answer<String> {
        self.need(Need::Mapdl(Access::Read))?;
        Ok(json!(self.call.host.session.settings.mapdl.installations()).to_string())
    }

    fn instances(&mut self) -> Answer<String> {
        self.need(Need::Mapdl(Access::Read))?;
        Ok(json!(instances()).to_string())
    }

    fn launch(&mut self, options: LaunchOptions) -> Answer<String> {
        let (caller, start) = (&self.call.caller, Instant::now());
        self.switch_mapdl(Access::Write, |settings, mode| {
            let launch = Launch {
                installation: &settings.mapdl.installation(options.exec_file.as_deref())?,
                folder: self.run_folder(options.folder, settings)?,
                port: options.port,
                cores: options.cores,
                switches: &options.switches,
                mode,
                certs: settings.certs_dir.as_deref(),
            };
            let goes_on = || {
                start.elapsed() < START_TIME
                    && !caller.is_cancelled()
                    && !caller.is_overdue_by(Duration::ZERO)
            };
            let (mapdl, process) = launch.start(goes_on)?;
            Ok(Session::new(mapdl, Some(process)))
        })
    }

    fn connect(&mut self, host: String, port: u16) -> Answer<String> {
        self.switch_mapdl(Access::Read, |settings, mode| {
            if !Address::is_this_machine(&host) {
                settings.require_allowed(&host)?;
            }
            Ok(Session::new(
                Mapdl::connect(Address::find(&host, port, mode, settings.certs_dir.as_deref())?)?,
                None,
            ))
        })
    }

    fn disconnect(&mut self) -> Answer<String> {
        let mut turn = self.mapdl_turn(Access::Read)?;
        if turn.as_ref().is_some_and(Session::is_ours) {
            self.need(Need::Mapdl(Access::Write))?;
        }
        let reply = turn.as_mut().map(Session::close).transpose()?;
        *turn = None;
        Ok(reply.unwrap_or(json!({ "connected": false, "stopped": false })).to_string())
    }

    fn status(&mut self) -> Answer<String> {
        self.need(Need::Mapdl(Access::Read))?;
        let status = match self
            .call
            .host
            .mapdl
            .session
            .try_lock_for(self.call.host.session.settings.probe_wait)
        {
            Some(mut turn) => {
                turn.as_mut().map_or(json!({ "connected": false }), Session::describe)
            }
            None => json!({ "connected": true, "busy": true }),
        };
        Ok(status.to_string())
    }

    fn command(&mut self, line: String) -> Answer<Option<String>> {
        self.with_mapdl(Access::Write, |session| {
            session.run(&self.call.caller, move |mapdl| mapdl.command(&line))
        })
    }

    fn input(&mut self, lines: String) -> Answer<Option<String>> {
        self.with_mapdl(Access::Write, |session| {
            session.run(&self.call.caller, |mapdl| mapdl.input(lines))
        })
    }

    fn inquire(&mut self, what: String) -> Answer<String> {
        self.with_mapdl(Access::Read, |session| Ok(session.idle()?.inquire(&what)?))
    }

    fn get(&mut self, fields: String) -> Answer<String> {
        self.with_mapdl(Access::Read, |session| Ok(session.idle()?.get(&fields)?.to_string()))
    }

    fn parameter(&mut self, name: String) -> Answer<String> {
        self.with_mapdl(Access::Read, |session| Ok(session.idle()?.parameter(&name)?.to_string()))
    }

    fn upload(&mut self, file: u32) -> Answer<String> {
        let file = &self.handle(file)?.file;
        self.with_mapdl(Access::Write, |session| {
            file.reading(|content| {
                Ok(session.idle()?.upload(file.name(), content.try_clone()?)?)
            })?;
            Ok(file.name().into())
        })
    }

    fn download(&mut self, name: String, into: u32) -> Answer<u64> {
        require!(
            !name.contains(['/', '\\', ':']) && !matches!(name.as_str(), "" | "." | ".."),
            "{name:?} is not the plain name of a file in MAPDL's working folder"
        );
        let into = &self.handle(into)?.file;
        self.with_mapdl(Access::Read, |session| {
            into.appending(|file| Ok(session.idle()?.download(&name, file)?))
        })
    }
}
