//! Finds the control that leads to more of a list's items. It gets clicked, so it must be the list's own.

use std::collections::HashSet;
use std::sync::LazyLock;

use tabhand_protocol::{WordList, Words};

use crate::dom::{Dom, Node};
use crate::facts::{Flags, Key};
use crate::html::outermost;
use crate::role;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Class {
    Next,
    More,
    /// Goes with "more".
    Verb,
    Page,
    Filler,
    /// Names a group of controls for paging.
    Pager,
    /// Names something else that has a "next".
    Other,
}

use Class::*;

/// The words of a pager. The translations are model-translated.
pub const PAGING: &[(Class, &str)] = &[
    (Next, "next, older, weiter, nächste, nächsten, vor, ältere, suivant, suivante, suivants, siguiente, siguientes"),
    (Next, "próxima, próximo, seguinte, successiva, successivo, avanti, prossima, volgende, nästa, næste, neste"),
    (Next, "następna, następny, dalej, další, seuraava, sonraki, ileri, далее, дальше, следующая, вперёд, далі"),
    (Next, "наступна, التالي, التالية, अगला, berikutnya, selanjutnya, tiếp, tiếp theo, sau, 下一, 下页, 次, 다음"),
    (More, "more, mehr, weitere, plus, davantage, la suite, más, mais, altri, altro, di più, meer, fler, mer, flere"),
    (More, "więcej, více, lisää, daha fazla, ещё, больше, ще, більше, المزيد, और, lebih banyak, lainnya, thêm, 更多"),
    (More, "もっと, さらに, 더"),
    (Verb, "load, show, see, view, laden, anzeigen, zeigen, charger, afficher, voir, cargar, mostrar, ver, carregar"),
    (Verb, "carica, mostra, vedi, laad, toon, tonen, weergeven, visa, ladda, vis, pokaż, załaduj, wczytaj, načíst"),
    (Verb, "näytä, göster, yükle, показать, загрузить, показати, عرض, تحميل, देखें, लोड करें, muat, tampilkan, xem, tải"),
    (Verb, "加载, 載入, 查看, 显示, 顯示, 見る, 表示, 読み込む, 보기"),
    (Page, "page, seite, página, pagina, sida, side, strona, strana, sivu, sayfa, страница, сторінка, الصفحة, पृष्ठ"),
    (Page, "halaman, trang, 页, 頁, ページ, 페이지"),
    (Filler, "go, to, the, results, items, posts, entries, products, comments, zur, ergebnisse, beiträge, einträge"),
    (
        Filler,
        "aller, à, la, de, en, résultats, ir, para, resultados, vai, alla, risultati, naar, resultaten, へ, の, 件",
    ),
    (Pager, "pagination, paginator, pager, paging, pages, seitennavigation, paginación, paginação, paginazione"),
    (Other, "checkout, check out, payment, pay, wizard, step, stepper, onboarding, tour, survey, carousel, slider"),
    (Other, "slide, slideshow, gallery, player, calendar, kasse, paiement, pago, pagamento"),
];

static LIST: LazyLock<WordList<Class>> = LazyLock::new(|| WordList::new(PAGING));

/// The most bytes of text between a list and its control, as in "Showing 1 to 20 of 95".
const BETWEEN_BYTES: usize = 200;

/// The class of each of the words, but for numbers.
fn classes(text: &str) -> Vec<Option<Class>> {
    let words = Words::of(text);
    let parts = LIST.read(&words).into_iter().filter(|(word, _)| !word.starts_with(|c: char| c.is_ascii_digit()));
    parts.map(|(_, class)| class).collect()
}

fn is_marked(node: Node, class: Class) -> bool {
    let names = ["id", "class", "aria-label", "aria-roledescription", "data-testid"];
    names.into_iter().filter_map(|name| node.attr(name)).any(|text| classes(text).contains(&Some(class)))
}

/// A list's items in their page.
pub struct List<'a> {
    dom: &'a Dom,
    items: &'a [Node<'a>],
    /// The elements around the first item or the last.
    around: HashSet<Key>,
}

