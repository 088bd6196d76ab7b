use codex_continuity::thread::{
    Binding, BoundEngine, Cause, Circumstances, Decision, Mode, Opened, Tools, decide_thread,
};
use codex_continuity::transcript::Messages;

use super::state::Attempt;
use crate::chat::{Host, thread_id};
use crate::steps::{Kind, Phase, Step};
use crate::verdicts::{Breach, Sight};
use crate::world::World;

impl Attempt {
    /// `None` if the turn fails because its thread must be kept and cannot be resumed.
    pub(super) fn open(&mut self, world: &mut World, step: Step) -> Option<Phase> {
        let now = Circumstances {
            is_restricted: self.kind == Kind::Restricted,
            tools: Some(Tools {
                fingerprint: "tools".into(),
                count: usize::from(self.kind != Kind::NoTools),
            }),
            engine: self.engine(world),
            must_keep_thread: self.kind == Kind::Irreplaceable,
            ..Circumstances::default()
        };
        let history = &mut Messages { messages: &world.messages(&world.transcript), partial: false };
        let decision = decide_thread(world.binding.as_ref(), &now, Some(Ok(history)));
        let has_cause = !matches!(decision, Ok(Decision::Resume { .. } | Decision::Transient { .. }));
        if has_cause && world.binding.is_some() && !world.is_disturbed {
            world.breach = Some(Breach::NeedlessStart);
        }
        match decision.ok()? {
            _ if self.retry.as_ref().is_some_and(|retry| retry.transient) => {
                self.start(world, Opened::Transient)
            }
            Decision::Transient { .. } => self.start(world, Opened::Transient),
            Decision::Resume { thread_id } if step == Step::Next && self.retry.is_none() => {
                (self.thread, self.opened) = (thread_id.parse().unwrap(), Opened::Resumed);
                let thread = &world.threads[usize::from(self.thread)];
                // Without names or a stored receipt, the same words in another place look like the same turn.
                let is_unknowable = world.host == Host::Plain && thread.is_in_doubt;
                if thread.on_record & world.taken_back != 0 && !is_unknowable {
                    world.breach = Some(Breach::RemembersRewound);
                }
            }
            Decision::Resume { .. } => self.start(world, Opened::Started),
            Decision::Start { code, .. } => {
                match code {
                    Cause::NoBinding => {}
                    _ if now.must_keep_thread => world.breach = Some(Breach::KeptThreadLost),
                    Cause::Rewound => world.sight = Some(Sight::Rewound),
                    Cause::EpochChanged => world.sight = Some(Sight::EpochChanged),
                    _ => {}
                }
                self.start(world, Opened::Started);
            }
        }
        Some(Phase::Plan)
    }

    /// As the real hosts do, it binds the thread and stamps the epoch before the turn starts.
    fn start(&mut self, world: &mut World, opened: Opened) {
        (self.thread, self.opened) = (world.threads.len() as u8, opened);
        world.threads.push(Default::default());
        if opened == Opened::Started {
            let engine = self.engine(world).map(|engine| {
                let epoch = if let Mode::Bootstrap(epoch) = engine.mode { Some(epoch) } else { None };
                BoundEngine { id: engine.id, policy_fingerprint: None, epoch }
            });
            let tools_fingerprint = Some("tools".into());
            world.binding = Some(Binding {
                thread_id: thread_id(self.thread),
                tools_fingerprint,
                engine,
                ..Binding::default()
            });
        }
    }
}
