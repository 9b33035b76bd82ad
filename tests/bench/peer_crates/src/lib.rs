//! Times the peers' KEMs. The benchmark loads this into its own process.

use std::hint::black_box;
use std::time::Instant;

use pqcrypto_traits::kem::SharedSecret;

fn timed<T>(seconds: &mut f64, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = black_box(work());
    *seconds = start.elapsed().as_secs_f64();
    result
}

/// Exports `$name(count, seconds)`, which runs `count` exchanges with distinct keys, writes the
/// time of all key generations, encapsulations and decapsulations, and says if the secrets agreed.
macro_rules! peer {
    ($family:ident :: $name:ident) => {
        #[no_mangle]
        pub extern "C" fn $name(count: usize, seconds: &mut [f64; 3]) -> bool {
            use $family::$name::{decapsulate, encapsulate, keypair};

            let keys: Vec<_> = timed(&mut seconds[0], || (0..count).map(|_| keypair()).collect());
            let sent: Vec<_> = timed(&mut seconds[1], || {
                keys.iter().map(|key| encapsulate(&key.0)).collect()
            });
            let received: Vec<_> = timed(&mut seconds[2], || {
                let pairs = sent.iter().zip(&keys);
                pairs.map(|(sent, key)| decapsulate(&sent.1, &key.1)).collect()
            });
            let mut pairs = sent.iter().zip(&received);
            pairs.all(|(sent, received)| sent.0.as_bytes() == received.as_bytes())
        }
    };
}

peer!(pqcrypto_mlkem::mlkem768);
peer!(pqcrypto_kyber::kyber768);
peer!(pqcrypto_saber::saber);
peer!(pqcrypto_ntru::ntruhps2048677);
peer!(pqcrypto_ntru::ntruhrss701);
peer!(pqcrypto_ntruprime::sntrup761);
peer!(pqcrypto_ntruprime::ntrulpr761);

/// As `peer!`. The keys cross as bytes, as ours and PQClean's do, so reading them is timed.
#[no_mangle]
pub extern "C" fn aws_lc_mlkem768(count: usize, seconds: &mut [f64; 3]) -> bool {
    use aws_lc_rs::kem::{DecapsulationKey, EncapsulationKey, ML_KEM_768};

    let keys: Vec<_> = timed(&mut seconds[0], || {
        let generate = |_| {
            let key = DecapsulationKey::generate(&ML_KEM_768).unwrap();
            let public = key.encapsulation_key().unwrap().key_bytes().unwrap();
            (public, key.key_bytes().unwrap())
        };
        (0..count).map(generate).collect()
    });
    let sent: Vec<_> = timed(&mut seconds[1], || {
        let read = |bytes| EncapsulationKey::new(&ML_KEM_768, bytes).unwrap();
        keys.iter().map(|key| read(key.0.as_ref()).encapsulate().unwrap()).collect()
    });
    let received: Vec<_> = timed(&mut seconds[2], || {
        let read = |bytes| DecapsulationKey::new(&ML_KEM_768, bytes).unwrap();
        let pairs = sent.iter().zip(&keys);
        pairs
            .map(|(sent, key)| read(key.1.as_ref()).decapsulate(sent.0.as_ref().into()).unwrap())
            .collect()
    });
    let mut pairs = sent.iter().zip(&received);
    pairs.all(|(sent, received)| sent.1.as_ref() == received.as_ref())
}
