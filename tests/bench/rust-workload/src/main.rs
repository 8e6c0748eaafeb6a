//! A toy image service on Tokio that logs its spans as JSON lines. The bundled sample is its output:
//!
//!     cargo run --release -- 300 | zstd -19 > gallery.jsonl.zst

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::Semaphore;
use tokio::time::sleep;
use tracing::{debug, error, info, info_span, warn, Instrument};
use tracing_subscriber::fmt::format::FmtSpan;

/// A number below `bound` that is the same for the same request and purpose.
fn draw(request: u64, purpose: u64, bound: u64) -> u64 {
    let mixed = (request * 31 + purpose + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) / 1024 % bound
}

fn compute(microseconds: u64) {
    let start = Instant::now();
    while start.elapsed() < Duration::from_micros(microseconds) {
        std::hint::spin_loop();
    }
}

async fn query(pool: &Semaphore, table: &str, milliseconds: u64) {
    async {
        let _connection = pool.acquire().instrument(info_span!("pool.acquire")).await;
        sleep(Duration::from_millis(milliseconds)).await;
        compute(120);
    }
    .instrument(info_span!("db.query", table))
    .await
}

async fn fetch(request: u64, shard: u64) {
    async {
        if draw(request, 10 + shard, 25) == 0 {
            warn!(shard, attempt = 1, "the store timed out");
            sleep(Duration::from_millis(40)).await;
        }
        sleep(Duration::from_millis(2 + draw(request, shard, 5))).await;
    }
    .instrument(info_span!("store.get", shard))
    .await
}

async fn thumbnail(request: u64) {
    if draw(request, 2, 3) != 0 {
        debug!("cache hit");
        return compute(200 + draw(request, 3, 150));
    }
    info!("cache miss");
    fetch(request, request % 4).await;
    info_span!("decode", format = "jpeg").in_scope(|| compute(900 + draw(request, 4, 900)));
    info_span!("resize", width = 320).in_scope(|| compute(600 + draw(request, 5, 300)));
}

async fn album(request: u64, pool: &Semaphore) {
    query(pool, "albums", 1 + draw(request, 2, 3)).await;
    let covers: Vec<_> = (0..3).map(|shard| tokio::spawn(fetch(request, shard).in_current_span())).collect();
    for cover in covers {
        cover.await.expect("a fetch does not panic");
    }
    info_span!("render").in_scope(|| compute(400 + draw(request, 3, 400)));
}

async fn upload(request: u64, pool: &Semaphore) {
    info_span!("checksum").in_scope(|| compute(1500 + draw(request, 2, 2500)));
    if draw(request, 3, 8) == 0 {
        return error!(bytes = 20_000_000 + draw(request, 4, 9_000_000), "the image is too large");
    }
    query(pool, "images", 10 + draw(request, 5, 14)).await;
}

async fn serve(request: u64, pool: Arc<Semaphore>) {
    match draw(request, 1, 10) {
        0..=5 => thumbnail(request).instrument(info_span!("GET /thumbnail", request)).await,
        6..=8 => album(request, &pool).instrument(info_span!("GET /album", request)).await,
        _ => upload(request, &pool).instrument(info_span!("POST /upload", request)).await,
    }
}

fn main() -> std::io::Result<()> {
    let n_requests: u64 = std::env::args().nth(1).and_then(|text| text.parse().ok()).unwrap_or(300);
    tracing_subscriber::fmt()
        .json()
        .with_max_level(tracing::Level::DEBUG)
        .with_span_events(FmtSpan::FULL)
        .with_thread_ids(true)
        .with_file(true)
        .with_line_number(true)
        .init();

    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_time().build()?;
    let pool = Arc::new(Semaphore::new(2));
    info!(n_requests, "listening");
    let served: Vec<_> = (0..n_requests)
        .map(|request| {
            std::thread::sleep(Duration::from_micros(draw(request, 0, 4000)));
            runtime.spawn(serve(request, pool.clone()))
        })
        .collect();
    for request in served {
        runtime.block_on(request)?;
    }
    Ok(())
}
