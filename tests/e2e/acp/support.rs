use std::{collections::BTreeMap, ffi::OsStr, fmt::Write, fs};

use serde::Deserialize;
use serde_json::{Value as Json, json};

pub use crate::harness::with;
use crate::{
    ansys::support::check,
    harness::{Server, alike, repository},
};

pub const STANDIN: &str = env!("CARGO_BIN_EXE_acp_standin");
pub const PLY: f64 = 0.25;

pub type Point = [f64; 3];

pub fn server(variables: &[(&str, &str)]) -> Server {
    let builder = Server::builder().args(&["--toolsets", "acp"]).env("GUSSET_ACP_SERVER", STANDIN);
    let log = builder.folder().join("ours.log");
    variables
        .iter()
        .fold(builder.env("ACP_STANDIN_LOG", log), |builder, (name, value)| {
            builder.env(name, value)
        })
        .start()
}

/// The folder of a release, in which this program is the stand-in.
pub fn installation(unix: &str, windows: &str) -> tempfile::TempDir {
    let release = tempfile::tempdir().unwrap();
    let program = release.path().join(if cfg!(windows) { windows } else { unix });
    fs::create_dir_all(program.parent().unwrap()).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(STANDIN, program).unwrap();
    #[cfg(windows)]
    fs::copy(STANDIN, program).unwrap();
    release
}

pub fn launched(engine: &str, variables: &[(&str, &str)]) -> Server {
    let mut server = server(variables);
    server.ok("acp_launch", json!({ "engine": engine, "timeout_s": 300 }));
    server
}

/// Runs a test on the local engine, and again over gRPC. Both must reply alike.
pub fn both(test: impl Fn(&mut Server)) {
    let [local, remote] = ["local", "ansys"].map(|engine| {
        let mut server = launched(engine, &[]);
        test(&mut server);
        json!(server.transcript[1..])
    });
    assert!(
        alike(&local, &remote, &["engine", "exported", "output", "saved", "note"]),
        "{local}\n{remote}"
    );
}

/// Runs one of the scripts beside this file.
pub fn python(script: &str, arguments: &[&dyn AsRef<OsStr>], input: &[u8]) -> Vec<String> {
    check(&repository().join("tests/e2e/acp").join(script).to_string_lossy(), arguments, input)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Quadrilaterals,
    Triangles,
    Quadratic,
}

/// A shell in millimetres, with every third element turned over. `at` places the point (u, v), of
/// which both run from 0 to 1. The nodes at v = 0 are the component EDGE.
pub fn shell([across, along]: [u32; 2], shape: Shape, at: impl Fn(f64, f64) -> Point) -> String {
    let (mut nodes, mut elements, mut edge) = (Vec::<Point>::new(), Vec::new(), Vec::new());
    let mut node = |i: u32, j: u32| {
        let point = at(f64::from(i) / f64::from(2 * across), f64::from(j) / f64::from(2 * along));
        1 + nodes.iter().position(|&known| norm(minus(known, point)) < 1e-9).unwrap_or_else(|| {
            nodes.push(point);
            edge.extend((j == 0).then_some(nodes.len()));
            nodes.len() - 1
        })
    };
    for cell in 0..across * along {
        let mut ring = [[0, 0], [2, 0], [2, 2], [0, 2], [1, 0], [2, 1], [1, 2], [0, 1]];
        if cell % 3 == 1 {
            ring = ring.map(|[i, j]| [j, i]);
        }
        let used = &ring[..if shape == Shape::Quadratic { 8 } else { 4 }];
        let ids: Vec<_> = used
            .iter()
            .map(|[i, j]| node(2 * (cell % across) + i, 2 * (cell / across) + j))
            .collect();
        match shape {
            Shape::Triangles => elements
                .extend([[0, 1, 2, 2], [0, 2, 3, 3]].map(|picks| picks.map(|i| ids[i]).to_vec())),
            _ => elements.push(ids),
        }
    }
    let kind = if shape == Shape::Quadratic { 281 } else { 181 };
    let mut text = format!("/UNITS,MPA\n/PREP7\nET,1,{kind}\nNBLOCK,6,SOLID\n(3i8,6f20.12)\n");
    for (id, [x, y, z]) in (1..).zip(nodes) {
        writeln!(text, "{id:8}       0       0{x:20.12}{y:20.12}{z:20.12}").unwrap();
    }
    writeln!(text, "N,R5.3,LOC,-1,\nEBLOCK,19,SOLID,{0},{0}\n(19i8)", elements.len()).unwrap();
    let row = |values: &[usize]| {
        values.iter().map(|value| format!("{value:8}")).collect::<String>() + "\n"
    };
    for (id, nodes) in (1..).zip(elements) {
        text += &row(&[&[1, 1, 1, 1, 0, 0, 0, 0, nodes.len(), 0, id], &nodes[..]].concat());
    }
    writeln!(text, "      -1\nCMBLOCK,EDGE,NODE,{}\n(8i8)", edge.len()).unwrap();
    text + &edge.chunks(8).map(row).collect::<String>()
        + "CMBLOCK,CORNER,ELEM,1\n(8i8)\n       1\nFINISH\n"
}

