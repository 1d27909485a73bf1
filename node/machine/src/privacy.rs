//! Removes identifiers of a machine or its user from text.

use std::net::IpAddr;

const REMOVED: &str = "[removed]";

/// Replaces UUIDs, MAC and IP addresses, and each of `names`.
pub(crate) struct Scrubber {
    names: Vec<String>,
}

impl Scrubber {
    pub fn new(names: impl IntoIterator<Item = String>) -> Self {
        // A name without a letter is indistinguishable from a number.
        let mut names: Vec<_> =
            names.into_iter().filter(|n| n.contains(char::is_alphabetic)).collect();
        names.sort_by_key(|name| std::cmp::Reverse(name.len()));
        Self { names }
    }

    pub fn for_this_host() -> Self {
        let host = weighbridge_support::platform::get_host_name();
        let short = host.split('.').next().map(String::from);
        let users = ["USER", "LOGNAME", "SUDO_USER"].map(|name| std::env::var(name).ok());
        Self::new([Some(host), short].into_iter().chain(users).flatten())
    }

    pub fn scrub_text(&self, text: &str) -> String {
        let is_address_char = |c: char| c.is_ascii_alphanumeric() || ".:-".contains(c);
        let mut addresses: Vec<&str> =
            text.split(|c| !is_address_char(c)).filter_map(find_address).collect();
        addresses.sort_by_key(|address| std::cmp::Reverse(address.len()));
        let text = addresses.iter().fold(text.to_owned(), |text, a| text.replace(a, REMOVED));
        self.names.iter().fold(text, |text, name| replace_word(&text, name))
    }
}

/// Returns the address at the end of `token`, after any label such as `luks-` or `ip:`.
fn find_address(token: &str) -> Option<&str> {
    let token = token.trim_end_matches(['.', ':', '-']);
    let starts = token.match_indices(['-', ':']).map(|(index, _)| index + 1);
    std::iter::once(0).chain(starts).map(|start| &token[start..]).find(|suffix| {
        let has_hex_groups = |separator, lengths: &[usize]| {
            suffix.split(separator).map(str::len).eq(lengths.iter().copied())
                && suffix.chars().all(|c| c == separator || c.is_ascii_hexdigit())
        };
        suffix.parse::<IpAddr>().is_ok()
            || has_hex_groups('-', &[8, 4, 4, 4, 12])
            || has_hex_groups(':', &[2; 6])
            || has_hex_groups('-', &[2; 6])
    })
}

/// Replaces whole words only: the host name `vm` must not match in `nvme`.
fn replace_word(text: &str, word: &str) -> String {
    let (mut result, mut copied_length) = (String::new(), 0);
    for (start, _) in text.match_indices(word) {
        let end = start + word.len();
        if !text[..start].ends_with(char::is_alphanumeric)
            && !text[end..].starts_with(char::is_alphanumeric)
        {
            result.push_str(&text[copied_length..start]);
            result.push_str(REMOVED);
            copied_length = end;
        }
    }
    result + &text[copied_length..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scrub_text(text: &str) -> String {
        Scrubber::new(["vm", "alice", "7"].map(String::from)).scrub_text(text)
    }

    #[test]
    fn identifiers_are_removed() {
        for (text, expected) in [
            ("luks-0f8fad5b-d9cb-469f-a165-70867728950e", "luks-[removed]"),
            ("mac 02:00:5E:10:00:01, 02-00-5e-10-00-01", "mac [removed], [removed]"),
            ("ip=192.0.2.1 ip:192.0.2.17. [2001:db8::1]", "ip=[removed] ip:[removed]. [[removed]]"),
            ("/home/alice/bin on vm", "/home/[removed]/bin on [removed]"),
        ] {
            assert_eq!(scrub_text(text), expected);
        }
    }

    #[test]
    fn hardware_descriptions_are_preserved() {
        let text = "00:1f.2 nvme0n1 0000:00:04.0 Ryzen 7 5.15.153.1-microsoft 2021-05-03 é";
        assert_eq!(scrub_text(text), text);
    }
}
