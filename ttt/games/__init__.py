"""The three built-in games, a folder each, and what the rest of the library may ask of any game.

No code outside a game's folder asks which game it has. It asks `registry.declaration_of(state)`.
"""
