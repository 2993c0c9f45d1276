//! Each tool's steps. A handler's first parameter says which level it can use; `admit` gets it that, or asks.

mod click;
mod cookies;
mod drag;
mod evaluate;
mod form;
mod human;
mod logs;
mod mouse_xy;
mod navigate;
mod options;
mod overrides;
mod paginate;
mod read;
mod recording;
mod screenshot;
mod select;
mod storage;
mod tabs;
mod typing;
mod upload;
mod verify;
mod webmcp;

use std::rc::Rc;

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use tabhand_protocol::args::{Navigate, Tabs, TabsAction};
use tabhand_protocol::{Choosing, Effect, Failure, Group, Operation, Outcome};

use self::storage::{LOCAL, SESSION};
use crate::access::{self, Call, admit};
use crate::platform::Result;

pub fn run<'a>(call: &'a Rc<Call>, operation: &'a Operation) -> LocalBoxFuture<'a, Result<Outcome>> {
    macro_rules! on_tab {
        ($handler:path, $($argument:expr),*) => {
            async move { $handler(&admit(call).await?, $($argument),*).await }.boxed_local()
        };
    }
    match operation {
        Operation::RequestTab(request) => tabs::request_tab(call, request).boxed_local(),
        Operation::Tabs(request) => tabs::tabs(call, request).boxed_local(),
        Operation::GetConfig(_) | Operation::Shutdown(_) => {
            async { Err(Failure::Unsupported { why: "The server answers this tool itself.".into() }) }.boxed_local()
        }
        Operation::Close(_) => tabs::close(call).boxed_local(),
        Operation::HandleDialog(request) => on_tab!(tabs::handle_dialog, request),
        Operation::Navigate(request) => navigate::navigate(call, request).boxed_local(),
        Operation::NavigateBack(request) => navigate::travel(call, request).boxed_local(),

        Operation::Snapshot(request) => on_tab!(read::snapshot, request),
        Operation::Find(request) => on_tab!(read::find, request),
        Operation::Read(request) => on_tab!(read::read, request),
        Operation::Scroll(request) => on_tab!(read::scroll, request),
        Operation::WaitFor(request) => on_tab!(read::wait_for, request),
        Operation::Paginate(request) => on_tab!(paginate::paginate, request),
        Operation::TakeScreenshot(request) => on_tab!(screenshot::take, request),
        Operation::Evaluate(request) => on_tab!(evaluate::evaluate, request),

        Operation::Click(request) => on_tab!(click::click, request),
        Operation::Hover(request) => on_tab!(click::hover, request),
        Operation::Drag(request) => on_tab!(drag::drag, request),
        Operation::Drop(request) => on_tab!(upload::drop_on, request),
        Operation::FileUpload(request) => on_tab!(upload::upload, request),
        Operation::Type(request) => on_tab!(typing::type_text, request),
        Operation::PressKey(request) => on_tab!(typing::press_key, request),
        Operation::SelectOption(request) => on_tab!(select::select_option, request),
        Operation::FillForm(request) => on_tab!(form::fill_form, request),

        Operation::MouseMove(request) => on_tab!(mouse_xy::move_to, request),
        Operation::MouseClick(request) => on_tab!(mouse_xy::click, request),
        Operation::MouseDrag(request) => on_tab!(mouse_xy::drag, request),
        Operation::MouseDown(request) => on_tab!(mouse_xy::down, request),
        Operation::MouseUp(request) => on_tab!(mouse_xy::up, request),
        Operation::MouseWheel(request) => on_tab!(mouse_xy::wheel, request),

        Operation::ConsoleMessages(request) => on_tab!(logs::console, request),
        Operation::NetworkRequests(request) => on_tab!(logs::requests, request),
        Operation::NetworkRequest(request) => on_tab!(logs::request, request),
        Operation::NetworkHar(request) => on_tab!(logs::har, request),

        Operation::Resize(request) => on_tab!(overrides::resize, request),
        Operation::EmulateMedia(request) => on_tab!(overrides::emulate_media, request),
        Operation::Emulate(request) => on_tab!(overrides::emulate, request),
        Operation::NetworkStateSet(request) => on_tab!(overrides::set_connection, request),
        Operation::Route(request) => on_tab!(overrides::route, request),
        Operation::RouteList(request) => on_tab!(overrides::route_list, request),
        Operation::Unroute(request) => on_tab!(overrides::unroute, request),
        Operation::InjectScript(request) => on_tab!(overrides::inject_script, request),
        Operation::RemoveScript(request) => on_tab!(overrides::remove_script, request),

        Operation::CookieList(request) => on_tab!(cookies::list, request),
        Operation::CookieGet(request) => on_tab!(cookies::get, request),
        Operation::CookieSet(request) => on_tab!(cookies::set, request),
        Operation::CookieDelete(request) => on_tab!(cookies::delete, request),
        Operation::CookieClear(request) => on_tab!(cookies::clear, request),
        Operation::LocalList(request) => on_tab!(storage::list, LOCAL, request),
        Operation::LocalGet(request) => on_tab!(storage::get, LOCAL, request),
        Operation::LocalSet(request) => on_tab!(storage::set, LOCAL, request),
        Operation::LocalDelete(request) => on_tab!(storage::delete, LOCAL, request),
        Operation::LocalClear(request) => on_tab!(storage::clear, LOCAL, request),
        Operation::SessionList(request) => on_tab!(storage::list, SESSION, request),
        Operation::SessionGet(request) => on_tab!(storage::get, SESSION, request),
        Operation::SessionSet(request) => on_tab!(storage::set, SESSION, request),
        Operation::SessionDelete(request) => on_tab!(storage::delete, SESSION, request),
        Operation::SessionClear(request) => on_tab!(storage::clear, SESSION, request),
        Operation::ClearSiteData(request) => on_tab!(storage::clear_site_data, request),
        Operation::StorageState(request) => on_tab!(storage::save_state, request),
        Operation::SetStorageState(request) => on_tab!(storage::restore_state, request),

        Operation::PdfSave(request) => on_tab!(recording::pdf, request),
        Operation::StartTracing(request) => on_tab!(recording::start_tracing, request),
        Operation::StopTracing(request) => on_tab!(recording::stop_tracing, request),
        Operation::StartVideo(request) => on_tab!(recording::start_video, request),
        Operation::StopVideo(request) => on_tab!(recording::stop_video, request),
        Operation::StartRecording(request) => on_tab!(recording::start_recording, request),
        Operation::StopRecording(request) => on_tab!(recording::stop_recording, request),
        Operation::Highlight(request) => on_tab!(recording::highlight, request),
        Operation::HideHighlight(request) => on_tab!(recording::hide_highlight, request),

        Operation::GenerateLocator(request) => on_tab!(verify::generate_locator, request),
        Operation::VerifyElement(request) => on_tab!(verify::element, request),
        Operation::VerifyText(request) => on_tab!(verify::text, request),
        Operation::VerifyList(request) => on_tab!(verify::list, request),
        Operation::VerifyValue(request) => on_tab!(verify::value, request),
        Operation::PageTools(request) => on_tab!(webmcp::list, request),
        Operation::CallPageTool(request) => on_tab!(webmcp::call, request),

        Operation::WaitForHuman(request) => human::wait_for_human(call, request).boxed_local(),
        Operation::PickElement(request) => on_tab!(human::pick_element, request),
        // The server unpacks a batch into its steps.
        Operation::Batch(_) => async { Err(Failure::argument("steps", "cannot hold another batch")) }.boxed_local(),
    }
}

/// Whether the agent needs to see the page after this operation, even if it has never looked at it.
pub fn shows_its_effect(operation: &Operation) -> bool {
    match operation {
        Operation::Evaluate(_) | Operation::Paginate(_) | Operation::EmulateMedia(_) => false,
        Operation::WaitFor(_) | Operation::WaitForHuman(_) => true,
        other => other.tool().effect != Effect::Reads && matches!(other.tool().group, Group::Default | Group::Vision),
    }
}

/// Succeeds if this profile is the one to take the call's first step.
pub async fn choose_profile(call: &Call, how: Choosing) -> Result<()> {
    let (request, destination) = match call.operation() {
        Operation::RequestTab(request) => (Some(request), None),
        Operation::Navigate(Navigate { url }) => (None, Some(url.as_str())),
        Operation::Tabs(Tabs { action: TabsAction::New, url, .. }) => {
            (None, Some(url.as_deref().unwrap_or("about:blank")))
        }
        _ => (None, None),
    };
    access::choose_profile(call, how, request, destination).await
}
