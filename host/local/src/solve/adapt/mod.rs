//! Solves again and again, with higher orders and smaller elements, until the results stop changing.

pub mod gauge;
pub mod grid;
mod harmonic;
mod judge;
mod modal;
mod plan;
pub mod singular;
mod statics;

use std::{fmt::Write, time::Instant};

use anyhow::{Result, anyhow, ensure};
use grid::{Change, Grid};
use harmonic::HarmonicJudge;
use judge::{Judge, Step, Verdict};
use modal::ModalJudge;
use statics::StaticJudge;

use super::{
    accuracy::{Accuracy, Goal, Subject},
    linear::{self, Pass},
    monitor::InPass,
    problem::Procedure,
    results::Solution,
    solved::Solved,
    system::Case,
};

/// The tolerance of the equations, as a fraction of the target.
const FINER: f64 = 1e-3;
/// The tolerance without a target, which agrees with other solvers to their last digit.
const UNCHECKED: f64 = 1e-7;
const MAX_PASSES: usize = 9;
/// A displacement's error over so many times its target, which two more passes have not lowered, has no limit.
const STALLED: f64 = 4.0;
/// No further pass follows one with more unknowns.
const MAX_UNKNOWNS: usize = 3_000_000;

/// The passes of one solve.
struct Passes<'a> {
    case: Case<'a>,
    /// Of the equations.
    tolerance: f64,
    count: usize,
    log: String,
}

pub fn solve(case: Case, goal: Goal) -> Result<Solved> {
    let mut passes = Passes::new(case, if goal.adapt { goal.motion() * FINER } else { UNCHECKED });
    let (mut pass, mut accuracy) = match case.steps[0].procedure {
        _ if !goal.adapt => {
            let pass = passes.solve(&Grid::of_order_2(case.mesh), None)?;
            let note = "The mesh was solved as it is, so its error was not checked";
            let accuracy = Accuracy { unknowns: Some(pass.unknowns), ..Accuracy::unchecked(note) };
            (pass, accuracy)
        }
        Procedure::Static { .. } => passes
            .converge(&mut StaticJudge::new(case, (goal.motion(), Some(goal.stress()))), None)?,
        Procedure::Thermal => {
            let targets = (goal.temperature(), Some(goal.stress()));
            passes.converge(&mut StaticJudge::new(case, targets), None)?
        }
        Procedure::Modal { .. }
        | Procedure::PrestressedModal { .. }
        | Procedure::Buckling { .. } => {
            passes.converge(&mut ModalJudge { target: goal.motion() }, None)?
        }
        Procedure::Harmonic { .. } => passes.converge(&mut HarmonicJudge::new(case, goal), None)?,
    };
    accuracy.subject = passes.subject();
    if accuracy.subject == Subject::Heat {
        linear::thermal::rename(&mut pass.sets[0], case.steps[0].datum());
    }
    harmonic::keep_oscillators(&mut pass, &mut accuracy);
    let solution =
        Solution { sets: pass.sets, accuracy: Accuracy { goal: Some(goal), ..accuracy } };
    Ok(Solved {
        solution,
        warnings: pass.warnings,
        log: passes.log + &pass.tables + "\n Job finished\n",
    })
}

impl<'a> Passes<'a> {
    fn new(case: Case<'a>, tolerance: f64) -> Self {
        Self { case, tolerance, count: 0, log: " Gusset linear solver\n\n".into() }
    }

    fn subject(&self) -> Subject {
        match self.case.steps[0].procedure {
            Procedure::Thermal => Subject::Heat,
            Procedure::Buckling { .. } => Subject::Buckling,
            _ => Subject::Structure,
        }
    }

    /// The results are on the nodes of the generated mesh.
    fn solve(&mut self, grid: &Grid, earlier: Option<&Pass>) -> Result<Pass> {
        self.count += 1;
        let (order, started) = (grid.highest_order(), Instant::now());
        let monitor = &InPass {
            monitor: self.case.monitor,
            pass: format!("pass {}, up to order {order}", self.count),
        };
        let earlier = earlier.filter(|pass| pass.signs[0].roughness.len() == grid.orders.len());
        let mut pass = linear::solve(
            Case { mesh: grid.mesh(), monitor, ..self.case },
            &grid.orders,
            earlier,
            self.tolerance,
        )?;
        if grid.is_refined() {
            let kept = pass.oscillators.iter_mut().flat_map(|it| &mut it.sets);
            pass.sets.iter_mut().chain(kept).for_each(|set| set.keep_nodes(&grid.nodes));
            for signs in &mut pass.signs {
                signs.scatter =
                    grid.nodes.iter().map(|node| signs.scatter[*node as usize]).collect();
            }
        }
        let (elements, seconds) = (grid.orders.len(), started.elapsed().as_secs_f64());
        let _ = writeln!(
            self.log,
            " Pass {}: {elements} elements up to order {order}, {} unknowns, {}, {seconds:.2} s",
            self.count, pass.unknowns, pass.method
        );
        Ok(pass)
    }

