"""The former home of `kinds.document_set`."""

from constructs_lib.kinds.document_set import Declared, duplicates
from constructs_lib.kinds.document_set import DocumentSet as Collection

__all__ = ["Collection", "Declared", "duplicates"]
