//! `pagerank [PAGES]` ranks the pages of a sparse graph, and checks the ranks against the CPU. Then it
//! spoils one link, to show the error that a bad index gives.

#![forbid(unsafe_code)]

use clhpp::{Buffer, CommandQueue, Context, EnqueueArgs, ErrorKind};

clhpp::kernels! {
    safe mod pagerank = "examples/kernels/pagerank.cl";
}

const DAMPING: f32 = 0.85;
const ROUNDS: usize = 20;

/// The links into `page` come from `sources[starts[page]..starts[page + 1]]`.
struct Graph {
    starts: Vec<u32>,
    sources: Vec<u32>,
}

impl Graph {
    /// Each page links to between one and eight others, and prefers those with low numbers.
    fn random(pages: usize) -> Self {
        let mut state: u64 = 1;
        let mut below = |limit: usize| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize % limit
        };
        let mut incoming: Vec<Vec<u32>> = vec![Vec::new(); pages];
        for source in 0..pages as u32 {
            for _ in 0..=below(8) {
                let limit: usize = below(pages) + 1;
                incoming[below(limit)].push(source);
            }
        }
        let mut starts: Vec<u32> = vec![0];
        for links in &incoming {
            starts.push(starts[starts.len() - 1] + links.len() as u32);
        }
        Self { starts, sources: incoming.concat() }
    }

    fn ranks_on_cpu(&self) -> Vec<f32> {
        let pages: usize = self.starts.len() - 1;
        let mut degrees: Vec<f32> = vec![0.0; pages];
        self.sources.iter().for_each(|&source| degrees[source as usize] += 1.0);
        let mut ranks: Vec<f32> = vec![1.0 / pages as f32; pages];
        for _ in 0..ROUNDS {
            let next = self.starts.windows(2).map(|ends| {
                let links = self.sources[ends[0] as usize..ends[1] as usize].iter();
                let sum: f32 =
                    links.map(|&from| ranks[from as usize] / degrees[from as usize]).sum();
                (1.0 - DAMPING) / pages as f32 + DAMPING * sum
            });
            ranks = next.collect();
        }
        ranks
    }

    fn ranks(&self, kernels: &pagerank::Kernels, queue: &CommandQueue) -> clhpp::Result<Vec<f32>> {
        let (context, pages) = (queue.context()?, self.starts.len() - 1);
        let starts = Buffer::from_slice(context, &self.starts)?;
        let sources = Buffer::from_slice(context, &self.sources)?;
        let degrees = Buffer::<u32>::zeroed(context, pages)?;
        let mut ranks = Buffer::from_slice(context, &vec![1.0 / pages as f32; pages])?;
        let mut next = Buffer::<f32>::zeroed(context, pages)?;

        kernels.count_links(EnqueueArgs::new(queue, self.sources.len()), &sources, &degrees)?;
        for _ in 0..ROUNDS {
            let range = EnqueueArgs::new(queue, pages);
            kernels.spread(range, &starts, &sources, &degrees, &ranks, &next, DAMPING)?;
            std::mem::swap(&mut ranks, &mut next);
        }
        // If any of these launches met a bad index, this gives its error.
        ranks.read_to_vec(queue)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pages: usize = std::env::args().nth(1).map_or(Ok(100_000), |text| text.parse())?;
    if !(1..=10_000_000).contains(&pages) {
        return Err("PAGES must be from 1 to 10000000".into());
    }
    let kernels = pagerank::Kernels::build(Context::get_default()?)?;
    let (queue, mut graph) = (CommandQueue::get_default()?, Graph::random(pages));

    let (ranks, expected) = (graph.ranks(&kernels, queue)?, graph.ranks_on_cpu());
    let is_close = |page: &usize| (ranks[*page] - expected[*page]).abs() <= 1e-4 * expected[*page];
    if let Some(page) = (0..pages).find(|page| !is_close(page)) {
        return Err(format!("page {page} has rank {}, not {}", ranks[page], expected[page]).into());
    }
    println!("{pages} ranks from {} links match the CPU", graph.sources.len());

    graph.sources[0] = pages as u32;
    match graph.ranks(&kernels, queue) {
        Err(error) if error.kind() == ErrorKind::KernelFault => {
            println!("With a bad link: {error}")
        }
        Err(error) => return Err(error.into()),
        Ok(_) => return Err("a link from a page that does not exist gave no error".into()),
    }
    Ok(())
}
