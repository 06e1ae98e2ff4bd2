"""What keeps a state whole: adoption, moves and the guard."""
