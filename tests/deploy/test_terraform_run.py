"""What the program makes of the Terraform that runs it."""

import json
import os
from zipfile import ZipFile

import pytest

from constructs_lib.deploy import terraform_run
from constructs_lib.deploy.objects import Failure
from constructs_lib.deploy.terraform_run import Run


def engine(folder, script):
    (program := folder / "terraform").write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    return Run(str(program))


@pytest.mark.parametrize(
    ("words", "only_reads", "destroys"),
    [
        ("plan -out=destroy", True, False),
        ("-chdir=plan apply plan", False, False),
        ("apply -var destroy", False, False),
        ("apply -destroy", False, True),
        ("apply --destroy=true", False, True),
        ("apply -destroy=false", False, False),
        ("apply -refresh-only", True, False),
        ("destroy -auto-approve", False, True),
        ("test", False, False),
        ("", False, False),
    ],
)
def test_a_command_line_only_ever_rules_out(words, only_reads, destroys):
    run = Run("terraform", words.split())
    assert (run.only_reads, run.destroys) == (only_reads, destroys)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, (True, False, ["a.a", "a.b"])),
        ({"a.a[0]": "no-op", "a.b": "delete"}, (False, False, [])),
        ({"a.a": "delete", "ephemeral.a.c": "open"}, (False, True, ["a.b"])),
    ],
    ids=["refresh", "deploy", "destroy"],
)
def test_a_saved_plan_says_what_its_apply_does(changes, expected, tmp_path):
    entries = [
        {
            "address": a,
            "mode": "ephemeral" if b == "open" else "managed",
            "change": {"actions": [b]},
        }
        for a, b in changes.items()
    ]
    ZipFile(plan := tmp_path / "plan", "w").close()
    program = engine(tmp_path, f"echo '{json.dumps({'resource_changes': entries})}'").program
    run = Run(program, ["apply", str(plan)])
    assert (run.only_reads, run.destroys, run.excluded(["a.a", "a.b"])) == expected


@pytest.mark.parametrize("words", ["-exclude=a.b", "--exclude a.b", "-exclude-file=list"])
def test_exclusions(words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "list").write_text("a.b\n")
    run = Run("tofu", ["apply", "-target=a.a", *words.split(), "-auto-approve"])
    assert run.excluded(["a.a", "a.b"]) == ["a.b"]


@pytest.mark.parametrize(
    ("words", "applying", "age", "expected"),
    [
        ("apply", True, 0, b"{}\n"),
        ("apply", True, 60, b""),
        ("apply", False, 0, b""),
        ("apply -destroy", False, 0, b"{}\n"),
        ("", False, 0, b"{}\n"),
    ],
)
def test_an_empty_state_is_read_again_only_while_it_is_written(
    words, applying, age, expected, tmp_path
):
    (file := tmp_path / "shop.tfstate").touch()
    os.utime(file, (file.stat().st_mtime - age,) * 2)
    (tmp_path / ".terraform").mkdir()
    backend = {"type": "local", "config": {"path": file.name}}
    (tmp_path / ".terraform/terraform.tfstate").write_text(json.dumps({"backend": backend}))
    run = engine(tmp_path, "if [ -e asked ]; then echo {}; fi; : > asked")

    assert Run(run.program, words.split()).pull_state(tmp_path, applying=applying) == expected


@pytest.mark.parametrize(
    ("script", "reason"),
    [("echo 'Error: no backend' >&2; exit 1", "Error: no backend"), ("exec sleep 60", "Timeout")],
)
def test_a_state_that_cannot_be_read_stops_the_deploy(script, reason, tmp_path, monkeypatch):
    monkeypatch.setattr(terraform_run, "_PULL_SECONDS", 1)
    with pytest.raises(Failure, match=rf"`terraform state pull` fails .*\({reason}"):
        engine(tmp_path, script).pull_state(tmp_path)
