"""Setting a game up: the table, its terrain and the armies. Each change is a function from a game to an action."""
