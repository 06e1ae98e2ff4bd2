"""Write objects as a Python program."""
