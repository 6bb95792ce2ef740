//! Commands on their way from a queue to completion.

use crate::ledger::Kind;
use crate::raw::{self, List, Out};
use crate::state::{Command, Due, Progress, State};
use crate::status::*;
use crate::work::Work;
use std::sync::Arc;

pub const COMPLETE: i32 = 0;
pub const SUBMITTED: i32 = 2;
const QUEUED: i32 = 3;
pub const MARKER: u32 = 0x11FE;
pub const BARRIER: u32 = 0x1205;
const OUT_OF_ORDER: usize = 1;

impl State {
    /// The events of the commands that have not ended, oldest first.
    pub fn pending_events(&self) -> Vec<usize> {
        self.pending.iter().map(|command| command.event).collect()
    }

    /// Lets the commands that were flushed complete.
    pub fn allow_flushed(&mut self) {
        for index in 0..self.pending.len() {
            self.pending[index].allowed |= self.status(self.pending[index].event) <= SUBMITTED;
        }
    }

    /// Lets a pending command end with this status, after those that it depends on. Says whether there was one.
    pub fn end_command(&mut self, event: usize, status: i32) -> bool {
        self.allow(event);
        let command = self.pending.iter_mut().find(|command| command.event == event);
        command.map(|command| command.final_status = status).is_some()
    }

    pub(crate) fn status(&self, event: usize) -> i32 {
        self[event].number("CL_EVENT_COMMAND_EXECUTION_STATUS") as i32
    }

    pub(crate) fn new_event(
        &mut self,
        context: usize,
        queue: usize,
        command_type: u32,
        status: i32,
    ) -> usize {
        self.clock += 1000;
        let facts = facts![
            CL_EVENT_COMMAND_EXECUTION_STATUS: status,
            CL_EVENT_COMMAND_QUEUE: queue,
            CL_EVENT_COMMAND_TYPE: command_type,
            CL_EVENT_CONTEXT: context,
        ];
        let event = self.create(Kind::Event, &[context], facts);
        if queue != 0 && self[queue].number("CL_QUEUE_PROPERTIES") & 2 != 0 {
            let now = self.clock;
            self[event].learn(facts![
                CL_PROFILING_COMMAND_QUEUED: now,
                CL_PROFILING_COMMAND_SUBMIT: now + 100,
                CL_PROFILING_COMMAND_START: now + 200,
                CL_PROFILING_COMMAND_END: now + 700,
                CL_PROFILING_COMMAND_COMPLETE: now + 800,
            ]);
        }
        event
    }

    /// Sets an event's status, and fires the callbacks that have been waiting for it.
    pub(crate) fn set_status(&mut self, event: usize, status: i32) {
        self[event].learn(facts![CL_EVENT_COMMAND_EXECUTION_STATUS: status]);
        let listeners = &mut self[event].contents.listeners;
        for (awaited, listener) in
            listeners.extract_if(.., |listener| status <= listener.0).collect::<Vec<_>>()
        {
            self.fire(
                Arc::new(move || listener(if status < 0 { status } else { awaited })),
                Some(event),
            );
        }
    }

    /// Queues a command, which keeps alive every object that the current call was given.
    pub(crate) fn enqueue(
        &mut self,
        queue: usize,
        command_type: u32,
        (count, waits): (u32, &List<usize>),
        event_out: Out<usize>,
        work: Work,
    ) -> Outcome {
        require((count == 0) == waits.0.is_none(), INVALID_EVENT_WAIT_LIST)?;
        let mut earlier = self
            .pending
            .iter()
            .filter(|command| command.queue == queue)
            .map(|command| command.event);
        let follows: Vec<usize> = if self[queue].number("CL_QUEUE_PROPERTIES") & OUT_OF_ORDER == 0 {
            earlier.next_back().into_iter().collect()
        } else if waits.is_empty() && [MARKER, BARRIER].contains(&command_type) {
            earlier.collect()
        } else {
            earlier
                .filter(|&event| self[event].number("CL_EVENT_COMMAND_TYPE") == BARRIER as usize)
                .collect()
        };
        let event = self.new_event(self[queue].context, queue, command_type, QUEUED);
        let holds = [&self.current.handles[..], &follows, &[event]].concat();
        holds.iter().for_each(|&held| self.hold(held));
        if event_out.is_null() {
            self[event].entry.references = 0;
        } else {
            event_out.set(event);
            self.current.call.returned = event;
        }
        let allowed = self.script.progress == Progress::AtOnce;
        let final_status = self.script.next_command_status.take().unwrap_or(COMPLETE);
        let waits = waits.to_vec();
        self.pending.push(Command {
            event,
            queue,
            waits,
            follows,
            holds,
            work: Some(work),
            allowed,
            final_status,
        });
        if self.current.blocking {
            self.flush(queue);
            self.wait_for(event);
        }
        Ok(())
    }

