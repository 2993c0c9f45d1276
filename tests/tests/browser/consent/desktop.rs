//! What lies outside every page: shortcuts, the context menu and the debugging bar. DevTools input cannot reach
//! those, so this presses real keys on a virtual screen.

use tabhand_tests::{Browser, Display, Site, json, until};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{self, ConnectionExt as _, MapState};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;

use super::{COUNTER, impatient, refused};

// X keysyms. A letter's is its ASCII code.
const ALT: u32 = 0xffe9;
const SHIFT: u32 = 0xffe1;
const UP: u32 = 0xff52;
const RIGHT: u32 = 0xff53;
const ENTER: u32 = 0xff0d;
const SPACE: u32 = 0x20;

const LEFT_BUTTON: u8 = 1;
const RIGHT_BUTTON: u8 = 3;

struct Desktop {
    connection: RustConnection,
    display: Display,
}

impl Desktop {
    fn start() -> Self {
        let display = Display::start();
        Self { connection: RustConnection::connect(Some(&display.name)).unwrap().0, display }
    }

    fn browser(&self) -> Browser {
        Browser::options()
            .visible()
            .flag("--ozone-platform=x11")
            .flag(&format!("--display={}", self.display.name))
            .start()
    }

    /// Every pointer event lands in the middle of the page.
    fn input(&self, kind: u8, detail: u8) {
        self.connection.xtest_fake_input(kind, detail, 0, x11rb::NONE, 600, 400, 0).unwrap().check().unwrap();
    }

    fn click(&self, button: u8) {
        self.input(xproto::MOTION_NOTIFY_EVENT, 0);
        self.input(xproto::BUTTON_PRESS_EVENT, button);
        self.input(xproto::BUTTON_RELEASE_EVENT, button);
    }

    fn press(&self, chord: &[u32]) {
        let (first, last) = (self.connection.setup().min_keycode, self.connection.setup().max_keycode);
        let map = self.connection.get_keyboard_mapping(first, last - first + 1).unwrap().reply().unwrap();
        let keys = || map.keysyms.chunks(map.keysyms_per_keycode.into());
        let code = |symbol: &u32| first + keys().position(|key| key[0] == *symbol).unwrap() as u8;
        chord.iter().for_each(|symbol| self.input(xproto::KEY_PRESS_EVENT, code(symbol)));
        chord.iter().rev().for_each(|symbol| self.input(xproto::KEY_RELEASE_EVENT, code(symbol)));
    }

    fn alt_shift(&self, letter: char) {
        self.press(&[ALT, SHIFT, letter.into()]);
    }

    /// The windows on the screen, of which a menu is one.
    fn windows(&self) -> Vec<u32> {
        let root = self.connection.setup().roots[0].root;
        let mut windows = self.connection.query_tree(root).unwrap().reply().unwrap().children;
        windows.retain(|window| {
            let attributes = self.connection.get_window_attributes(*window).unwrap().reply();
            attributes.is_ok_and(|attributes| attributes.map_state == MapState::VIEWABLE)
        });
        windows
    }
}

#[test]
fn shortcuts_and_the_menu_share_and_stop_and_so_does_cancel_on_the_debugging_bar() {
    let (site, desktop) = (Site::start(), Desktop::start());
    let browser = desktop.browser();
    browser.tab("/welcome.html");
    let popup = browser.open_extension_page("popup.html");
    let lists = |section: &str| format!("document.querySelector('{section} ul').textContent.includes('Counter')");
    let tab = browser.open(&site.page("/", COUNTER));
    tab.eval("addEventListener('click', () => window.isInUse = true)");
    until("the page to take the mouse", || {
        desktop.click(LEFT_BUTTON);
        tab.eval("window.isInUse") == true
    });

    desktop.alt_shift('h');
    popup.until(&lists("#offers"));
    desktop.alt_shift('s');
    popup.until(&format!("!{}", lists("#offers")));

    let before = desktop.windows();
    desktop.click(RIGHT_BUTTON);
    until("the context menu", || desktop.windows().iter().any(|window| !before.contains(window)));
    // An extension's submenu stands above "View page source" and "Inspect".
    for key in [UP, UP, UP, RIGHT, ENTER] {
        desktop.press(&[key]);
    }
    popup.until(&lists("#offers"));

    let agent = impatient().start(&browser.home);
    agent.click("#add");
    // A Space that misses the bar must not press the page's button.
    tab.eval("document.activeElement.blur()");
    popup.until(&lists("#agents"));
    let call = agent.begin("wait_for", json!({ "text": "Never shown", "time": 40 }));
    until("Cancel on the debugging bar to end the grant", || {
        // The browser's own shortcut to the bar, whose first control is Cancel.
        desktop.alt_shift('a');
        desktop.press(&[SPACE]);
        popup.eval(&lists("#agents")) == false
    });
    let ended = ["consent-revoked", "consent-pending"];
    refused(call.reply(), &ended);
    refused(agent.call("click", json!({ "target": "#add" })), &ended);
    tab.holds("clicks", 1);
}
