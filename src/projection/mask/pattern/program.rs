//! Turns a pattern's tree into instructions for a backtracking search.

use std::ops::Range;
use std::sync::Arc;

use super::class::Class;
use super::syntax::{Direction, Edge, Node, Refusal, Times, Tree};

/// A counted group is written out, so a short pattern can be large.
const MOST_NODES: usize = 200_000;

#[derive(Clone, Debug)]
pub enum Instruction {
    Take(Arc<Class>),
    /// Takes a counted run of one class.
    TakeRun(Arc<Class>, Times),
    Require(Edge),
    /// Goes on at `first`, and at `second` if that fails.
    Fork {
        first: usize,
        second: usize,
    },
    Jump(usize),
    /// Fails at once where the search has failed from here before. This makes it linear.
    /// It does not apply while the repetition around it, which began at the slot `outer`, has taken nothing.
    SkipKnownFailure {
        row: usize,
        outer: Option<usize>,
    },
    /// Writes the position into a slot.
    Save(usize),
    Clear(usize),
    /// Fails if the position is still that of a slot: a repetition must take something.
    RequireProgress(usize),
    /// Takes the text between the positions of this slot and the next again.
    TakeAgain {
        slot: usize,
        ignores_case: bool,
    },
    /// Its body follows it, up to `next`.
    Look {
        direction: Direction,
        is_negated: bool,
        next: usize,
    },
    Succeed,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub instructions: Vec<Instruction>,
    pub slots: usize,
    /// How many places remember their failures.
    pub rows: usize,
    /// The ASCII characters that a match can start with.
    pub starts: u128,
    pub is_unicode: bool,
}

struct Compiler {
    program: Program,
    /// With them, what follows a position depends on the way to it, so failures cannot be remembered.
    has_backreferences: bool,
    nodes: usize,
}

/// What a node stands in.
#[derive(Clone, Copy)]
struct Scope {
    direction: Direction,
    /// The slot that holds the start of the innermost repetition.
    repetition: Option<usize>,
}

pub fn compile(tree: &Tree) -> Result<Program, Refusal> {
    let (starts, slots) = (start_of(&tree.root).ascii, 2 * tree.groups);
    let program = Program { slots, starts, is_unicode: tree.is_unicode, ..Program::default() };
    let mut compiler = Compiler { program, has_backreferences: tree.has_backreferences, nodes: 0 };
    compiler.node(&tree.root, Scope { direction: Direction::Ahead, repetition: None })?;
    compiler.push(Instruction::Succeed);
    Ok(compiler.program)
}

impl Compiler {
    fn here(&self) -> usize {
        self.program.instructions.len()
    }

    fn push(&mut self, instruction: Instruction) {
        self.program.instructions.push(instruction);
    }

    /// Leaves room for an instruction whose target is not known yet.
    fn reserve(&mut self) -> usize {
        self.push(Instruction::Succeed);
        self.here() - 1
    }

    fn node(&mut self, node: &Node, scope: Scope) -> Result<(), Refusal> {
        self.nodes += 1;
        if self.nodes.max(self.here()) > MOST_NODES {
            return Err(Refusal::Unsupported);
        }
        match node {
            Node::Class(class) => self.push(Instruction::Take(class.clone())),
            Node::Edge(edge) => self.push(Instruction::Require(*edge)),
            Node::Sequence(terms) if scope.direction == Direction::Behind => {
                terms.iter().rev().try_for_each(|term| self.node(term, scope))?;
            }
            Node::Sequence(terms) => terms.iter().try_for_each(|term| self.node(term, scope))?,
            Node::Choice(branches) => self.choice(branches, scope)?,
            Node::Repeat { body, times, groups } => self.repeat(body, *times, groups, scope)?,
            Node::Group { body, .. } if !self.has_backreferences => self.node(body, scope)?,
            Node::Group { body, index } => {
                self.push(Instruction::Save(2 * index));
                self.node(body, scope)?;
                self.push(Instruction::Save(2 * index + 1));
            }
            &Node::Backreference { group, ignores_case } => {
                self.push(Instruction::TakeAgain { slot: 2 * group, ignores_case });
            }
            &Node::Lookaround { ref body, direction, is_negated } => {
                let look = self.reserve();
                self.node(body, Scope { direction, repetition: None })?;
                self.push(Instruction::Succeed);
                self.program.instructions[look] =
                    Instruction::Look { direction, is_negated, next: self.here() };
            }
        }
        Ok(())
    }

