//! The server without its transport: everything between a call's arguments and its reply.

use std::sync::{Arc, OnceLock};

use serde_json::{Map, Value as Json};

use crate::{
    bundle::{Bundle, Listed},
    call::{Call, Ended, Image},
    caller::Caller,
    capability::{Python, Stores, acp, jobs, mapdl},
    catalog::Catalog,
    failure::{Result, require},
    long_call,
    plugin::{
        Plugin, Runtime, built_in, describe,
        grants::{Access, Need},
        manifest::Kind,
    },
    redact::{Identity, Redactor},
    sandbox::Roots,
    session::Session,
    settings::{Settings, default_state_dir},
};

pub struct Host {
    pub catalog: Catalog,
    pub runtime: Runtime,
    pub session: Arc<Session>,
    pub roots: Roots,
    acp_roots: Option<Roots>,
    pub stores: Stores,
    pub python: Python,
    pub acp: acp::Service,
    pub mapdl: mapdl::Service,
    pub jobs: jobs::Service,
    redactor: OnceLock<Option<Redactor>>,
}

/// A tool's reply: one JSON object with `ok`.
pub struct Reply {
    pub body: Json,
    pub images: Vec<Image>,
}

impl Reply {
    pub fn is_ok(&self) -> bool {
        self.body["ok"] == true
    }
}

impl Host {
    pub fn new(settings: Settings) -> anyhow::Result<Arc<Self>> {
        let bundle = settings.bundle.as_deref().map(Bundle::read).transpose()?.unwrap_or_default();
        let host = Self::with_bundle(settings, &bundle)?;
        for (name, cause) in &host.catalog.skipped {
            eprintln!("gusset: the plugin {name} is skipped: {}", host.redacted(cause.clone()));
        }
        Ok(host)
    }

    pub fn with_bundle(settings: Settings, bundle: &Bundle) -> anyhow::Result<Arc<Self>> {
        let mut host = Self::with_built_in(settings, bundle)?;
        for (name, listed) in &bundle.policy.plugins {
            let plugin = host.load(bundle, name, listed);
            let Self { catalog, session, .. } = Arc::get_mut(&mut host).expect("no call runs yet");
            let shown = |tool: &str| bundle.shows(tool);
            if let Err(cause) = plugin.and_then(|it| catalog.add(it, &session.settings, &shown)) {
                catalog.skipped.push((name.clone(), cause.message));
            }
        }
        // A skipped plugin's tools are unknown.
        if host.catalog.skipped.is_empty() {
            bundle.check_tool_names(|tool| host.knows_tool(tool))?;
        }
        Ok(host)
    }

    /// Also one of a tool set that is not served.
    pub fn knows_tool(&self, name: &str) -> bool {
        self.catalog.tool(name).is_ok() || built_in::has_tool(name)
    }

    pub fn roots_of(&self, plugin: &Plugin) -> &Roots {
        self.acp_roots.as_ref().filter(|_| plugin.name == "acp").unwrap_or(&self.roots)
    }

    fn load(self: &Arc<Self>, bundle: &Bundle, name: &str, listed: &Listed) -> Result<Plugin> {
        require!(!built_in::is_named(name), "a built-in tool set is named {name}. Rename it");
        let limits = listed.limits_over(bundle.policy.limits)?;
        let plugin = describe(self, name, bundle.code(name, listed), limits)?;
        Ok(Plugin { grants: listed.grants.clone(), ..plugin })
    }

    fn with_built_in(settings: Settings, bundle: &Bundle) -> anyhow::Result<Arc<Self>> {
        let (roots, acp_roots) = open_roots(&settings, bundle)?;
        let mut catalog = Catalog::default();
        for plugin in built_in::load(&settings.toolsets, bundle.policy.limits)? {
            catalog
                .add(plugin, &settings, &|tool| bundle.shows(tool))
                .map_err(|e| anyhow::anyhow!(e.message))?;
        }
        Ok(Arc::new(Self {
            catalog,
            runtime: Runtime::new(settings.cache_dir.clone()),
            roots,
            acp_roots,
            stores: Stores::default(),
            python: Python::default(),
            acp: acp::Service::default(),
            mapdl: mapdl::Service::default(),
            jobs: jobs::Service::new(&settings),
            session: Session::new(settings),
            redactor: OnceLock::new(),
        }))
    }

    /// Stops what the server started, unless that could lose work. Jobs outlive it.
    pub fn exit(&self) {
        self.session.exit();
        self.python.exit();
        self.acp.exit();
        self.mapdl.exit();
    }

