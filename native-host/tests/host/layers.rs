//! A folder of a crate's source may use only the folders before it. This reads the tokens, so it sees into macros too.

use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The order of one crate's top-level modules, lowest first. `lib.rs` and `main.rs` stand above them all.
struct Layers {
    order: &'static [&'static str],
    confined: &'static [Confined],
    /// What every layer may use of `lib.rs`.
    hooks: &'static [&'static str],
}

/// Something that may be written in some layers only.
struct Confined {
    what: &'static str,
    /// Whether the tokens begin with it.
    begins: fn(&[TokenTree]) -> bool,
    only_in: &'static [&'static str],
}

const RMCP: Confined = Confined { what: "rmcp", begins: |tokens| is_word(tokens, "rmcp"), only_in: &["mcp", "cli"] };

#[test]
fn the_host_keeps_to_its_layers() {
    let order = &["base", "config", "files", "transport", "launch", "output", "calls", "host_tools", "mcp", "cli"];
    Layers { order, confined: &[RMCP], hooks: &[] }.hold_in("native-host/src");
}

#[test]
fn the_worker_keeps_to_its_layers() {
    let order = &["platform", "consent", "agents", "debugger", "access", "page", "features", "tools", "ui", "runner"];
    let confined = &[
        Confined { what: "impl GrantedTab", begins: implements_granted_tab, only_in: &["access"] },
        Confined { what: "a match on Operation", begins: names_an_operation, only_in: &["tools"] },
    ];
    Layers { order, confined, hooks: &["state_changed", "grant_ended", "OBSERVER"] }.hold_in("extension-wasm/src");
}

/// Also a trait's, which would add methods just as well.
fn implements_granted_tab(tokens: &[TokenTree]) -> bool {
    let head: Vec<_> = tokens.iter().take_while(|token| !matches!(token, TokenTree::Group(_))).collect();
    is_word(tokens, "impl") && head.iter().any(|token| token.to_string() == "GrantedTab")
}

fn names_an_operation(tokens: &[TokenTree]) -> bool {
    is_word(tokens, "Operation") && tokens.get(..3).is_some_and(ends_with_separator)
}

impl Layers {
    /// `source` is relative to the workspace.
    #[track_caller]
    fn hold_in(&self, source: &str) {
        let faults = self.faults(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(source));
        assert!(faults.is_empty(), "in {source}:\n{}", faults.join("\n"));
    }

    fn faults(&self, source: &Path) -> Vec<String> {
        let mut files = Vec::new();
        list_files(source, "", &mut files);
        let mut faults = Vec::new();
        for file in &files {
            let mut module: Vec<_> = file.trim_end_matches(".rs").split('/').map(str::to_owned).collect();
            module.pop_if(|name| name == "mod" || ["lib.rs", "main.rs"].contains(&file.as_str()));
            let tokens = fs::read_to_string(source.join(file)).unwrap().parse().unwrap();
            self.check(tokens, &module, &mut |fault| faults.push(format!("{file} {fault}")));
            if module.first().is_some_and(|layer| self.rank(layer).is_none()) {
                faults.push(format!("{file} is in no layer"));
            }
        }
        let exists = |layer: &str| files.iter().any(|file| file.split(['/', '.']).next() == Some(layer));
        faults.extend(self.order.iter().filter(|layer| !exists(layer)).map(|layer| format!("there is no {layer}")));
        faults.sort();
        faults.dedup();
        faults
    }

    fn rank(&self, name: &str) -> Option<usize> {
        self.order.iter().position(|layer| *layer == name)
    }

    fn check(&self, tokens: TokenStream, module: &[String], fault: &mut dyn FnMut(String)) {
        let tokens = Vec::from_iter(tokens);
        let layer = module.first().map_or("", String::as_str);
        for (at, token) in tokens.iter().enumerate() {
            let (before, rest) = tokens.split_at(at);
            for rule in self.confined.iter().filter(|rule| (rule.begins)(rest) && !rule.only_in.contains(&layer)) {
                fault(format!("has {}, which only {} may have", rule.what, rule.only_in.join(" and ")));
            }
            if (is_word(rest, "crate") || is_word(rest, "super")) && !ends_with_separator(before) && !layer.is_empty() {
                let is_later = |name: &String| self.rank(name).is_none() || self.rank(name) > self.rank(layer);
                top_level_names(rest, module.len())
                    .into_iter()
                    .filter(|name| !self.hooks.contains(&name.as_str()))
                    .filter(is_later)
                    .for_each(|name| {
                        fault(format!("uses crate::{name}"));
                    });
            }
            let inline_module = before.last().filter(|_| at >= 2 && is_word(&tokens[at - 2..], "mod"));
            let name = inline_module.map(TokenTree::to_string);
            // The worker's `gate` only gives two layers a common parent. No path may go through it.
            let is_known = |name: &str| ["tests", "gate", "breaches"].contains(&name);
            if name.as_ref().is_some_and(|name| module.is_empty() && !is_known(name) && self.rank(name).is_none()) {
                fault(format!("declares {}, which is in no layer", before[at - 1]));
            }
            match token {
                // `pub(crate)` and `pub(super)` use nothing.
                TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis && ends_with_pub(before) => {}
                TokenTree::Group(group) => self.check(group.stream(), &[module, name.as_slice()].concat(), fault),
                _ => {}
            }
        }
    }
}

