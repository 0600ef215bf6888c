//! Streamable HTTP, always behind a bearer token and checks of Host and Origin.

use std::sync::Arc;

use anyhow::{Context, ensure};
use axum::{
    Router,
    extract::{Request, State},
    http::{HeaderName, HeaderValue, StatusCode, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    serve::ListenerExt,
};
use clap::Args;
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::local::LocalSessionManager,
};
use subtle::ConstantTimeEq;
use tower_http::cors::{AllowHeaders, AllowMethods, CorsLayer};

use crate::handler::Handler;

pub const TOKEN_VARIABLE: &str = "GUSSET_HTTP_TOKEN";
const MIN_TOKEN: usize = 16;

#[derive(Args, Debug)]
pub struct Http {
    /// The address to listen on
    #[arg(long, default_value = "127.0.0.1")]
    http_host: String,
    /// 0 takes any free port
    #[arg(long, default_value_t = 8080)]
    http_port: u16,
    /// Other names by which clients reach this server, as in their Host header
    #[arg(long, value_delimiter = ',')]
    http_names: Vec<String>,
    /// The web pages that may call, such as `https://tools.example`
    #[arg(long, value_delimiter = ',')]
    cors_origins: Vec<String>,
}

impl Http {
    pub(crate) async fn serve(&self, handler: Handler) -> anyhow::Result<()> {
        let (token, generated) = token()?;
        let listener = (tokio::net::TcpListener::bind((self.http_host.as_str(), self.http_port))
            .await)
            .with_context(|| format!("cannot listen on {}:{}", self.http_host, self.http_port))?;
        let address = listener.local_addr()?;
        let loopback = ["localhost", "127.0.0.1", "[::1]"];
        let hosts = loopback.map(String::from).into_iter().chain([self.http_host.clone()]);
        let own_origins = loopback.map(|host| format!("http://{host}:{}", address.port()));
        let config = StreamableHttpServerConfig::default()
            .with_allowed_hosts(hosts.chain(self.http_names.clone()))
            .with_allowed_origins(own_origins.into_iter().chain(self.cors_origins.clone()));
        let sessions = Arc::new(LocalSessionManager::default());
        let service = StreamableHttpService::new(move || Ok(handler.clone()), sessions, config);
        let app = Router::new()
            .route_service("/mcp", service)
            .layer(middleware::from_fn_with_state(Arc::new(token.clone()), authorize))
            .layer(self.cors()?);
        eprintln!("gusset: listening on http://{address}/mcp");
        if generated {
            eprintln!("gusset: {TOKEN_VARIABLE} is not set, so this run's bearer token is {token}");
        }
        // Replies are small and come in pieces, which Nagle's algorithm would hold back.
        Ok(axum::serve(listener.tap_io(|stream| drop(stream.set_nodelay(true))), app).await?)
    }

    fn cors(&self) -> anyhow::Result<CorsLayer> {
        ensure!(
            !self.cors_origins.contains(&"*".into()),
            "--cors-origins must name each origin, not *"
        );
        let origins = self.cors_origins.iter().map(|origin| HeaderValue::from_str(origin));
        Ok(CorsLayer::new()
            .allow_origin(origins.collect::<Result<Vec<_>, _>>()?)
            .allow_methods(AllowMethods::mirror_request())
            .allow_headers(AllowHeaders::mirror_request())
            .expose_headers([HeaderName::from_static("mcp-session-id")]))
    }
}

/// The token, and whether it was made for this run.
fn token() -> anyhow::Result<(String, bool)> {
    if let Ok(token) = std::env::var(TOKEN_VARIABLE) {
        ensure!(
            token.len() >= MIN_TOKEN,
            "{TOKEN_VARIABLE} must have at least {MIN_TOKEN} characters"
        );
        return Ok((token, false));
    }
    let half = || getrandom::u64().map_err(anyhow::Error::msg);
    Ok((format!("{:016x}{:016x}", half()?, half()?), true))
}

async fn authorize(State(token): State<Arc<String>>, request: Request, next: Next) -> Response {
    let given = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    let given = given.and_then(|value| value.split_once(' '));
    if given.is_some_and(|(scheme, given)| {
        scheme.eq_ignore_ascii_case("bearer") && given.as_bytes().ct_eq(token.as_bytes()).into()
    }) {
        return next.run(request).await;
    }
    let challenge = [(header::WWW_AUTHENTICATE, "Bearer")];
    (StatusCode::UNAUTHORIZED, challenge, "send the server's token as `Authorization: Bearer …`")
        .into_response()
}
