//! `scripts/slurm-study`, with stand-ins for Slurm's commands that run each job at once.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Output};

use crate::{HOIST, Harness};

const SBATCH: &str = r#"#!/bin/sh
printf '%s\n' "$*" >> submitted
tasks=1
while case $1 in --array=*) tasks=${1#*=} ;; --*) ;; *) false ;; esac; do shift; done
for task in $(echo "$tasks" | tr , ' '); do SLURM_ARRAY_TASK_ID=$task "$@" >&2; done
echo '7;cluster'
"#;
const SCONTROL: &str = "#!/bin/sh\necho 'MaxArraySize            = 4'\n";
const STUDY: &str = "scene.ron --duration 1 --vary pace=1:5:5";

fn cluster() -> Harness {
    let harness = Harness::new(HOIST);
    for (name, script) in [("sbatch", SBATCH), ("scontrol", SCONTROL)] {
        harness.write(name, script);
        fs::set_permissions(harness.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    harness
}

fn submit(harness: &Harness, arguments: &str) -> Output {
    let path = format!(
        "{}:{}",
        harness.path("").display(),
        std::env::var("PATH").unwrap()
    );
    Command::new(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../scripts/slurm-study"
    ))
    .args(arguments.split(' '))
    .current_dir(harness.path(""))
    .envs([
        ("PATH", &*path),
        ("TRUNNION", env!("CARGO_BIN_EXE_trunnion")),
    ])
    .output()
    .unwrap()
}

#[test]
fn shards_keep_within_the_array_size_and_only_unfinished_ones_run_again() {
    let harness = cluster();
    let arguments = format!("50 10%a.csv {STUDY}");
    assert!(submit(&harness, &arguments).status.success());
    assert_eq!(
        harness.read("10%a.csv"),
        harness.call(&format!("study {STUDY}")).out
    );

    let mut studies = fs::read_dir(harness.path("10%a.csv.shares")).unwrap();
    fs::remove_file(studies.next().unwrap().unwrap().path().join("2-of-3.csv")).unwrap();
    (0..2).for_each(|_| assert!(submit(&harness, &arguments).status.success()));
    let submitted = harness.read("submitted");
    let arrays = submitted
        .split(' ')
        .filter(|word| word.starts_with("--array"));
    assert_eq!(Vec::from_iter(arrays), ["--array=1,2,3", "--array=2"]);
    assert_eq!(submitted.matches("/10%%a.csv.shares/").count(), 5);
}

#[test]
fn nothing_is_submitted_with_a_wrong_option() {
    let harness = cluster();
    for wrong in [
        "--probe last.q",
        "--csv other.csv",
        "--threads 2",
        "--vary pase=1,2",
    ] {
        let status = submit(&harness, &format!("2 table.csv {STUDY} {wrong}")).status;
        assert_eq!(status.code(), Some(2), "{wrong}");
    }
    for wrong in [
        "0 table.csv",
        "x table.csv",
        "2 scene.ron",
        "2 no/table.csv",
    ] {
        let status = submit(&harness, &format!("{wrong} {STUDY}")).status;
        assert_eq!(status.code(), Some(2), "{wrong}");
    }
    assert_eq!(harness.files(), ["sbatch", "scene.ron", "scontrol"]);
}