    /// Does what the first call would otherwise wait for.
    pub fn warm_up(&self) {
        self.redactor();
        for plugin in &self.catalog.plugins {
            self.runtime.compile_ahead(&plugin.code);
        }
    }

    pub fn call_tool(self: &Arc<Self>, name: &str, arguments: Json, caller: Arc<Caller>) -> Reply {
        self.reply(self.call(Kind::Tool, name, arguments, caller))
    }

    pub fn reply(&self, Ended { result, notes, images }: Ended) -> Reply {
        let mut body = Map::from_iter([("ok".into(), Json::Null)]);
        let ok = result.is_ok();
        match result {
            Ok(Json::Object(fields)) => body.extend(fields),
            Ok(other) => drop(body.insert("result".into(), other)),
            Err(failure) => {
                // Clients of Ansys's own server look for the two together.
                if failure.has("error_code") {
                    body.insert("success".into(), false.into());
                }
                body.insert("error".into(), failure.message.into());
                body.extend(failure.details.into_iter().filter(|(key, _)| key != "error"));
            }
        }
        body.extend(notes);
        body.insert("ok".into(), ok.into());
        Reply { body: self.redact(body.into()), images }
    }

    /// The text of a prompt or a resource.
    pub fn text(
        self: &Arc<Self>,
        kind: Kind,
        key: &str,
        arguments: Json,
        caller: Arc<Caller>,
    ) -> Result<String, String> {
        match self.call(kind, key, arguments, caller).result.map(|value| self.redact(value)) {
            Ok(Json::String(text)) => Ok(text),
            Ok(other) => Ok(other.to_string()),
            Err(failure) => Err(self.redacted(failure.message)),
        }
    }

    pub fn redacted(&self, text: String) -> String {
        self.redact(text.into()).as_str().unwrap_or_default().into()
    }

    /// A path from an earlier reply, as it was before redaction.
    pub fn unmasked(&self, path: &str) -> String {
        let mut path = Json::from(path);
        if let Some(redactor) = self.redactor() {
            redactor.restore(&mut path);
        }
        path.as_str().unwrap_or_default().into()
    }

    fn call(
        self: &Arc<Self>,
        kind: Kind,
        key: &str,
        mut arguments: Json,
        caller: Arc<Caller>,
    ) -> Ended {
        match self.catalog.offer(kind, key) {
            Ok(offer) => {
                // In code, a mask is the author's own text.
                if let Some(redactor) = self.redactor().filter(|_| !offer.entry().script) {
                    redactor.restore(&mut arguments);
                }
                // Work holds the session from its start, which takes the grant to change it.
                let may_work = offer.plugin.grants.allow(Need::Model(Access::Write));
                if offer.entry().work && kind == Kind::Tool && may_work {
                    return long_call::run(self, key, arguments, &caller);
                }
                Call::run(self, offer, arguments, caller)
            }
            Err(failure) => Ended::before_any_call(Err(failure)),
        }
    }

    fn redact(&self, mut value: Json) -> Json {
        if let Some(redactor) = self.redactor() {
            redactor.redact(&mut value);
        }
        value
    }

    fn redactor(&self) -> Option<&Redactor> {
        let make = || self.session.settings.redact.then(|| Redactor::new(Identity::of_this_user()));
        self.redactor.get_or_init(make).as_ref()
    }
}

/// Those of all plugins, and those of `acp` if it has its own. A bundle's replace both.
fn open_roots(settings: &Settings, bundle: &Bundle) -> anyhow::Result<(Roots, Option<Roots>)> {
    let mut own = vec![settings.cache_dir.clone(), settings.state_dir.clone()];
    // `gusset run` has a state folder of its own, beside that of the user's server.
    own.extend([default_state_dir(), settings.certs_folder(), gusset_programs::tools_folder()]);
    own.extend(bundle.files().chain(settings.jobs.own_files()).chain(std::env::current_exe()));
    if let Some(listed) = bundle.roots() {
        return Ok((Roots::open(Some(&listed), &own)?.set_by("the bundle's roots"), None));
    }
    let acp = settings.acp_roots.as_deref().map(|listed| Roots::open(Some(listed), &own));
    let acp = acp.transpose()?.map(|roots| roots.set_by("ACP_MCP_ROOTS"));
    Ok((Roots::open(settings.roots.as_deref(), &own)?, acp))
}
