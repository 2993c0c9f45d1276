use std::ops::RangeInclusive;

use tabhand_tests::{Route, Shared, json, until};

fn products(numbers: RangeInclusive<u32>) -> String {
    numbers.map(|n| format!("<li class=product style='height: 60px'>Product {n} in stock</li>")).collect()
}

#[track_caller]
fn check_collected(text: &str, expected: RangeInclusive<u32>) {
    let items = text.lines().filter_map(|line| line.strip_prefix("- Product ")?.split(' ').next()?.parse::<u32>().ok());
    assert!(items.eq(expected.clone()), "expected the products {expected:?}, each once, in\n{text}");
}

#[test]
fn next_links_are_followed_with_progress_and_without_repeats() {
    let shared = Shared::blank();
    let serve = |page: u32, next: &str| {
        // Each page begins with the last product of the one before.
        let list = products(page * 4 - 3..=page * 4 + 1);
        shared.site.page(&format!("/list/{page}"), &format!("<nav><a href=/>Home</a></nav><ul>{list}</ul>{next}"))
    };
    let first = serve(1, "<a href=/list/2 rel=next>2</a>");
    serve(2, "<a href=/list/3>Next</a>");
    serve(3, "<button disabled>Next</button>");
    let collect = |arguments| {
        shared.tab.go(&first);
        shared.call("paginate", arguments)
    };

    let all = collect(json!({})).ok().has("13 items from 3 pages").has("the next control is disabled");
    let all = all.has("an overlap of 2 items").has("clicking link \"2\"");
    check_collected(all.section("Result"), 1..=13);
    until("progress notifications", || shared.progress().len() >= 2);

    collect(json!({ "items": ".product", "next": "[rel=next]", "maxPages": 2, "filename": "list.md" }))
        .ok()
        .has("`maxPages`");
    check_collected(&shared.read("list.md"), 1..=9);

    // The grant does not cover the site that the third page is on.
    shared.site.route("/list/3", Route::redirect(&shared.site.url_on("other.test", "/list/4")));
    serve(4, "");
    let cut_short = collect(json!({})).fails("origin-changed");
    check_collected(cut_short.section("Error"), 1..=9);
}

#[test]
fn load_more_buttons_endless_lists_and_virtual_lists_are_exhausted() {
    let shared = Shared::blank();
    for batch in 1..=3 {
        shared
            .site
            .route(&format!("/more?{batch}"), Route::text(&products(batch * 20 + 1..=batch * 20 + 20)).delay_ms(100));
    }
    let list = format!(
        "<ul id=list>{}</ul>
        <script>
          let batch = 0;
          async function load() {{
            if (batch < 3) list.insertAdjacentHTML('beforeend', await (await fetch(`/more?${{++batch}}`)).text());
            if (batch === 3) end.remove();
          }}
        </script>",
        products(1..=20)
    );
    let button = format!("{list}<button id=end onclick='load()'>Load more</button>");
    let endless = format!(
        "{list}<p id=end>Loading</p><script>new IntersectionObserver(([e]) => e.isIntersecting && load()).observe(end)</script>"
    );
    let recycling = "<div id=pane style='height: 400px; overflow: auto'>
          <ul id=list style='height: 3200px; margin: 0; box-sizing: border-box'></ul></div>
        <script>
          list.innerHTML = '<li style=\"height: 40px\"></li>'.repeat(12);
          (pane.onscroll = () => {
            const first = Math.min(68, Math.floor(pane.scrollTop / 40));
            list.style.paddingTop = `${first * 40}px`;
            [...list.children].forEach((item, n) => item.textContent = `Product ${first + n + 1} in stock`);
          })();
        </script>";
    for html in [&button, &endless, recycling] {
        shared.show(html);
        let all = shared.ok("paginate", json!({ "maxPages": 30 })).has("Stopped: there is no next control");
        check_collected(all.section("Result"), 1..=80);
    }
}

#[test]
fn equal_rows_are_all_collected() {
    let shared = Shared::blank();
    let collect = |html: &str| {
        shared.show(html);
        let reply = shared.ok("paginate", json!({ "items": "li", "maxPages": 30 }));
        reply.section("Result").lines().filter_map(|line| line.strip_prefix("- ")).collect::<String>()
    };
    shared.site.page("/2", "<ul><li>D<li>B<li>E</ul>");
    assert_eq!(collect("<ul><li>A<li>B<li>C</ul><a href=/2>Next</a>"), "ABCDBE");
    let in_place = "<ul id=u><li>A<li>B<li>C</ul>
        <button onclick='u.children[1].textContent = `D`; u.children[2].textContent = `E`; this.remove()'>Next</button>";
    assert_eq!(collect(in_place), "ABCADE");
    let appending = "<ul id=u><li>A<li>B</ul>
        <button onclick='u.insertAdjacentHTML(`beforeend`, `<li>B<li>A`); this.remove()'>Load more</button>";
    assert_eq!(collect(appending), "ABBA");
    let recycling = "<div id=pane style='height: 200px; overflow: auto'>
          <ul id=list style='height: 1200px; margin: 0; box-sizing: border-box'></ul></div>
        <script>
          list.innerHTML = '<li style=\"height: 40px\">A</li>'.repeat(8);
          pane.onscroll = () => list.style.paddingTop = `${Math.min(22, Math.floor(pane.scrollTop / 40)) * 40}px`;
        </script>";
    assert_eq!(collect(recycling), "A".repeat(30));
}

#[test]
fn only_the_lists_own_next_control_is_clicked() {
    let shared = Shared::blank();
    let checkout = "<h2>Your order</h2><button onclick='window.wrong = true'>Next</button>";
    shared.site.page("/2", &format!("<ul>{}</ul>{checkout}", products(4..=6)));
    shared.show(&format!("<ul>{}</ul><a href=/2>Page suivante</a>{checkout}", products(1..=3)));
    let all =
        shared.ok("paginate", json!({})).has("clicking link \"Page suivante\"").has("Did not click button \"Next\"");
    check_collected(all.section("Result"), 1..=6);
    shared.tab.holds("[location.pathname, 'wrong' in window]", json!(["/2", false]));
}
