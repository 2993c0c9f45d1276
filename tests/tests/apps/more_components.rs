//! The libraries' other form controls: text, ratings, toggles, trees and pickers. Each check reads the library's own state.

use tabhand_tests::bundle::show;
use tabhand_tests::json;

use crate::components::{fill, react};

const FIELD: &str = "const field = (name, first, of = value => value) => {
    const [value, set] = bind(name, first);
    return { id: name, value, onChange: (...args) => set(of(...args)) };
  }, typed = event => event.target.value;";

#[test]
fn mui() {
    let (shared, page) = react(&format!(
        r#"import {{ FormControlLabel, NativeSelect, Radio, RadioGroup, Rating, TextField, ToggleButton, ToggleButtonGroup }} from "@mui/material";
        function Form() {{
          {FIELD}
          return <>
            <TextField label="Note" multiline {{...field("note", "old", typed)}} />
            <NativeSelect {{...field("fruit", "Pear", typed)}}>{{FRUIT.map(one => <option key={{one}}>{{one}}</option>)}}</NativeSelect>
            <RadioGroup {{...field("size", "S", typed)}}>
              {{["S", "L"].map(one => <FormControlLabel key={{one}} value={{one}} label={{one}} control={{<Radio />}} />)}}
            </RadioGroup>
            <Rating {{...field("stars", 1, (_, value) => value)}} />
            <ToggleButtonGroup exclusive {{...field("side", "Left", (_, value) => value)}}>
              {{["Left", "Right"].map(one => <ToggleButton key={{one}} value={{one}}>{{one}}</ToggleButton>)}}
            </ToggleButtonGroup>
          </>;
        }}"#
    ));
    fill(&shared, &page, &[("#note", "textbox", "a\nb"), ("#fruit", "combobox", "Apple"), ("#size", "radio", "L")]);
    shared.click(&page.ref_of("radio \"4 Stars\"")).has_in("Changes", "\"4 Stars\" [checked]");
    shared.click(&page.ref_of("\"Right\"")).has_in("Changes", "\"Right\" [pressed]");
    shared.tab.holds("state()", json!({ "note": "a\nb", "fruit": "Apple", "size": "L", "stars": 4, "side": "Right" }));
}

#[test]
fn ant_design_fields() {
    let (shared, page) = react(&format!(
        r#"import {{ AutoComplete, Checkbox, Input, Mentions, Rate, Segmented, Switch, TimePicker, Upload }} from "antd";
        function Form() {{
          {FIELD}
          const [[, setTime], [, setFile]] = [bind("time", ""), bind("file", "")];
          return <>
            <Input {{...field("line", "old", typed)}} /><Input.Password {{...field("word", "", typed)}} />
            <Input.TextArea {{...field("note", "", typed)}} /><Mentions {{...field("mention", "")}} />
            <Input.OTP {{...field("code", "")}} /><Checkbox id="news" onChange={{(set => event => set(event.target.checked))(bind("news", false)[1])}} />
            <Switch {{...field("dark", false)}} /><Rate {{...field("stars", 1)}} />
            <Segmented options={{["Daily", "Weekly"]}} {{...field("period", "Daily")}} />
            <Upload beforeUpload={{file => (setFile(file.name), false)}}><button>Attach</button></Upload>
            <TimePicker id="time" needConfirm={{false}} onChange={{(_, text) => setTime(text)}} />
            <AutoComplete style={{{{ width: 200 }}}} options={{FRUIT.map(value => ({{ value }}))}} {{...field("fruit", "")}} />
          </>;
        }}"#
    ));
    let texts = [("#line", "new"), ("#word", "wren"), ("#note", "a\nb"), ("#mention", "Hello")];
    fill(&shared, &page, &texts.map(|(target, text)| (target, "textbox", text)));
    fill(&shared, &page, &[("#news", "checkbox", "true"), ("#dark", "checkbox", "true")]);
    shared.type_into(&page.ref_of("Character 1 of 6"), "407913");
    shared.click("#stars li:nth-child(4) [role=radio]");
    shared.click(&page.ref_of("radio \"Weekly\""));
    shared.write("list.txt", "Tea");
    shared.click("span > button:not([role])");
    shared.ok("file_upload", json!({ "paths": ["list.txt"] })).has("list.txt");
    shared.ok("type", json!({ "target": "#time", "text": "09:30:00", "submit": true }));
    shared.ok("select_option", json!({ "target": "#fruit", "values": ["Apple"] }));
    let state = json!({
        "line": "new", "word": "wren", "note": "a\nb", "mention": "Hello", "code": "407913", "news": true, "dark": true,
        "stars": 4, "period": "Weekly", "file": "list.txt", "time": "09:30:00", "fruit": "Apple",
    });
    shared.tab.holds("state()", state);
}

