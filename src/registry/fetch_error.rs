//! Why a provider, a module or a program could not be had, where the code that asks for it is not invalid.

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FetchError {
    /// No connection, a timeout, 429 or 5xx, at each of several attempts. It may work later.
    #[error("{0}")]
    Unavailable(String),
    /// A checksum, a signature, the lock file, the operator's limits or a lack of access rules it out.
    #[error("{0}")]
    Refused(String),
    /// Every source answered, and none has it.
    #[error("{0}")]
    Missing(String),
}

impl FetchError {
    /// The one behind `error`, with all of that error's text.
    pub fn of(error: &anyhow::Error) -> Option<Self> {
        let text = crate::finding::cause(error);
        Some(match error.downcast_ref::<Self>()? {
            Self::Unavailable(_) => Self::Unavailable(text),
            Self::Refused(_) => Self::Refused(text),
            Self::Missing(_) => Self::Missing(text),
        })
    }
}
