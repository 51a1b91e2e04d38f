"""The rounds of a project: what each scored, what changed, and going back to one."""