/// What a path names directly below the crate's root, if it gets there from a module that is `depth` deep.
fn top_level_names(path: &[TokenTree], depth: usize) -> Vec<String> {
    let goes_on = path.get(..3).is_some_and(ends_with_separator);
    let up = if is_word(path, "crate") { Some(0) } else { is_word(path, "super").then(|| depth.saturating_sub(1)) };
    match (path.first(), up) {
        (_, Some(depth)) if goes_on => top_level_names(&path[3..], depth),
        (_, Some(0)) => vec!["self".into()],
        (Some(TokenTree::Group(list)), _) => {
            let items = Vec::from_iter(list.stream());
            items.split(|token| token.to_string() == ",").flat_map(|item| top_level_names(item, depth)).collect()
        }
        (Some(name), None) if depth == 0 => vec![name.to_string()],
        _ => Vec::new(),
    }
}

fn is_word(tokens: &[TokenTree], word: &str) -> bool {
    matches!(tokens.first(), Some(TokenTree::Ident(first)) if first == word)
}

fn ends_with_pub(tokens: &[TokenTree]) -> bool {
    is_word(&tokens[tokens.len().saturating_sub(1)..], "pub")
}

fn ends_with_separator(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [.., TokenTree::Punct(a), TokenTree::Punct(b)] if (a.as_char(), b.as_char()) == (':', ':'))
}

fn list_files(folder: &Path, prefix: &str, files: &mut Vec<String>) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.path().is_dir() {
            list_files(&entry.path(), &format!("{name}/"), files);
        } else if name.ends_with(".rs") {
            files.push(name);
        }
    }
}

#[test]
fn each_way_round_the_order_is_found() {
    let check = |file: &str, text: &str, expected: &[&str]| {
        let source = tempfile::tempdir().unwrap();
        fs::create_dir(source.path().join("calls")).unwrap();
        for (file, text) in [("base.rs", ""), ("calls/mod.rs", ""), ("mcp.rs", "use rmcp::A;"), (file, text)] {
            fs::write(source.path().join(file), text).unwrap();
        }
        let faults = Layers { order: &["base", "calls", "mcp"], confined: &[RMCP], hooks: &[] }.faults(source.path());
        assert_eq!(faults, Vec::from_iter(expected.iter().map(|fault| format!("{file} {fault}"))), "{text}");
    };
    for text in [
        "use crate::mcp::A;",
        "use crate::{base::{a, b}, mcp::A};",
        "use super::super::mcp;",
        "use super::{a, super::mcp};",
        "mod tests { use super::super::super::mcp; }",
        "fn a() { println!(\"{}\", crate::mcp::A); }",
    ] {
        check("calls/a.rs", text, &["uses crate::mcp"]);
    }
    check("calls/mod.rs", "use super::mcp;", &["uses crate::mcp"]);
    check("base.rs", "use super::*; use crate as root;", &["uses crate::*", "uses crate::self"]);
    check("calls/a.rs", "use crate::Error;", &["uses crate::Error"]);
    check("calls/a.rs", "fn a(_: rmcp::A) {}", &["has rmcp, which only mcp and cli may have"]);
    check("stray.rs", "", &["is in no layer"]);
    check("lib.rs", "mod stray {} mod mcp; use crate::mcp::A;", &["declares stray, which is in no layer"]);
    let harmless = "use super::mcp; pub(crate) use crate::{base, calls::mcp}; // crate::mcp\nconst A: &str = \"rmcp\";";
    check("calls/a.rs", harmless, &[]);
    check("calls/mod.rs", "pub(super) fn a() {} mod tests { use super::*; }", &[]);
}
