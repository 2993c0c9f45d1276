//! Serves the demo's one page on loopback, and counts its orders.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;
use std::time::Duration;

const PAGE: &str = include_str!("shop.html");
const FIRST_ORDER: u32 = 1042;
const LONGEST_REQUEST: u64 = 16 << 10;
const READ_DEADLINE: Duration = Duration::from_secs(30);

pub struct Shop {
    pub url: String,
    orders: Arc<AtomicU32>,
}

impl Shop {
    /// It stays open until the process ends.
    pub fn open() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let shop = Self { url: format!("http://{}/", listener.local_addr()?), orders: Arc::default() };
        let orders = shop.orders.clone();
        thread::spawn(move || {
            // A browser opens connections ahead of need, so none may hold up the next.
            for stream in listener.incoming().flatten() {
                let orders = orders.clone();
                thread::spawn(move || answer(&stream, &orders));
            }
        });
        Ok(shop)
    }

    pub fn orders(&self) -> u32 {
        self.orders.load(Ordering::SeqCst)
    }
}

fn answer(mut stream: &TcpStream, orders: &AtomicU32) -> io::Result<()> {
    stream.set_read_timeout(Some(READ_DEADLINE))?;
    let lines = BufReader::new(stream.take(LONGEST_REQUEST)).lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let (status, body) = match head.first().and_then(|line| line.rsplit_once(' ')).unwrap_or_default().0 {
        "GET /" => ("200 OK", PAGE.into()),
        "POST /orders" => ("200 OK", (FIRST_ORDER + orders.fetch_add(1, Ordering::SeqCst)).to_string()),
        _ => ("204 No Content", String::new()),
    };
    let headers =
        format!("Content-Type: text/html; charset=utf-8\r\nContent-Length: {}\r\nConnection: close", body.len());
    stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}").as_bytes())
}
