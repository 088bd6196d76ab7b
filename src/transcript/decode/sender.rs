//! Who the host says sent a prompt.

use std::borrow::Cow;

use crate::transcript::message::{MOST_NAME_CHARS, Message};
use crate::transcript::speaker::Speaker;
use crate::transcript::value::{Field, Value};

/// A provenance comes before a sender, since the host also passes on the sender of the turn that caused an event.
pub fn read<'a, V: Value<'a>>(message: &mut Message, value: V, host: Option<V>) {
    let provenance = value.get(Field::Provenance);
    let fact = |field| provenance.and_then(|provenance| provenance.text_of(field));
    let speaker = fact(Field::Kind)
        .and_then(|kind| Speaker::of_provenance(&kind, &fact(Field::SourceTool).unwrap_or_default()));
    message.name = match speaker {
        // Mirrored prompts name their sender at the top level.
        None | Some(Speaker::Person) => host.and_then(sender).or_else(|| sender(value)),
        Some(Speaker::Agent) => fact(Field::SourceSession).map(Cow::into_owned),
        Some(_) => None,
    };
    message.speaker = match speaker {
        Some(speaker) => speaker,
        None if message.name.is_some() => Speaker::Person,
        None => Speaker::Role,
    };
}

/// `Ada @ada id 7`. Anyone can pick a name, so the id stays beside it.
fn sender<'a>(facts: impl Value<'a>) -> Option<String> {
    let fields = [(Field::SenderName, ""), (Field::SenderUsername, "@"), (Field::SenderId, "id ")];
    let known = fields.into_iter().filter_map(|(field, prefix)| {
        let value = facts.get(field)?;
        let text = value.text().or_else(|| Some(value.json()?.as_number()?.to_string().into()))?;
        let short: String = text.trim().chars().take(MOST_NAME_CHARS).collect();
        (!short.is_empty()).then(|| format!("{prefix}{short}"))
    });
    known.reduce(|label, fact| label + " " + &fact)
}
