"""Decisions, and the other small items: the goal, questions and key files. Also pins on any of them."""
