//! Giving a page local files: through an input, a file chooser or a drop.
//!
//! The browser reads a path itself only if the extension is allowed file access. Otherwise the bytes come from the
//! server in pieces, and the probe builds the files.

use tabhand_protocol::args::{DropOn, FileUpload};
use tabhand_protocol::{LocalFile, Quoted};

use super::drag::carry_and_drop;
use crate::access::{Delivery, GrantedTab};
use crate::agents::opened_tabs;
use crate::debugger::cdp::pointer::Gesture;
use crate::debugger::cdp::probe::StagedFile;
use crate::debugger::{Act, Frame, cdp, probe};
use crate::page::{Cause, Element, Handle, Need, changes, frames, handles, mouse, settle, targets};
use crate::platform::prelude::*;

const PIECE_BYTES: u32 = 3 << 20;

/// The most bytes of one call that are sent to the page in pieces.
const STAGED_BYTES: u64 = 1 << 30;

/// The call's files with these paths, each with its index among them.
fn files<'a>(tab: &'a GrantedTab, paths: Option<&Vec<String>>) -> Vec<(usize, &'a LocalFile)> {
    let find = |given: &String| tab.call().files.iter().enumerate().find(|(_, file)| file.given == *given);
    paths.into_iter().flatten().filter_map(find).collect()
}

async fn may_name_paths() -> bool {
    chrome::call("extension.isAllowedFileSchemeAccess", json!([])).await.unwrap_or(false)
}

async fn stage(tab: &GrantedTab<Act>, frame: &Frame, files: &[(usize, &LocalFile)]) -> Result<Vec<StagedFile>> {
    if files.iter().map(|(_, file)| file.size).sum::<u64>() > STAGED_BYTES {
        let why = "Files of over 1 GB need \"Allow access to file URLs\", which the person can switch on in Tabhand's extension details.";
        return Err(Failure::unsupported(why));
    }
    for (position, (index, file)) in files.iter().enumerate() {
        for offset in (0..file.size.max(1)).step_by(PIECE_BYTES as usize) {
            let base64 = tab.call().read_file(*index, offset, PIECE_BYTES).await?;
            tab.ask(frame, probe::StageBytes { file: position, first: offset == 0, base64 }).await?;
        }
    }
    Ok(files.iter().map(|(_, file)| StagedFile { name: file.name.clone(), mime: file.mime.clone() }).collect())
}

pub async fn upload(tab: &GrantedTab<Act>, request: &FileUpload) -> Result<Outcome> {
    let files = files(tab, request.paths.as_ref());
    let (input, from_chooser) = file_input(tab, request.target.as_deref()).await?;
    let inspection = input.inspect().await?;
    let (node, element) = (inspection.node(), inspection.label.clone());
    if node.is_disabled() {
        return Err(Failure::Disabled { element, state: "disabled".into() });
    }
    if files.len() > 1 && node.attr("multiple").is_none() {
        return Err(Failure::wrong(element, format!("takes one file, not {}", files.len())));
    }
    opened_tabs::note_typing(tab.id()).await;
    tab.state_mut().chooser = None;
    tab.call().report().events.retain(|event| !matches!(event, Event::FileChooser { .. }));
    let (frame, id) = (&input.frame, input.id);
    if files.is_empty() && from_chooser {
        settle::after(tab, frame, tab.ask(frame, probe::CancelChooser { id })).await?;
        return Ok(Outcome::Uploaded { element: None, files: Vec::new() });
    }

    let by_path = !files.is_empty() && may_name_paths().await;
    let staged = if by_path { Vec::new() } else { stage(tab, frame, &files).await? };
    settle::after_in(tab, Some(frame), Cause::Any, async {
        if !by_path {
            tab.call().note_input();
            return tab.ask(frame, probe::GiveFiles { id, files: staged }).await.map(drop);
        }
        let handle = handles::of(tab, frame, id).await?;
        let files = files.iter().map(|(_, file)| file.path.clone()).collect();
        match tab.input(&frame.session, cdp::SetFiles { files, object_id: handle.object.clone() }).await? {
            Delivery::Done => Ok(()),
            Delivery::Unknown(failure @ (Failure::Cut | Failure::DialogOpen { .. })) => Err(failure),
            Delivery::Unknown(_) => Err(Failure::Unconfirmed),
        }
    })
    .await?;
    Ok(Outcome::Uploaded {
        element: Some(element),
        files: files.iter().map(|(_, file)| Quoted::new(&file.name)).collect(),
    })
}

