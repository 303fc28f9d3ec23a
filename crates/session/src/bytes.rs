//! Values as bytes that tell their release, and that show any damage.

use serde::Serialize;
use serde::de::DeserializeOwned;
use trunnion_sim::Error;

const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// Appends a value in postcard's format.
pub(crate) fn append(bytes: &mut Vec<u8>, value: &impl Serialize) {
    let extended = postcard::to_extend(value, std::mem::take(bytes));
    *bytes = extended.expect("a vector has room for any value");
}

/// The release, the value, and a checksum of both.
pub fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    append(&mut bytes, &(RELEASE, value));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The value that [`to_bytes`] of this release was given.
pub fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    let damaged = || Error::Other("the data are damaged, or were not written by Trunnion".into());
    let (content, _) = (bytes.split_last_chunk())
        .filter(|(content, sum)| crc32fast::hash(content).to_le_bytes() == **sum)
        .ok_or_else(damaged)?;
    match postcard::take_from_bytes::<&str>(content).map_err(|_| damaged())? {
        (RELEASE, value) => postcard::from_bytes(value).map_err(|_| damaged()),
        (other, _) => Err(Error::Other(format!(
            "the data were written by Trunnion {other:.40}, and this is {RELEASE}"
        ))),
    }
}
