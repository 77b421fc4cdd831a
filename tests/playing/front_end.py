"""What the board's JavaScript does, done from Python: it sends actions, and reads the view."""


def send(board, action, **details):
    board._handle_custom_msg({"action": action, "version": board.view["version"]} | details, [])
    return board.view


def moves_listed(board):
    return [frame["name"] for frame in board.view["frames"][1:]]


def buttons(board):
    return {button["name"]: button["index"] for button in board.view["choices"]["buttons"]}


def menu(board):
    return {control["name"]: control["value"] for control in board.view["menu"]["controls"]}
