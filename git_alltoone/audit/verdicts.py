"""What the audit can say of a past merge."""

WHOLE, DROPPED = "whole", "dropped"
SEEMS_WHOLE = "seems whole"  # It has the lines of both sides.
LACKING = "lacking"  # A shallow or partial clone doesn't have what the merge was made from.
ONE_SIDED, DOUBTFUL, UNSEEN = "one-sided", "doubtful", "unseen"
