//! Writes one step of CalculiX input. Each lasts a time of 1 and states all of its loads anew.

use std::fmt::{self, Formatter};

use super::{
    constraints::Dof,
    deck::{At, Number},
    problem::{Action, Procedure, Space, Substeps},
    system::System,
};

pub fn write_step(
    f: &mut Formatter,
    system: &System,
    prescribed: impl Iterator<Item = (Dof, f64)>,
) -> fmt::Result {
    write_procedure(f, system)?;
    for (dof, value) in prescribed {
        writeln!(f, "*BOUNDARY\n{},{},{}", At(dof), dof % 3 + 1, Number(value))?;
    }
    let flat = if system.problem.space == Space::Solid { "" } else { ",OUTPUT=2D" };
    if system.problem.is_modal() {
        return writeln!(f, "*NODE FILE{flat}\nU\n*EL FILE{flat}\nS,NOE\n*END STEP");
    }
    write_loads(f, system)?;
    // The last increment is written whatever the frequency.
    let at_end = ",FREQUENCY=1000000";
    writeln!(f, "*NODE FILE{flat}{at_end}\nU,RF\n*EL FILE{flat}{at_end}\nS,NOE")?;
    if system.can_open() {
        writeln!(f, "*CONTACT FILE{at_end}\nCDIS,CSTR")?;
    }
    writeln!(f, "*END STEP")
}

fn write_procedure(f: &mut Formatter, system: &System) -> fmt::Result {
    let (large, substeps) = match system.problem.procedure {
        Procedure::Modal { modes } => return writeln!(f, "*STEP\n*FREQUENCY\n{modes}"),
        Procedure::Static { large_deflection, substeps } => (large_deflection, substeps),
    };
    writeln!(f, "*STEP,INC=100000{}", if large { ",NLGEOM" } else { "" })?;
    let part = |count: i64| Number(1.0 / count as f64);
    match substeps {
        _ if !large && !system.can_open() => writeln!(f, "*STATIC"),
        Substeps::Fixed(count) => writeln!(f, "*STATIC,DIRECT\n{},1", part(count)),
        Substeps::Automatic { initial, minimum, maximum } => {
            writeln!(f, "*STATIC\n{},1,{},{}", part(initial), part(maximum), part(minimum))
        }
    }
}

fn write_loads(f: &mut Formatter, system: &System) -> fmt::Result {
    let System { mesh, problem, .. } = system;
    for cut in system.cuts.iter().filter(|cut| cut.preload.is_none()) {
        writeln!(f, "*BOUNDARY,FIXED\n{},1,1", cut.node + 1)?;
    }
    writeln!(f, "*CLOAD,OP=NEW")?;
    for (dof, force) in &system.loads {
        writeln!(f, "{},{}", At(*dof), Number(*force))?;
    }
    if !system.followers.is_empty() {
        writeln!(f, "*DLOAD,OP=NEW")?;
    }
    for (scope, pressure) in &system.followers {
        for (element, side) in mesh.cells(scope).filter_map(|cell| cell.side) {
            writeln!(f, "{},P{side},{}", element + 1, Number(*pressure))?;
        }
    }
    for condition in &problem.conditions {
        let Action::Heat(rise) = condition.action else { continue };
        writeln!(f, "*TEMPERATURE")?;
        for node in mesh.nodes(&condition.scope) {
            for node in system.cut_at(node).map(|cut| cut.twins[&node]).into_iter().chain([node]) {
                writeln!(f, "{},{}", node + 1, Number(rise))?;
            }
        }
    }
    Ok(())
}
