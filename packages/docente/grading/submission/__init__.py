"""From the files handed in to the steps to run: reading, matching, repair, steps."""
