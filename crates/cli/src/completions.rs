//! `trunnion completions`: a script for the shell, made from the same description as `--help`.

use std::io::{self, Write};

use clap::{Arg, Args, Command, ValueEnum};

use crate::{failure::Failure, output::Output};

/// Print a script that completes commands and options in a shell
#[derive(Args)]
#[command(after_help = "\
Add one of these to the shell's start-up file:
  source <(trunnion completions bash)
  source <(trunnion completions zsh)     after compinit
  trunnion completions fish | source")]
pub struct Completions {
    shell: Shell,
}

#[derive(Clone, Copy, ValueEnum)]
enum Shell {
    Bash,
    Zsh,
    Fish,
}

impl Completions {
    pub fn execute(self, mut root: Command) -> Result<(), Failure> {
        root.build();
        let mut output = Output::standard();
        output.write(|sink| match self.shell {
            Shell::Bash => bash(&root, sink),
            Shell::Zsh => zsh(&root, sink),
            Shell::Fish => fish(&root, sink),
        })?;
        output.finish()
    }
}

/// What may follow a command, but for files: its subcommands, its options and its arguments' choices.
fn words(command: &Command) -> String {
    let tasks = command
        .get_subcommands()
        .map(|task| task.get_name().to_owned());
    let shown = command
        .get_arguments()
        .filter(|argument| !argument.is_hide_set());
    let options = shown.filter_map(|option| Some(format!("--{}", option.get_long()?)));
    let choices = command.get_positionals().flat_map(Arg::get_possible_values);
    let choices = choices.map(|choice| choice.get_name().to_owned());
    tasks
        .chain(options)
        .chain(choices)
        .collect::<Vec<_>>()
        .join(" ")
}

/// Sets `offered` by the word in `task`. Bash and zsh both read it.
fn offer(root: &Command, sink: &mut dyn Write) -> io::Result<()> {
    writeln!(sink, "    case $task in")?;
    for task in root.get_subcommands() {
        writeln!(
            sink,
            "        {}) offered=({}) ;;",
            task.get_name(),
            words(task)
        )?;
    }
    writeln!(sink, "        *) offered=({}) ;;\n    esac", words(root))
}

fn bash(root: &Command, sink: &mut dyn Write) -> io::Result<()> {
    writeln!(sink, "_trunnion() {{\n    local task offered")?;
    writeln!(sink, "    ((COMP_CWORD > 1)) && task=${{COMP_WORDS[1]}}")?;
    offer(root, sink)?;
    writeln!(
        sink,
        "    # Options wait for a dash, or they would hide the files."
    )?;
    writeln!(
        sink,
        r#"    [[ $task && $2 != -* ]] && offered=("${{offered[@]/#-*/}}")"#
    )?;
    writeln!(
        sink,
        r#"    COMPREPLY=($(compgen -W "${{offered[*]}}" -- "$2"))"#
    )?;
    writeln!(sink, "}}\ncomplete -o default -F _trunnion trunnion")
}

fn zsh(root: &Command, sink: &mut dyn Write) -> io::Result<()> {
    writeln!(sink, "_trunnion() {{\n    local task offered")?;
    writeln!(sink, "    ((CURRENT > 2)) && task=$words[2]")?;
    offer(root, sink)?;
    writeln!(
        sink,
        "    compadd -a offered\n    _files\n}}\ncompdef _trunnion trunnion"
    )
}

fn fish(root: &Command, sink: &mut dyn Write) -> io::Result<()> {
    writeln!(
        sink,
        "complete -c trunnion -n __fish_use_subcommand -a '{}'",
        words(root)
    )?;
    for task in root.get_subcommands() {
        let (name, words) = (task.get_name(), words(task));
        writeln!(
            sink,
            "complete -c trunnion -n '__fish_seen_subcommand_from {name}' -a '{words}'"
        )?;
    }
    Ok(())
}
