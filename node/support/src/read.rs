//! Size-limited reading of text files, with encoding and line endings normalized.

use crate::{Error, TextError};
use encoding_rs::UTF_8;
use std::{fs::File, io::Read, path::Path};

/// Reads UTF-8, or UTF-16 with a byte order mark, of at most `limit` bytes. Lines end in `\n`.
pub fn read_text(path: &Path, limit: u64) -> Result<String, Error> {
    let create_read_error = |cause| Error::Read { path: path.into(), cause };
    let create_text_error = |cause| Error::InvalidText { path: path.into(), cause };

    let file = File::open(path).map_err(create_read_error)?;
    if file.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > limit) {
        return Err(create_text_error(TextError::TooLarge { limit }));
    }
    let mut bytes = Vec::new();
    file.take(limit.saturating_add(1)).read_to_end(&mut bytes).map_err(create_read_error)?;
    if bytes.len() as u64 > limit {
        return Err(create_text_error(TextError::TooLarge { limit }));
    }
    decode_text(&bytes).map_err(create_text_error)
}

/// Decodes `bytes` as [`read_text`] does, without a size limit.
pub fn decode_text(bytes: &[u8]) -> Result<String, TextError> {
    let (text, encoding, is_malformed) = UTF_8.decode(bytes);
    if is_malformed || text.contains('\0') {
        let line = text.lines().take_while(|line| !line.contains(['\u{fffd}', '\0'])).count() + 1;
        return Err(match is_malformed {
            true => TextError::InvalidEncoding { line, encoding: encoding.name() },
            false => TextError::NulByte { line },
        });
    }
    Ok(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;
    use tempfile::NamedTempFile;

    fn read_bytes(bytes: &[u8], limit: u64) -> Result<String, Error> {
        let file = NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        read_text(file.path(), limit)
    }

    #[test]
    fn text_is_the_same_however_it_was_saved() {
        let utf16: Vec<u8> =
            "\u{feff}a\r\né\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in
            ["a\né\n".as_bytes(), "\u{feff}a\r\né\r\n".as_bytes(), "a\ré\r".as_bytes(), &utf16]
        {
            assert_eq!(read_bytes(bytes, 100).unwrap(), "a\né\n");
        }
    }

    #[test]
    fn other_encodings_and_large_files_are_refused() {
        assert!(
            read_bytes(b"a\n\xa9 2024\n", 100)
                .unwrap_err()
                .to_string()
                .contains("line 2 is not UTF-8")
        );
        assert!(read_bytes(b"12345", 4).unwrap_err().to_string().contains("limit of 4 bytes"));
        assert!(read_text(Path::new("/dev/zero"), 4).unwrap_err().to_string().contains("limit"));
    }
}
