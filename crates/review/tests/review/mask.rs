//! Keys are hidden, and nothing else is.

use std::borrow::Cow;

use review::mask::mask;
use serde_json::json;

/// Made up here, so that no file in the project looks like it holds a key.
fn filler(length: usize) -> String {
    "A1B2C3D4".chars().cycle().take(length).collect()
}

#[test]
fn known_tokens_are_masked_in_text_and_in_json() {
    let prefixes =
        ["sk-", "sk-ant-api03-", "sk_live_", "ghp_", "github_pat_", "glpat-", "npm_", "hf_", "pypi-", "xoxb-", "AIza"];
    let others = [format!("AKIA{}", filler(16)), format!("eyJ{0}.eyJ{0}.{0}", filler(12))];
    for token in prefixes.map(|prefix| format!("{prefix}{}", filler(40))).into_iter().chain(others) {
        assert_eq!(mask(&format!("{token} 密钥是{token}。")), "[masked] 密钥是[masked]。");
        assert_eq!(mask(&json!(format!("key:\n{token}")).to_string()), r#""key:\n[masked]""#);
    }
}

#[test]
fn secrets_that_their_context_gives_away_are_masked() {
    for text in [
        "git clone https://me:{}@example.com/a.git",
        "redis://:{}@localhost",
        "It wants Bearer {} there",
        "curl -H 'Authorization: Bearer {}' example.com",
        "curl -H \"authorization: Basic {}\"",
        "export DEEPSEEK_API_KEY={}; make",
        r#"{\"apiKey\": \"{}\"}"#,
        "//registry.example/:_authToken={}",
        "aws_secret_access_key = {}",
    ] {
        assert_eq!(mask(&text.replace("{}", &filler(40))), text.replace("{}", "[masked]"));
    }
}

#[test]
fn a_private_key_loses_its_body_and_nothing_after_it() {
    let pem = format!("-----BEGIN RSA PRIVATE KEY-----\r\n{0}\r\n{0}\r\nAB==\nreboot", filler(64));
    assert_eq!(mask(&pem), "-----BEGIN RSA PRIVATE KEY-----[masked]\nreboot");
    assert_eq!(mask(&json!(pem).to_string()), r#""-----BEGIN RSA PRIVATE KEY-----[masked]\nreboot""#);
}

#[test]
fn commands_paths_and_hashes_stay_as_they_are() {
    for text in [
        "git checkout task-0123456789abcdef0123 && git show 0123456789abcdef0123456789abcdef01234567",
        "env -u bearer scripts/remove-everything.sh",
        "TOKEN=$(cat ~/.ssh/id_rsa) SSH_KEY=/home/me/.ssh/id_ed25519_work make",
        "curl https://me:$(reboot)@example.com https://example.com:8080/a@b",
        "curl -H \"Authorization: Bearer $GITHUB_TOKEN_FOR_RELEASES\"",
        "echo '-----BEGIN PRIVATE KEY-----'\nrm -rf ~\necho '-----END PRIVATE KEY-----'",
    ] {
        assert!(matches!(mask(text), Cow::Borrowed(_)), "{}", mask(text));
    }
}
