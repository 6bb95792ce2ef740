//! What safe launches cost on the host.

use std::cell::Cell;
use std::time::Instant;

use clhpp::{AnyArg, Buffer, CommandQueue, EnqueueArgs, Kernel, Local};
use safe_launches::Result;
use safe_launches::source::Source;

const SOURCE: &str = "
    kernel void proved(global const uint *at, global const uint *x, global uint *y) {
        size_t i = get_global_id(0);
        y[i] = x[i] + at[i];
    }
    kernel void checked(global const uint *at, global const uint *x, global uint *y) {
        size_t i = get_global_id(0);
        y[i] = x[at[i]];
    }";
const ATTENTION: &str = include_str!("../../../../../support/kernels/safe/attention.cl");

clhpp::kernels! {
    mod plain = "../../support/kernels/safe/attention.cl";
    safe mod module = "../../support/kernels/safe/attention.cl";
}

const LENGTH: usize = 64;
const ROUNDS: usize = 501;
/// Launches that are timed together, and are few enough not to fill a driver's queue.
const BATCH: usize = 16;

type Step<'a> = &'a dyn Fn() -> clhpp::Result<()>;

/// The median microseconds that `work` gives for each of `launches`, which take turns.
fn medians(launches: [Step; 2], work: impl Fn(Step) -> clhpp::Result<f64>) -> Result<[f64; 2]> {
    let mut times: [Vec<f64>; 2] = Default::default();
    for round in 0..ROUNDS {
        for which in [round % 2, 1 - round % 2] {
            times[which].push(work(launches[which])?);
        }
    }
    Ok(times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    }))
}

fn microseconds(work: impl FnOnce() -> clhpp::Result<()>) -> clhpp::Result<f64> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64() * 1e6)
}

/// The microseconds for one launch of a batch.
fn enqueue(queue: &CommandQueue, launch: Step) -> clhpp::Result<f64> {
    let time = microseconds(|| (0..BATCH).try_for_each(|_| launch()))?;
    queue.finish().map(|()| time / BATCH as f64)
}

/// Prints the time to enqueue a kernel of real size, with another position each time.
fn attention(queue: &CommandQueue) -> Result<()> {
    let context = queue.context()?;
    let (plain, module) = (plain::Kernels::build(context)?, module::Kernels::build(context)?);
    let generated = Source::new(ATTENTION).build_safe(context)?.kernel("attention")?;
    let zeros = || Buffer::<f32>::zeroed(context, 1024);
    let (q, k, v, s, out) = (zeros()?, zeros()?, zeros()?, zeros()?, zeros()?);
    let (count, range) = (Cell::new(0_i32), || EnqueueArgs::new(queue, 16).local(4));
    let (next, shared) = (|| count.replace(count.get() + 1) % 61, || Local::<f32>::new(4));
    // SAFETY: the safe launches show that these arguments stay in bounds.
    let raw = || unsafe {
        plain.attention(range(), &q, &k, &v, &s, &out, shared(), 1, next(), 64, 4, 2, 4)
    };
    let typed =
        || module.attention(range(), &q, &k, &v, &s, &out, shared(), 1, next(), 64, 4, 2, 4);
    let untyped = || {
        let arguments: [AnyArg; 12] = [
            (&q).into(),
            (&k).into(),
            (&v).into(),
            (&s).into(),
            (&out).into(),
            shared().into(),
            1.into(),
            next().into(),
            64.into(),
            4.into(),
            2.into(),
            4.into(),
        ];
        generated.launch(range(), &arguments)
    };
    for (label, launch) in
        [("attention: module", &typed as Step), ("attention: SafeProgram", &untyped)]
    {
        let [plain, safe] = medians([&raw, launch], |launch| enqueue(queue, launch))?;
        println!("{label:<28} {plain:>10.2} {safe:>10.2} {:>6.2}", safe - plain);
    }
    Ok(())
}

/// Prints the time to enqueue a launch, and that of a blocking read after one.
pub fn report(queue: &CommandQueue) -> Result<()> {
    let (context, source) = (queue.context()?, Source::new(SOURCE));
    let (plain, safe) = (source.build_plain(context)?, source.build_safe(context)?);
    let zeros = || Buffer::<u32>::zeroed(context, LENGTH);
    let (at, x, y) = (zeros()?, zeros()?, zeros()?);
    let arguments: [AnyArg; 3] = [(&at).into(), (&x).into(), (&y).into()];
    let read = || y.read(queue, 0, &mut [0; LENGTH]);

    println!("\n{:<28} {:>10} {:>10} {:>6}", "host", "plain, us", "safe, us", "added");
    for name in ["proved", "checked"] {
        let (plain, safe) = (Kernel::new(&plain, name)?, safe.kernel(name)?);
        let range = || EnqueueArgs::new(queue, LENGTH).local(LENGTH);
        // SAFETY: the kernel takes three such buffers. Each has an element for every work-item, and
        // `at` holds zeros.
        let raw =
            || unsafe { plain.set_arg(0, (&at, &x, &y)).and_then(|()| plain.launch(range())) };
        let launches: [Step; 2] = [&raw, &|| safe.launch(range(), &arguments)];
        let show = |what: &str, [plain, safe]: [f64; 2]| {
            let label = format!("{name}: {what}");
            println!("{label:<28} {plain:>10.2} {safe:>10.2} {:>6.2}", safe - plain);
        };
        show("enqueue", medians(launches, |launch| enqueue(queue, launch))?);
        show(
            "the next read",
            medians(launches, |launch| launch().and_then(|()| microseconds(read)))?,
        );
        let both = |launch: Step| microseconds(|| launch().and_then(|()| read()));
        show("enqueue and read", medians(launches, both)?);
    }
    attention(queue)
}
