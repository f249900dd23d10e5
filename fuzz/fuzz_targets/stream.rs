//! No body crashes the completion reader, and where the network splits it makes no difference.

#![no_main]

use libfuzzer_sys::fuzz_target;
use review::reviewer::{BodyReader, Completion, ReviewError};

fn read(body: &[u8], piece_length: usize) -> Result<Completion, ReviewError> {
    let mut reader = BodyReader::default();
    body.chunks(piece_length).try_for_each(|piece| reader.feed(piece))?;
    reader.finish()
}

fuzz_target!(|body: &[u8]| {
    let whole = read(body, usize::MAX);
    assert_eq!(whole, read(body, 1 + body.len() % 7));
    if whole.and_then(Completion::into_text).is_ok() {
        let body = String::from_utf8_lossy(body);
        assert!(
            body.contains(r#""stop""#) || body.contains(r"\u"),
            "text was accepted from a model that never stopped"
        );
    }
});
