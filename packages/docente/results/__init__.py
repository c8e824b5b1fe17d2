"""What is made of the verdicts: the score, the gradebook, and the pages that show them."""
