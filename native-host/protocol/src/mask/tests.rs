use proptest::prelude::*;

use super::*;

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(masked(text), expected.replace('•', MASK));
}

#[test]
fn in_urls_and_forms() {
    check(
        "https://a.test/x?q=tea&access_token=abc123&p=2#id_token=zz",
        "https://a.test/x?q=tea&access_token=•&p=2#id_token=•",
    );
    check("https://ann:hunter2@a.test/", "https://ann:•@a.test/");
    check("user%5Bpassword%5D=a%20b&user[pin]=1&name=x", "user%5Bpassword%5D=•&user[pin]=•&name=x");
    check("/login?next=%2Fa%3Ftoken%3Dabc%26b%3D1", "/login?next=%2Fa%3Ftoken%3D•%26b%3D1");
    check("/cb?code=0123456789abcdef0&key=name&code=GB", "/cb?code=•&key=name&code=GB");
}

#[test]
fn keys_go_by_many_names() {
    check("masterKey=a&password_new=b&sortKey=c", "masterKey=•&password_new=•&sortKey=c");
    let shown = ["X-Parse-Client-Key", "DD-APPLICATION-KEY", "Sec-WebSocket-Key", "Idempotency-Key"]
        .map(|name| Mask::default().header(name, "value"));
    assert_eq!(shown, [MASK, MASK, "value", "value"]);
}

