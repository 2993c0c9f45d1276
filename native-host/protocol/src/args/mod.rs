//! The tools' arguments. A field's doc comment is its description in the tool's schema, so keep it short.

/// Declares argument structs, with the derives and naming that all of them share.
macro_rules! arguments {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize, crate::VisitText)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

/// Declares enums whose variants are an argument's allowed strings.
macro_rules! choices {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize, crate::VisitText)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        $item
    )*};
}

mod acting;
mod developing;
mod emulation;
mod network;
mod seeing;
mod storage;
mod tabs;

pub use acting::*;
pub use developing::*;
pub use emulation::*;
pub use network::*;
pub use seeing::*;
pub use storage::*;
pub use tabs::*;

arguments! {
    pub struct Nothing {}
}
