//! Real editors from npm, with all that they do to typed text switched on. Each check reads the editor's own model.

use tabhand_tests::bundle::{show, show_in};
use tabhand_tests::{Agent, Browser, Level, Reply, Shared, json};

const OLD: &str = "function old() {\n    return [1, 2];\n\n}";

/// What indenting, closing brackets, completing and input rules would each change.
const CODE: &str = "  if (a) {\n\tcall(\"x\", ['y'\n\n\n      func\n  }\n# 日本語 😀 é\n";
const PROSE: &str = "# Not a heading\n- not a list -- \"no\" **bold**\n\n\n  two spaces\tand a tab\n日本語 😀 é\n";

/// Its script defines `state()`, `put(text)`, `choose(start, end)`, and `view()` for the selection and the scrolling.
struct Library {
    html: &'static str,
    script: &'static str,
}

const MONACO: Library = Library {
    html: "<link rel=stylesheet href=/npm/monaco-editor/min/vs/editor/editor.main.css><div id=editor style='height: 300px'></div>",
    script: r#"import * as monaco from "monaco-editor/editor/editor.api";
        import "monaco-editor/editor/contrib/suggest/browser/suggestController";
        import "monaco-editor/editor/contrib/dropOrPasteInto/browser/copyPasteContribution";
        import "monaco-editor/editor/contrib/indentation/browser/indentation";
        import "monaco-editor/editor/contrib/clipboard/browser/clipboard";
        import { conf, language } from "monaco-editor/languages/definitions/javascript/javascript";
        window.MonacoEnvironment = { getWorker: () => new Worker("data:text/javascript,") };
        monaco.languages.register({ id: "js" });
        monaco.languages.setLanguageConfiguration("js", conf);
        monaco.languages.setMonarchTokensProvider("js", language);
        monaco.languages.registerCompletionItemProvider("js", {
          provideCompletionItems: () => ({ suggestions: [{ label: "function", insertText: "function", kind: 1 }] }),
        });
        const code = monaco.editor.create(editor, { value: OLD, language: "js", wordBasedSuggestions: "off", ...window.options });
        const at = offset => code.getModel().getPositionAt(offset);
        window.put = text => code.setValue(text);
        window.choose = (start, end) => code.setSelection(monaco.Selection.fromPositions(at(start), at(end)));
        window.view = () => [String(code.getSelection()), code.getScrollTop()];
        window.state = () => code.getValue();"#,
};

const CODEMIRROR_5: Library = Library {
    html: "<link rel=stylesheet href=/npm/codemirror5/lib/codemirror.css><div id=editor></div>",
    script: r#"import CodeMirror from "codemirror5";
        import "codemirror5/mode/javascript/javascript";
        import "codemirror5/addon/edit/closebrackets";
        const code = CodeMirror(editor, { value: OLD, lineNumbers: true, autoCloseBrackets: true });
        window.put = text => code.setValue(text);
        window.choose = (start, end) => code.setSelection(code.posFromIndex(start), code.posFromIndex(end), { scroll: false });
        window.view = () => [["anchor", "head"].map(end => code.indexFromPos(code.getCursor(end))), code.getScrollInfo().top];
        window.state = () => code.getValue();"#,
};

const CODEMIRROR_6: Library = Library {
    html: "<style>.cm-editor { height: 300px }</style><div id=editor></div>",
    script: r#"import { EditorView, basicSetup } from "codemirror";
        import { javascript } from "@codemirror/lang-javascript";
        const code = new EditorView({ doc: OLD, extensions: [basicSetup, javascript()], parent: editor });
        window.put = insert => code.dispatch({ changes: { from: 0, to: code.state.doc.length, insert } });
        window.choose = (anchor, head) => code.dispatch({ selection: { anchor, head } });
        window.view = () => [code.state.selection.main.toJSON(), code.scrollDOM.scrollTop];
        window.state = () => code.state.doc.toString();"#,
};

const ACE: Library = Library {
    html: "<div id=editor style='height: 300px'></div>",
    script: r#"import ace from "ace-builds";
        import "ace-builds/src-noconflict/mode-javascript";
        import "ace-builds/src-noconflict/ext-language_tools";
        const code = ace.edit(editor, { value: OLD, mode: "ace/mode/javascript", useWorker: false, enableLiveAutocompletion: true });
        const at = offset => code.session.doc.indexToPosition(offset);
        window.put = text => void code.setValue(text, -1);
        window.choose = (start, end) => code.selection.setSelectionRange({ start: at(Math.min(start, end)), end: at(Math.max(start, end)) }, end < start);
        window.view = () => [String(code.getSelectionRange()), code.selection.isBackwards(), code.session.getScrollTop()];
        window.state = () => code.getValue();"#,
};

