"""The textbook: each algorithm of the course in plain Python, for any game.

Read the files in this order. Each needs only the ones above it and, for `intervals` and
`network`, a little NumPy: its arrays do arithmetic on every number in a list or a table at once.

    state         what a game is
    game_loop     how two agents play one
    intervals     how far a measured score may be from the true one
    monte_carlo   choosing a move by playing random games
    minimax       choosing a move by looking ahead
    alphabeta     the same choice, from far fewer positions
    deepening     looking as far ahead as there is time for
    solver        the exact value of a position
    network       a function that learns from examples
    mcts          random games, steered by what earlier ones found
    td            learning from a game against oneself
    expectimax    looking ahead when there are dice

(`validation` is no algorithm. Its `choices(state)` and `outcomes(state)` are `state.moves()` and
`state.chances()`, with a clear error if a game has a fault.)

The agents that you use, such as `ttt.AlphaBeta`, check their arguments, keep the budget, and call
these functions. On the built-in games they call a much faster, compiled copy instead, and tests
make sure that it gives the same answers.
"""
