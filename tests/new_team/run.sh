#!/bin/sh
# Does what a new team would, in the current folder, which must be empty and outside the checkout.
# It also writes beside that folder.
# Usage: run.sh WHEEL GIT_URL
set -eu
wheel=$1
git_url=$2
here=$(dirname "$0")
unset PYTHONPATH UPSTREAM_DIR

"${PYTHON:-python3}" -m venv .venv
. .venv/bin/activate
pip install --quiet "$wheel[testing]"
PATH=$(python -m constructs_lib.testing.tools node):$PATH

cp "$here/project/live.yaml" "$here/project/take_over.py" .
constructs-lib validate --strict live.yaml
python take_over.py

cp "$here/project/shop_tests.py" test_shop.py
python -m pytest --quiet -m "not live" --snapshot-update
python -m pytest --quiet

constructs-lib init --template construct ../constructs
pip wheel --quiet --no-deps --wheel-dir ../wheels ../constructs
pip install --quiet ../wheels/*.whl
rm -r ../constructs
cp "$here/project/rehearsal_tests.py" rehearsal.py
python -m pytest --quiet rehearsal.py

pip uninstall --quiet --yes cdktf-hybrid-k8s
pip install --quiet "$git_url"
constructs-lib validate --strict live.yaml
python -m pytest --quiet -m "not live"
echo "The new team is up and running."
