//! Takes out of a text what changes with time alone, so that what is left can be compared.

use std::sync::LazyLock;

use regex_lite::Regex;
use tabhand_protocol::{WordList, Words};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Class {
    /// A unit that counts by itself after a number.
    Seconds,
    /// The same, except in a control's name, where "30 min" says what the control does.
    Duration,
    /// A unit that counts only in an age.
    Unit,
    /// Stands for a number.
    Few,
    /// Makes an age of a number and a unit.
    Ago,
    /// Goes with an age or a countdown.
    Filler,
    /// Is an age by itself.
    Moment,
}

use Class::*;

/// The words of ages. The translations are model-translated.
pub const AGES: &[(Class, &str)] = &[
    (Seconds, "ms, sec, secs, second, seconds, sekunde, sekunden, sek, seconde, secondes, segundo, segundos, secondo"),
    (Seconds, "secondi, seconden, sekund, sekunder, sekundy, sekundę, saniye, detik, giây, сек, секунд, секунды"),
    (Seconds, "секунду, 秒, 초, ثانية, ثوان, सेकंड"),
    (Duration, "min, mins, minute, minutes, hr, hrs, hour, hours, day, days"),
    (Unit, "s, m, h, d, w, mo, y, week, weeks, month, months, year, years, minuten, stunde, stunden, std, tag, tagen"),
    (Unit, "woche, wochen, monat, monaten, jahr, jahren, heure, heures, j, jour, jours, semaine, semaines, mois, ans"),
    (Unit, "minuto, minutos, hora, horas, día, días, semana, semanas, mes, meses, año, años, minuti, ora, ore, giorno"),
    (
        Unit,
        "giorni, settimana, settimane, mese, mesi, anno, anni, minuut, uur, dag, dagen, weken, maand, maanden, jaar",
    ),
    (Unit, "minut, minuter, minutter, minutt, timme, timmar, time, timer, dagar, dage, dager, minuty, minutę, godzin"),
    (Unit, "godziny, godzinę, godz, dzień, dni, dakika, dk, saat, gün, hafta, menit, jam, hari, phút, giờ, ngày"),
    (Unit, "мин, минут, минуты, минуту, ч, час, часа, часов, день, дня, дней, неделю, недели, месяц, месяца, месяцев"),
    (Unit, "хвилин, хвилини, хвилину, годин, години, годину, дні, днів, دقيقة, دقائق, ساعة, ساعات, يوم, أيام"),
    (
        Unit,
        "मिनट, घंटे, घंटा, दिन, 分, 分钟, 分鐘, 小时, 小時, 時間, 天, 日, 周, 週間, 个月, か月, ヶ月, 年, 분, 시간, 일, 주, 개월",
    ),
    (Few, "a, an, one, few, ein, einer, einem, wenigen, paar, un, une, quelques, una, uno, unos, um, uma, alguns"),
    (Few, "pochi, een, enkele, en, ett, kilka, bir, birkaç, несколько, 几, 数, 몇"),
    (Ago, "ago, vor, il y a, hace, há, atrás, fa, geleden, sedan, siden, temu, önce, yang lalu, lalu, trước, назад"),
    (Ago, "тому, منذ, قبل, पहले, 前, 전"),
    (Filler, "in, about, less than, over, almost, etwa, weniger als, dans, environ, moins d', plus de, cerca de"),
    (Filler, "menos de, alrededor de, circa, meno di, tra, ongeveer, för, około, около, через, 约, 約, 약"),
    (Moment, "just now, moments ago, yesterday, gerade eben, soeben, gestern, à l'instant, hace un momento, ayer"),
    (Moment, "ahora mismo, agora mesmo, ontem, poco fa, proprio ora, ieri, zojuist, gisteren, just nu, igår, wczoraj"),
    (Moment, "przed chwilą, az önce, baru saja, vừa xong, только что, вчера, щойно, 刚刚, 剛剛, 昨天, たった今, 昨日"),
    (Moment, "방금, 방금 전, 어제"),
];

type Pattern = LazyLock<Option<Regex>>;

static CLOCKS: Pattern = LazyLock::new(|| {
    let clock = r"(?i)(\d{4}-\d\d-\d\d[T ])?\d{1,2}:\d\d(:\d\d)?([.,]\d+)?Z?(\s?[ap]\.?m\b\.?)?";
    Regex::new(&[clock, r"\b(in\s+)?\d+([.,]\d+)?\s?(?-i:[smhd])(\s+ago|[\s[:punct:]]|$)", r"\b1\d{12}\b"].join("|"))
        .ok()
});

/// A time whose seconds are `00` may be an appointment's.
static RUNNING_CLOCKS: Pattern = LazyLock::new(|| {
    Regex::new(r"\d{1,2}:\d\d:(0[1-9]|[1-5]\d)|\b0:\d\d\b|\b\d+([.,]\d+)?\s?s(\s+ago|[\s[:punct:]]|$)").ok()
});

/// `text` without clock times, timestamps, durations, ages and countdowns.
pub fn without_times(text: &str) -> String {
    without(text, &CLOCKS, &[Seconds, Duration])
}

