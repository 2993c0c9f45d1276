//! Selects, boxes, sliders and number fields as component libraries build them. Each check reads the library's own state.

use tabhand_tests::bundle::show;
use tabhand_tests::{Reply, Shared, Value, json};

/// `bind(name, first)` gives a value and its setter, and `state()` all of them.
const REACT: &str = r#"import { useState } from "react";
    import { createRoot } from "react-dom/client";
    const values = {};
    const bind = (name, first) => { const pair = useState(first); values[name] = pair[0]; return pair };
    const FRUIT = ["Pineapple", "Apple", "Pear"];
    const TOWNS = Array.from({ length: 300 }, (_, n) => `Town ${n}`);
    const options = labels => labels.map((label, n) => ({ label, value: `v${n}` }));
    createRoot(root).render(<div ref={() => { window.state = () => values }} style={{ width: 500, margin: 20 }}><Form /></div>);"#;

pub fn react(script: &str) -> (Shared, Reply) {
    show("<div id=root></div>", &format!("{script}\n{REACT}"))
}

fn choose(shared: &Shared, target: &str, values: &[&str]) -> Reply {
    shared.call("select_option", json!({ "target": target, "values": values }))
}

/// Each field is its line in the snapshot, its type and its value.
#[track_caller]
pub fn fill(shared: &Shared, page: &Reply, fields: &[(&str, &str, &str)]) -> Reply {
    let field = |(line, kind, value): &(&str, &str, &str)| {
        let target = if line.starts_with('#') { (*line).to_owned() } else { page.ref_of(line) };
        json!({ "target": target, "name": line, "type": kind, "value": value })
    };
    shared.ok("fill_form", json!({ "fields": fields.iter().map(field).collect::<Vec<Value>>() })).lacks("no sign")
}

#[test]
fn react_select() {
    let (shared, page) = react(
        r#"import Select from "react-select";
        import AsyncSelect from "react-select/async";
        function Form() {
          const [[, setLate], [, setPlain], [, setMany]] = ["late", "plain", "many"].map(name => bind(name, null));
          const load = text => new Promise(done => setTimeout(done, 400, options(TOWNS).filter(town => town.label.includes(text))));
          return <>
            <AsyncSelect aria-label="Late" loadOptions={load} onChange={town => setLate(town.label)} />
            <Select aria-label="Plain" isSearchable={false} options={options(TOWNS)} onChange={town => setPlain(town.label)} />
            <Select aria-label="Many" isMulti closeMenuOnSelect={false} options={options(FRUIT)} onChange={all => setMany(all.map(one => one.label))} />
          </>;
        }"#,
    );
    fill(
        &shared,
        &page,
        &[("combobox \"Late\"", "combobox", "Town 21"), ("combobox \"Plain\"", "combobox", "Town 250")],
    );
    let many = page.ref_of("combobox \"Many\"");
    choose(&shared, &many, &["Pear"]).ok().lacks("option \"");
    choose(&shared, &many, &["Pear", "Apple"]).ok().has("Selected \"Pear\", \"Apple\"");
    choose(&shared, &many, &["Pineapple", "Mango"]).fails("no-such-option").has("has taken \"Pineapple\"");
    shared
        .tab
        .holds("state()", json!({ "late": "Town 21", "plain": "Town 250", "many": ["Pear", "Apple", "Pineapple"] }));
}

