use super::array::{Array, Handle, Supplier};
use super::error::Result;
use super::history::Given;
use crate::thread::{self, Plan, PlanInput};

/// The input of a plan, its history, and the engine's assembly. It holds no JavaScript value.
pub struct Planning {
    pub input: PlanInput,
    pub history: Given,
    pub assembly: Option<Handle>,
}

impl Planning {
    pub fn run(&self, supplier: &dyn Supplier) -> Result<Plan> {
        // An assembly over the limits is as good as a failed one.
        let mut assembly = self.assembly.and_then(|handle| Array::open(handle, supplier).ok());
        let plan = self.history.lend(supplier, |history| {
            thread::plan_turn(&self.input, history, assembly.as_mut().map(|array| array as _))
        });
        Ok(plan?)
    }
}
