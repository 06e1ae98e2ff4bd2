"""The manual's examples run, its links lead somewhere, and its API reference is current."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from constructs_lib.testing.commands import run
from scripts import api_reference, code_tables
from tests.kubernetes.objects import deployment, virtual_service
from tests.reference.demo import cdktf_environment

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, *languages):
    pattern = rf"^```(?:{'|'.join(languages)})\n(.*?)^```$"
    return re.findall(pattern, page.read_text(), re.MULTILINE | re.DOTALL)


def has_live_test(page):
    return any(re.search(r"def test_\w+\(.*sandbox", block) for block in blocks(page, "python"))


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.live] if has_live_test(page) else [])
        for page in PAGES
        if blocks(page, "python")
    ],
)
def test_the_python_examples_run(page, tmp_path):
    """A page's blocks are one program, run beside the files of examples/."""
    folder = shutil.copytree(ROOT / "examples", tmp_path / "project")
    program = "\n".join(blocks(page, "python"))
    if re.search(r"^app = ", program, re.MULTILINE):
        program += "\napp.synth()\n"
    (folder / "test_page.py").write_text(program)
    runner = ["-m", "pytest", "--snapshot-update"] if "def test_" in program else []
    command = [sys.executable, *runner, "test_page.py"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "sh")], ids=lambda page: page.name)
def test_the_shell_examples_run(page, sandbox):
    """The sandbox is the user's cluster, and a page's program and JSON are the project's files."""
    home = sandbox.terraform.folder
    folder = shutil.copytree(ROOT / "examples", home / "project")
    (home / ".kube").mkdir()
    shutil.copy(sandbox.kubeconfig, home / ".kube/config")
    (folder / "main.py").write_text("\n".join(blocks(page, "python")))
    (folder / "cdktf.json").write_text("".join(blocks(page, "json")))
    sandbox.apply(virtual_service(), deployment())
    sandbox.serve(page.read_text())
    environment = cdktf_environment(sandbox) | {"KUBECONFIG": str(sandbox.kubeconfig)}
    output = run(["sh", "-ec", "".join(blocks(page, "sh"))], environment=environment, folder=folder)
    assert "cdktf diff" not in page.read_text() or "No changes" in output


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https:)([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\(docs/([\w-]+\.md)\)", PAGES[0].read_text()))
    assert listed == {page.name for page in PAGES[1:]}


@pytest.mark.parametrize("writer", [api_reference, code_tables], ids=lambda each: each.PAGE.name)
def test_the_generated_pages_are_current(writer):
    assert writer.PAGE.read_text() == writer.render(), "Run make docs."