#[test]
fn mui() {
    let (shared, page) = react(
        r#"import Autocomplete from "@mui/material/Autocomplete";
        import Checkbox from "@mui/material/Checkbox";
        import MenuItem from "@mui/material/MenuItem";
        import Select from "@mui/material/Select";
        import Slider from "@mui/material/Slider";
        import Switch from "@mui/material/Switch";
        import TextField from "@mui/material/TextField";
        function Form() {
          const field = (name, first, of = (event, value) => value) => {
            const [value, set] = bind(name, first);
            return { value, onChange: (...args) => set(of(...args)) };
          };
          const label = name => ({ slotProps: { input: { "aria-label": name } } });
          const items = FRUIT.map(fruit => <MenuItem key={fruit} value={fruit}>{fruit}</MenuItem>);
          return <>
            <Select {...label("One")} {...field("one", "Pear", event => event.target.value)}>{items}</Select>
            <Select multiple {...label("Many")} {...field("many", ["Pear"], event => event.target.value)}>{items}</Select>
            <Autocomplete options={TOWNS} {...field("town", "Town 1")} renderInput={input => <TextField {...input} label="Town" />} />
            <Autocomplete multiple options={TOWNS} {...field("towns", ["Town 1"])} renderInput={input => <TextField {...input} label="Stops" />} />
            <Slider aria-label="Heat" step={5} {...field("heat", 10)} />
            <Checkbox {...label("News")} {...field("news", false)} /><Switch {...label("Dark")} {...field("dark", false)} />
          </>;
        }"#,
    );
    let fields = [
        ("combobox \"One\"", "combobox", "Apple"),
        ("combobox \"Town\"", "combobox", "Town 250"),
        ("\"Heat\"", "slider", "65"),
        ("\"News\"", "checkbox", "true"),
        ("\"Dark\"", "checkbox", "true"),
    ];
    fill(&shared, &page, &fields).lacks("instead");
    choose(&shared, &page.ref_of("combobox \"Many\""), &["Pear", "Apple"]).ok().has("Selected").lacks("option \"");
    choose(&shared, &page.ref_of("combobox \"Stops\""), &["Town 1", "Town 20"]).ok().has("Selected");
    choose(&shared, &page.ref_of("combobox \"Town\""), &["Atlantis"]).fails("no-such-option");
    let state = json!({
        "one": "Apple", "many": ["Pear", "Apple"], "town": "Town 250", "towns": ["Town 1", "Town 20"], "heat": 65,
        "news": true, "dark": true,
    });
    shared.tab.holds("state()", state);
}

#[test]
fn ant_design() {
    let (shared, page) = react(
        r#"import DatePicker from "antd/es/date-picker";
        import InputNumber from "antd/es/input-number";
        import Radio from "antd/es/radio";
        import Select from "antd/es/select";
        import Slider from "antd/es/slider";
        function Form() {
          const field = (name, first, of = value => value) => {
            const [, set] = bind(name, first);
            return { "aria-label": name, defaultValue: first, onChange: (...args) => set(of(...args)), style: { width: 300, display: "flex" } };
          };
          return <>
            <DatePicker {...field("day", undefined, (_, text) => text)} />
            <Select options={options(TOWNS)} {...field("plain", "v150")} />
            <Select showSearch={{ optionFilterProp: "label" }} options={options(TOWNS)} {...field("searched")} />
            <Select mode="multiple" options={options(FRUIT)} {...field("many", ["v2"])} />
            <Slider ariaLabelForHandle="Heat" max={1000} {...field("heat", 10)} />
            <Radio.Group id="size" optionType="button" options={["S", "L"]} {...field("size", "S", event => event.target.value)} />
            <InputNumber max={9} {...field("count", 1)} />
          </>;
        }"#,
    );
    let fields = [
        ("\"day\"", "textbox", "2031-04-09"),
        ("combobox \"plain\"", "combobox", "Town 40"),
        ("combobox \"searched\"", "combobox", "Town 250"),
        ("slider \"Heat\"", "slider", "777"),
        ("#size", "radio", "L"),
    ];
    fill(&shared, &page, &fields).lacks("instead");
    choose(&shared, &page.ref_of("combobox \"many\""), &["Pear", "Apple"]).ok().has("Selected").lacks("Pineapple");
    shared.type_into(&page.ref_of("spinbutton"), "50").has("holds \"9\" instead");
    let state = json!({
        "day": "2031-04-09", "plain": "v40", "searched": "v250", "many": ["v2", "v1"], "heat": 777, "size": "L", "count": 9,
    });
    shared.tab.holds("state()", state);
}

#[test]
fn radix() {
    let (shared, page) = react(
        r#"import * as Checkbox from "@radix-ui/react-checkbox";
        import * as Radio from "@radix-ui/react-radio-group";
        import * as Select from "@radix-ui/react-select";
        import * as Slider from "@radix-ui/react-slider";
        function Form() {
          const field = (name, first) => { const [value, onValueChange] = bind(name, first); return { value, onValueChange } };
          const size = { display: "block", width: 20, height: 20, background: "gray" };
          return <form>
            <Select.Root {...field("town", "Town 1")}>
              <Select.Trigger aria-label="Town"><Select.Value /></Select.Trigger>
              <Select.Portal><Select.Content style={{ background: "white" }}><Select.Viewport>
                {TOWNS.slice(0, 80).map(town => <Select.Item key={town} value={town}><Select.ItemText>{town}</Select.ItemText></Select.Item>)}
              </Select.Viewport></Select.Content></Select.Portal>
            </Select.Root>
            <Slider.Root {...field("heat", [0.5])} max={5} step={0.1} inverted style={{ ...size, width: 200, position: "relative" }}>
              <Slider.Thumb aria-label="Heat" style={size} />
            </Slider.Root>
            <Checkbox.Root aria-label="News" style={size} onCheckedChange={bind("news", false)[1]} />
            <Radio.Root aria-label="Size" {...field("size", "S")}>
              {["S", "L"].map(name => <Radio.Item key={name} value={name} aria-label={name} style={size} />)}
            </Radio.Root>
          </form>;
        }"#,
    );
    let fields = [
        ("combobox \"Town\"", "combobox", "Town 70"),
        ("\"Heat\"", "slider", "3.7"),
        ("\"News\"", "checkbox", "true"),
        ("radiogroup", "radio", "L"),
    ];
    fill(&shared, &page, &fields).lacks("instead");
    shared.tab.holds("state()", json!({ "town": "Town 70", "heat": [3.7], "news": true, "size": "L" }));
}

