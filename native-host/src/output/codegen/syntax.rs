//! One call of Playwright's API, as each of its languages spells it.

use heck::{ToPascalCase, ToSnakeCase};
use tabhand_protocol::is_disruptive;

use crate::config::Language::{self, *};

#[derive(Clone)]
pub enum Argument {
    Text(String),
    /// The value of an environment variable.
    Variable(String),
    Number(f64),
    Flag(bool),
    /// A member of an enum: its type, and its name in TypeScript.
    Choice(&'static str, String),
    List(Vec<Argument>),
    Path(String),
    /// A position within an element.
    Offset(f64, f64),
    /// An expression that is already in the language.
    Code(String),
}

/// A method by its name in TypeScript, its arguments, and its options.
#[derive(Clone, Default)]
pub struct Call {
    pub method: &'static str,
    pub arguments: Vec<Argument>,
    pub options: Vec<(&'static str, Argument)>,
}

impl Call {
    pub fn new(method: &'static str, arguments: impl IntoIterator<Item = Argument>) -> Self {
        Self { method, arguments: arguments.into_iter().collect(), options: Vec::new() }
    }

    pub fn with(mut self, option: &'static str, value: impl Into<Option<Argument>>) -> Self {
        self.options.extend(value.into().map(|value| (option, value)));
        self
    }

    /// `owner` is the Java class of the object that it is called on. C# marks a method that is awaited by its name.
    pub fn spell(&self, language: Language, owner: &str, is_awaited: bool) -> String {
        let method = match (language, self.method) {
            (Java, "goto") => "navigate",
            (Java, "toBeVisible") => "isVisible",
            (Java, "toBeChecked") => "isChecked",
            (Java, "toHaveValue") => "hasValue",
            (Java, "toContainText") => "containsText",
            (_, method) => method,
        };
        let mut arguments: Vec<_> = self.arguments.iter().map(|argument| argument.spell(language)).collect();
        let options = self.options.iter().map(|(name, value)| (*name, value.spell(language)));
        let options: Vec<_> = match language {
            TypeScript => options.map(|(name, value)| format!("{name}: {value}")).collect(),
            Python => options.map(|(name, value)| format!("{}={value}", name.to_snake_case())).collect(),
            Java => options.map(|(name, value)| format!(".set{}({value})", name.to_pascal_case())).collect(),
            CSharp => options.map(|(name, value)| format!("{} = {value}", name.to_pascal_case())).collect(),
        };
        arguments.extend((!options.is_empty()).then(|| match language {
            TypeScript => format!("{{ {} }}", options.join(", ")),
            Python => options.join(", "),
            Java => format!("new {owner}.{}Options(){}", method.to_pascal_case(), options.concat()),
            CSharp => format!("new() {{ {} }}", options.join(", ")),
        }));
        let name = match (language, method) {
            (CSharp, "dblclick") => "DblClickAsync".into(),
            (TypeScript | Java, method) => method.into(),
            (Python, method) => method.to_snake_case(),
            (CSharp, method) => method.to_pascal_case() + if is_awaited { "Async" } else { "" },
        };
        format!(".{name}({})", arguments.join(", "))
    }
}

/// A member that takes no arguments. TypeScript calls those for which `is_method` holds.
pub fn member(language: Language, name: &str, is_method: bool) -> String {
    match language {
        Python => format!(".{}", name.to_snake_case()),
        CSharp => format!(".{}", name.to_pascal_case()),
        TypeScript if !is_method => format!(".{name}"),
        TypeScript | Java => format!(".{name}()"),
    }
}

pub fn statement(language: Language, expression: &str) -> String {
    match language {
        TypeScript | CSharp => format!("await {expression};"),
        Python => expression.to_owned(),
        Java => format!("{expression};"),
    }
}

impl Argument {
    pub fn spell(&self, language: Language) -> String {
        match (self, language) {
            (Self::Code(code), _) => code.clone(),
            (Self::Path(path), Java) => format!("Paths.get({})", literal(path, Java)),
            (Self::Text(text) | Self::Path(text), _) | (Self::Choice(_, text), TypeScript | Python) => {
                literal(text, language)
            }
            (Self::Variable(name), TypeScript) => format!("process.env[{}]", literal(name, language)),
            (Self::Variable(name), Python) => format!("os.environ[{}]", literal(name, language)),
            (Self::Variable(name), Java) => format!("System.getenv({})", literal(name, language)),
            (Self::Variable(name), CSharp) => {
                format!("Environment.GetEnvironmentVariable({})", literal(name, language))
            }
            (Self::Number(number), CSharp) if number.fract() != 0.0 => format!("{number}f"),
            (Self::Number(number), _) => number.to_string(),
            (Self::Offset(x, y), TypeScript) => format!("{{ x: {x}, y: {y} }}"),
            (Self::Offset(x, y), Python) => format!("{{\"x\": {x}, \"y\": {y}}}"),
            (Self::Offset(x, y), Java) => format!("{x}, {y}"),
            (Self::Offset(x, y), CSharp) => {
                let [x, y] = [x, y].map(|length| Self::Number(*length).spell(CSharp));
                format!("new() {{ X = {x}, Y = {y} }}")
            }
            (Self::Flag(flag), Python) => flag.to_string().to_pascal_case(),
            (Self::Flag(flag), _) => flag.to_string(),
            (Self::Choice(kind, name), Java) => {
                format!("{kind}.{}", name.to_uppercase().replace(|c: char| !c.is_ascii_alphabetic(), "_"))
            }
            (Self::Choice(kind, name), CSharp) => {
                format!("{kind}.{}", name.replace(|c: char| !c.is_ascii_alphabetic(), " ").to_pascal_case())
            }
            (Self::List(items), _) => {
                let spelt = items.iter().map(|item| item.spell(language)).collect::<Vec<_>>().join(", ");
                match (language, items.first()) {
                    (TypeScript | Python, _) => format!("[{spelt}]"),
                    (Java, Some(Self::Choice(..))) => format!("Arrays.asList({spelt})"),
                    (Java, Some(Self::Path(_))) => format!("new Path[] {{{spelt}}}"),
                    (Java, _) => format!("new String[] {{{spelt}}}"),
                    (CSharp, None) => "new string[0]".into(),
                    (CSharp, _) => format!("new[] {{ {spelt} }}"),
                }
            }
        }
    }
}

/// A string on one line. Java reads `\u000a` before it parses, so line breaks get their short escapes.
fn literal(text: &str, language: Language) -> String {
    let mark = if language == TypeScript { '\'' } else { '"' };
    let escaped = text.chars().map(|c| match c {
        '\n' => "\\n".into(),
        '\r' => "\\r".into(),
        c if c == mark || c == '\\' => format!("\\{c}"),
        c if is_disruptive(c) => format!("\\u{:04x}", u32::from(c)),
        c => c.to_string(),
    });
    format!("{mark}{}{mark}", escaped.collect::<String>())
}
