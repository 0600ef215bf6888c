use std::{fs, io::Read, net::TcpListener};

use serde_json::json;

use super::{each, is_png, items, with_scripts};
use crate::harness::{Server, StandIn};

const RUNNERS: [&str; 4] =
    ["create_custom_plot", "run_mechanical_script", "run_python_code", "run_python_script"];

#[test]
fn scripts_are_listed_and_run_only_when_enabled() {
    let mut off = Server::builder().env("MECHANICAL_MCP_ENABLE_SCRIPT", "0").start();
    let (without, with) = (each(&off.tools(), "name"), each(&with_scripts().tools(), "name"));
    assert_eq!(Vec::from_iter(with.iter().filter(|name| !without.contains(name))), RUNNERS);
    for tool in RUNNERS {
        off.fails(tool, json!({}), "MECHANICAL_MCP_ENABLE_SCRIPT=1");
    }
}

#[test]
fn a_script_gives_its_value_its_prints_or_its_error() {
    let standin = StandIn::start(&[]);
    let mut server = with_scripts().attached_to(&standin);
    let ran =
        server.ok("run_mechanical_script", json!({ "script": "print('a')\nkept = 6\nkept * 7" }));
    assert_eq!((&ran["result"], &ran["output"]), (&json!("42"), &json!("a\n")));
    let failed =
        server.fails("run_python_script", json!({ "script": "1 / 0" }), "ZeroDivisionError");
    assert_eq!(failed["error_code"], "upstream_error");
    server.fails("run_python_script", json!({}), "give script or file_path");

    let file = server.folder().join("saved.PY");
    fs::write(
        &file,
        "\u{feff}# -*- coding: utf-8 -*-\r\nif kept:\r\n    name = u'Träger'\r\nname\r\n",
    )
    .unwrap();
    assert_eq!(
        server.ok("run_python_script", json!({ "script": "1", "file_path": file }))["result"],
        "Träger"
    );
    assert_eq!(server.ok("check_script", json!({ "file_path": file }))["valid"], true);
    fs::write(&file, b"\xff\xfe1\0").unwrap();
    server.fails("run_python_script", json!({ "file_path": file }), "Save it as UTF-8");
    with_scripts().launched().fails(
        "run_python_script",
        json!({ "script": "1" }),
        "runs no scripts",
    );
}

#[test]
#[ignore = "needs Python 2.7"]
fn checking_a_python2_script_runs_none_of_it() {
    let mut standin = StandIn::start(&[]);
    let mut server = Server::attached(&standin);
    let mut check = |script: &str| server.ok("check_script", json!({ "script": script }));
    let good = check("Model.AddNamedSelection()\nModel.Mesh.ElementSize = Quantity('2 [mm]')");
    assert_eq!((&good["valid"], &good["api_check"]["checked_count"]), (&json!(true), &json!(2)));
    let misspelt = check("x = 1\nModel.Mesh.ElementSise = x");
    let problems = items(&misspelt["api_check"]["problems"]);
    assert_eq!((&misspelt["valid"], &problems[0]["line"]), (&json!(false), &json!(2)));
    assert_eq!(each(problems, "chain"), ["Model.Mesh.ElementSise"]);
    let too_new = check("x = 1\n\ny = f'{x}'");
    assert_eq!((&too_new["valid"], &too_new["engine_syntax"]["line"]), (&json!(false), &json!(3)));
    assert_eq!(standin.command("writes"), "0");
}

#[test]
fn python_keeps_its_variables_and_none_of_our_streams() {
    let mut server = with_scripts();
    let code = "import os, sys\nkept = 'é'\nos.write(1, b'{}')\nprint('b', file=sys.stderr)\nsys.stdin.read()";
    let ran = server.ok("run_python_code", json!({ "code": code }));
    let trimmed = |key: &str| ran[key].as_str().unwrap().trim_end();
    assert_eq!((trimmed("stdout"), trimmed("stderr")), ("{}''", "b"));
    let failed = server.fails(
        "run_python_code",
        json!({ "code": "print(kept, end='')\n1 / 0" }),
        "line 2: ZeroDivisionError",
    );
    assert_eq!(failed["stdout"], "é");
    server.fails("run_python_code", json!({ "code": "def (" }), "SyntaxError");
    let long =
        server.ok("run_python_code", json!({ "code": "print('x' * 300000 + kept, end='')" }));
    let long = long["stdout"].as_str().unwrap();
    assert!(long.starts_with("[200002 bytes left out]") && long.ends_with("xé"));
    server.fails("run_python_code", json!({ "code": "os._exit(3)" }), "Python ended");
    server.fails("run_python_code", json!({ "code": "kept" }), "NameError");
}

#[test]
fn endless_code_is_stopped_by_its_timeout_its_cancellation_or_our_death() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    // The socket closes when the process ends. The power holds Python's lock for hours.
    let code = format!(
        "import socket\nline = socket.create_connection(('127.0.0.1', {port}))\n9 ** 9 ** 9"
    );
    let mut server = with_scripts();
    for end in ["timeout", "cancellation", "death"] {
        server.ok("run_python_code", json!({ "code": "import socket" }));
        let id = server.begin(
            "run_python_code",
            json!({ "code": code, "timeout": if end == "timeout" { 3 } else { 160 } }),
        );
        let (mut line, _) = listener.accept().unwrap();
        match end {
            "timeout" => {
                assert!(server.reply(id)["error"].as_str().unwrap().contains("timeout of 3 s"))
            }
            "cancellation" => server.notify("notifications/cancelled", json!({ "requestId": id })),
            _ => server.kill(),
        }
        line.set_read_timeout(Some(std::time::Duration::from_secs(100))).unwrap();
        let read = line.read(&mut [0]).map_err(|error| error.kind());
        assert!(
            matches!(read, Ok(0) | Err(std::io::ErrorKind::ConnectionReset)),
            "{end}: {read:?}"
        );
    }
}

#[test]
fn a_plot_comes_back_as_a_picture() {
    let mut server = with_scripts();
    server.ok("run_python_code", json!({ "code": "loads = [1, 4, 9]" }));
    for code in [
        "plt.plot(loads)\nplt.show()",
        "plt.bar('abc'.split('b'), loads[:2])\nprint(save_matplotlib_plot(dpi=50))",
    ] {
        let (reply, pictures) =
            server.call_for_content("create_custom_plot", json!({ "plot_code": code }));
        assert!(pictures.len() == 1 && is_png(&pictures[0]), "{reply}");
    }
    server.fails("create_custom_plot", json!({ "plot_code": "loads.sort()" }), "drew nothing");
}
