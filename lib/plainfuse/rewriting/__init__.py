"""What the neural rewriter needs besides its network: its controls, its adapter file, and text it can spell."""
