//! What each standing and each occasion gives, through `project`.

use jiff::tz::TimeZone;

use super::*;
use crate::transcript::envelope::{CLOSING, OPENING};
use crate::transcript::{Age, Message, Messages, Origin, Part, Role, Transcript};
use Standing::{Held, HeldInPart, LeftOut, Owed};

type Chat = Vec<(Message, Standing)>;
type Adjustment = fn(&mut Request);

fn user(text: &str, standing: Standing) -> (Message, Standing) {
    (Message::new(Role::User, text), standing)
}

fn assistant(text: &str, standing: Standing) -> (Message, Standing) {
    (Message::new(Role::Assistant, text), standing)
}

fn output(text: &str, standing: Standing) -> (Message, Standing) {
    (
        Message { role: Role::ToolResult, parts: [Part::Output(text.into())].into(), ..Message::default() },
        standing,
    )
}

fn chatter(exchanges: usize, standing: &Standing) -> Chat {
    let exchange =
        |n| [user(&format!("Chatter {n}."), standing.clone()), assistant("Quite so.", standing.clone())];
    (0..exchanges).flat_map(exchange).collect()
}

/// A fact between two stretches of chatter that are left out.
fn buried(fact: (Message, Standing)) -> Chat {
    [chatter(30, &LeftOut), vec![fact], chatter(30, &LeftOut)].concat()
}

fn plan(chat: &Chat, prompt: &str, adjust: impl FnOnce(&mut Request)) -> Projection {
    let messages: Vec<Message> = chat.iter().map(|(message, _)| message.clone()).collect();
    let (query, wording) = (Query::new(prompt), Wording::default());
    let probe = |message: &Message| query.terms_in(message, &wording);
    let (mut history, mut assembly) =
        (Messages { messages: &messages, partial: false }, Messages { messages: &[], partial: false });
    let mut transcripts = Transcripts {
        history: Transcript::with_probe(&mut history, Origin::History, &probe),
        assembly: Transcript::new(&mut assembly),
    };
    let rows = transcripts.history.read_all().unwrap().iter().rev();
    let candidate =
        |(index, (row, (_, standing))): (usize, (&crate::transcript::Row, &(Message, Standing)))| {
            let place = Place { source: Origin::History, age: Age::at(chat.len() - 1 - index) };
            let (kind, is_answer) = (row.kind, row.role == Role::Assistant);
            Candidate { place, standing: standing.clone(), kind, time: row.time, times: 1, is_answer }
        };
    let candidates: Vec<Candidate> = rows.zip(chat).enumerate().map(candidate).collect();
    let zone = TimeZone::UTC;
    let mut request = Request {
        prompt,
        budget: Budget::default(),
        ceiling: Ceiling::Opening,
        earlier: Earlier::Recall,
        most_tokens: None,
        wording: &wording,
        time_zone: &zone,
        omitted_hint: None,
        is_background: false,
        is_incomplete: false,
    };
    adjust(&mut request);
    project(&candidates, &mut transcripts, &request).unwrap()
}

/// The envelope, after checking its count.
fn envelope(projection: Projection) -> Envelope {
    let Projection::Made(envelope) = projection else { panic!("nothing was projected") };
    let added = [OPENING, &envelope.text[envelope.context.clone()], "\n\n", CLOSING].concat();
    let Tokens { used, budget, exact } = envelope.tokens;
    assert_eq!(if exact { count_tokens(&added) } else { added.len() }, used);
    assert!(used <= budget);
    envelope
}

fn context(projection: Projection) -> String {
    let envelope = envelope(projection);
    envelope.text[envelope.context].to_owned()
}

#[test]
fn a_recall_is_marked_as_earlier_and_comes_before_what_is_owed() {
    let chat = vec![
        user("Book the zeppelin.", LeftOut),
        assistant("Booked.", Held),
        user("Hello?", Owed),
        assistant("Here.", Owed),
    ];
    let expected = [
        "[Recalled from earlier in this conversation: not new requests]",
        "[user]\nBook the zeppelin.",
        "[answered earlier]",
        "[End of earlier messages]",
        "[user]\nHello?",
        "[assistant]\nHere.",
    ];
    assert_eq!(context(plan(&chat, "Which zeppelin?", |_| {})), expected.join("\n\n"));
}

#[test]
fn nothing_is_recalled_without_a_reason() {
    let fact = || buried(user("The locker code is 4417.", LeftOut));
    let with_better_held =
        [buried(user("The code is long.", LeftOut)), vec![user("Locker code: 4417.", Held)]];
    let table: [(&str, Chat, &str, Adjustment); 6] = [
        ("small talk", fact(), "ok, go on", |_| {}),
        ("another subject", fact(), "Is it raining in Bergen?", |_| {}),
        ("the best match is held", with_better_held.concat(), "My locker code?", |_| {}),
        ("recall is off", fact(), "My locker code?", |request| request.budget.max_recall_tokens = Some(0)),
        ("a full thread", fact(), "My locker code?", |request| {
            request.budget.context_window_tokens = Some(100)
        }),
        (
            "only a masked secret matches",
            buried(output("DB_PASSWORD=hunter2x9q", LeftOut)),
            "hunter2x9q",
            |_| {},
        ),
    ];
    assert!(context(plan(&fact(), "My locker code?", |_| {})).contains("4417"));
    for (reason, chat, prompt, adjust) in table {
        assert!(matches!(plan(&chat, prompt, adjust), Projection::Needless(_)), "{reason}");
    }
}

