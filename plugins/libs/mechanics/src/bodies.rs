//! Bodies and their materials.

use std::collections::BTreeSet;

use gusset_sdk::{model::Op, prelude::*};

use crate::{
    Read, Reads, Vector,
    reply::{Keys, fixed, names, point, tidy},
};

pub(crate) const BODIES: &str = "Model.Geometry.GetChildren(DataModelObjectCategory.Body,true)";
pub(crate) const NO_GEOMETRY: &str = "the model has no geometry. Call import_geometry";
const DEFAULT_MATERIAL: &str = "Structural Steel";

columns! {
    #[derive(Clone, Debug)]
    pub struct Body {
        pub object: Object = "",
        pub entity: Option<Entity> = "GetGeoBody()",
        pub name: String = "Name",
        pub part: String = "Parent.Name",
        pub material: Option<String> = "Material",
        pub suppressed: bool = "Suppressed",
        pub geometry_type: Option<String> = "GeometryType",
    }
}

impl Body {
    pub fn all() -> Read<Vec<Self>> {
        Read::rows(Globals, BODIES)
    }

    pub fn objects() -> Read<Vec<Object>> {
        Read::get(Globals, BODIES)
    }

    pub fn measured() -> Read<Vec<(Self, Measures)>> {
        (Self::all(), Read::rows(Globals, BODIES))
            .then(|(bodies, measures): (_, Vec<_>)| bodies.into_iter().zip(measures).collect())
    }

    /// Every body of this name, since names repeat. There must be one.
    pub fn named<'a>(all: &'a [Self], name: &str) -> Result<Vec<&'a Self>> {
        ensure!(!all.is_empty(), "{NO_GEOMETRY}");
        let found: Vec<_> = all.iter().filter(|body| body.name == name).collect();
        let known = || names(all.iter().map(|body| &body.name));
        ensure!(!found.is_empty(), "no body is named '{name}'. The bodies are {}", known());
        Ok(found)
    }

    /// The geometry id.
    pub fn id(&self) -> Option<i64> {
        self.entity.map(|entity| entity.0)
    }

    pub fn is_solid(&self) -> bool {
        self.geometry_type.as_deref() == Some("Solid")
    }

    pub fn describe(&self) -> Json {
        json!({
            "name": self.name,
            "id": self.id(),
            "material": self.material,
            "suppressed": self.suppressed,
        })
    }
}

columns! {
    #[derive(Clone, Debug)]
    pub struct Measures {
        pub mass_kg: Option<f64> = "Mass in kg",
        pub volume_mm3: Option<f64> = "Volume in mm mm mm",
        pub thickness_mm: Option<f64> = "Thickness in mm",
        x: Option<f64> = "CentroidX in mm",
        y: Option<f64> = "CentroidY in mm",
        z: Option<f64> = "CentroidZ in mm",
        length_x: Option<f64> = "LengthX in mm",
        length_y: Option<f64> = "LengthY in mm",
        length_z: Option<f64> = "LengthZ in mm",
    }
}

impl Measures {
    pub fn centroid(&self) -> Option<Vector> {
        Some(Vector::new(self.x?, self.y?, self.z?))
    }

    /// The sides of the bounding box.
    pub fn size(&self) -> Option<Vector> {
        Some(Vector::new(self.length_x?, self.length_y?, self.length_z?))
    }

    pub fn describe(&self) -> Json {
        json!({ "size_mm": self.size().map(point), "centroid_mm": self.centroid().map(point) })
            .maybe("volume_mm3", self.volume_mm3.map(tidy))
            .maybe("thickness_mm", self.thickness_mm.filter(|mm| *mm > 0.0).map(fixed))
    }
}

/// The names of the materials that can be assigned.
pub fn materials() -> Read<Vec<String>> {
    Read::get(Globals, "Model.Materials.GetChildren(DataModelObjectCategory.Material,true)[*].Name")
}

/// Those bodies that still have the material they were imported with.
pub fn with_default_material<'a>(
    bodies: impl IntoIterator<Item = &'a Body>,
) -> Result<Vec<&'a Body>> {
    let changes = model::history()?.into_iter().flat_map(|call| call.changes);
    let assigned: BTreeSet<_> = changes
        .filter_map(|change| match change {
            Op::Set { from: Value::Object(body), path, .. } if path == "Material" => Some(body),
            _ => None,
        })
        .collect();
    let is_default = |body: &&Body| {
        matches!(body.material.as_deref(), None | Some("" | DEFAULT_MATERIAL))
            && !assigned.contains(&body.object.0)
    };
    Ok(bodies.into_iter().filter(is_default).collect())
}

/// Says that `what` rests on a material that nobody chose, if it does.
pub fn default_material_warning<'a>(
    what: &str,
    bodies: impl IntoIterator<Item = &'a Body>,
) -> Result<Option<String>> {
    let bodies = with_default_material(bodies)?;
    Ok((!bodies.is_empty()).then(|| {
        format!(
            "{what} rests on the default material, {DEFAULT_MATERIAL}: none was assigned to {} in \
             this session. Call assign_material to confirm or change it",
            names(bodies.iter().map(|body| &body.name))
        )
    }))
}