#[test]
fn one_vocabulary_serves_fields_headers_and_bodies() {
    for name in "api_key accessToken client_secret Passwort Kreditkartennummer mot_de_passe contraseña codigoDeVerificacion \
                 numero_carta wachtwoord hasło пароль 密码 暗証番号 인증번호 पासवर्ड cvv2 exp_month userPin password_confirmation"
        .split(' ')
    {
        assert!(Clues::of([name]).name_a_secret(), "the field {name}");
        assert_eq!(Mask::default().header(&format!("X-{name}"), "x"), MASK, "the header {name}");
        check(&format!(r#"{{"{name}":"x","n":1}}"#), &format!(r#"{{"{name}":"•","n":1}}"#));
        let encoded: String = url::form_urlencoded::byte_serialize(name.as_bytes()).collect();
        for name in [name, &encoded] {
            check(&format!("a=1&{name}=x&n=1"), &format!("a=1&{name}=•&n=1"));
        }
    }
    for name in "postcode promo_code orderNumber Postleitzahl Gutscheincode code_postal código_promocional 郵便番号 \
                 промокод token_name max_tokens shipping resenha passenger secretary"
        .split(' ')
    {
        assert!(!Clues::of([name]).name_a_secret() && !is_secret_name(name), "{name}");
    }
}

#[test]
fn a_label_about_a_secret_asks_for_none() {
    let asks = |labels: &[&str]| Clues::of(labels).name_a_secret();
    for label in ["Password (hint: your dog)", "Enter the 6-digit code", "PIN code", "Expiry (MM/YY)", "请输入验证码"]
    {
        assert!(asks(&[label]), "{label}");
    }
    for label in
        ["Password hint", "Name on credit card", "Nom du jeton", "Signature", "Date (DD/MM/YY)", "Boarding pass"]
    {
        assert!(!asks(&[label]), "{label}");
    }
    assert!(!asks(&["PIN code", "postal_code"]) && asks(&["Password", "postal_code"]));
}

#[test]
fn a_card_number_is_told_by_its_check_digit() {
    check("n=4242424242424242&m=4242+4242+4242+4242&x=1", "n=•&m=•&x=1");
    check("paid with 3782 822463 10005 12/30, then 5555-5555-5555-4444.", "paid with • 12/30, then •.");
    check(r#"{"a":"4242424242424242","b":4242424242424242}"#, r#"{"a":"•","b":"•"}"#);
    for text in [
        "4242424242424241 1767225600004 0.4242424242424242 490154203237518",
        "/orders/4242424242424242?id=4242424242424242",
        r#"{"orderNumber":"4242424242424242","user_id":4242424242424242,"x":4242424242424242.5}"#,
    ] {
        assert_eq!(masked(text), text);
    }
    assert_eq!(without_cards("Use 4242 4242 4242 4242 today"), Some(format!("Use {MASK} today")));
}

#[test]
fn in_json_and_objects() {
    check(
        r#"{"user":"ann","Password": "a\"b\\","pin":1234,"auth":{"apiKey":"k"}}"#,
        r#"{"user":"ann","Password": "•","pin":"•","auth":{"apiKey":"•"}}"#,
    );
    check(r#"{"body":"{\"token\":\"a\\\"b\",\"n\":1}"}"#, r#"{"body":"{\"token\":\"•\",\"n\":1}"}"#);
    check(r#"{"secret":["a", "b"],"hasPassword":true}"#, r#"{"secret":["•"],"hasPassword":true}"#);
    check("{client_secret: 'x y', n: 1}", "{client_secret: '•', n: 1}");
}

#[test]
fn nothing_in_a_json_string_runs_past_its_end() {
    for text in [r#"{"label":"Password:","next":"x"}"#, r#"["<secret>",1,"token='"]"#, r#"{"pin":"","a":"b"}"#] {
        assert_eq!(masked(text), text);
    }
    check(
        r#"["Cookie: a=\"b\"",{"user[pin]":7},"?token=a\u0026b=1"]"#,
        r#"["Cookie: •\"b\"",{"user[pin]":"•"},"?token=•&b=1"]"#,
    );
}

#[test]
fn a_lone_json_string_stays_one() {
    check(r#""pw\":\"4name=""#, r#""pw\":\"•""#);
}

#[test]
fn a_long_text_is_read_once() {
    check(&"token%3Da%26".repeat(20_000), &"token%3D•%26".repeat(20_000));
    check(&"pw:{".repeat(60_000), &"pw:{".repeat(60_000));
}

#[test]
fn in_markup_and_prose() {
    check("<password>x y</password><b>z</b>", "<password>•</password><b>z</b>");
    check(
        r#"<input name="csrf_token" value="abc"><meta name=csrf-token content=d>"#,
        r#"<input name="csrf_token" value="•"><meta name=csrf-token content=•>"#,
    );
    check("name=\"password\"\r\n\r\na b\r\n--x", "name=\"password\"\r\n\r\n•\r\n--x");
    check("sent Authorization: Basic YTpi\nthen", "sent Authorization: •\nthen");
    check("with Bearer abcdefgh12 and eyJhbGc.eyJzdWI.c2ln.", "with Bearer • and •");
}

#[test]
fn ordinary_text_stays() {
    for text in [
        "Unexpected token '<' in JSON",
        "?author=ann&max_tokens=5&pageToken=abc",
        "https://a.test:8080/token/1",
        "passport: 1",
    ] {
        assert_eq!(masked(text), text);
    }
}

#[test]
fn headers_keep_their_shape_and_teach_their_values() {
    let mut mask = Mask::default();
    let check = |name, value, expected: &str| assert_eq!(mask.header(name, value), expected.replace('•', MASK));
    check("Cookie", "a=1; b=2", "a=•; b=•");
    check("set-cookie", "a=1; Path=/", "a=•; Path=/");
    check("Authorization", "Bearer x", "Bearer •");
    check("X-Api-Key", "x", "•");
    check("Access-Control-Allow-Credentials", "true", "true");
    mask.learn_header("Authorization", "Bearer 0123456789");
    mask.learn_header("Cookie", "theme=darkest-blue; sid=abcdefgh");
    assert_eq!(mask.text("0123456789 abcdefgh darkest-blue"), format!("{MASK} {MASK} darkest-blue"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn json_stays_json_and_loses_its_secret(secret in "\\PC{0,20}", nested: bool) {
        let mut json = serde_json::json!({ "password": format!("{secret}MARK"), "after": 1 }).to_string();
        if nested {
            json = serde_json::json!({ "body": json }).to_string();
        }
        let masked = masked(&json);
        prop_assert!(!masked.contains("MARK") && masked.contains("after"));
        prop_assert!(serde_json::from_str::<serde_json::Value>(&masked).is_ok());
    }

    #[test]
    fn any_text_is_read_to_its_end(text in "(token|name=|%3D|://|Bearer |eyJ|[\\[\\]\"'\\\\:=@<>,% é]|\r\n){0,30}") {
        prop_assert!(masked(&text).len() <= text.len() * (MASK.len() + 2));
    }
}
