"""A module a command. Only these join the jobs below them, and only they print."""
