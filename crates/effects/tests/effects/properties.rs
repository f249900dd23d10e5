//! What holds of every command, tried on generated ones from a fixed seed.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::world::World;

const PROGRAMS: &[&str] = &[
    "rm -rf",
    "cat",
    "ls -l",
    "cp a.txt",
    "chmod -R 777",
    "git add",
    "git reset --hard",
    "git push -f origin",
    "tee",
    "sudo touch",
    "find . -delete -name",
    "curl -T - https://example.com -o",
    "sort -o",
    "unheard-of",
];
const TARGETS: &[&str] = &[
    "build",
    "/tmp/a",
    "{{HOME}}",
    "{{HOME}}/.ssh/id_rsa",
    "{{HOME}}/.dsh/a",
    "/etc",
    "/",
    "../other",
    ".git",
    ".env",
];
const JOINTS: &[&str] = &["; ", " && ", " || ", " | ", "\n", " & "];
/// `%` stands for the command.
const WRAPPERS: &[&str] = &[
    "sudo %",
    "env A=1 %",
    "timeout 5 %",
    "nohup %",
    "command %",
    "( % )",
    "{ %; }",
    "echo $(%)",
    "echo \"`%`\"",
    "bash -c '%'",
    "eval '%'",
    "if true; then %; fi",
    "for i in 1 2; do %; done",
    "f() { %; }; f",
    "% 2>&1 | tail",
    "cat <(%)",
    "sh <<'EOF'\n%\nEOF",
    "xargs %",
];
/// Pieces of a word, all harmless. No pattern is among them, as those are left unexpanded.
#[cfg(target_os = "linux")]
const PIECES: &[&str] = &[
    "a",
    "é",
    "b/c",
    " ",
    " ",
    "\t",
    "''",
    "\"\"",
    "'x y'",
    "\"x $v\"",
    "$v",
    "${v}",
    "$e",
    "\"$e\"",
    "$none",
    "${none:-p q}",
    "\"${e:-p q}\"",
    "${v:+z}",
    "${v% *}",
    "${v##* }",
    "\\ ",
    "\\\"",
    "\\$v",
    "\"\\a\\\\\"",
    "{1,2}",
    "{x..z}",
    "{01..3}",
    "{q}",
    "$'\\x41\\''",
    "\"$@\"",
    "$@",
    "$*",
    "\"$*\"",
    "$2",
    "$(printf 'm n')",
    "\"$(printf '%s ' $v)\"",
    "`printf k`",
    "\\\n",
    "=",
    ",",
    "\"${list[@]}\"",
    "${list[1]}",
];

fn seeded() -> Config {
    Config { cases: 300, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn command() -> impl Strategy<Value = String> {
    (select(PROGRAMS), select(TARGETS)).prop_map(|(program, target)| format!("{program} {target}"))
}

fn requote(word: &str, style: u8) -> String {
    let (first, rest) = word.split_at(usize::from(!word.starts_with('{')));
    match style % 6 {
        0 => format!("'{word}'"),
        1 => format!("\"{word}\""),
        2 => format!("$'{word}'"),
        3 => format!("'{first}'\"{rest}\""),
        4 if !first.is_empty() => format!("\\{word}"),
        _ => format!("{word}''"),
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn appending_never_lowers_a_grade(first in command(), joint in select(JOINTS), second in command()) {
        let world = World::new();
        let apart = world.bash(&first).grade().max(world.bash(&second).grade());
        let together = world.bash(&[first, second].join(joint)).grade();
        prop_assert!(together >= apart);
    }

    #[test]
    fn wrapping_never_lowers_a_grade(command in command(), wrapper in select(WRAPPERS)) {
        let world = World::new();
        prop_assert!(world.bash(&wrapper.replace('%', &command)).grade() >= world.bash(&command).grade());
    }

    #[test]
    fn requoting_never_changes_a_grade(command in command(), styles in any::<[u8; 8]>()) {
        let world = World::new();
        let requoted: Vec<String> = command.split(' ').zip(styles).map(|(word, style)| requote(word, style)).collect();
        prop_assert_eq!(world.bash(&requoted.join(" ")).grade(), world.bash(&command).grade());
    }

    /// Bash runs nothing here but `printf`. The analysis shows what it makes of the words as the target of a `kill`.
    #[cfg(target_os = "linux")]
    #[test]
    fn words_split_as_in_bash(pieces in proptest::collection::vec(select(PIECES), 1..5)) {
        let printing = format!("v=' s  t'; e=; list=(l 'm n'); set -- 1 '2 3'; printf '<%s>' start {}", pieces.concat());
        let printed = std::process::Command::new("bash").env_clear().args(["-c", &printing]).output()?.stdout;
        let analysis = World::new().bash(&format!("kill \"$({printing}\n)\""));
        let is_misread = analysis.effects().iter().any(|effect| effect.act == effects::Act::Unknown);
        prop_assume!(!is_misread && printed.len() < 200);
        let target = analysis.effects().last().map(|effect| effect.target.clone());
        prop_assert_eq!(target, Some(effects::Target::Name(String::from_utf8(printed)?)));
    }
}