impl<'a> List<'a> {
    pub fn new(dom: &'a Dom, items: &'a [Node<'a>]) -> Self {
        let ends = items.first().into_iter().chain(items.last());
        Self { dom, items, around: ends.flat_map(|item| item.and_ancestors().skip(1)).map(Node::key).collect() }
    }

    /// The controls that say "next" or "more", the likeliest first.
    pub fn candidates(&self) -> Vec<Node<'a>> {
        let items: HashSet<_> = self.items.iter().map(|item| item.key()).collect();
        // A pager of bare numbers goes on with the one after the current page's.
        let current = outermost(self.dom.root(), &|node| node.attr("aria-current") == Some("page"));
        let current = current.iter().find_map(|page| page.text().trim().parse::<u32>().ok());
        let following = current.map(|page| (u64::from(page) + 1).to_string());
        let is_control = |node: Node| matches!(node.role(), "link" | "button") || node.has(Flags::POINTER);
        let controls = outermost(self.dom.root(), &is_control).into_iter();
        let outside = controls.filter(|node| !node.and_ancestors().any(|above| items.contains(&above.key())));
        let mut ranked: Vec<_> = outside.filter_map(|node| Some((rank(node, following.as_deref())?, node))).collect();
        ranked.sort_by_cached_key(|&(rank, node)| (std::cmp::Reverse(rank), self.distance(node)));
        ranked.into_iter().map(|(_, node)| node).collect()
    }

    /// What lies between the list and a control of the same document.
    fn between(&self, control: Node<'a>) -> Option<impl Iterator<Item = Node<'a>>> {
        let (first, last) = (*self.items.first()?, *self.items.last()?);
        let end = if control.precedes(first) { first } else { last };
        (end.key().doc == control.key().doc).then(|| end.between(control))
    }

    pub fn distance(&self, control: Node<'a>) -> usize {
        self.between(control).map_or(usize::MAX, Iterator::count)
    }

    /// Whether a control is the list's own, and not a checkout's, a carousel's or another list's.
    pub fn owns(&self, control: Node<'a>) -> bool {
        let apart = || control.and_ancestors().take_while(|above| !self.around.contains(&above.key()));
        let is_other = |url: &str| classes(url.splitn(4, '/').nth(3).unwrap_or_default()).contains(&Some(Other));
        let leads_elsewhere = control.attr("href").is_some_and(is_other) && !is_other(&self.dom.url);
        if leads_elsewhere || apart().any(|above| is_marked(above, Other) || role::is_dialog(above.role())) {
            return false;
        }
        if is_declared_next(control) || apart().any(|above| is_marked(above, Pager)) {
            return true;
        }
        let is_typed_in = |node: Node| matches!(node.role(), "textbox" | "radio");
        let form = control.and_ancestors().find(|above| above.tag() == "form").filter(|_| control.role() != "link");
        if form.is_some_and(|form| is_marked(form, Other) || form.and_descendants().any(is_typed_in)) {
            return false;
        }
        let is_own_part = |above: Node| matches!(above.role(), "complementary" | "region" | "banner");
        let is_near = self.between(control).is_some_and(|mut between| {
            let mut bytes = 0;
            between.all(|node| {
                let is_header = || node.and_ancestors().take(4).any(|above| above.tag() == "th");
                bytes += if node.is_text() && !is_header() { node.fact().text.trim().len() } else { 0 };
                bytes <= BETWEEN_BYTES && node.role() != "heading"
            })
        });
        classes(&control.name_with_content().text).contains(&Some(Page)) || (is_near && !apart().any(is_own_part))
    }
}

fn is_declared_next(control: Node) -> bool {
    control.attr("rel").is_some_and(|rel| rel.split(' ').any(|token| token.eq_ignore_ascii_case("next")))
}

/// How plainly a control says that it leads on. `following` is the number of the next page.
fn rank(control: Node, following: Option<&str>) -> Option<u8> {
    let name = control.name_with_content().text;
    let words = classes(&name);
    let has = |class| words.contains(&Some(class));
    let unknown = words.iter().filter(|class| matches!(class, None | Some(Other))).count();
    let near = || control.and_ancestors().take(4);
    match name.as_str() {
        _ if is_declared_next(control) => Some(7),
        _ if unknown == 0 && has(Next) => Some(5 + u8::from(has(Page))),
        _ if unknown == 0 && has(More) => Some(if has(Verb) { 4 } else { 2 }),
        // In any language, the markup of a pager tends to be English.
        _ if near().take(2).any(|node| is_marked(node, Next)) && near().any(|node| is_marked(node, Pager)) => Some(3),
        _ if unknown == 1 && has(More) && has(Verb) => Some(1),
        "›" | ">" | "→" => Some(2),
        "»" => Some(0),
        _ => (following == Some(control.text().trim())).then_some(2),
    }
}
