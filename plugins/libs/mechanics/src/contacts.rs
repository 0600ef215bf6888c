use gusset_sdk::prelude::*;

use crate::{
    Read, Scope,
    reply::{Keys, tidy},
};

const REGIONS: &str = "Model.Connections.GetChildren(DataModelObjectCategory.ContactRegion,true)";

columns! {
    #[derive(Clone, Debug)]
    pub struct Contact {
        pub object: Object = "",
        pub name: String = "Name",
        pub kind: String = "ContactType",
        pub state: String = "ObjectState",
        pub behavior: Option<String> = "Behavior",
        pub formulation: Option<String> = "ContactFormulation",
        pub source_bodies: Option<String> = "ContactBodies",
        pub target_bodies: Option<String> = "TargetBodies",
        pub suppressed: bool = "Suppressed",
        friction: Option<f64> = "FrictionCoefficient",
        source: Value = "SourceLocation",
        source_name: Option<String> = "SourceLocation.Name",
        source_ids: Option<Vec<i64>> = "SourceLocation.Ids",
        target: Value = "TargetLocation",
        target_name: Option<String> = "TargetLocation.Name",
        target_ids: Option<Vec<i64>> = "TargetLocation.Ids",
    }
}

impl Contact {
    pub fn all() -> Read<Vec<Self>> {
        Read::rows(Globals, REGIONS)
    }

    pub fn objects() -> Read<Vec<Object>> {
        Read::get(Globals, REGIONS)
    }

    pub fn source(&self) -> Scope {
        Scope::from_cells(&self.source, &self.source_name, &self.source_ids)
    }

    pub fn target(&self) -> Scope {
        Scope::from_cells(&self.target, &self.target_name, &self.target_ids)
    }

    /// A region also goes quiet with its bodies.
    pub fn is_active(&self) -> bool {
        !self.suppressed && self.state != "Suppressed"
    }

    /// Only a frictional contact has one.
    pub fn friction(&self) -> Option<f64> {
        self.friction.filter(|_| self.kind == "Frictional").map(tidy)
    }

    pub fn describe(&self) -> Json {
        json!({
            "name": self.name,
            "object_id": self.object,
            "contact_type": self.kind,
            "suppressed": self.suppressed,
            "source_entities": self.source().ids.len(),
            "source_bodies": self.source_bodies,
            "target_entities": self.target().ids.len(),
            "target_bodies": self.target_bodies,
        })
        .maybe("friction_coefficient", self.friction())
    }
}
