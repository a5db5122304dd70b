"""Notes, lessons and the global memory: writing them, and finding them again."""
