"""Issue trackers and planning tools, whose tasks have ids, parents and waits."""