const PROSEMIRROR: Library = Library {
    html: "<link rel=stylesheet href=/npm/prosemirror-view/style/prosemirror.css><div id=editor></div>",
    script: r#"import { baseKeymap } from "prosemirror-commands";
        import { emDash, inputRules, smartQuotes, textblockTypeInputRule } from "prosemirror-inputrules";
        import { keymap } from "prosemirror-keymap";
        import { schema } from "prosemirror-schema-basic";
        import { EditorState } from "prosemirror-state";
        import { EditorView } from "prosemirror-view";
        const doc = schema.node("doc", null, OLD.split("\n").map(text => schema.node("paragraph", null, text ? schema.text(text) : [])));
        const rules = [...smartQuotes, emDash, textblockTypeInputRule(/^# $/, schema.nodes.heading)];
        const plugins = [inputRules({ rules }), keymap({ Enter: () => window.sent = true }), keymap(baseKeymap)];
        const view = new EditorView(editor, { state: EditorState.create({ doc, plugins }) });
        window.state = () => window.sent ?? view.state.doc.textBetween(0, view.state.doc.content.size, "\n", "\n");"#,
};

const LEXICAL: Library = Library {
    html: "<div id=editor contenteditable role=textbox></div>",
    script: r#"import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from "lexical";
        import { HeadingNode, registerRichText } from "@lexical/rich-text";
        import { BOLD_STAR, HEADING, registerMarkdownShortcuts } from "@lexical/markdown";
        const rich = createEditor({ nodes: [HeadingNode], onError: error => { throw error } });
        rich.setRootElement(editor);
        registerRichText(rich);
        registerMarkdownShortcuts(rich, [HEADING, BOLD_STAR]);
        const paragraph = text => $createParagraphNode().append($createTextNode(text));
        rich.update(() => $getRoot().append(...OLD.split("\n").map(paragraph)), { discrete: true });
        window.state = () => rich.read(() => $getRoot().getChildren().map(block => block.getTextContent()).join("\n"));"#,
};

const QUILL: Library = Library {
    html: "<link rel=stylesheet href=/npm/quill/dist/quill.snow.css><div id=editor></div>",
    script: r#"import Quill from "quill";
        const quill = new Quill(editor, { theme: "snow" });
        quill.setText(OLD);
        window.state = () => quill.getText().slice(0, -1);"#,
};

impl Library {
    fn script(&self) -> String {
        format!("const OLD = {};\n{}", json!(OLD), self.script)
    }

    fn show(&self, before: &str) -> (Shared, Reply) {
        show(&format!("{before}{}", self.html), &self.script())
    }
}

/// As `browser_read` gives it.
fn quoted(text: &str) -> String {
    let lines = ["```"].into_iter().chain(text.split('\n')).chain(["```"]);
    lines.map(|line| if line.is_empty() { ">".into() } else { format!("> {line}") }).collect::<Vec<_>>().join("\n")
}

/// Gives the editor's ref.
#[track_caller]
fn check_editing(shared: &Shared, page: &Reply, text: &str) -> String {
    let editor = page.ref_of("textbox");
    assert!(page.line("textbox").ends_with(&format!("]: {}", json!(OLD))), "{page}");
    assert!(page.text.matches("return").count() == 1 && !page.text.contains("- text: 1"), "{page}");
    shared.find("return [1").has("1 match").has(&editor);
    shared.ok("read", json!({ "mode": "page" })).has(&quoted(OLD));

    let check = |mut arguments: tabhand_tests::Value, expected: &str| {
        arguments["target"] = json!(editor);
        shared.ok("type", arguments).lacks("instead");
        shared.tab.holds("state()", expected);
    };
    check(json!({ "text": text }), text);
    shared.ok("read", json!({ "target": editor })).has(&quoted(text));
    check(json!({ "text": "end(", "at": "end" }), &format!("{text}end("));
    check(json!({ "text": "\n\n  [", "at": "caret" }), &format!("{text}end(\n\n  ["));
    check(json!({ "text": "one\n  two\n    \nthree two" }), "one\n  two\n    \nthree two");
    check(json!({ "text": "# \n", "at": "start" }), "# \none\n  two\n    \nthree two");
    check(json!({ "text": "    }\n", "replace": "    \n" }), "# \none\n  two\n    }\nthree two");
    check(json!({ "text": "1\n\t2", "replace": "one\n  two" }), "# \n1\n\t2\n    }\nthree two");
    check(json!({ "text": "", "replace": "three " }), "# \n1\n\t2\n    }\ntwo");
    let replacing = |piece| shared.call("type", json!({ "target": editor, "text": "x", "replace": piece }));
    replacing("four").fails("not-found");
    replacing("\n").fails("ambiguous").has("4 times");
    shared.tab.holds("state()", "# \n1\n\t2\n    }\ntwo");
    check(json!({ "text": "" }), "");
    check(json!({ "text": "a", "at": "end" }), "a");
    check(json!({ "text": " end.", "slowly": true }), "a end.");
    shared.press("Backspace");
    shared.tab.holds("state()", "a end");
    let field = json!({ "target": "#editor", "name": "Text", "type": "textbox", "value": text });
    shared.ok("fill_form", json!({ "fields": [field] })).lacks("instead");
    shared.tab.holds("state()", text);
    editor
}

#[track_caller]
fn check_code_editor(library: &Library, before: &str) {
    let (shared, page) = library.show(&format!("{before}<input type=search id=other value=kept>"));
    let editor = check_editing(&shared, &page.lacks("[partial"), CODE);
    shared.type_into(&editor, "a");
    shared.ok("type", json!({ "target": editor, "text": "(\"b {\n}", "slowly": true })).lacks("instead");
    shared.tab.holds("state()", "a(\"b {\n}");

    let long: String = (1..=600).map(|line| format!("\tline({line});\n")).collect();
    shared.tab.eval(&format!("put({})", json!(long)));
    shared.ok("scroll", json!({ "target": editor, "to": "top" }));
    shared.ok("scroll", json!({ "target": editor, "amount": 500 })).has("Scrolled").lacks("the page");
    shared.snapshot().has_line("textbox", "[partial").lacks("line(599)");
    shared.tab.eval("other.focus()");
    shared.snapshot().has(");\\n\\tline(").lacks("may be tabs");
    shared.tab.eval("other.focus(); other.onblur = () => window.blurred = true");
    for (start, end) in [(0, 0), (10, 10), (400, 400), (395, 440), (440, 395), (long.len(), long.len())] {
        shared.tab.eval(&format!("choose({start}, {end})"));
        let view = shared.tab.eval("view()");
        shared.ok("read", json!({ "target": editor })).has(&quoted(&long));
        shared.tab.holds("view()", view);
    }
    shared.find("line(599)").has("1 match");
    shared.tab.holds("[document.activeElement.id, window.blurred]", json!(["other", null]));
    for line in ["(250)", "(590)"] {
        shared
            .ok("type", json!({ "target": editor, "text": format!("{line}.done()"), "replace": line }))
            .lacks("instead");
    }
    shared.tab.holds("state()", long.replace("(250)", "(250).done()").replace("(590)", "(590).done()"));
    shared.type_into(&editor, "short").lacks("instead");
    shared.tab.holds("state()", "short");
}

#[test]
fn monaco_with_an_edit_context() {
    check_code_editor(&MONACO, "<script>var options = { editContext: true }</script>");
}

#[test]
fn monaco_with_a_text_area() {
    check_code_editor(&MONACO, "<script>var options = { editContext: false }</script>");
}

#[test]
fn codemirror_5() {
    check_code_editor(&CODEMIRROR_5, "");
}

#[test]
fn codemirror_6() {
    check_code_editor(&CODEMIRROR_6, "");
}

#[test]
fn ace() {
    check_code_editor(&ACE, "");
}

#[test]
fn prosemirror() {
    let (shared, page) = PROSEMIRROR.show("");
    check_editing(&shared, &page, PROSE);
}

#[test]
fn lexical() {
    let (shared, page) = LEXICAL.show("");
    check_editing(&shared, &page, PROSE);
}

#[test]
fn quill() {
    let (shared, page) = QUILL.show("");
    check_editing(&shared, &page, PROSE);
}

#[test]
fn wrapped_lines_are_joined_and_a_read_only_editor_refuses() {
    let (shared, page) =
        MONACO.show("<script>var options = { wordWrap: 'bounded', wordWrapColumn: 20, readOnly: true }</script>");
    let editor = page.ref_of("textbox");
    let text = "  one two three four five six seven eight\nnine";
    shared.tab.eval(&format!("put({})", json!(text)));
    shared.tab.until("document.querySelectorAll('.view-line').length > 2 && editor.textContent.includes('nine')");
    shared.snapshot().has(&json!(text).to_string());
    assert!(shared.call("type", json!({ "target": editor, "text": "new" })).is_error);
    shared.tab.holds("state()", text);
}

#[test]
fn at_look_an_editor_gets_no_keys_and_the_reply_says_what_is_missing() {
    let shared = Shared::within(Browser::used(), Agent::options(), Level::Look, "");
    let html = format!("{}<script>addEventListener('keydown', () => window.keyed = true, true)</script>", MONACO.html);
    let editor = show_in(&shared, &html, &MONACO.script()).has("[spaces may be tabs]").ref_of("textbox");
    shared.tab.eval("put(Array.from({ length: 300 }, (_, n) => `line(${n})`).join('\\n'))");
    shared.tab.until("editor.textContent.includes('line(3)')");
    shared
        .ok("read", json!({ "target": editor }))
        .has("> line(3)")
        .has("Only the lines that textbox")
        .lacks("line(299)");
    shared.find("line(299)").has("No match").has("at the Act level");
    shared.ok("scroll", json!({ "target": editor, "to": "bottom" })).has("line(299)");
    shared.tab.holds("window.keyed", json!(null));
}

#[test]
fn a_card_number_in_an_editor_stays_masked() {
    let (shared, page) = CODEMIRROR_5.show("");
    let editor = page.ref_of("textbox");
    shared.tab.eval("put('a\\n'.repeat(200) + 'card = 4242 4242 4242 4242')");
    shared.ok("read", json!({ "target": editor })).has("card = •").lacks("4242");
    shared.find("4242").has("No match");
    shared.call("type", json!({ "target": editor, "text": "x", "replace": "= 4242" })).fails("wrong-element");
}

#[test]
fn plain_fields_take_text_at_a_place_and_an_editor_that_keeps_less_says_so() {
    let shared = Shared::blank();
    shared.show(
        r#"<textarea id=area>one two</textarea><input id=mail type=email value=ada@shop.example>
        <div id=rich contenteditable>keep <b>bold</b> words</div>
        <div id=deaf contenteditable onpaste="return false">old</div>
        <div id=loud contenteditable style="white-space: pre" oninput="this.textContent = this.innerText.toUpperCase()">old</div>"#,
    );
    for (target, text, place, value) in [
        ("#area", "2\n3", "replace", "two"),
        ("#area", "0 ", "at", "start"),
        ("#mail", "grace", "replace", "ada"),
        ("#rich", "bold new", "replace", "bold"),
    ] {
        shared.ok("type", json!({ "target": target, "text": text, place: value })).lacks("instead");
    }
    shared.type_into("#deaf", "new\nlines").lacks("instead");
    shared.type_into("#loud", "new").has("holds \"NEW\" instead");
    let held = "[area.value, mail.value, rich.innerHTML.replaceAll('&nbsp;', ' '), deaf.innerText]";
    shared.tab.holds(held, ["0 one 2\n3", "grace@shop.example", "keep <b>bold new</b> words", "new\nlines"]);
    shared.call("type", json!({ "target": "#area", "text": "x", "replace": "" })).fails("invalid-argument");
}

#[test]
fn an_editor_in_a_frame_or_a_shadow_tree_is_worked_and_a_terminal_is_left_alone() {
    let shared = Shared::blank();
    let page = shared.show("<iframe srcdoc='<body contenteditable>one two</body>'></iframe>");
    shared.ok("type", json!({ "target": page.ref_of("textbox"), "text": "2", "replace": "two" })).lacks("instead");
    shared.tab.holds("frames[0].document.body.textContent.replace('\u{a0}', ' ')", "one 2");

    let hosted = "<div id=host></div><script>
        host.attachShadow({ mode: 'open' }).innerHTML = '<link rel=stylesheet href=/npm/codemirror5/lib/codemirror.css onload=start()><div></div>';
        var editor = host.shadowRoot.lastChild, started = new Promise(resolve => window.start = resolve);
        </script>";
    let (imports, rest) = CODEMIRROR_5.script.split_once("const code").unwrap();
    let script = format!("{imports} started.then(() => {{ const OLD = 'old'; const code{rest} }})");
    let editor = show_in(&shared, hosted, &script).has("]: old").ref_of("textbox");
    shared.ok("type", json!({ "target": editor, "text": "\n\tnew(", "at": "end" })).lacks("instead");
    shared.tab.holds("state()", "old\n\tnew(");

    shared.show(&format!(
        "<div style='position: relative; overflow: hidden'>
          <textarea onkeydown='window.keyed = true' style='position: absolute; opacity: 0; width: 0; height: 0'></textarea>
          <div style='cursor: text; white-space: pre'>{}</div></div>",
        "<div style='overflow: hidden'><span>$   ls</span></div>".repeat(8)
    ));
    shared.ok("read", json!({ "mode": "page" })).has("ls");
    shared.tab.holds("window.keyed", json!(null));
}
