"""A kustomize overlay as a bundle."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from constructs_lib.errors import ConfigError
from constructs_lib.kubernetes.bundles.bundle import Bundle, BundleOptions
from constructs_lib.kubernetes.bundles.programs import find_program, run_program
from constructs_lib.objects.sources import documents_or_raise
from constructs_lib.objects.streams import decode, parse_stream
from constructs_lib.objects.values import listed
from constructs_lib.terraform.engine import Construct
from constructs_lib.terraform.model import errors_at


class Kustomization(Bundle):
    """What `kustomize build`, or else `kubectl kustomize`, makes of a folder at synth.

    When a generated ConfigMap or Secret gets a new name, the new one is made before the workloads
    are updated, and the old one is deleted after.

    Args:
        path: The folder that has the `kustomization.yaml`.
        namespace: For namespaced objects that the overlay gives none. Default: `default`.
        arguments: More for the program, such as `["--enable-helm"]`. Default: none.
        options: Those of `Bundle`.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        path: str | os.PathLike[str],
        *,
        namespace: str | None = None,
        arguments: str | Sequence[str] = (),
        **options: Unpack[BundleOptions],
    ) -> None:
        with errors_at(scope, id):
            folder = Path(path).expanduser().absolute()
            if not folder.is_dir():
                raise ConfigError(
                    f"{folder}: is not a folder. Pass the one with kustomization.yaml."
                )
            program = find_program("kustomize", "kubectl")
            verb = "kustomize" if Path(program).stem == "kubectl" else "build"
            output = run_program([program, verb, str(folder), *listed(arguments)])
            name = f"{path} (built)"
            documents = documents_or_raise(parse_stream(decode(output, name), name))
        super().__init__(scope, id, documents, namespace=namespace, **options)
