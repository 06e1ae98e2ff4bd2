"""The cursor of EKS Anywhere's rules."""

from constructs_lib.objects.cursor import Cursor


class Node(Cursor):
    """A cursor whose findings have EKS Anywhere's codes."""

    code_prefix = "eksa-"