#[test]
fn shoelace() {
    let fruit = "<sl-option value=pi>Pineapple</sl-option><sl-option value=ap>Apple</sl-option><sl-option value=pe>Pear</sl-option>";
    let (shared, page) = show(
        &format!(
            "<link rel=stylesheet href=/npm/@shoelace-style/shoelace/dist/themes/light.css>
            <sl-select id=one label=One>{fruit}</sl-select><sl-select id=many label=Many multiple value=pe>{fruit}</sl-select>
            <sl-switch id=dark>Dark</sl-switch><sl-range id=heat label=Heat></sl-range>
            <sl-radio-group id=size label=Size value=s><sl-radio value=s>S</sl-radio><sl-radio value=l>L</sl-radio></sl-radio-group>"
        ),
        &(["select", "option", "switch", "range", "radio-group", "radio"]
            .map(|name| format!("import '@shoelace-style/shoelace/dist/components/{name}/{name}.js';"))
            .concat()
            + "many.updateComplete.then(() => window.state = () => [one.value, many.value, dark.checked, heat.value, size.value])"),
    );
    let fields = [
        ("#one", "combobox", "Apple"),
        ("#dark", "checkbox", "true"),
        ("#heat", "slider", "65"),
        ("#size", "radio", "L"),
    ];
    fill(&shared, &page, &fields).lacks("instead");
    choose(&shared, &page.ref_of("combobox \"Many\""), &["Pear", "pi"]).ok().has("Selected").lacks("option \"");
    shared.tab.holds("state()", json!(["ap", ["pi", "pe"], true, 65, "l"]));
}

#[test]
fn fomantic() {
    let towns: String = (0..269).map(|town| format!("<div class=item data-value=t{town}>Town {town}</div>")).collect();
    let dropdown = |id: &str, kind: &str, items: &str| {
        format!(
            "<div id={id} class='ui fluid {kind} selection dropdown'><input type=hidden name={id}>
            <div class='default text'>Choose</div><div class=menu>{items}</div></div>"
        )
    };
    let sets = "<div class=item data-value=a>Advanced<br><i>(Kind/Bug)</i></div><div class=item data-value=d>Default<br><i>(bug, duplicate)</i></div>";
    let (shared, _) = show(
        &format!(
            "<link rel=stylesheet href=/npm/fomantic-ui-css/components/dropdown.css>
            <link rel=stylesheet href=/npm/fomantic-ui-css/components/transition.css><form id=form>{}{}{}</form>
            <script src=/npm/jquery/dist/jquery.min.js></script>
            <script src=/npm/fomantic-ui-css/components/transition.js></script>
            <script src=/npm/fomantic-ui-css/components/dropdown.js></script>",
            dropdown("labels", "search", sets),
            dropdown("stops", "multiple search", &towns),
            dropdown("home", "", &towns),
        ),
        "$('.dropdown').dropdown({ forceSelection: true }); window.state = () => Object.fromEntries(new FormData(form))",
    );
    choose(&shared, "#labels", &["Default"]).ok().has("Selected \"Default (bug, duplicate)\"");
    choose(&shared, "#labels", &["Adv"]).fails("no-such-option");
    shared.tab.holds("state().labels", "d");
    choose(&shared, "#stops", &["Town 200", "Town 7"]).ok().has("Selected \"Town 200\", \"Town 7\"").lacks("Town 8");
    shared.tab.holds("$('.menu:visible').length", 0);
    choose(&shared, "#home", &["Town 100"]).ok().has("Selected").lacks("Town 101");
    shared.tab.holds("state()", json!({ "labels": "d", "stops": "t200,t7", "home": "t100" }));
}
