import ttt


def agent(state):
    return state.moves()[-1] if state.player == ttt.X else "z9"
