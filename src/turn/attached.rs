//! Has the user just attached the bound thread, with `/codex resume`?

/// What a binding and its turn show of where the binding came from.
#[derive(Clone, Copy, Debug, Default)]
pub struct BindingSigns {
    /// OpenClaw 2026.9.5 sets `pendingResumeConfiguration` until the next turn.
    pub is_pending: bool,
    /// Whether the host keeps a fingerprint of the tools in the bindings that its turns write.
    pub host_pins_tools: bool,
    /// Whether the binding has such a fingerprint, an engine or coverage. Only a turn writes them.
    pub has_had_turn: bool,
}

impl BindingSigns {
    /// OpenClaw 2026.6.2 has no flag, so there the sign is a binding that no turn has written.
    pub fn mean_attached(self) -> bool {
        self.is_pending || self.host_pins_tools && !self.has_had_turn
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_binding_is_attached_if_it_says_so_or_no_turn_wrote_it() {
        let used = BindingSigns { is_pending: false, host_pins_tools: true, has_had_turn: true };
        let cases = [
            ("written by a turn", used, false),
            ("flagged", BindingSigns { is_pending: true, ..used }, true),
            ("written by the command", BindingSigns { has_had_turn: false, ..used }, true),
            ("bare, in a host whose bindings all are", BindingSigns::default(), false),
        ];
        for (name, signs, expected) in cases {
            assert_eq!(signs.mean_attached(), expected, "{name}");
        }
    }
}
