//! Each tool's steps. A handler's first parameter says which level it can use; `admit` gets it that, or asks.

mod choosing;
mod dragging;
mod evaluate;
mod form;
mod human;
mod looking;
mod navigate;
mod paginate;
mod pointing;
mod screenshot;
mod tabs;
mod typing;
mod upload;
mod vision;

use std::rc::Rc;

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use tabhand_protocol::{Failure, Operation, Outcome};

use crate::Result;
use crate::call::Call;
use crate::consent::admit;

pub fn run<'a>(call: &'a Rc<Call>, operation: &'a Operation) -> LocalBoxFuture<'a, Result<Outcome>> {
    macro_rules! on_tab {
        ($handler:path, $request:expr) => {
            async move { $handler(&admit(call).await?, $request).await }.boxed_local()
        };
    }
    match operation {
        Operation::RequestTab(request) => tabs::request_tab(call, request).boxed_local(),
        Operation::Tabs(request) => tabs::tabs(call, request).boxed_local(),
        Operation::GetConfig(_) | Operation::Shutdown(_) => {
            async { Err(Failure::Unsupported { why: "The server answers this tool itself.".into() }) }.boxed_local()
        }
        Operation::Close(_) => tabs::close(call).boxed_local(),
        Operation::Resize(request) => on_tab!(tabs::resize, request),
        Operation::HandleDialog(request) => on_tab!(tabs::handle_dialog, request),
        Operation::Navigate(request) => navigate::navigate(call, request).boxed_local(),
        Operation::NavigateBack(request) => navigate::travel(call, request).boxed_local(),

        Operation::Snapshot(request) => on_tab!(looking::snapshot, request),
        Operation::Find(request) => on_tab!(looking::find, request),
        Operation::Read(request) => on_tab!(looking::read, request),
        Operation::Scroll(request) => on_tab!(looking::scroll, request),
        Operation::WaitFor(request) => on_tab!(looking::wait_for, request),
        Operation::Paginate(request) => on_tab!(paginate::paginate, request),
        Operation::TakeScreenshot(request) => on_tab!(screenshot::take, request),
        Operation::Evaluate(request) => on_tab!(evaluate::evaluate, request),

        Operation::Click(request) => on_tab!(pointing::click, request),
        Operation::Hover(request) => on_tab!(pointing::hover, request),
        Operation::Drag(request) => on_tab!(dragging::drag, request),
        Operation::Drop(request) => on_tab!(upload::drop_on, request),
        Operation::FileUpload(request) => on_tab!(upload::upload, request),
        Operation::Type(request) => on_tab!(typing::type_text, request),
        Operation::PressKey(request) => on_tab!(typing::press_key, request),
        Operation::SelectOption(request) => on_tab!(choosing::select_option, request),
        Operation::FillForm(request) => on_tab!(form::fill_form, request),

        Operation::MouseMove(request) => on_tab!(vision::move_to, request),
        Operation::MouseClick(request) => on_tab!(vision::click, request),
        Operation::MouseDrag(request) => on_tab!(vision::drag, request),
        Operation::MouseDown(request) => on_tab!(vision::down, request),
        Operation::MouseUp(request) => on_tab!(vision::up, request),
        Operation::MouseWheel(request) => on_tab!(vision::wheel, request),

        Operation::WaitForHuman(request) => human::wait_for_human(call, request).boxed_local(),
        Operation::PickElement(request) => on_tab!(human::pick_element, request),
        // The server unpacks a batch into its steps.
        Operation::Batch(_) => async { Err(Failure::argument("steps", "cannot hold another batch")) }.boxed_local(),
    }
}