/// The input that is to get the files, and whether a chooser asked for them.
async fn file_input(tab: &GrantedTab<Act>, target: Option<&str>) -> Result<(Element, bool)> {
    if let Some(target) = target.filter(|target| !target.trim().is_empty()) {
        let field = targets::field_of(tab, &targets::wait_for(tab, target).await?).await?;
        let inspection = field.inspect().await?;
        if inspection.node().input_type() == "file" {
            return Ok((field, false));
        }
        tab.state_mut().chooser = None;
        let element = settle::after(tab, &field.frame, mouse::perform(tab, &field, Gesture::CLICK)).await?;
        if tab.state().chooser.is_none() {
            return Err(Failure::wrong(
                element,
                "was clicked, but opened no file chooser; for a drop zone use browser_drop",
            ));
        }
    }
    tab.usable()?;
    let chooser = tab.state().chooser.clone().ok_or(Failure::NoFileChooser)?;
    let frame =
        frames::all(tab).await?.into_iter().find(|frame| frame.id == chooser.frame).ok_or(Failure::NoFileChooser)?;
    let found = tab
        .send(
            &frame.session,
            cdp::ResolveNode {
                backend_node_id: chooser.input,
                execution_context_id: frame.world.id,
                object_group: None,
            },
        )
        .await;
    let handle = Handle::new(tab, &frame.session, found.map_err(|_| Failure::NoFileChooser)?.object.object_id);
    let adopt = cdp::CallOn {
        function_declaration: "function () { return tabhandProbe.adopt(this) }",
        object_id: handle.object.clone(),
        ..Default::default()
    };
    let id = tab.send(&frame.session, adopt).await?.returned("the file chooser")?.value.as_u64().unwrap_or_default();
    Ok((Element::new(tab, &frame, id as u32), true))
}

pub async fn drop_on(tab: &GrantedTab<Act>, request: &DropOn) -> Result<Outcome> {
    let (files, data) = (files(tab, request.paths.as_ref()), request.data.clone().unwrap_or_default());
    if files.is_empty() && data.is_empty() {
        return Err(Failure::argument("paths", "or `data` is required"));
    }
    let target = targets::wait_for(tab, &request.target).await?;
    let frame = &target.frame;
    opened_tabs::note_typing(tab.id()).await;
    let native = files.is_empty() || may_name_paths().await;
    let staged = if native { Vec::new() } else { stage(tab, frame, &files).await? };
    settle::after_in(tab, Some(frame), Cause::Any, async {
        let (point, inspection) = target.reach(Need::Drop).await?;
        changes::acted_on(tab, target.key());
        let accepted = if native {
            let items: Vec<_> = data.iter().map(|(mime, text)| json!({ "mimeType": mime, "data": text })).collect();
            let paths: Vec<_> = files.iter().map(|(_, file)| &file.path).collect();
            // Copy, link and move are all allowed.
            carry_and_drop(tab, frame, point, &json!({ "items": items, "files": paths, "dragOperationsMask": 19 }))
                .await?
        } else {
            tab.call().note_input();
            tab.ask(frame, probe::DropStaged { id: target.id, files: staged, data }).await?
        };
        let element = inspection.label;
        if accepted { Ok(Outcome::Dropped { element }) } else { Err(Failure::DropRefused { element }) }
    })
    .await
}
