//! What a judge of a solve's error is shown, and what it says.

use anyhow::anyhow;

use crate::{
    math::{V3, place},
    solve::{accuracy::Accuracy, linear::Pass, results::ResultSet},
};

/// Two passes, one after the other, on the nodes of the generated mesh.
pub struct Step<'a> {
    pub before: &'a [ResultSet],
    pub now: &'a Pass,
    /// Whether nearly all elements that cause an error were changed between them.
    pub is_general: bool,
    /// By node: whether all of its elements were.
    pub is_renewed: Vec<bool>,
    /// The error that is left over the change, where sharp corners slow the convergence.
    pub remainder: f64,
}

#[derive(Default)]
pub struct Verdict {
    pub accuracy: Accuracy,
    /// The sets whose displacements or frequency have not converged.
    pub rough_sets: Vec<usize>,
    /// The nodes whose stress has not.
    pub rough_nodes: Vec<u32>,
    pub worst_place: Option<V3>,
    /// The fraction by which the greatest displacement is missed because no node lies at it.
    pub between_nodes: f64,
}

/// Estimates the error of one kind of analysis.
pub trait Judge {
    fn judge(&mut self, step: &Step) -> Verdict;

    /// Adds what it knows to the results that were accepted.
    fn annotate(&self, sets: &mut [ResultSet], accuracy: &mut Accuracy);
}

impl Verdict {
    pub fn errors(&self, is_shown: impl Fn(bool) -> bool) -> String {
        let shown = self.accuracy.estimates().filter(|(_, estimate)| is_shown(estimate.is_met()));
        let each = shown
            .map(|(name, it)| format!("{:.2} % in {}", 100.0 * it.error, name.replace('_', " ")));
        each.collect::<Vec<_>>().join(", ")
    }

    pub fn refusal(&self, limit: &str) -> anyhow::Error {
        let advice = match self.worst_place.filter(|_| self.rough_sets.is_empty()) {
            Some(at) => format!("Refine the mesh or round a sharp corner near {}", place(&at)),
            None => "Spread any support that acts on a vertex over a face, refine the mesh".into(),
        };
        self.missed(limit, &advice)
    }

    /// A finer mesh would only reach the limit sooner.
    pub fn too_large(&self, limit: &str) -> anyhow::Error {
        self.missed(limit, "Use a larger element size, as the solve refines by itself, model less")
    }

    fn missed(&self, limit: &str, advice: &str) -> anyhow::Error {
        let errors = self.errors(|is_met| !is_met);
        anyhow!(
            "the target was not reached: the estimated error is still {errors}, {limit}. \
             {advice}, or raise target_error_percent"
        )
    }
}
