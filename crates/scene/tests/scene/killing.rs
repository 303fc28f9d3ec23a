//! A save that is cut short loses nothing.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::{env, fs, thread, time::Duration};

use trunnion_scene::Document;

use crate::{GATE, folder};

/// Names the file to a copy of this test that is started in order to be killed.
const FILE: &str = "TRUNNION_FILE_TO_SAVE";

#[test]
fn two_hundred_kills_during_saves_each_leave_the_old_file_or_the_new_one() {
    let versions = [
        GATE.to_owned(),
        format!("// {}\n{GATE}", "long ".repeat(4000)),
    ];
    if let Some(file) = env::var_os(FILE) {
        let mut documents = versions.map(|text| Document::from_text(&text));
        // It ends by itself if nothing kills it.
        for round in 0..10_000 {
            documents[round % 2].save_as(&file).unwrap();
            eprintln!("saved");
        }
        return;
    }

    let folder = folder(&[]);
    let file = folder.path().join("gate.ron");
    let this_test = thread::current().name().unwrap().to_owned();
    for kill in 0..200 {
        let mut saver = Command::new(env::current_exe().unwrap())
            .args([&this_test, "--exact", "--nocapture"])
            .env(FILE, &file)
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut reports = BufReader::new(saver.stderr.take().unwrap()).lines();
        let first = reports.next();
        // The delays are scattered over 5 ms, and the scheduler scatters them further.
        thread::sleep(Duration::from_micros(kill * 1931 % 5000));
        saver.kill().unwrap();
        saver.wait().unwrap();
        assert_eq!(first.unwrap().unwrap(), "saved");
        let found = fs::read_to_string(&file).unwrap();
        assert!(
            versions.contains(&found),
            "kill {kill} left {} bytes",
            found.len()
        );
    }
    let strays = fs::read_dir(folder.path()).unwrap().count() - 1;
    assert!(strays > 0, "no kill came while a file was being written");
}
