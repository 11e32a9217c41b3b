"""What the neural rewriter needs besides its network: controls, adapter file, stand-ins, and checks of its edits."""
