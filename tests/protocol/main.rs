//! Every order of events, up to a depth, through the shipped `decide_thread`, `plan_turn` and `settle_turn`.

mod attempt;
mod chat;
mod codex;
mod search;
mod steps;
mod verdicts;
mod world;

use stateright::{Checker, HasDiscoveries, Model, Property};

use chat::Host;
use search::{Event, State};
use steps::Bug;
use verdicts::{Breach, Sight};
use world::{EngineMode, World};

struct Protocol {
    turns: u8,
    /// How many events may depart from a plain turn on a healthy system.
    surprises: u8,
    bug: Option<Bug>,
}

impl Model for Protocol {
    type State = State;
    type Action = Event;

    fn init_states(&self) -> Vec<State> {
        let mut states = Vec::new();
        for host in Host::ALL {
            for (has_history, engine) in
                [(false, EngineMode::None), (true, EngineMode::None), (true, EngineMode::Bootstrap(0))]
            {
                let world = World::new(host, has_history, engine);
                states.push(State {
                    world,
                    attempts: Vec::new(),
                    turns_left: self.turns,
                    surprises_left: self.surprises,
                });
            }
        }
        states
    }

    fn actions(&self, state: &State, events: &mut Vec<Event>) {
        events.extend(state.events());
    }

    fn next_state(&self, state: &State, event: Event) -> Option<State> {
        state.clone().after(event, self.bug)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        macro_rules! never {
            ($name:literal, $breach:ident) => {
                Property::<Self>::always($name, |_, state| state.world.breach != Some(Breach::$breach))
            };
        }
        macro_rules! reaches {
            ($($sight:ident),*) => {
                [$(Property::<Self>::sometimes(stringify!($sight), |_, state| state.world.sight == Some(Sight::$sight))),*]
            };
        }
        let guarantees = [
            never!("no silent loss", Hole),
            never!("no duplicates", Duplicate),
            never!("nothing is claimed without a receipt", FalseClaim),
            never!("a thread that must be kept is kept", KeptThreadLost),
            never!("honest bindings", FalseEpoch),
            never!("a slow attempt leaves a newer binding alone", NewerBindingUndone),
            never!("transient turns leave the binding alone", TransientBound),
            never!("what was taken back is forgotten", RemembersRewound),
            never!("an undisturbed thread is resumed", NeedlessStart),
            never!("recovery ends", EndlessRecovery),
        ];
        let sights = reaches!(
            NativeResume,
            CatchUp,
            TransientProjection,
            Unavailable,
            Rewound,
            ResumeAfterSummary,
            LeftOut,
            Recall,
            Restoration,
            PartialHistory,
            EpochEarned,
            EpochChanged,
            RetryAnswered,
            NamedFailure,
            StaleSettle,
            AllowedDuplicate
        );
        guarantees.into_iter().chain(sights).collect()
    }
}

fn check(turns: u8, surprises: u8) {
    let checker = Protocol { turns, surprises, bug: None }.checker().threads(2);
    let checker = checker.finish_when(HasDiscoveries::AnyFailures).spawn_dfs().join();
    let (states, depth) = (checker.unique_state_count(), checker.max_depth());
    println!("{turns} turns, {surprises} surprises: {states} states, depth {depth}");
    for (name, path) in checker.discoveries() {
        let start = &path.clone().into_states()[0].world;
        let (host, messages, engine) = (start.host, start.transcript.len(), start.engine);
        let is_broken = path.last_state().world.breach.is_some();
        assert!(!is_broken, "{name}: {host:?}, {messages} messages, {engine:?}: {:?}", path.into_actions());
    }
    checker.assert_properties();
}

#[test]
fn the_guarantees_hold_over_three_turns_with_two_surprises() {
    check(3, 2);
}

#[test]
#[ignore = "takes minutes"]
fn the_guarantees_hold_over_four_turns_with_two_surprises() {
    check(4, 2);
}

#[test]
#[ignore = "takes minutes"]
fn the_guarantees_hold_over_two_turns_with_three_surprises() {
    check(2, 3);
}

fn assert_found(bug: Bug, property: &'static str) {
    let checker = Protocol { turns: 2, surprises: 1, bug: Some(bug) }.checker().spawn_bfs().join();
    checker.assert_any_discovery(property);
}

#[test]
fn finds_a_fresh_thread_that_gets_only_the_prompt() {
    assert_found(Bug::FreshThreadGetsBarePrompt, "no silent loss");
}

#[test]
fn finds_a_retry_that_keeps_an_epoch_it_never_received() {
    assert_found(Bug::RetryKeepsEpoch, "honest bindings");
}

#[test]
fn finds_a_compaction_that_the_binding_was_not_told_of() {
    assert_found(Bug::CompactionIsNotReported, "nothing is claimed without a receipt");
}
