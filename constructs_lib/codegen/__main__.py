"""`python -m constructs_lib.codegen CRDS_DIR`: write this library's generated kinds again."""

import argparse
import sys
from pathlib import Path

from constructs_lib import kinds
from constructs_lib.codegen.library import library_files
from constructs_lib.errors import ConfigError
from constructs_lib.objects import read


def main() -> None:
    """Generate from every CRD under a folder, and remove the modules of kinds that are gone."""
    parser = argparse.ArgumentParser("python -m constructs_lib.codegen", description=main.__doc__)
    parser.add_argument("crds", type=Path, nargs="+", help="folders with the projects' CRDs")
    paths = sorted(path for folder in parser.parse_args().crds for path in folder.rglob("*.yaml"))
    try:
        files = library_files(document for path in paths for document in read(path))
    except ConfigError as error:
        sys.exit(str(error))
    root = Path(kinds.__file__).parent
    wanted = {root / name: source for name, source in files.items()}
    for path, source in wanted.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source, encoding="utf-8")
    for folder in {path.parent for path in wanted if path.parent.name == "models"}:
        for path in set(folder.glob("*.py")) - set(wanted):
            path.unlink()


if __name__ == "__main__":
    main()