/// 40 by 20 mm at z = 5, away from the origin.
pub fn plate() -> String {
    shell([4, 2], Shape::Quadrilaterals, |u, v| [100.0 + 40.0 * u, 50.0 + 20.0 * v, 5.0])
}

/// Of radius 20 mm, 30 mm along z.
pub fn cylinder(shape: Shape) -> String {
    shell([16, 3], shape, |u, v| {
        let (sin, cos) = (u * std::f64::consts::TAU).sin_cos();
        [20.0 * cos, 20.0 * sin, 30.0 * v]
    })
}

/// Calls a tool on the model `m`.
#[track_caller]
pub fn on_model(server: &mut Server, tool: &str, arguments: Json) -> Json {
    server.ok(tool, with(json!({ "model": "m" }), arguments))
}

#[track_caller]
pub fn fails_on_model(server: &mut Server, tool: &str, arguments: Json, cause: &str) -> Json {
    server.fails(tool, with(json!({ "model": "m" }), arguments), cause)
}

pub fn carbon() -> Json {
    json!({
        "name": "carbon", "E1": 181e3, "E2": 10.3e3, "E3": 10.2e3, "nu12": 0.28, "nu13": 0.27, "nu23": 0.4,
        "G12": 7170, "G31": 7000, "G23": 3700, "density": 1.6e-9,
        "Xt": 1500, "Xc": 1200, "Yt": 40, "Yc": -246, "Sxy": 68,
    })
}

/// The model `m`, with the fabric `ud`.
pub fn import(server: &mut Server, mesh: &str) {
    fs::write(server.folder().join("shell.cdb"), mesh).unwrap();
    server.ok(
        "acp_import_model",
        json!({ "path": "shell.cdb", "name": "m", "unit_system": "mpa", "replace": true }),
    );
    on_model(server, "acp_create_material", carbon());
    on_model(
        server,
        "acp_create_fabric",
        json!({ "name": "ud", "material": "carbon", "thickness": PLY }),
    );
}

/// The set `oss`, on all elements.
pub fn orient(server: &mut Server, rosette: Json, side: Json) {
    on_model(server, "acp_create_rosette", with(json!({ "name": "r" }), rosette));
    let set = json!({ "name": "oss", "element_sets": ["All_Elements"], "rosettes": ["r"] });
    on_model(server, "acp_create_oriented_selection_set", with(set, side));
}

pub fn layup(more: Json) -> Json {
    with(json!({ "group": "g", "fabric": "ud", "oriented_selection_set": "oss" }), more)
}

/// Writes `solid.cdb`.
pub fn extrude(server: &mut Server, method: &str) {
    let solid =
        json!({ "name": method, "oriented_selection_sets": ["oss"], "extrusion_method": method });
    on_model(server, "acp_create_solid_model", solid);
    on_model(
        server,
        "acp_export_solid_model",
        json!({ "solid_model": method, "path": "solid.cdb", "overwrite": true }),
    );
}

/// The typical flow, up to `solid.cdb`.
pub fn build(server: &mut Server, mesh: &str, rosette: Json, point: Point, plies: Json) {
    import(server, mesh);
    orient(server, rosette, json!({ "orientation_point": point }));
    on_model(server, "acp_create_layup", layup(plies));
    extrude(server, "analysis_ply_wise");
}

#[derive(Deserialize)]
pub struct ReadBack {
    pub elements: Vec<Element>,
    pub node_sets: BTreeMap<String, Vec<Point>>,
}

#[derive(Debug, Deserialize)]
pub struct Element {
    pub number: u32,
    pub material: u32,
    pub modulus: f64,
    pub system: u32,
    pub nodes: Vec<Point>,
    /// By the right-hand rule around its first face.
    pub normal: Point,
    /// Of its first layer.
    pub fibre: Point,
    pub offset: Option<String>,
    /// Thickness, material and angle.
    pub layers: Vec<[f64; 3]>,
    pub components: Vec<String>,
}

impl Element {
    /// From 0, by the name of its component.
    pub fn ply(&self) -> usize {
        let name = self.components.iter().find_map(|name| name.split_once("__ply")).unwrap().1;
        name[..2].parse::<usize>().unwrap() - 1
    }
}

pub fn read_back(server: &Server, file: &str) -> ReadBack {
    serde_json::from_str(
        python("read_back.py", &[&server.folder().join(file)], b"").last().unwrap(),
    )
    .unwrap()
}

pub fn minus(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|i| a[i] - b[i])
}

pub fn norm([x, y, z]: Point) -> f64 {
    x.hypot(y).hypot(z)
}

#[track_caller]
pub fn assert_same(found: Point, wanted: Point) {
    assert!(norm(minus(found, wanted)) < 1e-6, "{found:?} is not {wanted:?}");
}

/// `degrees` from `zero`, counter-clockwise about `normal`.
pub fn turned(zero @ [x, y, z]: Point, [a, b, c]: Point, degrees: f64) -> Point {
    let (across, (sin, cos)) =
        ([b * z - c * y, c * x - a * z, a * y - b * x], degrees.to_radians().sin_cos());
    [0, 1, 2].map(|i| zero[i] * cos + across[i] * sin)
}
