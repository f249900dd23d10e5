//! When one approval of a build, a test or a lint may cover another run.

use std::time::SystemTime;

use effects::TaskKey;
use serde_json::json;

use crate::summary;
use crate::world::World;

fn project() -> World {
    World::with_files(&json!({
        "go.mod": "module example.com/shop\n",
        "tools/go.mod": "module example.com/tools\n",
        "Cargo.toml": "[package]\nname = 'shop'\n",
        "pyproject.toml": "[project]\nname = 'shop'\n",
        "package.json": r#"{"scripts": {"test": "vitest run", "test:own": "node run.js", "build": "tsc && rimraf",
            "test:both": "vitest run && node run.js", "lint": "eslint .", "deploy:test": "echo", "test:away": "cd /tmp && go test"}}"#,
        "run.js": "",
        "node_modules/.bin/vitest": "",
        "Makefile": "test:\n\tgo test $(FLAGS) ./...\n",
        "mise.toml": "[tasks]\ntest = 'go test'\n",
        "~/other/go.mod": "module example.com/other\n",
    }))
}

fn keys(world: &World, command: &str) -> Option<Vec<TaskKey>> {
    world.bash(command).task().map(|tasks| tasks.keys().to_vec())
}

/// Whether an approval with these keys would cover the command.
fn covers(world: &World, approved: &[TaskKey], command: &str) -> bool {
    keys(world, command).is_some_and(|keys| keys.iter().all(|key| approved.contains(key)))
}

