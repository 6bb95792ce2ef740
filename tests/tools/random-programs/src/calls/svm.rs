//! Shared virtual memory. Its commands block, so none is ever in flight between steps.

use crate::model::{Queue, assert_holds};
use crate::world::{Outcome, World, say};
use clhpp::Svm;
use clhpp::grain::{Fine, Grain};
use std::cell::RefCell;

enum Either {
    Coarse(Svm<u32>),
    Fine(Svm<u32, Fine>),
}

/// The memory, and what it should hold.
pub struct Shared(RefCell<(Either, Vec<u32>)>);

pub fn create(world: &mut World) -> Outcome {
    let (queue, len, fine) = (world.pick::<Queue>()?, world.length(), world.random.one_in(2));
    say!(world, "svm{} = {len} words on {queue}, fine: {fine}", world.step);
    let words = world.words(len);
    let svm = match fine {
        true => Either::Fine(Svm::from_slice_on(&queue.handle, &words)?),
        false => Either::Coarse(Svm::from_slice_on(&queue.handle, &words)?),
    };
    world.add("svm", queue.context, Shared((svm, words).into()));
    Ok(())
}

pub fn command(world: &mut World) -> Outcome {
    let shared = world.pick::<Shared>()?;
    let queue = world.queue_for(shared.context, &[])?;
    let way = *world.random.pick(&["fill", "write", "read", "resize", "touch"]);
    say!(world, "{shared}: {way} on {queue}");
    let (svm, model) = &mut *shared.0.borrow_mut();
    match svm {
        Either::Coarse(svm) if way == "touch" => {
            touch(world, &mut svm.map(&queue.handle, ..)?, model)
        }
        Either::Fine(svm) if way == "touch" => touch(world, svm, model),
        Either::Coarse(svm) => transfer(world, way, &queue, svm, model)?,
        Either::Fine(svm) => transfer(world, way, &queue, svm, model)?,
    }
    Ok(())
}

fn touch(world: &mut World, words: &mut [u32], model: &mut [u32]) {
    assert_holds(words, model);
    model.copy_from_slice(&world.words(model.len()));
    words.copy_from_slice(model);
}

fn transfer<G: Grain>(
    world: &mut World,
    way: &str,
    Queue { handle: queue, .. }: &Queue,
    svm: &mut Svm<u32, G>,
    model: &mut Vec<u32>,
) -> Outcome {
    let range = world.range(model.len());
    let mut words = world.words(range.len());
    match way {
        "fill" => {
            svm.fill_range(queue, range.clone(), words[0])?;
            model[range].fill(words[0]);
        }
        "write" => {
            svm.write(queue, range.start, &words)?;
            model[range].copy_from_slice(&words);
        }
        "read" => {
            svm.read(queue, range.start, &mut words)?;
            assert_holds(&words, &model[range]);
        }
        _ => {
            let len = world.length();
            svm.resize_on(queue, len)?;
            model.resize(len, 0);
        }
    }
    Ok(())
}
