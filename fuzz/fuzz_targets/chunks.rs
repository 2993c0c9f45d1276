//! A message comes out only of one link's parts, numbered from 0 with none missing.
#![no_main]

use tabhand_protocol::chunk::{self, Assembler, Packet};

libfuzzer_sys::fuzz_target!(|parts: Vec<(u8, u8, bool, &str)>| {
    let (mut assembler, mut pending) = (Assembler::default(), <[Vec<&str>; 3]>::default());
    for (link, index, last, text) in parts {
        let (link, index) = (u32::from(link % 3), u32::from(index % 4));
        let earlier = std::mem::take(&mut pending[link as usize]);
        let (is_due, so_far) = (earlier.len() == index as usize, [earlier, vec![text]].concat());
        match assembler.push(link, index, last, text) {
            Err(_) => assert!(!is_due),
            Ok(None) => {
                assert!(is_due && !last);
                pending[link as usize] = so_far;
            }
            Ok(Some(message)) => {
                assert!(is_due && last && message == so_far.concat());
                let again: Vec<_> = chunk::split(link, &message).collect();
                assert_eq!(again, [Packet::Part { link, index: 0, last, text: message }]);
            }
        }
    }
});
