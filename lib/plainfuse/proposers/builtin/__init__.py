"""What the built-in writer needs besides its network: controls, stand-ins, and checks of its edits."""
