//! Which parts and assemblies a STEP file has, and what each holds.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::records::{Index, Records};

const PRODUCTS: &[&str] = &["PRODUCT_DEFINITION", "PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS"];
const SOLIDS: &[&str] = &["MANIFOLD_SOLID_BREP", "BREP_WITH_VOIDS", "FACETED_BREP"];
const SHEETS: &[&str] = &["SHELL_BASED_SURFACE_MODEL"];
const WIRES: &[&str] = &["GEOMETRIC_SET", "GEOMETRIC_CURVE_SET"];
pub const USAGE: &str = "NEXT_ASSEMBLY_USAGE_OCCURRENCE";
pub const AXES: &str = "AXIS2_PLACEMENT_3D";

/// OpenCASCADE reads its instances and then its items, each in this order.
#[derive(Default)]
pub struct Product {
    pub instances: Vec<Instance>,
    pub items: Vec<Item>,
    /// The records that tie it to its shape.
    pub links: Vec<Index>,
}

pub struct Instance {
    pub usage: Index,
    pub product: Index,
}

pub struct Item {
    pub record: Index,
    /// Beside solids, a sheet is no body.
    pub is_body: bool,
}

pub struct Products {
    pub all: BTreeMap<Index, Product>,
    pub has_solids: bool,
    /// Those that no assembly uses.
    pub roots: Vec<Index>,
    /// The records that place each usage.
    pub placings: HashMap<Index, Vec<Index>>,
    /// The product of each representation, which is a list of items and then a context.
    pub owners: HashMap<Index, Index>,
}

impl Products {
    /// None if the file has geometry that is tied in by any other way than those read here.
    pub fn read(records: &Records) -> Option<Self> {
        let mut all: BTreeMap<_, _> =
            records.with_keyword(PRODUCTS).map(|(index, _)| (index, Product::default())).collect();
        let (mut used, mut placings) = (HashSet::new(), HashMap::new());
        for (usage, references) in records.with_keyword(&[USAGE]) {
            let &[assembly, product] = references else { return None };
            all.get(&product)?;
            all.get_mut(&assembly)?.instances.push(Instance { usage, product });
            used.insert(product);
            placings.insert(usage, Vec::new());
        }
        let subject = |shape: &Index| {
            let shape = &records.all[*shape];
            shape.references.first().filter(|_| shape.keyword == "PRODUCT_DEFINITION_SHAPE")
        };
        for (link, references) in records.with_keyword(&["CONTEXT_DEPENDENT_SHAPE_REPRESENTATION"])
        {
            placings.get_mut(subject(references.get(1)?)?)?.push(link);
        }
        let joins = joins(records, &placings)?;
        let has_solids = records.with_keyword(SOLIDS).next().is_some();
        let bodies = if has_solids { SOLIDS } else { SHEETS };
        let mut unreached: HashSet<_> = records.with_keyword(bodies).map(|body| body.0).collect();
        let (mut owners, mut listed) = (HashMap::new(), HashSet::new());
        for (link, references) in records.with_keyword(&["SHAPE_DEFINITION_REPRESENTATION"]) {
            let [shape, representation] = references else { return None };
            let Some(&owner) = subject(shape).filter(|it| all.contains_key(it)) else { continue };
            let product = all.get_mut(&owner)?;
            let mut pending = vec![(link, *representation)];
            while let Some((link, representation)) = pending.pop() {
                product.links.push(link);
                match owners.insert(representation, owner) {
                    Some(other) if other == owner => continue,
                    Some(_) => return None,
                    None => pending.extend(joins.get(&representation).into_iter().flatten().rev()),
                }
                let record = &records.all[representation];
                let (_context, items) = record.references.split_last()?;
                record.keyword.ends_with("SHAPE_REPRESENTATION").then_some(())?;
                for &item in items.iter().filter(|item| records.all[**item].keyword != AXES) {
                    let keyword = records.all[item].keyword;
                    [SOLIDS, SHEETS, WIRES].into_iter().find(|known| known.contains(&keyword))?;
                    listed.insert((owner, item)).then_some(())?;
                    product.items.push(Item { record: item, is_body: bodies.contains(&keyword) });
                    unreached.remove(&item);
                }
            }
        }
        let roots = all.keys().copied().filter(|product| !used.contains(product)).collect();
        unreached.is_empty().then_some(Self { all, has_solids, roots, placings, owners })
    }
}

/// For each representation, the others that make one shape with it, each after the joining record.
fn joins(
    records: &Records,
    placings: &HashMap<Index, Vec<Index>>,
) -> Option<HashMap<Index, Vec<(Index, Index)>>> {
    const KEYWORD: &str = "SHAPE_REPRESENTATION_RELATIONSHIP";
    let placed = placings.values().flatten().map(|link| records.all[*link].references[0]);
    let placed: HashSet<_> = placed.collect();
    let mut joins = HashMap::<_, Vec<_>>::new();
    for (join, record) in records.all.iter().enumerate().filter(|it| !placed.contains(&it.0)) {
        let mut words = record.text.windows(KEYWORD.len());
        if record.keyword.is_empty() && words.any(|word| word == KEYWORD.as_bytes()) {
            // It moves a shape, though it places no instance.
            return None;
        }
        if let (KEYWORD, &[one, other]) = (record.keyword, record.references.as_slice()) {
            joins.entry(one).or_default().push((join, other));
            joins.entry(other).or_default().push((join, one));
        }
    }
    Some(joins)
}