#[test]
fn ant_design_trees_and_pickers() {
    let (shared, page) = react(&format!(
        r#"import {{ Cascader, ColorPicker, Transfer, TreeSelect }} from "antd";
        function Form() {{
          {FIELD}
          const tree = [{{ value: "eu", label: "Europe", children: [{{ value: "rome", label: "Rome" }}] }}];
          const [keys, setKeys] = bind("moved", []);
          return <>
            <Cascader aria-label="Path" options={{tree}} {{...field("path", [])}} />
            <TreeSelect aria-label="Place" treeDefaultExpandAll treeData={{tree}} style={{{{ width: 200 }}}} {{...field("place")}} />
            <ColorPicker showText {{...field("colour", "red", colour => colour.toHex())}} />
            <Transfer dataSource={{FRUIT.map(key => ({{ key }}))}} render={{item => item.key}} targetKeys={{keys}} onChange={{setKeys}} />
          </>;
        }}"#
    ));
    let last_ref = |reply: tabhand_tests::Reply, part: &str| reply.ref_after("### Changes", part);
    let opened = shared.click(&page.ref_of("combobox \"Path\""));
    shared.click(&last_ref(shared.click(&last_ref(opened, "Europe")), "Rome"));
    shared.click(&last_ref(shared.click(&page.ref_of("combobox \"Place\"")), "treeitem \"Rome"));
    shared.click(&page.ref_of("Pear"));
    shared.click(".ant-transfer-actions button:enabled");
    shared.click(&page.ref_of("#FF0000"));
    shared.type_into(".ant-color-picker-hex-input input", "336699");
    shared
        .tab
        .holds("state()", json!({ "path": ["eu", "rome"], "place": "rome", "moved": ["Pear"], "colour": "336699" }));
}

#[test]
fn radix_switch_and_creatable_react_select() {
    let (shared, page) = react(
        r#"import * as Switch from "@radix-ui/react-switch";
        import Creatable from "react-select/creatable";
        function Form() {
          const [[, setDark], [, setTag]] = [bind("dark", false), bind("tag", "")];
          return <>
            <Switch.Root aria-label="Dark" style={{ width: 40, height: 20 }} onCheckedChange={setDark} />
            <Creatable aria-label="Tag" options={options(FRUIT)} onChange={tag => setTag(tag.label)} />
          </>;
        }"#,
    );
    fill(&shared, &page, &[("switch \"Dark\"", "checkbox", "true")]);
    let offered = shared.type_into(&page.ref_of("combobox \"Tag\""), "Mango");
    shared.click(&offered.ref_of("option \"Create"));
    shared.tab.holds("state()", json!({ "dark": true, "tag": "Mango" }));
}

#[test]
fn shoelace() {
    let imports = ["input", "textarea", "checkbox", "rating", "color-picker", "radio-group", "radio-button"]
        .map(|name| format!("import '@shoelace-style/shoelace/dist/components/{name}/{name}.js';"));
    let (shared, page) = show(
        "<link rel=stylesheet href=/npm/@shoelace-style/shoelace/dist/themes/light.css>
        <sl-input id=line label=Line value=old></sl-input><sl-textarea id=note label=Note></sl-textarea>
        <sl-checkbox id=news>News</sl-checkbox><sl-rating id=stars label=Stars></sl-rating>
        <sl-radio-group id=size label=Size value=s>
          <sl-radio-button value=s>S</sl-radio-button><sl-radio-button value=l>L</sl-radio-button>
        </sl-radio-group><sl-color-picker id=colour label=Colour inline></sl-color-picker>",
        &(imports.concat()
            + "colour.updateComplete.then(() => window.state = () => [line.value, note.value, news.checked, stars.value, size.value, colour.value])"),
    );
    let fields = [
        ("textbox \"Line\"", "textbox", "new"),
        ("textbox \"Note\"", "textbox", "a\nb"),
        ("checkbox \"News\"", "checkbox", "true"),
        ("slider \"Stars\"", "slider", "4"),
        ("#size", "radio", "L"),
    ];
    fill(&shared, &page, &fields);
    shared.ok(
        "type",
        json!({ "target": page.ref_after("slider \"hue\"", "textbox"), "text": "#336699", "submit": true }),
    );
    shared.tab.holds("state()", json!(["new", "a\nb", true, 4, "l", "#336699"]));
}
