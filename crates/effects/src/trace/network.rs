//! Traffic: who is reached, and whether a secret goes there.

use std::borrow::Cow;

use url::{Host, Url};

use super::{Origin, Secret, Text, Tracer, UNKNOWN};
use crate::Act;

/// Where `dsh web` listens unless told otherwise. A dsh that serves no pages itself may run beside one that does.
const USUAL_WEB_PORT: u16 = 3080;

/// Stands for the host in `$DSH_WEB_URL`, which each call is given anew.
pub(super) const DSH_WEB_HOST: &str = "dsh-web.invalid";

/// Words in a secret's name, and the domains of the service that it is for.
const SERVICES: &[(&[&str], &[&str])] = &[
    (&["github", "gh"], &["github.com", "githubusercontent.com", "ghcr.io"]),
    (&["gitlab", "glab"], &["gitlab.com"]),
    (&["npm", "npmrc"], &["npmjs.org", "npmjs.com", "npm.pkg.github.com"]),
    (&["pypi", "pypirc", "twine"], &["pypi.org"]),
    (&["cargo"], &["crates.io"]),
    (&["aws"], &["amazonaws.com"]),
    (&["gcloud", "google", "gemini"], &["googleapis.com", "run.app", "cloudfunctions.net"]),
    (&["azure", "az"], &["azure.com", "microsoft.com", "windows.net"]),
    (&["openai"], &["openai.com", "openai.azure.com"]),
    (&["anthropic"], &["anthropic.com"]),
    (&["deepseek"], &["deepseek.com"]),
    (&["hf", "huggingface"], &["huggingface.co"]),
    (&["slack"], &["slack.com"]),
    (&["stripe"], &["stripe.com"]),
];

impl Tracer<'_> {
    /// Notes a request to a URL or `host:port`, and gives the answer. A secret in the address is sent too.
    pub fn download(&mut self, address: &Text) -> Text {
        let host = self.reach(Act::Download, address);
        self.check_secret(&address.origin, &host, false);
        Text { origin: Origin { fetched: Some(host), ..Origin::default() }, ..Text::unknown() }
    }

    /// Notes that `data` goes to a URL, a `user@host:path` or a named service.
    pub fn send(&mut self, address: &Text, data: &Text) {
        let host = self.reach(Act::Send, address);
        self.check_secret(&address.origin, &host, false);
        self.check_secret(&data.origin, &host, false);
    }

    /// Like [`Self::send`], for the contents of local files.
    pub fn upload(&mut self, address: &Text, contents: &Text) {
        let host = host_of(address);
        if !is_loopback(&host) {
            self.record(Act::Upload, &host);
        }
        self.send(address, contents);
    }

    /// Notes that a command shows credentials, and gives them.
    pub fn reveal(&mut self, name: &str) -> Text {
        self.record(Act::ReadCredentials, name);
        Text::secret(Secret::Store(name.to_owned()))
    }

    /// Notes that `credential` is presented to a host in order to log in, as in an `Authorization` header.
    pub fn authenticate(&mut self, address: &Text, credential: &Text) {
        self.check_secret(&credential.origin, &host_of(address), true);
    }

    /// Notes a call of dsh's own web API, if the address is its.
    pub fn check_for_dsh(&mut self, address: &str) {
        let host = host_of(address);
        let port = host.rsplit_once(':').and_then(|(_, port)| port.parse().ok());
        let is_ours = port == Some(self.place.machine.web_port.unwrap_or(USUAL_WEB_PORT)) && self.scope.host.is_none();
        if address.contains(DSH_WEB_HOST) || is_ours && (is_loopback(&host) || host.contains(UNKNOWN)) {
            self.record(Act::ControlDsh, "web API");
        }
    }

    fn reach(&mut self, act: Act, address: &Text) -> String {
        let host = host_of(address);
        self.check_for_dsh(address);
        self.record(act, &host);
        host
    }

    fn check_secret(&mut self, origin: &Origin, host: &str, to_log_in: bool) {
        let Some(secret) = &origin.secret else { return };
        let (Secret::Token(name) | Secret::Store(name) | Secret::PrivateKey(name)) = secret;
        let act = match (secret, is_for(name, host)) {
            _ if is_loopback(host) => Act::UseCredentials,
            (Secret::Token(_) | Secret::Store(_), Some(true)) => Act::UseCredentials,
            (Secret::Token(_) | Secret::Store(_), None) if to_log_in => Act::UseCredentials,
            (Secret::Token(_), None) => Act::ReadCredentials,
            // A company's own GitHub, or a host that cannot be known, may well be the token's service.
            (Secret::Token(_), Some(false)) if host.contains(UNKNOWN) || to_log_in && shares_a_word(name, host) => {
                Act::ReadCredentials
            }
            _ => Act::Leak,
        };
        self.record(act, &format!("{name} → {host}"));
    }
}

/// `host` or `host:port`, from a URL, from `user@host:path` or from itself.
pub(crate) fn host_of(address: &str) -> String {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority = rest.split(['/', '?', '#']).next().unwrap_or(rest);
    let host = authority.rsplit('@').next().unwrap_or(authority);
    match host.rsplit_once(':') {
        Some((name, path)) if path.parse::<u16>().is_err() && !host.ends_with(']') => name.to_lowercase(),
        _ => host.to_lowercase(),
    }
}

/// The text without the `user:password@` of a URL in it.
pub(super) fn without_user(text: &str) -> Cow<'_, str> {
    let stripped = text.split_once("://").and_then(|(scheme, rest)| {
        let at = rest.split(['/', ' ']).next()?.rfind('@')?;
        Some(format!("{scheme}://{}", &rest[at + 1..]))
    });
    stripped.map_or(Cow::Borrowed(text), Cow::Owned)
}

/// Goes through a URL parser, as `127.1` and `2130706433` name this machine too.
pub(crate) fn is_loopback(host: &str) -> bool {
    Url::parse(&format!("http://{host}")).is_ok_and(|url| match url.host() {
        Some(Host::Ipv4(ip)) => ip.is_loopback() || ip.is_unspecified(),
        Some(Host::Ipv6(ip)) => ip.to_canonical().is_loopback() || ip.is_unspecified(),
        Some(Host::Domain(name)) => is_within(name.trim_end_matches('.'), "localhost"),
        None => false,
    })
}

/// Whether a host belongs to the secret's service, or `None` if its name tells no service.
fn is_for(secret: &str, host: &str) -> Option<bool> {
    let name = host.split(':').next().unwrap_or(host);
    let (_, domains) = SERVICES.iter().find(|(marks, _)| words(secret).any(|word| marks.contains(&word.as_str())))?;
    Some(domains.iter().any(|domain| is_within(name, domain)))
}

fn is_within(name: &str, domain: &str) -> bool {
    name.strip_suffix(domain).is_some_and(|front| front.is_empty() || front.ends_with('.'))
}

fn shares_a_word(secret: &str, host: &str) -> bool {
    words(host).any(|label| label != "api" && (label == "git" || words(secret).any(|word| word == label)))
}

fn words(name: &str) -> impl Iterator<Item = String> {
    name.split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}
