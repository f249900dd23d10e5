//! Response bodies, as servers really write them and networks really split them.

use effects::Language;
use review::reviewer::{BodyReader, ReviewError};
use serde_json::json;

use super::server::{completion, event};

/// Gives the same result whole and byte by byte.
fn read(body: &str) -> Result<String, ReviewError> {
    let [whole, split] = [usize::MAX, 1].map(|length| {
        let mut reader = BodyReader::default();
        body.as_bytes().chunks(length).try_for_each(|piece| reader.feed(piece))?;
        reader.finish()?.into_text()
    });
    assert_eq!(whole, split);
    whole
}

#[test]
fn a_stream_may_have_comments_a_bom_and_any_line_ending() {
    let events = format!(": keep-alive\n\nevent: message\n{}:\n\n{}", event("可", None), event("以", Some("stop")));
    let stream = format!("{events}data:{{\"choices\":\ndata: []}}\n\ndata: [DONE]\n\nignored");
    for ending in ["\n", "\r\n", "\r"] {
        assert_eq!(read(&format!("\u{feff}{}", stream.replace('\n', ending))).unwrap(), "可以");
    }
    assert_eq!(read(&format!("{events}data: [DONE]")).unwrap(), "可以");
}

#[test]
fn a_plain_body_may_be_padded_and_its_content_in_parts() {
    let parts = json!([{ "type": "thinking", "text": "no" }, { "type": "text", "text": "yes" }]);
    assert_eq!(read(&format!("\n\n\n{:#}\n", completion(&json!({ "content": parts }), "stop"))).unwrap(), "yes");
}

#[test]
fn a_200_that_is_not_a_finished_answer_names_its_cause() {
    let stream = |events: &str| format!("{}{events}data: [DONE]\n\n", event("yes", None));
    for (body, cause) in [
        (String::new(), "cut off"),
        (r#"{"choices":[{"message""#.to_owned(), "cut off"),
        (r#"{"status":"ok"}"#.to_owned(), "not a chat completion"),
        (r#"{"error":"model is loading"}"#.to_owned(), "server failed: model is loading"),
        (r#"{"error":{"code":"invalid_api_key"}}"#.to_owned(), "key"),
        (r#"{"error":{"type":"rate_limit_error"}}"#.to_owned(), "rate limit"),
        (r#"[{"error":{"code":429,"message":"later"}}]"#.to_owned(), "(HTTP 429): later"),
        (completion(&json!({ "content": "yes", "refusal": "I cannot." }), "stop").to_string(), "refusal"),
        (stream(""), "no finish_reason"),
        (stream(&(event("", Some("length")) + &event("", Some("stop")))), "length limit"),
        (stream(&(event("", Some("stop")) + "data: {\"error\":{\"code\":502}}\n\n")), "HTTP 502"),
        (stream("data: {\"choices\":[{\"error\":{\"message\":\"lost\"},\"finish_reason\":\"stop\"}]}\n\n"), "lost"),
        (stream("data: <html>\n\n"), "not a chat completion"),
        ("[".repeat(10_000), "not a chat completion"),
    ] {
        let said = read(&body).unwrap_err().describe(Language::En);
        assert!(said.contains(cause), "{body:.80}: {said:.200}");
    }
}

#[test]
fn a_stream_of_small_events_has_a_limit_too() {
    let mut reader = BodyReader::default();
    let comment = format!(":{}\n", " ".repeat(1 << 16));
    assert_eq!((0..300).try_for_each(|_| reader.feed(comment.as_bytes())), Err(ReviewError::Endless));
}