    /// The second pass raises every element, so that no error can hide from the first comparison.
    /// `as_meshed` is a pass at order 2 on the generated mesh, if there has been one.
    fn converge(
        &mut self,
        judge: &mut dyn Judge,
        as_meshed: Option<&Pass>,
    ) -> Result<(Pass, Accuracy)> {
        let mut grid = Grid::suited_to(self.case)?;
        let mut latest;
        let mut before = match as_meshed {
            Some(pass) if !grid.is_refined() && grid.highest_order() == 2 => pass,
            _ => {
                latest = self.solve(&grid, None).map_err(|error| unreached(error, None))?;
                &latest
            }
        };
        let mut changes = vec![Change { raise: true, split: false }; grid.orders.len()];
        let (mut last, mut excesses) = (None, Vec::new());
        loop {
            let (is_renewed, remainder) = (renewed(&grid, &changes), remainder(&grid, &changes));
            grid.apply(&changes);
            let mut now =
                self.solve(&grid, Some(before)).map_err(|error| unreached(error, last.as_ref()))?;
            let is_general = last.as_ref().is_none_or(|last: &Verdict| !last.rough_sets.is_empty());
            let mut verdict = judge.judge(&Step {
                before: &before.sets,
                now: &now,
                is_general,
                is_renewed,
                remainder,
            });
            verdict.accuracy.subject = self.subject();
            let _ = writeln!(self.log, "   estimated error: {}", verdict.errors(|_| true));
            if verdict.accuracy.estimates().all(|(_, estimate)| estimate.is_met()) {
                let (highest_order, unknowns) = (Some(grid.highest_order()), Some(now.unknowns));
                let mut accuracy = Accuracy { highest_order, unknowns, ..verdict.accuracy };
                judge.annotate(&mut now.sets, &mut accuracy);
                return Ok((now, accuracy));
            }
            ensure!(
                !verdict.rough_sets.is_empty() || !verdict.rough_nodes.is_empty(),
                "the greatest {} lies between the nodes of this mesh, which miss {:.1} % of it. Use \
                 a smaller element size",
                self.subject().names()[0],
                100.0 * verdict.between_nodes
            );
            excesses.extend(verdict.accuracy.displacement.map(|it| it.excess()));
            let is_stalled = matches!(excesses[..], [.., then, _, now] if now > then.max(STALLED));
            if is_stalled || self.count >= MAX_PASSES {
                return Err(verdict.refusal(&format!(
                    "after {} passes with up to {} unknowns",
                    self.count, now.unknowns
                )));
            }
            if now.unknowns > MAX_UNKNOWNS {
                return Err(verdict.too_large(&format!(
                    "and no pass follows one with over {MAX_UNKNOWNS} unknowns. The last had {}",
                    now.unknowns
                )));
            }
            changes = plan::changes(&grid, &now, &verdict, last.is_some());
            (latest, last) = (now, Some(verdict));
            before = &latest;
        }
    }
}

/// By node of the generated mesh: whether all of its elements change.
fn renewed(grid: &Grid, changes: &[Change]) -> Vec<bool> {
    let mut is_renewed = vec![true; grid.mesh().points.len()];
    for (nodes, _) in grid.mesh().elements().zip(changes).filter(|(_, it)| !it.raise && !it.split) {
        nodes.iter().for_each(|node| is_renewed[*node as usize] = false);
    }
    grid.nodes.iter().map(|node| is_renewed[*node as usize]).collect()
}

/// At a sharp corner the error falls about as the order to the power of −2.2. What is left after
/// raising order p is then about p / 2.4 times the change, and more if not all elements were raised.
fn remainder(grid: &Grid, changes: &[Change]) -> f64 {
    let raised =
        || grid.orders.iter().zip(changes).filter(|it| it.1.raise).map(|it| f64::from(*it.0));
    (raised().sum::<f64>() / raised().count().max(1) as f64 / 2.4).max(1.0)
        / if raised().count() < changes.len() { plan::BULK } else { 1.0 }
}

/// Says what would help where memory runs out.
fn unreached(error: anyhow::Error, last: Option<&Verdict>) -> anyhow::Error {
    match (error.downcast_ref(), last) {
        (Some(gusset_solver::Error::Memory { .. }), Some(last)) => {
            last.too_large(&format!("and {error}"))
        }
        (Some(gusset_solver::Error::Memory { .. }), None) => {
            anyhow!(
                "the target was not reached: {error}. Use a larger element size, as the solve \
                 refines by itself, or submit it as a job"
            )
        }
        _ => error,
    }
}