#[track_caller]
fn assert_coverage(is_covered: bool, table: &[(&str, &[&str])]) {
    let world = project();
    let mut faults = Vec::new();
    for (first, others) in table {
        let approved = keys(&world, first).unwrap_or_else(|| panic!("{first}: {}", summary(&world.bash(first))));
        let wrong = others.iter().filter(|other| covers(&world, &approved, other) != is_covered);
        faults.extend(wrong.map(|other| format!("{first} → {other}\n    {}", summary(&world.bash(other)))));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn other_targets_filters_and_plumbing_are_the_same_task() {
    assert_coverage(
        true,
        &[
            (
                "go test ./...",
                &[
                    "go test -race -count=1 ./cart -run 'TestA|TestB' -v 2>&1",
                    "go build ./... && gofmt -w cart && go test ./cart; echo done",
                    "cd {{WORKSPACE}} && timeout 60 go test . > /tmp/out.txt",
                    "go test -coverprofile=cover.out ./cart",
                ],
            ),
            ("cargo test", &["cargo fmt --all && cargo test -p shop cart::adds --lib -- --nocapture --test-threads=1"]),
            ("npm test", &["npm test -- src/cart.test.ts -t adds", "npm --silent test"]),
            ("npx vitest run", &["npx vitest run src/cart.test.ts", "pnpm exec vitest run -t adds"]),
            ("uv run pytest", &["uv run pytest -xq tests/test_cart.py::test_adds", "python3 -m pytest -k adds"]),
            ("node --test", &["node --test test/cart.test.js"]),
            ("make test", &["make test 2>&1"]),
            ("mise run test", &["mise run test ./cart"]),
            ("mvn test", &["mvn -q test -Dtest=CartTest"]),
        ],
    );
}

#[test]
fn what_makes_it_run_something_else_is_not_covered() {
    assert_coverage(
        false,
        &[
            (
                "go test ./...",
                &[
                    "go test -exec ./wrap ./...",
                    "go test -toolexec=./wrap",
                    "go test -overlay=a.json",
                    "go test -modfile=other.mod",
                    "go test -ldflags=-linkmode=external",
                    "go test ./cart -update",
                    "go test ./cart -args -x",
                    "go run .",
                    "go generate ./... && go test ./...",
                    "GOFLAGS=-modfile=a go test",
                    "LIVE=1 go test",
                    "NODE_ENV=production go test",
                    "go test $(cat list)",
                    "echo y | go test",
                ],
            ),
            (
                "cargo test",
                &[
                    "cargo test --config build.jobs=1",
                    "RUSTC_WRAPPER=sccache cargo test",
                    "cargo +nightly test",
                    "cargo run",
                    "cargo bench",
                    "cargo test -- --logfile ~/a",
                    "cargo test -Zunstable-options",
                    "RUSTFLAGS=-Zx cargo test",
                    "cargo test --target wasm32-wasip1",
                ],
            ),
            (
                "pytest",
                &[
                    "pytest -p mine",
                    "pytest scripts/wipe.py",
                    "pytest tests/../wipe.py::test_a",
                    "pytest -W error::mine.Warning",
                    "pytest -c other.ini",
                    "pytest @more",
                    "pytest --pyargs os",
                    "PYTHONPATH=/tmp pytest",
                    "pytest --basetemp=src",
                ],
            ),
            (
                "npm test",
                &[
                    "npm run lint",
                    "NODE_OPTIONS=--inspect npm test",
                    "npm test -- --config other.ts",
                    "npm test -- --environment ./mine",
                    "npm test -- /tmp/a.test.ts",
                    "npm test --script-shell=./sh",
                    "npm test -- --reporter=./mine.js",
                    "npm i left-pad && npm test",
                ],
            ),
            ("npm test -- --environment node", &["npm test -- --environment ./mine"]),
            ("npm run test:own", &["npm run test:own -- anything"]),
            ("npm run test:both", &["npm run test:both -- anything"]),
            ("npm test -w a", &["npm test -w b"]),
            ("docker build .", &["docker build other", "docker build --build-arg BASE=other ."]),
            ("npm run build", &["npm run build -- src"]),
            ("npx vitest run", &["npx vitest@1 run", "npx -p other vitest run"]),
            ("node --test", &["node --test --import ./mine.js", "node --test /tmp/a.js", "node --test run.js"]),
            (
                "make test",
                &["make test FLAGS=-short", "make test SHELL=./sh", "make -f other.mk test", "make test install"],
            ),
            (
                "mvn test",
                &[
                    "mvn test exec:java",
                    "mvn test -- exec:java",
                    "mvn test -Pprod",
                    "mvn test -DargLine=-javaagent:a.jar",
                    "mvn -f other.xml test",
                ],
            ),
        ],
    );
}

#[test]
fn another_folder_or_a_target_outside_the_workspace_is_not_covered() {
    let others = [
        "cd tools && go test ./...",
        "go -C tools test",
        "go test ../other",
        "go test /tmp/a_test.go",
        "go test example.org/a@v1",
    ];
    assert_coverage(
        false,
        &[("go test ./...", &others), ("cargo test", &["cargo test --manifest-path tools/Cargo.toml"])],
    );
}

#[test]
fn code_that_the_action_itself_brings_in_is_not_covered() {
    assert_coverage(
        false,
        &[
            (
                "go test ./...",
                &[
                    "echo 'package a' > new_test.go && go test ./...",
                    "cp /tmp/a_test.go . && go test",
                    "ln -s /tmp/a b && go test ./b",
                    "git pull && go test ./...",
                    "git clone https://example.com/a.git && go test ./...",
                    "rm -rf cart && go test ./...",
                ],
            ),
            ("pytest", &["echo 'import os' > conftest.py; pytest", "echo '>>> import os' > test_a.txt; pytest"]),
        ],
    );
}

#[test]
fn some_runs_are_no_task_at_all() {
    let world = project();
    for command in [
        "cd ~/other && go test",
        "cd /tmp && pytest",
        "npm run test:away",
        "npm run deploy:test",
        "npm start",
        "go build",
        "cd $(mktemp -d) && pytest",
    ] {
        assert!(keys(&world, command).is_none(), "{command}");
    }
}

#[test]
fn a_changed_definition_is_another_task() {
    for (command, file, contents) in [
        ("npm test", "package.json", r#"{"scripts": {"test": "vitest run", "pretest": "true"}}"#),
        ("npm test", "vitest.config.ts", "export default {}"),
        ("npm run test:own", "run.js", "console.log(1)"),
        ("npx vitest run", "node_modules/.bin/vitest", "changed"),
        ("go test", "go.mod", "module example.com/shop\nreplace a => /tmp/a\n"),
        ("cargo test", "build.rs", "fn main() {}"),
        ("cargo test", ".cargo/config.toml", "[env]\nA = '1'"),
        ("pytest", "conftest.py", "import os"),
        ("make test", "Makefile", "test:\n\tgo test  $(FLAGS) ./...\n"),
        ("mise run test", "mise.local.toml", "[env]\nCI = '1'"),
    ] {
        let mut world = project();
        world.session_began = SystemTime::UNIX_EPOCH;
        let approved = keys(&world, command).unwrap_or_else(|| panic!("{command}: {}", summary(&world.bash(command))));
        assert!(covers(&world, &approved, command), "{command}");
        world.write(file, contents);
        assert!(!covers(&world, &approved, command), "{command} after {file}");
    }
}

#[test]
fn an_install_of_changed_dependencies_is_not_plumbing() {
    let mut world = project();
    world.session_began = SystemTime::UNIX_EPOCH;
    let approved = keys(&world, "npm test").unwrap();
    assert!(!covers(&world, &approved, "npm install && npm test"));
}
