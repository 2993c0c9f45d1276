//! PDFs, traces, videos, highlights and demonstrations.

use tabhand_tests::{Level, Route, Value, json};

use super::{run, shared};

#[test]
fn a_trace_holds_this_tab_and_no_other() {
    let s = shared(Level::Full, "");
    s.site.page("/busy", "<title>NEIGHBOUR</title><script>setInterval(function NEIGHBOUR() { performance.mark('NEIGHBOUR'); fetch('/?NEIGHBOUR') }, 50)</script>");
    let neighbours = ["bank.test", "shop.test"].map(|host| s.browser.open(&s.site.url_on(host, "/busy")));
    s.tab.bring_to_front();
    s.site.page("/slow", "<body style='overflow: hidden'><h1 style='font-size: 90px; height: 400px; background: teal'>Kettles</h1><script>
        new PerformanceObserver(() => setTimeout(function grind() {
          for (const end = Date.now() + 120; Date.now() < end;);
          document.body.style.marginTop = '300px';
        })).observe({ type: 'largest-contentful-paint' });
        new PerformanceObserver(() => window.shifted = true).observe({ type: 'layout-shift' });
      </script>");
    s.call("stop_tracing", json!({})).fails("not-recording");
    s.ok("start_tracing", json!({}));
    s.call("start_tracing", json!({})).fails("already-recording");
    s.ok("navigate", json!({ "url": "/slow" }));
    neighbours.iter().for_each(|tab| drop(tab.eval("fetch('/?NEIGHBOUR').then(() => 1)")));
    s.tab.until("window.shifted");
    s.ok("stop_tracing", json!({ "filename": "trace.json" }))
        .has_line("LCP", " ms")
        .lacks("CLS: 0.000")
        .has_line("Long tasks", "the longest");
    let text = s.read("trace.json");
    assert!(text.contains("grind") && !text.contains("NEIGHBOUR") && !text.contains("bank.test"));
    let trace: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(trace["traceEvents"][0]["name"], "TracingStartedInBrowser");
}

#[test]
fn a_pdf_a_highlight_and_a_video_show_the_page() {
    let s = shared(
        Level::Act,
        "<body style='background: #f00'><title>Receipt</title><button onclick='document.body.style.background = `#00f`'>Turn blue</button>",
    );
    let saved = s.ok("pdf_save", json!({})).line(".tabhand-output/page-").rsplit(" to ").next().unwrap().to_owned();
    let pdf = String::from_utf8_lossy(&std::fs::read(saved).unwrap()).into_owned();
    assert!(pdf.starts_with("%PDF-") && pdf.contains("/Title (Receipt)"));

    let outlines = "[...document.querySelectorAll('html > div')].map((outline) => [outline.style.outline, outline.getBoundingClientRect().x])";
    s.ok("highlight", json!({ "target": "button", "style": "outline: red dashed 2px" })).lacks("### Changes");
    run(&s, "document.body.style.marginLeft = '50px'");
    s.tab.until(&format!("String({outlines}) === 'red dashed 2px,50'"));
    s.ok("hide_highlight", json!({})).has("Hid 1 highlight");
    s.tab.holds(outlines, json!([]));

    s.ok("start_video", json!({ "filename": "film.webm", "size": { "width": 320, "height": 240 }, "cursor": true }));
    s.ok("highlight", json!({ "target": "button" }));
    s.click("button");
    s.ok("stop_video", json!({})).has("320×240");
    s.call("stop_video", json!({})).fails("not-recording");
    s.ok("close", json!({}));
    s.tab.until(&format!("{outlines}.length === 0"));

    s.site.route("/film.webm", Route::bytes("video/webm", std::fs::read(s.folder().join("film.webm")).unwrap()));
    let colours = run(&s, "
        const video = Object.assign(document.createElement('video'), { muted: true, src: URL.createObjectURL(await (await fetch('/film.webm')).blob()) });
        const pen = new OffscreenCanvas(320, 240).getContext('2d');
        const colour = () => (pen.drawImage(video, 0, 0), [...pen.getImageData(160, 100, 1, 1).data].slice(0, 3).map((part) => Math.round(part / 255)));
        document.body.append(video);
        await new Promise((resolve, reject) => { video.requestVideoFrameCallback(resolve); video.onerror = () => reject(video.error.message) });
        const first = colour();
        await Promise.all([video.play(), new Promise((resolve) => video.onended = resolve)]);
        return [video.videoWidth, first, colour()]");
    assert_eq!(colours, json!([320, [1, 0, 0], [0, 0, 1]]));
}

#[test]
fn a_demonstration_leaves_out_what_is_typed_during_a_handover() {
    let s = shared(Level::Act, "<input id=answer aria-label=Answer> <input id=note aria-label=Note> <p id=said>");
    s.ok("start_recording", json!({}));
    let earlier = s.progress().len();
    let waiting = s.begin("wait_for_human", json!({ "reason": "Answer the question", "expect": "Welcome" }));
    tabhand_tests::until("the wait to begin", || s.progress().len() > earlier);
    s.tab.click("#answer");
    s.tab.type_text("PLANTED");
    s.tab.eval("said.textContent = 'Welcome'");
    waiting.ok();
    s.tab.type_text("!");
    s.tab.click("#note");
    s.tab.type_text("plain");
    s.ok("stop_recording", json!({})).has("a secret was typed").has("plain").lacks("PLANTED");
}

#[test]
fn a_demonstration_replays_without_its_password() {
    let s = shared(Level::Act, "<form action=/next><input name=who aria-label=Name> <input id=pw type=password>
        <label><input type=checkbox name=gift> Gift</label> <select name=size><option>S<option>M</select> <button>Go</button></form>");
    s.site.page("/next", "<button onclick='fetch(`/done${location.search}`)'><b>Finish</b></button>");
    s.ok("start_recording", json!({}));
    s.tab.click("#pw");
    s.tab.type_text("PLANTED");
    s.tab.click("label");
    s.tab.eval("document.querySelector('select').focus()");
    s.tab.type_text("M");
    s.tab.click("[name=who]");
    s.tab.type_text("Ann \"A\"");
    s.tab.press("Enter");
    s.tab.until("location.pathname === '/next' && document.readyState === 'complete'");
    s.tab.click("b");
    tabhand_tests::until("the demonstration to end", || s.site.hits("/done") == 1);
    s.ok("stop_recording", json!({ "filename": "steps.json" }))
        .has("Left out after step 1: a secret was typed")
        .lacks("PLANTED");
    assert!(!s.read("steps.json").contains("PLANTED"));

    let steps: Vec<Value> = serde_json::from_str(&s.read("steps.json")).unwrap();
    let tools: Vec<_> =
        steps.iter().map(|step| step["tool"].as_str().unwrap().trim_start_matches("browser_")).collect();
    assert_eq!(tools, ["navigate", "fill_form", "select_option", "type", "press_key", "click"]);
    s.ok("batch", json!({ "steps": steps }));
    assert_eq!(s.site.hits("/done?who=Ann+%22A%22&gift=on&size=M"), 2);
}

#[test]
fn a_demonstration_keeps_no_part_of_a_card_number() {
    let s = shared(Level::Act, "<input id=number aria-label=Number>");
    s.ok("start_recording", json!({}));
    s.tab.click("#number");
    s.tab.type_text("4242424242424242");
    s.ok("stop_recording", json!({})).has("a secret was typed").lacks("42424");
}
