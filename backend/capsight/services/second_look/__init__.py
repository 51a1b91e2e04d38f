"""Second look: flagging the boxes and decisions that the rest of a project contradicts."""
