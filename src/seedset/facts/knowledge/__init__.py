"""From claims about mentions to facts about entities: what is stated, what makes sense, and what is one thing."""
