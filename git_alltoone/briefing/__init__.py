"""What an agent is told: `resume`, the opening of a chat, and `about`."""
