"""One module for each of ASM's kinds, with a class for each of its parts."""
