"""What each change wrote, and what all the records say of an item. Pure."""
