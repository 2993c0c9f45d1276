//! The words that tell a secret: in a field's name or label, a header's name, or a key in a body.
//!
//! Case, accents and separators do not count, so `api key` stands for `apiKey`, `API_KEY` and `X-Api-Key`.
//! The translations are model-translated. `docs/words.md` is generated from this table.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// Names a secret, also as the end of a compound: `csrfmiddlewaretoken`, `Einmalpasswort`.
    Secret,
    /// Names a secret as a word of its own, unless something else says that the field is an ordinary one.
    Short,
    /// Names a secret only as the whole name.
    Alone,
    /// Names a card's expiry, the one secret that is chosen from a list.
    Expiry,
    /// Names a secret in a header or a body, but not in a form: a field "Signature" holds the end of an e-mail.
    Protocol,
    /// The same, only as the whole name.
    ProtocolAlone,
    /// May follow a secret's name in a key: `password_confirmation`.
    Suffix,
    /// Straight after a secret's name, it makes that the topic and not the value: "Token name".
    Topic,
    /// The same, at the start: "Name on credit card".
    TopicFirst,
    /// Names a value that only looks like a secret, by its words, its boxes or its check digit.
    Ordinary,
}

use Class::*;

/// Each row is a class and its terms, separated by commas.
pub const VOCABULARY: &[(Class, &str)] = &[
    // English
    (Secret, "password, passwd, pwd, passphrase, passcode, secret, token, jwt, csrf, xsrf, security answer"),
    (Secret, "api key, access key, secret key, private key, auth key, subscription key, functions key, app key"),
    (Secret, "application key, master key, encryption key, signing key, consumer key, license key, licence key"),
    (Secret, "account key, shared key, session key, recovery key, seed phrase, recovery phrase, mnemonic phrase"),
    (Secret, "otp, otp code, one time code, verification code, verify code, security code, authentication code"),
    (Secret, "auth code, authenticator code, sms code, recovery code, backup code, login code, sign in code"),
    (Secret, "2fa code, mfa code, two factor code, two step code"),
    (Secret, "cvv, cvc, card number, cc number, cc num, card verification"),
    (Short, "pin, pin code, mfa, 2fa, two factor, confirmation code, access code, digit code, csc, cvn"),
    (Short, "credit card, debit card, card no, card num, card code"),
    (Alone, "pass, pw, tan"),
    (Expiry, "cc exp, card exp, card expiry, card expiration, card expiry date, card expiration date, mm yy"),
    (Expiry, "exp month, exp year, expiry month, expiry year, expiration month, expiration year, cc month, cc year"),
    (Protocol, "authorization, credential, credentials, signature, session id, sess id, cookie, saml response"),
    (Protocol, "assertion, code verifier"),
    (ProtocolAlone, "auth, x auth, sid, session, sig, bearer"),
    (Suffix, "confirmation, confirm, new, old, current, repeat, again, hash, verify, value"),
    (Topic, "name, label, title, description, note, hint, question, type, holder, owner, scope, scopes, length"),
    (Topic, "limit, count, amount, symbol, address, url, endpoint, lifetime, expiry, expiration, policy, prefix"),
    (TopicFirst, "name of, name on, name for, search, filter"),
    (Ordinary, "page token, next token, continuation token, allow credentials, secret santa, map pin, dd mm yy"),
    (Ordinary, "postcode, postal, zip, promo, promotion, coupon, voucher, discount, referral, quantity, qty"),
    (Ordinary, "order number, order no, order id, order reference, invoice number, tracking, serial number, imei"),
    (Ordinary, "booking confirmation, booking reference, loyalty card, library card, barcode, birth, dob, sort code"),
    // German
    (Secret, "passwort, kennwort, geheimzahl, geheimnis, api schlüssel, zugriffsschlüssel, privater schlüssel"),
    (Secret, "geheimer schlüssel, lizenzschlüssel, einmalcode, bestätigungscode, sicherheitscode, verifizierungscode"),
    (Secret, "authentifizierungscode, wiederherstellungscode, kartennummer, prüfnummer, kartenprüfziffer"),
    (Short, "kreditkarte, prüfziffer, sms tan, mtan"),
    (Expiry, "ablaufmonat, ablaufjahr, mm jj"),
    (TopicFirst, "name des, name der, name auf"),
    (Ordinary, "postleitzahl, plz, gutscheincode, rabattcode, aktionscode, bestellnummer, auftragsnummer"),
    (Ordinary, "sendungsnummer, kundenkartennummer, geburtsdatum, tt mm jj"),
    // French
    (Secret, "mot de passe, phrase secrète, code confidentiel, jeton, clé api, clé d'api, clé secrète, clé privée"),
    (Secret, "clé d'accès, code de vérification, code de sécurité, code à usage unique, code d'authentification"),
    (
        Secret,
        "code de récupération, code sms, cryptogramme, numéro de carte, numéro de la carte, numéro de votre carte",
    ),
    (Short, "mdp, carte bancaire, carte de crédit, code de confirmation, code de validation"),
    (Expiry, "mois d'expiration, année d'expiration, mm aa"),
    (TopicFirst, "nom du, nom de, nom sur, titulaire"),
    (Ordinary, "code postal, code de réduction, numéro de commande, numéro de suivi, carte de fidélité, naissance"),
    (Ordinary, "jj mm aa, dd mm aa, gg mm aa"),
    // Spanish
    (Secret, "contraseña, secreto, clave api, clave de api, clave secreta, clave privada, clave de acceso"),
    (Secret, "código de verificación, código de seguridad, código de un solo uso, código de autenticación"),
    (Secret, "código de recuperación, código sms, número de tarjeta, número de la tarjeta"),
    (Short, "tarjeta de crédito, tarjeta de débito, código de confirmación"),
    (Alone, "clave"),
    (Expiry, "mes de vencimiento, año de vencimiento, mes de caducidad, año de caducidad"),
    (TopicFirst, "nombre de, nombre del, nombre en, titular"),
    (Ordinary, "promocional, descuento, cupón, número de pedido, número del pedido, nacimiento"),
    // Portuguese
    (Secret, "palavra passe, segredo, chave api, chave de api, chave da api, chave secreta, chave privada"),
    (Secret, "chave de acesso, código de verificação, código de segurança, código de autenticação"),
    (Secret, "número do cartão, número de cartão"),
    (Short, "senha, cartão de crédito, código de confirmação"),
    (Expiry, "validade do cartão, mês de validade, ano de validade"),
    (TopicFirst, "nome do, nome da, nome no"),
    (Ordinary, "cep, cupom, desconto, número do pedido, nascimento"),
    // Italian
    (Secret, "parola d'ordine, segreto, chiave api, chiave segreta, chiave privata, chiave di accesso"),
    (
        Secret,
        "codice di verifica, codice di sicurezza, codice monouso, numero carta, numero della carta, numero di carta",
    ),
    (Short, "carta di credito, codice di conferma"),
    (Expiry, "mese di scadenza, anno di scadenza"),
    (TopicFirst, "nome del, nome della, nome sulla, titolare"),
    (Ordinary, "cap, codice postale, promozionale, sconto, numero ordine, numero d'ordine, nascita"),
    // Dutch
    (Secret, "wachtwoord, api sleutel, geheime sleutel, privésleutel, toegangssleutel, verificatiecode"),
    (Secret, "beveiligingscode, eenmalige code, bevestigingscode, kaartnummer, creditcardnummer"),
    (Expiry, "vervalmaand, vervaljaar"),
    (TopicFirst, "naam van, naam op"),
    (Ordinary, "kortingscode, actiecode, bestelnummer, ordernummer, geboortedatum"),
    // Swedish, Danish and Norwegian
    (Secret, "lösenord, adgangskode, passord, api nyckel, api nøgle, api nøkkel, kortnummer, engångskod, engangskode"),
    (Secret, "säkerhetskod, sikkerhedskode, sikkerhetskode, verifieringskod, bekræftelseskode, bekreftelseskode"),
    (Ordinary, "postnummer, rabattkod, rabatkode, rabattkode, ordrenummer"),
    // Polish
    (Secret, "hasło, klucz api, klucz prywatny, kod weryfikacyjny, kod bezpieczeństwa, kod zabezpieczający"),
    (Secret, "kod jednorazowy, kod sms, numer karty"),
    (Expiry, "miesiąc ważności, rok ważności, mm rr"),
    (Ordinary, "kod pocztowy, kod rabatowy, kod promocyjny, numer zamówienia, dd mm rr"),
    // Turkish
    (Secret, "şifre, şifreniz, şifresi, parola, api anahtarı, gizli anahtar, doğrulama kodu, güvenlik kodu"),
    (Secret, "kart numarası"),
    (Ordinary, "posta kodu, indirim kodu, promosyon kodu, sipariş numarası"),
    // Russian and Ukrainian
    (Secret, "пароль, пароля, токен, секрет, api ключ, ключ api, секретный ключ, закрытый ключ, ключ доступа"),
    (Secret, "код подтверждения, проверочный код, код безопасности, одноразовый код, код из смс, код из sms"),
    (Secret, "номер карты, номер банковской карты, код підтвердження, код безпеки, номер картки"),
    (Short, "пин"),
    (Expiry, "срок действия карты, мм гг"),
    (Ordinary, "индекс, індекс, промокод, номер заказа, номер замовлення, дд мм гг"),
    // Arabic and Hindi
    (Secret, "كلمة المرور, كلمة السر, الرقم السري, مفتاح api, رمز التحقق, رمز الأمان, رمز الوصول, رقم البطاقة"),
    (Ordinary, "الرمز البريدي, رمز الخصم, رقم الطلب"),
    (Secret, "पासवर्ड, ओटीपी, टोकन, api कुंजी, सत्यापन कोड, सुरक्षा कोड, कार्ड नंबर, कार्ड संख्या"),
    (Ordinary, "पिन कोड, प्रोमो कोड, ऑर्डर नंबर"),
    // Indonesian and Vietnamese
    (Secret, "kata sandi, kunci api, kode verifikasi, kode keamanan, nomor kartu"),
    (Ordinary, "kode pos, nomor pesanan"),
    (Secret, "mật khẩu, khóa api, mã xác minh, mã xác thực, mã bảo mật, số thẻ"),
    (Ordinary, "mã bưu chính, mã giảm giá, mã đơn hàng"),
    // Chinese
    (
        Secret,
        "密码, 密碼, 口令, 密钥, 密鑰, 金鑰, 私钥, 令牌, 验证码, 驗證碼, 校验码, 动态码, 安全码, 安全碼, 卡号, 卡號",
    ),
    (Expiry, "卡有效期"),
    (Topic, "名称, 名稱, 提示"),
    (Ordinary, "邮政编码, 邮编, 郵遞區號, 优惠码, 優惠碼, 折扣码, 订单号, 订单编号, 訂單編號, 会员卡号"),
    // Japanese
    (Secret, "パスワード, パスコード, 暗証番号, トークン, シークレット, apiキー, アクセスキー, 秘密鍵"),
    (Secret, "認証コード, 確認コード, 認証番号, ワンタイムコード, セキュリティコード, カード番号"),
    (Expiry, "カード有効期限, カードの有効期限"),
    (Topic, "名, のヒント"),
    (Ordinary, "郵便番号, クーポン, プロモーション, 注文番号"),
    // Korean
    (Secret, "비밀번호, 암호, 토큰, api 키, 비밀 키, 액세스 키, 인증번호, 인증 코드, 보안 코드, 카드 번호"),
    (Expiry, "카드 유효기간"),
    (Topic, "이름, 화폐"),
    (Ordinary, "우편번호, 쿠폰, 프로모션, 주문번호"),
];
