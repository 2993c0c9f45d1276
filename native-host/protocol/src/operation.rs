//! What the tools' arguments have in common: targets and files.

use crate::Operation;
use crate::args::*;

impl Operation {
    /// The target whose ref, if it is one, names the operation's tab.
    pub fn target(&self) -> Option<&str> {
        match self {
            Self::Click(Click { target, .. })
            | Self::Hover(Hover { target, .. })
            | Self::Drag(Drag { start_target: target, .. })
            | Self::Drop(DropOn { target, .. })
            | Self::Type(Type { target, .. })
            | Self::GenerateLocator(GenerateLocator { target, .. })
            | Self::VerifyList(VerifyList { target, .. })
            | Self::VerifyValue(VerifyValue { target, .. })
            | Self::Highlight(Highlight { target, .. })
            | Self::SelectOption(SelectOption { target, .. }) => Some(target),
            Self::Read(Read { target, .. })
            | Self::Scroll(Scroll { target, .. })
            | Self::Paginate(Paginate { next: target, .. })
            | Self::TakeScreenshot(TakeScreenshot { target, .. })
            | Self::FileUpload(FileUpload { target, .. })
            | Self::HideHighlight(HideHighlight { target, .. })
            | Self::Evaluate(Evaluate { target, .. }) => target.as_deref(),
            Self::Snapshot(snapshot) => snapshot.target.as_deref().or(snapshot.from.as_deref()),
            Self::FillForm(form) => form.fields.first().map(|field| field.target.as_str()),
            _ => None,
        }
    }

    /// The file that takes the whole result.
    pub fn filename(&self) -> Option<&str> {
        match self {
            Self::Snapshot(Snapshot { filename, .. })
            | Self::Find(Find { filename, .. })
            | Self::Read(Read { filename, .. })
            | Self::ConsoleMessages(ConsoleMessages { filename, .. })
            | Self::NetworkRequests(NetworkRequests { filename, .. })
            | Self::NetworkRequest(NetworkRequest { filename, .. })
            | Self::NetworkHar(NetworkHar { filename, .. })
            | Self::StartVideo(StartVideo { filename, .. })
            | Self::PdfSave(ToFile { filename })
            | Self::StorageState(ToFile { filename })
            | Self::StopTracing(ToFile { filename })
            | Self::StopRecording(ToFile { filename })
            | Self::Paginate(Paginate { filename, .. })
            | Self::TakeScreenshot(TakeScreenshot { filename, .. })
            | Self::Evaluate(Evaluate { filename, .. }) => filename.as_deref(),
            _ => None,
        }
    }

    /// Whether it reads a local file, or may write one.
    pub fn uses_files(&self) -> bool {
        let unasked = matches!(
            self,
            Self::PdfSave(_)
                | Self::NetworkHar(_)
                | Self::NetworkRequest(_)
                | Self::StorageState(_)
                | Self::SetStorageState(_)
                | Self::StopTracing(_)
                | Self::StopVideo(_)
        );
        unasked || self.filename().is_some() || !self.uploads().is_empty()
    }

    /// The local files that the operation gives to the page.
    pub fn uploads(&self) -> &[String] {
        match self {
            Self::FileUpload(FileUpload { paths, .. }) | Self::Drop(DropOn { paths, .. }) => {
                paths.as_deref().unwrap_or_default()
            }
            _ => &[],
        }
    }
}
