"""Fetch the other projects' files that some tests read, by repository and commit."""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

SOURCES = Path(__file__).with_name("upstream_files.json")


def fetch(source: Mapping[str, Any], folder: Path, url_pattern: str) -> None:
    """Write those of one repository's files that the folder lacks."""
    missing = {name: path for name, path in source["files"].items() if not (folder / name).exists()}
    if not missing:
        return
    print(f"{source['repository']}: {len(missing)} files")
    with tempfile.TemporaryDirectory() as clone:

        def git(*arguments: str) -> bytes:
            command = ["git", "-C", clone, *arguments]
            return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout

        git("init", "--quiet")
        git(
            "fetch",
            "--quiet",
            "--depth=1",
            url_pattern.format(source["repository"]),
            source["commit"],
        )
        contents = {name: git("show", f"FETCH_HEAD:{path}") for name, path in missing.items()}
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="what UPSTREAM_DIR is then to name")
    parser.add_argument(
        "--url", default="https://github.com/{}", help="a repository's, with {} for owner/name"
    )
    options = parser.parse_args()
    for source in json.loads(SOURCES.read_bytes()):
        fetch(source, options.folder, options.url)


if __name__ == "__main__":
    main()
