def agent(state):
    return state.moves()[0]
