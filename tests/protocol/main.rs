//! Every order of events, up to a depth, through the shipped `decide_thread`, `plan_turn` and `settle_turn`.

mod attempt;
mod chat;
mod world;

use stateright::{Checker, HasDiscoveries, Model, Property};

use attempt::Bug;
use chat::Release;
use world::{Breach, Event, Sight, World};

struct Protocol {
    turns: u8,
    /// How many events may depart from a plain turn on a healthy system.
    surprises: u8,
    bug: Option<Bug>,
}

impl Model for Protocol {
    type State = World;
    type Action = Event;

    fn init_states(&self) -> Vec<World> {
        let mut worlds = Vec::new();
        for release in [Release::May, Release::September] {
            for (has_history, has_engine) in [(false, false), (true, false), (true, true)] {
                worlds.push(World::new(release, has_history, has_engine, self.turns, self.surprises));
            }
        }
        worlds
    }

    fn actions(&self, world: &World, events: &mut Vec<Event>) {
        events.extend(world.events());
    }

    fn next_state(&self, world: &World, event: Event) -> Option<World> {
        world.clone().after(event, self.bug)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        macro_rules! never {
            ($name:literal, $breach:ident) => {
                Property::<Self>::always($name, |_, world| world.breach != Some(Breach::$breach))
            };
        }
        macro_rules! reaches {
            ($($sight:ident),*) => {
                [$(Property::<Self>::sometimes(stringify!($sight), |_, world| world.sight == Some(Sight::$sight))),*]
            };
        }
        let guarantees = [
            never!("no silent loss", Hole),
            never!("no duplicates", Duplicate),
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
            ResumeAfterCompaction,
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
    let checker = Protocol { turns, surprises, bug: None }
        .checker()
        .threads(2)
        .finish_when(HasDiscoveries::AnyFailures);
    let checker = checker.spawn_dfs().join();
    println!(
        "{turns} turns, {surprises} surprises: {} states, depth {}",
        checker.unique_state_count(),
        checker.max_depth()
    );
    checker.assert_properties();
}

#[test]
fn the_guarantees_hold_over_four_turns_with_two_surprises() {
    check(4, 2);
}

#[test]
fn the_guarantees_hold_over_two_turns_with_three_surprises() {
    check(2, 3);
}

#[test]
#[ignore = "takes minutes"]
fn the_guarantees_hold_over_three_turns_with_three_surprises() {
    check(3, 3);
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