/// `text` without ages and running seconds. "Book 09:00" and "Snooze 30 min" stay as they are.
pub fn without_ticking(text: &str) -> String {
    without(text, &RUNNING_CLOCKS, &[Seconds])
}

fn without(text: &str, clocks: &Pattern, bare_units: &[Class]) -> String {
    static LIST: LazyLock<WordList<Class>> = LazyLock::new(|| WordList::new(AGES));
    let clocks = may_hold_a_clock(text).then(|| clocks.as_ref()).flatten();
    let rest = clocks.map_or(text.into(), |clocks| clocks.replace_all(text, ""));
    let words = Words::of(&rest);
    let parts = LIST.read(&words);
    let class = |at: usize| parts.get(at).and_then(|part| part.1);
    let is_number = |at: usize| parts.get(at).is_some_and(|part| part.0.starts_with(|c: char| c.is_ascii_digit()));
    let mut kept = vec![true; parts.len()];
    for at in (0..parts.len()).filter(|&at| matches!(class(at), Some(Seconds | Duration | Unit | Moment))) {
        let is_counted = at > 0 && is_number(at - 1);
        let leads = |before: &usize| matches!(class(*before), Some(Few | Ago | Filler));
        let first = at - usize::from(is_counted);
        let first = (0..first).rev().take_while(leads).last().unwrap_or(first);
        let last = at + usize::from(class(at + 1) == Some(Ago));
        // "1 hour 5 minutes ago", "vor 1 Stunde 5 Minuten".
        let goes_on = is_number(at + 1) && class(at + 3) == Some(Ago) || first > 0 && !kept[first - 1];
        let is_age = (first..=last).any(|at| class(at) == Some(Ago)) || (is_counted && goes_on);
        if class(at) == Some(Moment) {
            kept[at] = false;
        } else if is_age || (is_counted && class(at).is_some_and(|class| bare_units.contains(&class))) {
            kept[first..=last].fill(false);
        }
    }
    if rest == text && !kept.contains(&false) {
        return text.to_owned();
    }
    parts.iter().zip(kept).filter_map(|(part, kept)| kept.then_some(part.0)).collect::<Vec<_>>().join(" ")
}

/// Spares most text the pattern, which costs about a microsecond a character.
fn may_hold_a_clock(text: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let ends_a_number = |(at, _)| text[..at].trim_end().ends_with(is_digit);
    text.match_indices([':', 's', 'm', 'h', 'd']).any(ends_a_number)
        || text.split(|c| !is_digit(c)).any(|digits| digits.len() == 13)
}

/// The first time of day in `text` that has no seconds, in minutes.
pub fn time_of_day(text: &str) -> Option<u32> {
    let time = |word: &str| {
        let (hours, minutes) = word.trim_matches(':').split_once(':').filter(|(_, minutes)| minutes.len() == 2)?;
        Some(u32::from(hours.parse::<u8>().ok()?) * 60 + minutes.parse::<u32>().ok()?)
    };
    let minutes = text.split(|c: char| !c.is_ascii_digit() && c != ':').find_map(time)?;
    let is_afternoon = Words::of(text).iter().any(|word| word == "pm");
    Some(minutes + if is_afternoon { 12 * 60 } else { 0 })
}

/// Whether one such time can have become the other as a clock runs on, or as minutes and seconds run down.
pub fn has_ticked(was: u32, now: u32) -> bool {
    let are_round = was.is_multiple_of(5) && now.is_multiple_of(5);
    (was..=was + 2).contains(&now) || (!are_round && (now..now + 30).contains(&was))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_go_and_other_numbers_stay() {
        let times = "12:03|9:59:01 PM|2026-01-02T03:04:05.678Z|3s ago|in 5 minutes|a few seconds ago|just now|\
                     2 HOURS ago|1.5 h|yesterday|1767225600000";
        for time in times.split('|') {
            assert_eq!(without_times(&format!("Seen {time}")), "seen", "{time}");
        }
        for text in ["Order 17", "Pay $10.50", "3 kettles", "Room 4D", "2026-01-02", "5月3日", "vor Ort"] {
            assert_eq!(without_times(text), text);
        }
    }

    #[test]
    fn ages_go_in_the_main_languages_and_appointments_stay() {
        let ages = "5 minutes ago|an hour ago|3 weeks ago|5m ago|vor 5 Minuten|vor einer Stunde|gerade eben|\
                    il y a 2 heures|hace 3 días|há 5 minutos|2 ore fa|5 minuten geleden|минуту назад|5 минут назад|\
                    5分钟前|3時間前|5분 전|5 dakika önce|1 hour 5 minutes ago";
        for age in ages.split('|') {
            assert_eq!(
                [without_ticking, without_times].map(|without| without(&format!("Nr 17 seen {age}"))),
                ["nr 17 seen"; 2],
                "{age}"
            );
        }
        for name in ["Book 09:00", "Book 9:00 PM", "Snooze 30 min", "Deliver in 2 days", "Rent for 2h"] {
            assert_eq!(without_ticking(name), name);
        }
    }
}
