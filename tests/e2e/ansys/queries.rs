//! The bridge's queries that the local engine answers in its own way, or not at all.

use std::io;

use gusset_ansys::Mechanical;
use gusset_engine::{Control, Engine};
use gusset_model::{Op, Query, Value};
use serde_json::{Value as Json, json};

use super::support::{connected, get, run};
use crate::harness::fixture;

/// A query's answer without the tags of its values.
fn ask(mechanical: &Mechanical, query: Query) -> Json {
    fn plain(value: &Value) -> Json {
        match value {
            Value::Record(fields) => fields.iter().map(|(name, v)| (name, plain(v))).collect(),
            Value::List(items) => items.iter().map(plain).collect(),
            other => json!(other)[other.kind()].clone(),
        }
    }
    let outcome = run(mechanical, &[Op::Query(query)]).unwrap();
    assert_eq!(outcome.failure, None);
    plain(&outcome.values[0])
}

#[test]
fn the_api_is_searched_by_reflection_with_its_installed_help() {
    let (_standin, mechanical) = connected(&[]);
    let search = |words: &str| {
        let words = words.split(' ').map(String::from).collect();
        ask(&mechanical, Query::SearchApi { words, limit: 1 })
    };
    let size = search("element SIZE");
    assert!(size["total"].as_u64() > Some(1), "{size}");
    assert_eq!(size["matches"][0]["signature"], "ElementSize: Quantity");
    assert_eq!(
        size["matches"][0]["help"],
        "The length that the mesher aims at for an element's edges."
    );
    assert_eq!(
        search("Solution.Solve")["matches"][0]["help"],
        "Solves the analysis, and waits if wait is true."
    );
    assert_eq!(search("ContactType.Rough")["matches"][0]["kind"], "enum_value");
    assert_eq!(search("(.*")["total"], 0);
}

#[test]
#[ignore = "needs Python 2.7"]
fn a_script_is_checked_in_python2_without_being_run() {
    let (mut standin, mechanical) = connected(&[]);
    let check = |script: &str, chains: &[&str]| {
        let chains = chains.iter().map(ToString::to_string).collect();
        ask(&mechanical, Query::CheckScript { script: script.into(), chains })
    };
    assert_eq!(check("a = 1\r\nb = f'{a}'", &[])["syntax_error"]["line"], 2);
    let chains =
        ["Model.Mesh.ElementSise", "Model.AddNamedSelection", "ContactType.Bondd", "mine.Name"];
    assert_eq!(
        check("Model.AddNamedSelection().Name = u'é'", &chains),
        json!({ "syntax_error": null, "unknown": [
            { "chain": "Model.Mesh.ElementSise", "member": "ElementSise" },
            { "chain": "ContactType.Bondd", "member": "Bondd" },
        ] })
    );
    assert_eq!(standin.command("writes"), "0");
}

#[test]
fn project_files_are_listed_with_their_sizes() {
    let (_standin, mechanical) = connected(&[]);
    let path = mechanical.stage("träger.txt", &mut io::Cursor::new("12345")).unwrap();
    let files = json!([{ "name": "träger.txt", "path": path, "size": 5 }]);
    assert_eq!(ask(&mechanical, Query::ProjectFiles)["files"], files);
}

#[test]
fn paging_reads_a_result_once_and_never_serves_a_stale_one() {
    let (mut standin, mechanical) = connected(&[]);
    standin.command(&format!("script part = r'{}'", fixture("beam.step").display()));
    mechanical.run_script(include_str!("cantilever.py"), &Control::default()).unwrap();
    let result = Value::Object(standin.command("script deformation.ObjectId").parse().unwrap());
    standin.command(
        "script reads = []; own = type(deformation).PlotData; \
         type(deformation).PlotData = property(lambda self: reads.append(1) or own.fget(self))",
    );
    let page =
        |offset| ask(&mechanical, Query::NodalValues { result: result.clone(), offset, limit: 10 });
    for offset in [0, 10, 20, 30] {
        assert!(page(offset)["total"].as_u64() > Some(50));
    }
    assert_eq!(standin.command("script len(reads)"), "1");
    run(&mechanical, &[get(Value::Null, "Model.Name")]).unwrap();
    page(40);
    assert_eq!(standin.command("script len(reads)"), "2");
}