#[test]
fn a_held_question_brings_its_answer() {
    let exchange = vec![user("What shall I name the kitten?", Held), assistant("Miso.", LeftOut)];
    let chat = [chatter(30, &LeftOut), exchange, chatter(30, &Held)].concat();
    assert!(context(plan(&chat, "What was your name for the kitten?", |_| {})).contains("Miso."));
}

#[test]
fn a_small_recall_shows_the_middle_of_a_short_message() {
    let padding = "and so on ".repeat(50);
    let chat = buried(assistant(&format!("{padding}the locker code is 4417 {padding}"), LeftOut));
    let text =
        context(plan(&chat, "My locker code?", |request| request.budget.max_recall_tokens = Some(200)));
    assert!(text.contains("4417"), "{text}");
}

#[test]
fn a_huge_output_is_recalled_passage_by_passage() {
    let filler = "all is well\n".repeat(20_000);
    let log = format!("{filler}invoice INV-7 is overdue\n{filler}disk sdb failed\n{filler}");
    let first = envelope(plan(&buried(output(&log, LeftOut)), "Which invoice is overdue?", |_| {}));
    assert!(first.text.contains("INV-7") && !first.text.contains("sdb"));

    let shown = first.kept.into_iter().find_map(|kept| kept.shown).unwrap();
    let chat = buried(output(&log, HeldInPart(shown)));
    assert!(matches!(plan(&chat, "Which invoice is overdue?", |_| {}), Projection::Needless(_)));
    let second = envelope(plan(&chat, "Which disk failed?", |_| {}));
    assert!(second.text.contains("sdb") && !second.text.contains("INV-7"));
    assert_eq!(second.kept.into_iter().find_map(|kept| kept.shown).unwrap().len(), 2);
}

#[test]
fn a_restoration_has_the_summary_the_instructions_and_the_last_exchange() {
    let chat = [
        vec![(Message::new(Role::CompactionSummary, "We planned a trip."), LeftOut)],
        chatter(2000, &LeftOut),
        vec![user("Never book a night train.", LeftOut), user("Always pay by card.", Held)],
        chatter(2000, &LeftOut),
        vec![user("Is that all?", LeftOut), assistant("Shall I send the tickets?", LeftOut)],
    ];
    let restore = |request: &mut Request| {
        (request.earlier, request.budget.max_recall_tokens) = (Earlier::Restoration, Some(0));
    };
    let text = context(plan(&chat.concat(), "yes", restore));
    for wanted in ["planned a trip", "night train", "Is that all?", "send the tickets"] {
        assert!(text.contains(wanted), "{wanted}");
    }
    assert!(!text.contains("by card") && !text.contains("Quite so"));
}

#[test]
fn each_occasion_fills_its_own_budget() {
    let table = [
        (Earlier::Introduction, None, 1_500),
        (Earlier::Restoration, None, 8_000),
        (Earlier::Restoration, Some(900), 900),
        (Earlier::TopUp { spent: 8_000 }, None, 32_000),
    ];
    let chat = chatter(5000, &LeftOut);
    for (earlier, max_context_tokens, budget) in table {
        let adjust = |request: &mut Request| {
            request.earlier = earlier;
            request.budget =
                Budget { context_window_tokens: Some(200_000), max_context_tokens, ..request.budget };
        };
        let tokens = envelope(plan(&chat, "ok", adjust)).tokens;
        assert_eq!(tokens.budget, budget, "{earlier:?}");
        assert!(tokens.used > budget * 9 / 10, "{earlier:?}");
    }
}

#[test]
fn a_catch_up_that_does_not_fit_leaves_room_for_a_recall() {
    let chat = [buried(user("The locker code is 4417.", LeftOut)), chatter(500, &Owed)].concat();
    let text =
        context(plan(&chat, "My locker code?", |request| request.budget.max_context_tokens = Some(600)));
    assert!(text.contains("4417") && text.contains("Chatter 499."));
}

#[test]
fn dates_and_gaps_of_any_value_are_counted_exactly() {
    const HOUR: i64 = 3_600_000;
    let zone: &TimeZone = Box::leak(Box::new(TimeZone::get("America/Argentina/Buenos_Aires").unwrap()));
    let mut chat = chatter(1200, &Owed);
    for (index, (message, _)) in (0..).zip(&mut chat) {
        message.time = (index % 7 != 3).then_some(1_000_000_000_000 + index * (89 * HOUR + 60_000));
    }
    for budget in [200, 2_000, 20_000, 50_000] {
        let adjust = |request: &mut Request| {
            (request.time_zone, request.budget.max_context_tokens) = (zone, Some(budget));
        };
        assert!(envelope(plan(&chat, "Chatter 617?", adjust)).tokens.exact);
    }
}

#[test]
fn an_unreadable_history_alone_gives_just_its_marker() {
    let text = context(plan(&Vec::new(), "ok", |request| request.is_incomplete = true));
    assert_eq!(text, "[some earlier messages could not be read]");
}