    fn choice(&mut self, branches: &[Node], scope: Scope) -> Result<(), Refusal> {
        let Some((last, others)) = branches.split_last() else { return Ok(()) };
        let mut exits = Vec::new();
        for branch in others {
            let fork = self.reserve();
            self.node(branch, scope)?;
            exits.push(self.reserve());
            self.program.instructions[fork] = Instruction::Fork { first: fork + 1, second: self.here() };
        }
        self.node(last, scope)?;
        for exit in exits {
            self.program.instructions[exit] = Instruction::Jump(self.here());
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        body: &Node,
        times: Times,
        groups: &Range<usize>,
        scope: Scope,
    ) -> Result<(), Refusal> {
        if let (Node::Class(class), Some(_)) = (body, times.most) {
            self.push(Instruction::TakeRun(class.clone(), times));
            return Ok(());
        }
        for round in 0..times.least {
            if round > 0 && !matches!(body, Node::Class(_)) {
                self.skip_known_failure(scope);
            }
            self.round(body, groups, scope)?;
        }
        let (start, mut forks) = (self.here(), Vec::new());
        for _ in 0..times.most.map_or(1, |most| most - times.least) {
            self.skip_known_failure(scope);
            forks.push(self.reserve());
            self.optional_round(body, groups, scope)?;
        }
        if times.most.is_none() {
            self.push(Instruction::Jump(start));
        }
        for fork in forks {
            let (first, second) =
                if times.is_lazy { (self.here(), fork + 1) } else { (fork + 1, self.here()) };
            self.program.instructions[fork] = Instruction::Fork { first, second };
        }
        Ok(())
    }

    /// Each round of a repetition starts with its groups unset.
    fn round(&mut self, body: &Node, groups: &Range<usize>, scope: Scope) -> Result<(), Refusal> {
        if self.has_backreferences {
            groups.clone().for_each(|group| self.push(Instruction::Clear(2 * group + 1)));
        }
        self.node(body, scope)
    }

    fn optional_round(&mut self, body: &Node, groups: &Range<usize>, scope: Scope) -> Result<(), Refusal> {
        if !start_of(body).can_be_empty {
            return self.round(body, groups, scope);
        }
        let slot = self.program.slots;
        self.program.slots += 1;
        self.push(Instruction::Save(slot));
        self.round(body, groups, Scope { repetition: Some(slot), ..scope })?;
        self.push(Instruction::RequireProgress(slot));
        Ok(())
    }

    fn skip_known_failure(&mut self, scope: Scope) {
        if !self.has_backreferences {
            self.push(Instruction::SkipKnownFailure { row: self.program.rows, outer: scope.repetition });
            self.program.rows += 1;
        }
    }
}

/// How the matches of a node can start.
struct Start {
    ascii: u128,
    can_be_empty: bool,
}

fn start_of(node: &Node) -> Start {
    match node {
        Node::Class(class) => Start { ascii: class.ascii, can_be_empty: false },
        Node::Edge(_) | Node::Lookaround { .. } => Start { ascii: 0, can_be_empty: true },
        Node::Backreference { .. } => Start { ascii: u128::MAX, can_be_empty: true },
        Node::Group { body, .. } => start_of(body),
        Node::Repeat { body, times, .. } => {
            let start = start_of(body);
            Start { can_be_empty: start.can_be_empty || times.least == 0, ..start }
        }
        Node::Choice(branches) => {
            branches.iter().map(start_of).fold(Start { ascii: 0, can_be_empty: false }, |a, b| Start {
                ascii: a.ascii | b.ascii,
                can_be_empty: a.can_be_empty || b.can_be_empty,
            })
        }
        Node::Sequence(terms) => {
            let mut ascii = 0;
            for start in terms.iter().map(start_of) {
                ascii |= start.ascii;
                if !start.can_be_empty {
                    return Start { ascii, can_be_empty: false };
                }
            }
            Start { ascii, can_be_empty: true }
        }
    }
}
