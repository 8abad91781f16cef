//! The file of a certificate.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Error as _, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::format::Proof;
use crate::kernel::expr::brief;
use crate::kernel::{Error, Result, limits};

const FORMAT: &str = "kjump-certificate";
const VERSION: u64 = 2;

/// Proofs that can be checked without the search that found them.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    format: String,
    pub(super) version: u64,
    pub(super) proofs: Vec<Proof>,
}

impl Certificate {
    pub(in crate::kernel) fn of(proof: Proof) -> Self {
        Self {
            format: FORMAT.into(),
            version: proof.version().max(1 + u64::from(proof.fixes_values())),
            proofs: vec![proof],
        }
    }

    pub(crate) fn proofs(&self) -> &[Proof] {
        &self.proofs
    }

    /// Adds the proofs of `other` to these.
    pub fn append(&mut self, mut other: Self) {
        self.version = self.version.max(other.version);
        self.proofs.append(&mut other.proofs);
    }

    /// Reads a certificate of this release or an earlier one. It does not check the proofs.
    pub fn from_json(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: Option<String>,
            version: Option<u64>,
        }
        Self::check_size(text.len())?;
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let header: Header = read(text)?;
        match (header.format.as_deref(), header.version) {
            (Some(FORMAT), Some(1..=VERSION)) => {}
            (Some(FORMAT), Some(version)) if version > VERSION => {
                let message = format!(
                    "the certificate has format version {version}, which is newer than this \
                     kjump's {VERSION}"
                );
                return Err(Error::input(message).hint("upgrade kjump to check it"));
            }
            _ => {
                let hint = "make one with the setting `certificate`";
                return Err(Error::input("this is not a kjump certificate").hint(hint));
            }
        }
        let certificate: Self = read(text)?;
        // serde also takes a list for an object, a number for a name, and a missing key for null.
        if read::<Canonical>(text)?.0 != read::<Canonical>(&certificate.to_json())?.0 {
            return Err(malformed(
                "is malformed",
                "a key is missing, or a value has another type",
            ));
        }
        certificate.check_header().map(|()| certificate)
    }

    /// `verify` asks again, as a program may also get a certificate from serde.
    pub(super) fn check_header(&self) -> Result<()> {
        match (
            self.format.as_str(),
            self.version,
            self.proofs.iter().map(Proof::version).max(),
        ) {
            (FORMAT, 1..=VERSION, None) => Err(Error::input("the certificate holds no proof")),
            (FORMAT, own @ 1..=VERSION, Some(needed)) if own < needed => Err(malformed(
                "is malformed",
                &format!("it has version {own}, and a proof in it needs version {needed}"),
            )),
            (FORMAT, 1..=VERSION, _) => Ok(()),
            _ => Err(Error::input("this is not a kjump certificate")),
        }
    }

    pub(crate) fn check_size(bytes: usize) -> Result<()> {
        let limit = limits::CERTIFICATE_BYTES;
        let message = || format!("the certificate is past the limit of {limit} bytes");
        (bytes as u64 <= limit)
            .then_some(())
            .ok_or_else(|| Error::limit(message()))
    }

    /// The certificate as JSON, with a line for each proof and each segment.
    pub fn to_json(&self) -> String {
        // Strings and integers always serialise, and a quote inside a string is escaped.
        let compact = serde_json::to_string(self).unwrap_or_default();
        compact
            .replace("{\"theorem\":", "\n{\"theorem\":")
            .replace("{\"from\":", "\n {\"from\":")
            + "\n"
    }
}

fn read<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let cause = if error.is_eof() {
            "is cut short"
        } else {
            "is malformed"
        };
        malformed(cause, &brief(&error.to_string()))
    })
}

fn malformed(cause: &str, detail: &str) -> Error {
    Error::input(format!("the certificate {cause} ({detail})"))
        .hint("write it again with the setting `certificate`")
}

/// One text for all spellings of a JSON value. It refuses a key that comes twice.
#[derive(Default)]
struct Canonical(String);

impl<'a> Deserialize<'a> for Canonical {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'a> Visitor<'a> for Canonical {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value of the format")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(Self("null".into()))
    }

    fn visit_u64<E>(self, n: u64) -> Result<Self, E> {
        Ok(Self(n.to_string()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self, E> {
        Ok(Self(format!("{text:?}")))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Self, A::Error> {
        let mut text = String::from("[");
        while let Some(Self(item)) = list.next_element()? {
            text.extend([&item, ","]);
        }
        Ok(Self(text + "]"))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Self, A::Error> {
        let mut entries = BTreeMap::new();
        while let Some((Self(key), Self(value))) = object.next_entry()? {
            if entries.insert(key, value).is_some() {
                return Err(A::Error::custom("a key comes twice"));
            }
        }
        let entries = entries
            .into_iter()
            .map(|(key, value)| key + ":" + &value + ",");
        Ok(Self(format!("{{{}}}", String::from_iter(entries))))
    }
}
