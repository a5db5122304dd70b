"""What git calls: the hooks and the merge driver."""
