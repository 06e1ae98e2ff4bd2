import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.paths import ROOT


def repository_of_working_tree(folder):
    """A git repository with the files as they are now, committed or not."""
    shutil.copytree(ROOT / "constructs_lib", folder / "constructs_lib")
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    return f"git+{folder.as_uri()}"


@pytest.mark.live
def test_a_new_team_gets_from_kubectl_to_a_tested_stack(tmp_path):
    git_url = repository_of_working_tree(tmp_path / "repository")
    build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", tmp_path, ROOT]
    subprocess.run(build, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    team = tmp_path / "team"
    team.mkdir()
    try:
        run = subprocess.run(
            ["sh", Path(__file__).with_name("run.sh"), wheel, git_url],
            cwd=team,
            env={**os.environ, "PYTHON": sys.executable},
            capture_output=True,
            text=True,
        )
    finally:
        shutil.rmtree(team / ".venv", ignore_errors=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "2 passed" in run.stdout and "3 passed" in run.stdout
