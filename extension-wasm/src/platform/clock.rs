//! Time, and waiting for conditions.
//!
//! The worker has one thread, and its state changes only in events. So a wait is a condition that is checked again
//! after each event, rather than a channel for each thing that can happen.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::pin::pin;
use std::task::{Poll, Waker};

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{Either, select};
use wasm_bindgen::prelude::*;

use super::chrome::global;

thread_local! {
    static WAITING: RefCell<Vec<Waker>> = RefCell::default();
}

/// Milliseconds since the epoch.
pub fn now() -> f64 {
    js_sys::Date::now()
}

/// Has every [`until`] check its condition again.
pub fn wake() {
    WAITING.take().into_iter().for_each(Waker::wake);
}

pub async fn until<T>(mut condition: impl FnMut() -> Option<T>) -> T {
    poll_fn(|context| match condition() {
        Some(value) => Poll::Ready(value),
        None => {
            WAITING.with_borrow_mut(|waiting| {
                if !waiting.iter().any(|waker| waker.will_wake(context.waker())) {
                    waiting.push(context.waker().clone());
                }
            });
            Poll::Pending
        }
    })
    .await
}

/// Not a promise: most sleeps are cut short, and a future of a promise that never settles is never freed.
pub async fn sleep(ms: f64) {
    struct Timer(i32);
    impl Drop for Timer {
        fn drop(&mut self) {
            global().clear_timeout_with_handle(self.0);
        }
    }
    let (ring, rung) = oneshot::channel();
    let ring = Closure::once(move || ring.send(()).unwrap_or(()));
    let set =
        global().set_timeout_with_callback_and_timeout_and_arguments_0(ring.as_ref().unchecked_ref(), ms.ceil() as i32);
    let _timer = Timer(set.unwrap_or(0));
    let _ = rung.await;
}

/// Whichever ends first; `first` if both are ready.
pub async fn race<T>(first: impl Future<Output = T>, second: impl Future<Output = T>) -> T {
    match select(pin!(first), pin!(second)).await {
        Either::Left((value, _)) | Either::Right((value, _)) => value,
    }
}

/// `None` if `work` takes longer than `ms`.
pub async fn within<T>(ms: impl Into<f64>, work: impl Future<Output = T>) -> Option<T> {
    race(async { Some(work.await) }, async {
        sleep(ms.into()).await;
        None
    })
    .await
}

/// `None` if the condition does not come to hold within `ms`.
pub async fn wait<T>(ms: impl Into<f64>, condition: impl FnMut() -> Option<T>) -> Option<T> {
    within(ms, until(condition)).await
}

/// Runs `work` by itself, whatever it comes to.
pub fn spawn(work: impl Future + 'static) {
    wasm_bindgen_futures::spawn_local(async { drop(work.await) });
}

pub fn later(ms: f64, run: impl FnOnce() + 'static) {
    spawn(sleep(ms).map(|()| run()));
}

#[derive(Debug, Clone, Copy)]
pub struct Deadline(f64);

impl Deadline {
    pub fn after(ms: impl Into<f64>) -> Self {
        Self(now() + ms.into())
    }

    pub fn left(self) -> f64 {
        (self.0 - now()).max(0.0)
    }

    pub fn has_passed(self) -> bool {
        self.left() <= 0.0
    }

    /// Pauses before something that no event announces is looked at again. False once the time is up.
    pub async fn allows_retry(self) -> bool {
        const POLL_MS: f64 = 30.0;
        let left = self.left();
        sleep(left.min(POLL_MS)).await;
        left > 0.0
    }
}

/// A job that runs in the background and never twice at once. Asked for while it runs, it runs once more.
#[derive(Default)]
pub struct Chore {
    running: Cell<bool>,
    due: Cell<bool>,
}

impl Chore {
    pub fn request<F: Future<Output = ()> + 'static>(chore: &'static std::thread::LocalKey<Self>, job: fn() -> F) {
        chore.with(|chore| chore.due.set(true));
        if !chore.with(|chore| chore.running.replace(true)) {
            spawn(async move {
                while chore.with(|chore| chore.due.take()) {
                    job().await;
                }
                chore.with(|chore| chore.running.set(false));
            });
        }
    }
}