    pub(crate) fn events_in(&self, queue: usize) -> Vec<usize> {
        self.pending
            .iter()
            .filter(|command| command.queue == queue)
            .map(|command| command.event)
            .collect()
    }

    pub(crate) fn flush(&mut self, queue: usize) {
        for event in self.events_in(queue) {
            self.set_status(event, SUBMITTED);
            if self.script.progress == Progress::OnFlush {
                self.allow(event);
            }
        }
    }

    /// Makes the current call return only once this event has ended.
    pub(crate) fn wait_for(&mut self, event: usize) {
        self.allow(event);
        self.hold(event);
        self.current.awaited.push(event);
    }

    /// Lets an event's command complete, and those that it depends on.
    pub(crate) fn allow(&mut self, event: usize) {
        let mut needed = std::collections::BTreeSet::from([event]);
        for command in self.pending.iter_mut().rev() {
            if needed.contains(&command.event) {
                command.allowed = true;
                needed.extend(command.waits.iter().chain(&command.follows));
            }
        }
    }

    fn is_ready(&self, command: &Command) -> bool {
        let can_start = match &command.work {
            Some(Work::Consume(semaphores)) => semaphores
                .iter()
                .all(|&semaphore| self[semaphore].number("CL_SEMAPHORE_PAYLOAD_KHR") == 1),
            work => work.is_some(),
        };
        let mut earlier = command.waits.iter().chain(&command.follows);
        command.allowed && can_start && earlier.all(|&event| self.status(event) <= COMPLETE)
    }

    /// Runs every command that can run.
    pub(crate) fn advance(&mut self) {
        while let Some(index) = self.pending.iter().position(|command| self.is_ready(command)) {
            let work = self.pending[index].work.take().expect("a ready command has not started");
            let Command { event, final_status, ref waits, .. } = self.pending[index];
            match work {
                _ if waits.iter().any(|&wait| self.status(wait) < 0) => {
                    self.finish(event, EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
                }
                _ if final_status < 0 => self.finish(event, final_status),
                Work::Call(callback) => {
                    self.due.push(Due {
                        callback,
                        then: Box::new(move |state| state.finish(event, COMPLETE)),
                    });
                }
                work => {
                    self.perform(work);
                    self.finish(event, COMPLETE);
                }
            }
        }
    }

    fn perform(&mut self, work: Work) {
        match work {
            Work::Nothing | Work::Call(_) => {}
            Work::Copy { from, to, extent } => from.copy_to(to, extent),
            Work::Fill { to, extent, pattern } => {
                let row = pattern.repeat(extent[0] / pattern.len());
                to.rows(extent)
                    .for_each(|start| raw::copy(row.as_ptr() as usize, start, row.len()));
            }
            // A failure here has been recorded as a violation, and there is no caller left to tell.
            Work::Free(allocations) => {
                allocations.into_iter().for_each(|allocation| _ = self.release(allocation))
            }
            Work::Signal(all) => {
                all.into_iter().for_each(|one| self[one].learn(facts![CL_SEMAPHORE_PAYLOAD_KHR: 1]))
            }
            Work::Consume(all) => {
                all.into_iter().for_each(|one| self[one].learn(facts![CL_SEMAPHORE_PAYLOAD_KHR: 0]))
            }
            Work::Sequence(steps) => steps.into_iter().for_each(|step| self.perform(step)),
        }
    }

    fn finish(&mut self, event: usize, status: i32) {
        let index = self
            .pending
            .iter()
            .position(|command| command.event == event)
            .expect("it has not ended before");
        let command = self.pending.remove(index);
        self.set_status(event, status);
        command.holds.into_iter().for_each(|held| self.let_go(held));
    }
}
