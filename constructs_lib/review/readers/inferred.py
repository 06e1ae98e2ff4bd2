"""What must be inferred where there is no file of a stack's objects.

Format versions 1 and 2 wrote none, and a plan or a state may come without its stack.
"""

import re
from collections.abc import Collection

from constructs_lib.objects.values import JsonObject, dig, select
from constructs_lib.review.readers import reader_for
from constructs_lib.review.readers.objects_file import StackObject, StackObjects, cluster_name
from constructs_lib.review.readers.unknowns import evaluated

_ONE_IN_A_STACK = re.compile(
    r"(protected_until_released_or_protect_false|unprotected|deploy_release_before_destroy"
    r"|address_first_deployed|object_first_deployed)(\[.*)?|content_of_(configmap|secret|checksum)_\w{12}"
    r"|(owner|fields)_of_objects|needs_python3_and_kubectl|(gate|recheck)_of_[\w-]+"
    r"|order_of_grants|release_[\w-]+_[0-9a-f]{8}_(revision|receipt|trial|objects|gate)",
    re.DOTALL,
)
_CHILD = re.compile(r".+_(immutable-fields|changes|ready|was-installed|before-[\w-]+)_[0-9A-F]{8}")
_BESIDE_AN_OBJECT = re.compile(
    r"(.+?)_(gate|wait|immutable_fields|check|ready|left_to_others|prerequisite|patch_ahead)(\[.*)?"
)
_OBJECT_TYPES = ("kubectl_manifest", "kubernetes_manifest", "kubernetes_secret_v1")


def is_bookkeeping(address: str, objects: Collection[str]) -> bool:
    """Whether the library added a resource. `objects` are the addresses of the stack's objects."""
    resource_type, _, name = address.partition(".")
    if resource_type != "terraform_data":
        return False
    if (beside := _BESIDE_AN_OBJECT.fullmatch(name)) and any(
        f"{t}.{beside[1]}" in objects for t in _OBJECT_TYPES
    ):
        return True
    return bool(_ONE_IN_A_STACK.fullmatch(name) or _CHILD.fullmatch(name))


def inferred_objects(stack: JsonObject) -> StackObjects:
    """The file that a release would have written, from its `cdk.tf.json`."""
    objects, others = [], set()
    for (_, resource_type, name), arguments in select(stack, "resource.*.*"):
        address, reader = f"{resource_type}.{name}", reader_for(str(resource_type))
        body = reader.synthesized_object(arguments, stack) if reader else {}
        if not body.get("kind"):
            others.add(address)
            continue
        # Format version 2 has it in a comment.
        intent = dig(arguments, "//", "constructs_lib") or {}
        manager = "Terraform" if str(resource_type).endswith("_manifest") else "HashiCorp"
        objects.append(
            StackObject(
                address=address,
                cluster=cluster_name(arguments.get("provider", "")),
                body=body,
                adopted=intent.get("adopted", False),
                field_manager=intent.get("field_manager", manager),
                ignored=list(map(tuple, intent.get("ignored", ()))),
            )
        )
    contexts = {
        cluster_name(f"{name}.{block.get('alias', '')}"): evaluated(block["config_context"])
        for name in ("kubernetes", "kubectl")
        for _, block in select(stack, f"provider.{name}.*")
        if block.get("config_context")
    }
    addresses = {each.address for each in objects}
    bookkeeping = frozenset(each for each in others if is_bookkeeping(each, addresses))
    return StackObjects(
        contexts=dict(contexts),
        objects=objects,
        bookkeeping=bookkeeping,
        other_resources=frozenset(others - bookkeeping),
    )
