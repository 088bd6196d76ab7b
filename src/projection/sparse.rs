//! A value for some of the candidates. It is found by index, without hashing.

#[derive(Clone)]
pub struct Sparse<T> {
    /// For each candidate, where its value is, counted from 1.
    slots: Vec<u32>,
    values: Vec<Option<T>>,
}

impl<T> Sparse<T> {
    pub fn new(candidates: usize) -> Self {
        const USUAL_VALUES: usize = 800;
        Self { slots: vec![0; candidates], values: Vec::with_capacity(candidates.min(USUAL_VALUES)) }
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        self.values[self.slots[index].checked_sub(1)? as usize].as_ref()
    }

    pub fn slot(&mut self, index: usize) -> &mut Option<T> {
        if self.slots[index] == 0 {
            self.values.push(None);
            self.slots[index] = self.values.len() as u32;
        }
        &mut self.values[self.slots[index] as usize - 1]
    }
}
